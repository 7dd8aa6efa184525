import { amended } from "../../amended.js";
import { assigned, exported } from "../environment.js";
import { absoluteFolder } from "../expansion.js";
import { MAX_CHARS } from "../limits.js";
import { Options } from "../options.js";
import { type Call, exec, inert, type Meaning, opaque, type Program, type ProgramTable } from "../program.js";
import { assign, UNKNOWN_FOLDER } from "../scope.js";
import { unmarked } from "../unknown.js";

const TEMP_FILE = "/tmp/tmp.XXXXXXXXXX";
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\\": "\\", '"': '"', "'": "'" };

/** `undefined` where an escape is one that isn't worth following. */
function unescaped(text: string): string | undefined {
  if (/\\[0-9abcefuvxEU]/.test(text.replaceAll("\\\\", ""))) return undefined;
  return text.replace(/\\(.)/g, (whole, letter: string) => ESCAPES[letter] ?? whole);
}

function printing(call: Call, text: string | undefined): Meaning {
  return { effects: [inert(call)], fails: "never", anyArguments: true, stdout: { text } };
}

function quiet(call: Call): Meaning {
  return { effects: [inert(call)], fails: "never", anyArguments: true, silent: true };
}

const echo: Program = (call) => {
  const { args } = call;

  const flags = /^-[neE]+$/.test(args[0] ?? "") ? (args[0] ?? "") : "";
  const text = args.slice(flags ? 1 : 0).join(" ") + (flags.includes("n") ? "" : "\n");
  return printing(call, flags.includes("e") ? unescaped(text) : text);
};

const printf: Program = (call) => {
  const [format = "", ...values] = call.args[0] === "--" ? call.args.slice(1) : call.args;
  if (format.startsWith("-v")) return { effects: [opaque("printf sets a variable")] };
  const template = unescaped(format);
  if (
    template === undefined ||
    template.length * values.length > MAX_CHARS ||
    /%[^sd%]/.test(template.replaceAll("%%", ""))
  )
    return printing(call, undefined);
  let text = "";
  let used = 0;
  do text += template.replace(/%[sd%]/g, (slot) => (slot === "%%" ? "%" : (values[used++] ?? "")));
  while (used > 0 && used < values.length);
  return printing(call, text);
};

const changeFolder: Program = (call) => {
  const { scope, name } = call;
  const target = new Options(call.args).operands[0];
  let cwd: string;
  if (name === "popd") cwd = (target === undefined ? scope.pushed.at(-1) : undefined) ?? UNKNOWN_FOLDER;
  else if (name === "pushd" && (target === undefined || target[0] === "+")) cwd = UNKNOWN_FOLDER;
  else cwd = target === "-" ? scope.previousCwd : call.path(target ?? "~");
  if (name === "pushd") scope.pushed = [...scope.pushed, scope.cwd];
  if (name === "popd") scope.pushed = scope.pushed.slice(0, -1);
  scope.previousCwd = scope.cwd;
  scope.cwd = cwd;
  return amended(quiet(call), { fails: "loudly" });
};

const declare: Program = (call) => {
  const options = new Options(call.args);
  // These make a later assignment or expansion do more than it says.
  if (
    options.has("-n", "-i", "-f", "-u", "-l", "-a", "-A") ||
    options.operands.some((it) => !/^\w+(?:=|$)/.test(it))
  )
    return { effects: [opaque(`${call.name} with attributes`)] };
  const settings = options.operands.map((operand) => (operand.includes("=") ? operand : `${operand}=`));
  for (const operand of options.operands) {
    const equals = operand.indexOf("=");
    if (equals > 0) assign(call.scope, operand.slice(0, equals), operand.slice(equals + 1));
  }
  if (settings.length === 0) return printing(call, undefined);
  const exports = call.name === "export" || options.has("-x");
  return amended(quiet(call), { effects: exports ? exported(settings) : assigned(settings) });
};

