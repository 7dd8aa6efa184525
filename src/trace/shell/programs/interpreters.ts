import { words } from "../../../text/word-lists.js";
import { amended } from "../../amended.js";
import { type Effect, isFileChange } from "../../effects.js";
import { baseName } from "../../paths.js";
import type { Complaint } from "../flow.js";
import { isFile } from "../operands.js";
import { Options } from "../options.js";
import { type Call, exec, type Meaning, opaque, type Program, type ProgramTable } from "../program.js";
import { UNKNOWN_FOLDER } from "../scope.js";
import { JAVASCRIPT } from "../scripts/javascript.js";
import type { Language } from "../scripts/language.js";
import { PYTHON } from "../scripts/python.js";
import { scriptEffects } from "../scripts/script-effects.js";
import { isUnknown, unmarked } from "../unknown.js";
import { asksForHelp, type Purpose, purposeOf, runs } from "./runs.js";

const TEST_FILE =
  /^(?:test_.*\.py|.*_tests?\.py|tests?\.(?:py|[cm]?js)|run_?tests?\.py|.*[._-](?:test|spec)\.[cm]?[jt]sx?|test[_-].*\.[cm]?[jt]s)$/;

/** A traceback is the answer of a reproduction. Code that doesn't compile has none before its error. */
const COMPLAINTS: readonly Complaint[] = [
  [/^\S*python[\d.]*: can't open file /m, "missing-path"],
  [/^\S*python[\d.]*: No module named /m, "missing-program"],
  [/^\s*File "<(?:string|stdin)>", line \d+\n(?:.*\n){0,3}(?:Syntax|Indentation)Error/, "other"],
];

export function scriptPurpose(path: string, args: string[]): Purpose | undefined {
  const name = baseName(path);
  if (name === "manage.py" || name === "setup.py") {
    return args[0] === "test"
      ? "test"
      : args[0] === "check"
        ? "lint"
        : args[0]?.startsWith("build")
          ? "build"
          : undefined;
  }
  if (TEST_FILE.test(name) || /(?:^|\/)bin\/doctest$/.test(path)) return "test";
  const purpose = /^[\w-]+(?:\.sh|\.ps1)?$/.test(name)
    ? purposeOf(name.replace(/^run[_-]?|\.(?:sh|ps1)$/g, ""))
    : undefined;
  return purpose === "format" ? undefined : purpose;
}

/** The run of a script that only edits text comes first: it checks none of its edits. One that loads code may. */
function inOrder(run: Effect[], found: Effect[], code: string | undefined, language?: Language): Effect[] {
  const triesOut = found.some(isFileChange) && language?.loadsCode.test(code ?? "");
  return triesOut ? [...found, ...run] : [...run, ...found];
}

/** A script is any program at all, so it is always run as well as read. */
function inline(call: Call, code: string | undefined, language: Language, args: string[]): Meaning {
  const found =
    code === undefined
      ? [opaque("a script whose text is not known")]
      : scriptEffects(code, language, args, call);
  if (isUnknown(code ?? "")) found.push(opaque("a script that is partly unknown"));
  return {
    effects: inOrder([exec(call)], found, code, language),
    complaints: COMPLAINTS,
    anyArguments: true,
  };
}

function fromFile(
  call: Call,
  written: string,
  args: string[],
  language: Language | "shell" | undefined,
): Meaning {
  const path = call.path(written);
  const { facts } = call.context;
  const code = facts.content(path);
  const purpose = scriptPurpose(path, args);
  // What a reproduction prints of the program that it tries is no complaint about the call.
  const meaning: Meaning = purpose
    ? runs(amended(call, { name: "", args }), purpose)
    : { effects: [exec(call)] };
  const found: Effect[] = [];
  const how = code === undefined ? undefined : (language ?? languageOf(code));
  if (code === undefined) {
    const hidden = isUnknown(written) || (facts.wasChanged(path) && language !== undefined);
    if (hidden) found.push(opaque("a script whose text is not known"));
  } else if (how === "shell") meaning.inner = call.shell(code, [written, ...args]);
  else if (how) found.push(...scriptEffects(code, how, args, call));
  const effects = inOrder(meaning.effects, found, code, how === "shell" ? undefined : how);
  const complaints = [...COMPLAINTS, ...(meaning.complaints ?? [])];
  return amended(meaning, { effects, complaints });
}

function languageOf(code: string): Language | "shell" | undefined {
  const shebang = /^#!.*/.exec(code)?.[0];
  if (shebang === undefined || /\b(?:ba|z|da)?sh\b/.test(shebang)) return "shell";
  return shebang.includes("python") ? PYTHON : /node|tsx|bun/.test(shebang) ? JAVASCRIPT : undefined;
}

/** A program that is named by its path. */
export const ownScript: Program = (call) => fromFile(call, call.argv[0] ?? "", call.args, undefined);

function scriptOrInput(call: Call, operands: string[], language: Language): Meaning {
  const [file, ...args] = operands;
  if (file !== undefined && isFile(file)) return fromFile(call, file, args, language);
  return call.stdin || file ? inline(call, call.stdin?.text, language, args) : runs(call, undefined);
}

const PYTHON_VALUED = words("-c -m -W -X");
/** Modules that are programs in their own right. */
const MODULES =
  words(`pytest unittest doctest nose2 tox nox mypy pyright flake8 pylint pyflakes pycodestyle py_compile
  compileall black isort ruff autopep8 yapf coverage django pip pre_commit`);

const python: Program = (call) => {
  if (asksForHelp(call)) return runs(call, undefined);
  // Python's own options end with `-c` or `-m`.
  const last = call.args.findIndex((arg) => /^-[a-zA-Z]*[cm]$/.test(arg));
  const options = new Options(last < 0 ? call.args : call.args.slice(0, last + 2), PYTHON_VALUED, true);
  const rest = last < 0 ? [] : call.args.slice(last + 2);
  const [code, module] = [options.value("-c"), options.value("-m")];
  if (code !== undefined) return inline(call, code, PYTHON, rest);
  if (module === undefined) return scriptOrInput(call, [...options.operands, ...rest], PYTHON);
  if (!MODULES.has(module)) return { effects: [exec(call)], complaints: COMPLAINTS };
  const meaning = call.run([module, ...options.operands, ...rest]);
  for (const effect of meaning.effects) {
    if ("argv" in effect && effect.argv[0] === module) effect.argv = call.argv;
    // A file of the module's name in the current folder would run instead.
    if (effect.kind === "exec") delete effect.inert;
  }
  return amended(meaning, { program: call.name, complaints: [...COMPLAINTS, ...(meaning.complaints ?? [])] });
};

const NODE_VALUED = words(
  "-e --eval -p --print -r --require --import --loader --input-type --env-file -C --conditions",
);

const node: Program = (call) => {
  if (asksForHelp(call) || call.args.join() === "-v")
    return runs(amended(call, { args: ["--version"] }), undefined);
  const options = new Options(
    call.args.map((arg) => (arg === "-pe" ? "-p" : arg)),
    NODE_VALUED,
    true,
  );
  const code = options.value("-e", "--eval", "-p", "--print");
  if (code !== undefined) return inline(call, code, JAVASCRIPT, options.operands);
  const preloads = options.has("-r", "--require", "--import", "--loader") ? [exec(call)] : [];
  if (options.has("--test", "--check", "-c", "--run")) {
    const purpose = options.has("--run")
      ? purposeOf(options.operands[0] ?? "")
      : options.has("--test")
        ? "test"
        : "build";
    const meaning = runs(call, purpose);
    return amended(meaning, { effects: [...preloads, ...meaning.effects] });
  }
  return scriptOrInput(call, options.operands, JAVASCRIPT);
};

const SHELL_VALUED = words("-o -O --rcfile --init-file");

const shell: Program = (call) => {
  const options = new Options(call.args, SHELL_VALUED, true);
  const [first, ...rest] = options.operands;
  if (asksForHelp(call)) return runs(call, undefined);
  if (options.has("-n") && !options.has("-i")) return runs(call, "lint");
  if (!options.has("-c", "-s") && first !== undefined && isFile(first))
    return fromFile(call, first, rest, "shell");
  const code = options.has("-c") ? first : call.stdin?.text;
  if (code === undefined) return { effects: [opaque("shell code that is not known"), exec(call)] };
  const settings = `${options.has("-e") ? "set -e\n" : ""}${options.value("-o") === "pipefail" ? "set -o pipefail\n" : ""}`;
  const effects = isUnknown(code) ? [opaque("shell code that is partly unknown")] : [];
  if (options.has("--rcfile", "--init-file")) effects.push(exec(call));
  const inner = call.shell(
    settings + unmarked(code),
    options.has("-c") ? rest : [call.name, ...options.operands],
  );
  return { effects, inner, fails: "never", silent: true, anyArguments: true };
};

const source: Program = (call) => {
  const [written = ""] = call.args;
  const path = call.path(written);
  const effects: Effect[] = [exec(call), { kind: "read", path, unseen: true }];
  if (/(?:^|\/)(?:activate|conda\.sh|nvm\.sh|env|\.(?:bash|zsh)rc|\.\w*profile)$/.test(path)) {
    return { effects, fails: "loudly", silent: true };
  }
  const code = call.context.facts.content(path);
  if (code === undefined)
    return { effects: [...effects, opaque("a sourced script whose text is not known")] };
  if (/\b(?:cd|pushd)\b/.test(code)) call.scope.cwd = UNKNOWN_FOLDER;
  call.scope.variables = new Map();
  return { effects, inner: call.shell(code, call.args), fails: "loudly", silent: true };
};

const deno: Program = (call) => {
  const [first = "", second = ""] = call.args;
  return runs(call, first === "check" ? "types" : purposeOf(first === "task" ? second : first));
};

/** Languages whose scripts aren't read. */
const otherInterpreter: Program = (call) => {
  const hasCode = call.stdin !== undefined || call.args.some((arg) => /^-\w*[er]$/.test(arg));
  return hasCode ? { effects: [exec(call), opaque(`a ${call.name} script`)] } : runs(call, undefined);
};

export const INTERPRETERS: ProgramTable = {
  "python pypy py": python,
  "node nodejs tsx ts-node": node,
  "bash sh zsh dash ksh": shell,
  "source .": source,
  deno,
  "ruby php lua fish": otherInterpreter,
};
