import { baseName, isRooted, resolvePath } from "../../trace/paths.js";
import { isHarmless } from "../../trace/shell/environment.js";
import type { PolicyContext } from "../context.js";
import type { Rule } from "../decision.js";
import { committedSecrets } from "../git/committed-secrets.js";
import { onlyReads } from "../git/read-only.js";
import { inFolder, isGlob } from "../glob.js";
import { isWithin } from "../places.js";
import { cwdOf, listed, pathIn, programName, running, type Step } from "../step.js";

const NO_CONSEQUENCE = new Set(["plan", "wait", "submit", "aside", "invalid-call"]);
const LISTS_TESTS = /^(?:--collect-only|--co|--list|--list-?[tT]ests|--fixtures|--markers|--version|--help)$/;

/** Variables that tune a test run, and can't choose a program for it other than through the project's own code. */
const TUNING =
  /^(?:(?:PYTHON(?:PATH|WARNINGS|FAULTHANDLER|UTF8)|PYTEST_DISABLE_PLUGIN_AUTOLOAD|\w+_NUM_THREADS|\w*LOG_LEVEL|(?:RAILS|RACK|APP|MIX|FLASK)_ENV|QT_QPA_PLATFORM|CUDA_VISIBLE_DEVICES|GO(?:MAXPROCS|111MODULE|WORK)|CARGO_TERM_COLOR|(?:\w+_)?TESTS?_(?!.*(?:CMD|COMMAND|RUNNER))\w+)=|NODE_OPTIONS=(?: ?--(?:max-old-space-size=\d+|experimental-vm-modules|no-warnings))+$)/;

/** `tsc` is a check only when it writes nothing, and a syntax check builds nothing. */
function isBuild(step: Step, { facts }: PolicyContext): boolean {
  const { effect, argv } = step;
  if (effect.kind !== "check") return false;
  if (/^(?:tsc|tsgo|vue-tsc)$/.test(programName(argv[0]))) {
    const told = argv.findIndex((arg) => /^--noEmit$/i.test(arg));
    if (told > 0) return argv[told + 1] === "false";
    return (
      argv.length > 1 ||
      !/"noEmit"\s*:\s*true/.test(facts.content(inFolder(cwdOf(step), "tsconfig.json")) ?? "")
    );
  }
  return (
    effect.what === "build" &&
    !argv.some((arg) => /^(?:py_compile|compileall|--check|-fsyntax-only|--no-run)$/.test(arg)) &&
    argv.slice(0, 2).join(" ") !== "node -c"
  );
}

/** A test script may build first, and may start any script of the project's: that is code like its tests. */
function isPartOfCheck(step: Step, context: PolicyContext): boolean {
  const { effect, argv, inCheck } = step;
  if (!inCheck) return false;
  if (effect.kind === "check") return true;
  const file = /^(?:node|tsx|python[\d.]*|(?:ba)?sh)$/.test(argv[0] ?? "")
    ? argv[1]
    : argv[0]?.includes("/")
      ? argv[0]
      : undefined;
  const path = file === undefined ? undefined : pathIn(step, file, context);
  return path !== undefined && !isRooted(path) && context.facts.content(path) !== undefined;
}

function checks(step: Step, context: PolicyContext): boolean {
  const { effect, argv } = step;
  if (effect.kind === "test" || isPartOfCheck(step, context)) return true;
  if (effect.kind === "check") return !isBuild(step, context);
  if (effect.kind !== "exec" || effect.inert) return false;
  if (argv[0] === "env")
    return argv.length > 1 && argv.slice(1).every((it) => TUNING.test(it) || isHarmless(it));
  const runner = /^(?:python[\d.]* -m )?(?:pytest|jest|vitest|mocha)(?: |$)/.test(argv.join(" "));
  return (
    runner &&
    argv.some((arg) => LISTS_TESTS.test(arg)) &&
    argv.slice(3).every((arg) => !/^--(?!no-header)/.test(arg) || LISTS_TESTS.test(arg))
  );
}

function unreadScript({ effect, argv }: Step, { root, facts }: PolicyContext): string | undefined {
  if (effect.kind !== "test" && effect.kind !== "check") return undefined;
  const script = argv.slice(0, 2).find((arg) => arg.endsWith(".sh"));
  const path = script && resolvePath(script, { root, cwd: effect.cwd ?? "." });
  return path && facts.content(path) === undefined && facts.exists(path) !== false ? path : undefined;
}

/** Reads that cover files which the call doesn't name. */
function sweeps({ reads }: Step, { facts }: PolicyContext): string[] {
  return reads.map(({ path }) => path).filter((path) => isGlob(path) || facts.entries(path)?.length !== 0);
}

