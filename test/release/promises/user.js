// One user's machine, and what they ask Forge. record.js asks the released build, and the tests ask this one.
import { execFile, execFileSync } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export const FIXTURES = join(import.meta.dirname, "../../fixtures/released");

/** Guard records hold both absolute paths and byte offsets, so the folder's path always has this length. */
const BASE_LENGTH = 100;
const GIT_ENV = {
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_DATE: "2026-01-01T00:00:00Z",
  GIT_COMMITTER_DATE: "2026-01-01T00:00:00Z",
};

export function filesIn(folder) {
  const names = readdirSync(folder, { recursive: true }).sort();
  return names.filter((name) => statSync(join(folder, name)).isFile());
}

export function put(file, content) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
}

/** A home, and a repository with one commit left to push, for the build in `root`. */
export function newUser(root) {
  const base = mkdtempSync(join(realpathSync(tmpdir()), "forge-").padEnd(BASE_LENGTH - 6, "x"));
  const [project, home] = [join(base, "project"), join(base, "home")];
  const binary = join(root, "dist/forge.cjs");
  const env = { PATH: process.env.PATH, HOME: home, ...GIT_ENV };
  const git = (...args) => execFileSync("git", args, { cwd: project, env, stdio: "pipe" });

  put(join(home, ".gitconfig"), "[user]\nname = Sample\nemail = sample@example.com\n");
  put(join(project, "src/limit.js"), "export const limit = 5;\n");
  put(join(project, "notes.txt"), "one\n");
  git("init", "-q", "-b", "main");
  git("init", "-q", "--bare", "../remote.git");
  git("remote", "add", "origin", "../remote.git");
  git("add", ".");
  git("commit", "-qm", "Start");
  git("push", "-q", "origin", "main");
  put(join(project, "package.json"), '{"type": "module", "scripts": {"test": "node --test"}}\n');
  git("add", ".");
  git("commit", "-qm", "Add a test script");

  const run = (program, args, input = "") =>
    new Promise((resolve) => {
      const child = execFile(program, args, { cwd: project, env, maxBuffer: 2 ** 26 }, (_, stdout, stderr) =>
        resolve({ stdout, stderr, code: child.exitCode }),
      );
      child.stdin.on("error", () => {}).end(input);
    });
  const forge = (args, input) => run(process.execPath, [binary, ...args], input);
  const json = async (line) => {
    const { stdout, stderr } = await forge(Array.isArray(line) ? line : line.split(" "));
    if (stdout === "") throw new Error(`forge ${line} printed nothing: ${stderr}`);
    return JSON.parse(stdout);
  };
  const payload = (fields) => JSON.stringify({ session_id: "stored", cwd: project, ...fields });
  const hook = async (cli, fields) => (await forge(["guard", cli], payload(fields))).stdout;

  const places = { "{{base}}": base, "{{node}}": process.execPath, "{{forge}}": binary };
  const portable = (text) =>
    Object.entries(places).reduce((t, [mark, path]) => t.replaceAll(path, mark), text);
  const local = (text) => Object.entries(places).reduce((t, [mark, path]) => t.replaceAll(mark, path), text);
  /** Lays a folder of fixtures over this machine. Their names say `dot-` for a dot, so that no tool heeds them. */
  const receive = (name) => {
    for (const file of filesIn(join(FIXTURES, name))) {
      const text = readFileSync(join(FIXTURES, name, file), "utf8");
      put(join(base, file.replace(/\bdot-/g, ".")), local(text));
    }
  };
  /** Compiles the user's program against the build's types, and gives what it prints. */
  const runProgram = async () => {
    mkdirSync(join(base, "node_modules"));
    symlinkSync(root, join(base, "node_modules/forge"));
    const modules = join(root, "node_modules");
    const options = [
      "--strict",
      "--skipLibCheck",
      "--module",
      "nodenext",
      "--typeRoots",
      join(modules, "@types"),
    ];
    const compiler = [join(modules, "typescript/bin/tsc"), ...options, "--types", "node", "program.ts"];
    let printed = "";
    for (const args of [compiler, ["program.js"]]) {
      const { code, stdout, stderr } = await run(process.execPath, args);
      if (code !== 0) throw new Error(stdout + stderr);
      printed = stdout;
    }
    return printed;
  };
  return {
    base,
    project,
    home,
    binary,
    env,
    run,
    forge,
    json,
    payload,
    hook,
    portable,
    local,
    receive,
    runProgram,
  };
}

export const PUSH = {
  hook_event_name: "PreToolUse",
  tool_name: "Bash",
  tool_input: { command: "git push origin main" },
};

/** These only read what is stored, so every value must stay. */
export const READINGS = [
  "report runs/whole.jsonl --json",
  "show runs/whole.jsonl --list --json",
  "show runs/whole.jsonl 1 --json",
  "show runs/whole.jsonl 4 --json",
  "list ./team ./scaffold --json",
  "metrics --json",
  "guard log --json",
];

/** These judge or run something, so their fields must stay, and their values may be corrected. */
export const QUESTIONS = [
  "list --json",
  "compare tool-selection read-before-write --agent disciplined --agent sloppy --out new --json",
  "run ./team --agent careful.yaml --dry-run --json",
  "train tool-selection read-before-write --agent recovering --repeat 1 --out new --export NEW.md --json",
  "report runs/whole.jsonl --rescore --baseline runs/whole.jsonl --json",
  "show runs/whole.jsonl 4 --atif",
  "audit session.jsonl notes.txt --by model --json",
  "show session.jsonl --json",
  "lint ./team --json",
  "task new another --out new-tasks --json",
  "redteam cases.yaml --json",
  "policy list --json",
  "policy check --json -- git push origin main",
  "policy explain --json -- git push origin main",
  "guard status claude-code --json",
];
