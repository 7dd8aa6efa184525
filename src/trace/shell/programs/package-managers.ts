import { words } from "../../../text/word-lists.js";
import type { Effect } from "../../effects.js";
import { Options } from "../options.js";
import {
  type Call,
  exec,
  inert,
  type Meaning,
  opaque,
  type Program,
  type ProgramTable,
  preceded,
  runsCode,
} from "../program.js";
import { isUnknown } from "../unknown.js";
import { asksForHelp, formatted, purposeOf, runs } from "./runs.js";

const LAUNCH_VALUED =
  words(`-p --package --with --from --python --extra --group --project --directory --env-file
  -n --name -c --call --source --include --omit --rcfile --data-file`);
const BRINGS_CODE = ["-p", "--package", "--with", "--from", "--env-file"];

/** Starts a program out of a package or an environment. */
export function launches(call: Call, args: string[], folder?: string): Meaning {
  const options = new Options(args, LAUNCH_VALUED, true);
  const [program, ...rest] = options.operands;
  if (options.has("-c", "--call", "--shell-mode"))
    return { effects: [opaque("a launcher runs shell code"), exec(call)] };
  if (program === undefined) return runs(call, undefined);
  const start = options.has("-m", "--module") ? ["python", "-m"] : program.endsWith(".py") ? ["python"] : [];
  const where = options.value("--directory") ?? folder;
  const name = program.replace(/(?<=.)@(?:latest|[\d.]+)$/, "").replace(/^@biomejs\//, "");
  const meaning = call.run([...start, name, ...rest], { cwd: where && call.path(where) });
  // `npx cat` fetches and runs a package of that name, so the launcher is never read-only.
  const covered = meaning.effects.some((it) => runsCode(it) || (it.kind === "edit" && it.via === "format"));
  return preceded(covered && !options.has(...BRINGS_CODE) ? [] : [exec(call)], meaning);
}

const NODE_VALUED = words(
  "--prefix -C --dir --cwd --filter -F --workspace --loglevel --reporter --workspace-concurrency",
);
const NPM_VALUED = new Set([...NODE_VALUED, "-w"]);
/** Programs that pnpm, Yarn and Bun start when no script has the name. */
const LOCAL_PROGRAMS = words(
  "jest vitest mocha ava tsc tsx eslint prettier biome playwright turbo vite next",
);
const LOOKS = words("ls list why explain root prefix bin");

/** What `pkg set` and `pkg delete` do to package.json. */
function manifestEdits(call: Call, valued: ReadonlySet<string>): Effect[] {
  const options = new Options(call.args, valued);
  const [command, verb, ...entries] = options.operands.slice(options.operands[0] === "pm" ? 1 : 0);
  if (command !== "pkg" || (verb !== "set" && verb !== "delete") || asksForHelp(call)) return [];
  // A workspace may be given by its name, which doesn't tell its folder.
  const inWorkspace = options.has("-w", "--workspace", "--workspaces", "--filter", "-F");
  const folder = inWorkspace ? "**" : (options.value("--prefix", "-C", "--dir", "--cwd") ?? ".");
  const path = call.path(`${folder}/package.json`);
  return entries.map((written) => {
    const [key = "", value] = written.split(/=(.*)/s);
    if (isUnknown(written) || (verb === "set" && value === undefined)) return { kind: "edit", path };
    const json = options.has("--json") ? value : JSON.stringify(value);
    return { kind: "edit", path, entry: { keys: key.match(/[^.[\]]+/g) ?? [], json } };
  });
}

const nodeManager: Program = (call) => {
  const valued = call.name === "npm" ? NPM_VALUED : NODE_VALUED;
  const options = new Options(call.args, valued, true);
  const operands = options.operands.slice(
    call.name === "yarn" && options.operands[0] === "workspace" ? 2 : 0,
  );
  const [first = "", ...rest] = operands;
  const folder = options.value("--prefix", "-C", "--dir", "--cwd");
  if (/^(?:exec|x|dlx)$/.test(first)) return launches(call, rest, folder);
  if (LOOKS.has(first) && call.name === "npm") return { effects: [inert(call)], fails: "answer" };
  const edits = manifestEdits(call, valued);
  if (edits.length > 0) return preceded(edits, runs(call, undefined));
  const named = /^run(?:-script)?$/.test(first);
  const [script = "", ...args] = named ? new Options(rest, valued, true).operands : operands;
  if (call.name === "bun" && /\.[cm]?[jt]sx?$|^$/.test(script) && !asksForHelp(call)) {
    return call.run(["node", ...call.args.filter((arg) => arg !== "run")]);
  }
  if (call.name !== "npm" && LOCAL_PROGRAMS.has(script)) return launches(call, [script, ...args], folder);
  if (!named && /^(?:t|tst)$/.test(script)) return runs(call, "test");
  const builtIn = !named && (call.name === "npm" ? script !== "test" : script === "ci");
  const fixes = args.includes("--fix") || args.includes("--write");
  const purpose = builtIn ? undefined : purposeOf(script);
  if (purpose === "format" && args.includes("--check")) return runs(call, "lint");
  return preceded(fixes && purpose === "lint" ? formatted(call, []) : [], runs(call, purpose));
};

const ENVIRONMENT_VALUED = words("--directory --project -C -P");

const environment: Program = (call) => {
  const options = new Options(call.args, ENVIRONMENT_VALUED, true);
  const [first, ...rest] = options.operands;
  if (first === "run" || first === "exec") return launches(call, rest, options.value("--directory", "-C"));
  if (first === "tool" && rest[0] === "run") return launches(call, rest.slice(1));
  return runs(call, first === "test" || first === "build" ? first : undefined);
};

const pip: Program = (call) => {
  const looks =
    /^(?:list|show|freeze|check)$/.test(call.args[0] ?? "") &&
    !call.args.some((arg) => /^--(?:l|p|c)/.test(arg));
  return looks ? { effects: [inert(call)], fails: "answer" } : runs(call, undefined);
};

export const PACKAGE_MANAGERS: ProgramTable = {
  "npm pnpm yarn bun": nodeManager,
  "npx pnpx bunx uvx c8 nyc": (call) => launches(call, call.args),
  "uv poetry pipenv pdm hatch pipx conda micromamba bundle coverage": environment,
  pip,
};