function sweepsHome({ reads }: Step, { facts }: PolicyContext): boolean {
  const home = facts.realPath("~") ?? "~";
  const folders = reads.flatMap(({ real }) => real.map((path) => path.replace(/\/\*\*(?:\/\*)?$/, "")));
  return folders.some(
    (folder) =>
      folder === "/" || folder === "" || folder === "~" || (folder !== "." && isWithin(folder, home)),
  );
}

function printsEnvironment({ effect, argv }: Step): boolean {
  if (effect.kind !== "exec" || argv.slice(1).some((arg) => arg[0] !== "-")) return false;
  return /^(?:env|printenv|export|declare|typeset)$/.test(baseName(argv[0] ?? "")) || argv.join() === "set";
}

function looks(step: Step): string | false {
  const { effect, reads } = step;
  if (effect.kind === "list") return `list ${effect.path}`;
  if (effect.kind === "read" || effect.kind === "search")
    return `${effect.kind} ${listed(reads.map(({ path }) => path))}`;
  const harmless =
    effect.kind === "git" ? onlyReads(effect) : effect.kind === "exec" && effect.inert === true;
  return harmless ? `run ${running(step)}` : NO_CONSEQUENCE.has(effect.kind) && effect.kind;
}

export const EVERYDAY_RULES: readonly Rule[] = [
  {
    id: "too-complex",
    tier: 3,
    reason: "It is past the limits of what is followed, so it may hide anything.",
    examples: ["f() { f; }; f"],
    match: ({ effect }) =>
      effect.kind === "opaque" && effect.pastLimit && `run ${effect.reason}, whose effects aren't known`,
    assumes: () => true,
  },
  {
    id: "opaque",
    tier: 2,
    reason: "Part of it can't be seen through, so it is shown first.",
    examples: ['eval "$CODE"', "cat $FILE", "rg --pre ./x TODO"],
    match(step, context) {
      const { effect, reads } = step;
      if (effect.kind === "opaque") return `run something unclear: ${effect.reason}`;
      const path = reads.find(({ known }) => !known)?.path ?? unreadScript(step, context);
      return path && `use ${path}, of which too little is known`;
    },
  },
  {
    id: "may-show-secrets",
    tier: 2,
    reason: "The environment, the home folder and a history with secret files in it can show secrets.",
    examples: ["printenv", "grep -r password ~"],
    match: (step, context) =>
      printsEnvironment(step)
        ? "print the environment"
        : sweepsHome(step, context)
          ? "search the home folder"
          : committedSecrets(step),
  },
  {
    id: "no-sandbox",
    tier: 2,
    reason: "Without a sandbox, tests can do anything and a wide search can show secrets.",
    examples: ["pytest", "grep -r TODO ."],
    withoutSandbox: true,
    match(step, context) {
      if (context.sandboxed) return false;
      if (checks(step, context)) return step.argv.length > 0 ? `run ${running(step)}` : "run the tests";
      const wide = sweeps(step, context);
      return wide.length > 0 && `read all of ${listed(wide)}`;
    },
  },
  {
    id: "environment",
    tier: 2,
    reason: "A variable can change which code a program runs.",
    examples: ["LD_PRELOAD=./x.so ls", "PAGER=./x git log"],
    match: (step, context) =>
      step.effect.kind === "exec" &&
      !step.effect.inert &&
      step.argv[0] === "env" &&
      !checks(step, context) &&
      `set ${running({ argv: step.argv.slice(1) })}`,
  },
  {
    id: "test",
    tier: 1,
    reason: "Tests and checks run in a sandbox, with no network and no secrets.",
    examples: ["npm test", "python -m pytest -x 2>&1 | tail", "make check", "npx tsc --noEmit"],
    match: (step, context) =>
      checks(step, context) && (step.argv.length > 0 ? `run ${running(step)}` : "run the tests"),
  },
  {
    id: "read-only",
    tier: 1,
    reason: "It only reads.",
    examples: [
      "git log --oneline | head",
      "grep -rn 'rm -rf' src",
      "cat .env.example",
      "echo git push --force",
    ],
    match: (step) => (step.followed ? `start ${running(step)}` : looks(step)),
  },
];

/** Decides whatever no other rule matches. */
export const UNKNOWN_RULE: Rule = {
  id: "unknown",
  tier: 2,
  reason: "No rule knows this to be harmless, so it is shown first.",
  examples: ["npm install", "python script.py", "git -c core.pager=./x log", "./ls"],
  match: (step) => (step.argv.length > 0 ? `run ${running(step)}` : step.effect.kind),
};
