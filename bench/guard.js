// `forge guard` against bare Node, early and late in a session, with 50 rules.
import { execFileSync } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { againstBareNode, BINARY } from "./startup/against-bare-node.js";

const SOURCE = Array.from(
  { length: 100 },
  (_, line) => `export const value${line} = compute(${line});\n`,
).join("");

/** A read, a search, an edit and a test run, over and over, on ever more files. */
function callAt(number) {
  const file_path = `src/module${number >> 2}.ts`;
  const edit = { file_path, old_string: "value7 = compute(7);", new_string: "value7 = compute(8);" };
  const [tool_name, tool_input, tool_response] = [
    ["Read", { file_path }, { file: { content: SOURCE } }],
    ["Bash", { command: "cd src && grep -rn value7 . | head -20" }, { stdout: `${file_path}:8:value7` }],
    ["Edit", edit, {}],
    ["Bash", { command: "npm test 2>&1 | tail -20" }, { stdout: "# pass 12\n# fail 0" }],
  ][number % 4];
  return { tool_use_id: `call-${number}`, tool_name, tool_input, tool_response };
}

const RULE_SHAPES = [
  (n) => ({ on: { run: `tool${n} deploy --force` }, instead: `tool${n} plan` }),
  (n) => ({ on: { change: `gen${n}/**/*.ts` } }),
  (n) => ({ on: { add: `\\bforbidden${n}\\(` }, in: "src/**/*.{ts,tsx}" }),
  (n) => ({
    on: "commit",
    ifChanged: n % 2 ? "src/**" : `web${n}/**`,
    need: { run: `make lint${n}`, ok: true },
  }),
  (n) => ({ on: "finish", ifChanged: `locale${n}.json`, need: { change: `other${n}.json` } }),
];
const RULES = Array.from({ length: 50 }, (_, n) => ({
  id: `rule-${n}`,
  says: `Keep to rule ${n}.`,
  ...RULE_SHAPES[n % 5](n),
}));

export function measure() {
  const base = mkdtempSync(join(tmpdir(), "forge-bench-"));
  const [cwd, home] = [join(base, "project"), join(base, "home")];
  mkdirSync(join(cwd, "src"), { recursive: true });
  mkdirSync(join(home, ".config/forge"), { recursive: true });
  writeFileSync(join(cwd, "package.json"), '{"scripts": {"test": "node --test"}}');
  writeFileSync(join(home, ".config/forge/settings.json"), '{"guard": {"off": ["migration"]}}');
  mkdirSync(join(cwd, ".forge"));
  writeFileSync(join(cwd, ".forge/rules.yaml"), JSON.stringify({ rules: RULES }));
  execFileSync("git", ["init", "-q", cwd]);
  const env = { HOME: home, PATH: process.env.PATH };
  const args = ["guard", "claude-code"];
  const payload = (hook_event_name, more) =>
    JSON.stringify({ session_id: "s", cwd, hook_event_name, ...more });
  const send = (...event) =>
    execFileSync(process.execPath, [BINARY, ...args], { env, input: payload(...event) });
  try {
    send("UserPromptSubmit", { prompt: "Fix the values." });
    for (let number = 0; number < 10; number++)
      for (const event of ["PreToolUse", "PostToolUse"]) send(event, callAt(number));
    const sessions = join(home, ".local/state/forge/guard/sessions-v1");
    const steps = join(sessions, readdirSync(sessions)[0], "steps.jsonl");
    const rowsAt = (number) => {
      const { size } = statSync(steps);
      const row = (what, ...event) =>
        againstBareNode(`call ${number}, ${what}`, {
          args,
          env,
          input: payload(...event),
          prepare: () => truncateSync(steps, size),
        });
      const rows = [
        ...row("before a command", "PreToolUse", callAt(3)),
        ...row("before an edit", "PreToolUse", callAt(2)),
        ...row("after an edit", "PostToolUse", callAt(2)),
        ...row("at a stop", "Stop", { last_assistant_message: "Done." }),
      ];
      truncateSync(steps, size);
      return rows;
    };
    const recorded = [steps, steps.replace(/steps\.jsonl$/, "paths.jsonl")].map((file) => [
      file,
      readFileSync(file, "utf8").replace(/^.*"type":"user".*$/m, ""),
    ]);
    const early = rowsAt(10);
    // Ten thousand real hooks would take minutes, so their records are repeated, under new names.
    for (const [file, ten] of recorded)
      for (let round = 1; round < 500; round++)
        writeFileSync(file, ten.replaceAll("src/module", `src/part${round}-`), { flag: "a" });
    return [...early, ...rowsAt(5000)];
  } finally {
    rmSync(base, { recursive: true, force: true });
  }
}