const forget: Program = (call) => {
  // Bash evaluates a subscript in a name.
  if (call.args.some((arg) => arg.includes("[")))
    return { effects: [opaque(`${call.name} of an array's item`)] };
  const names = [
    ...call.args.filter((arg) => /^\w+$/.test(arg)),
    ...(call.name === "shift" ? "123456789" : ""),
  ];
  for (const name of names) assign(call.scope, name);
  const effects = assigned(names.map((name) => `${name}=`));
  return { effects, fails: call.name === "read" ? "answer" : "never", silent: true };
};

const set: Program = (call) => {
  for (const [at, arg] of call.args.entries()) {
    const on = (call.args[at - 1] ?? "").startsWith("-");
    if (/^[-+][a-z]+$/.test(arg)) {
      if (arg.includes("e")) call.scope.stopsOnError = arg[0] === "-";
    } else if (arg === "errexit") call.scope.stopsOnError = on;
    else if (arg === "pipefail") call.scope.pipefail = on;
    else for (const position of "123456789") assign(call.scope, position);
  }
  const exportsAll = call.args.some((arg) => /^-[a-z]*[ak]|^allexport$|^keyword$/.test(arg));
  return exportsAll ? amended(quiet(call), { effects: [exec(call)] }) : quiet(call);
};

const leave: Program = (call) => {
  call.scope.exits++;
  const fails = /^[1-9]\d*$/.test(call.args[0] ?? "") ? "always" : undefined;
  return amended(quiet(call), { fails });
};

/** Prints something about the machine, unless one of its arguments sets that thing. */
function informing(setting?: RegExp): Program {
  return (call) => {
    if (setting && call.args.some((arg) => setting.test(arg))) return { effects: [exec(call)] };
    return { effects: [inert(call)], fails: "loudly", anyArguments: setting === undefined };
  };
}

export const BUILTINS: ProgramTable = {
  echo,
  printf,
  "cd pushd popd": changeFolder,
  "export declare typeset local readonly": declare,
  "read unset shift": forget,
  set,
  "exit return break continue": leave,
  "true : clear": quiet,
  false: (call) => amended(quiet(call), { fails: "always" }),
  pwd: (call) => printing(call, absoluteFolder(call.scope.cwd, call.context.root)),
  "sleep wait": (call) => amended(quiet(call), { effects: [{ kind: "wait" }] }),
  "which whereis type pgrep printenv expr": (call) => amended(printing(call, undefined), { fails: "answer" }),
  "whoami id groups uname nproc uptime free df ps lsof jobs seq yes basename dirname realpath readlink sw_vers locale":
    informing(),
  date: informing(/^(?:-[a-zA-Z]*[sf]|--[sf]|\d)/),
  hostname: informing(/^(?:[^-]|-[a-z]*[bF]|--[bf])/),
  mktemp: (call) => {
    // Any name will do, so long as later uses of it agree.
    const plain = call.args.every(
      (arg, at) => /^-[dqt]+$|^\/tmp\/|^\0\$\{?TMPDIR/.test(arg) || /^-\w*t$/.test(call.args[at - 1] ?? ""),
    );
    return {
      effects: [exec(call)],
      fails: "loudly",
      stdout: { text: plain ? TEMP_FILE : undefined },
    };
  },
  eval: (call) => ({
    effects: [opaque("eval runs code that is put together later")],
    fails: "never",
    inner: call.shell(unmarked(call.args.join(" ")), []),
  }),
  trap: ({ argv, scope }) => {
    // Most traps clear up what `mktemp` made, and their code is read later, without the variables.
    const filled = (word: string): string =>
      word.replace(/\$(?:\{(\w+)\}|(\w+))/g, (written, braced, bare) =>
        scope.variables.get(braced ?? bare) === TEMP_FILE ? TEMP_FILE : written,
      );
    return {
      effects: [opaque("trap changes what later code does"), { kind: "exec", argv: argv.map(filled) }],
    };
  },
  "alias enable hash mapfile readarray getopts let": (call) => ({
    effects: [opaque(`${call.name} changes what later code does`), exec(call)],
  }),
};
