import { words } from "../../../text/word-lists.js";
import type { Effect } from "../../effects.js";
import { chain, type Flow } from "../flow.js";
import { orHere, outputTo } from "../operands.js";
import { Options } from "../options.js";
import { type Call, exec, type Meaning, opaque, type Program, type ProgramTable } from "../program.js";
import { covered } from "./searching.js";
import { filled, forEachName } from "./wrappers.js";

const RUNS = words("-exec -execdir -ok -okdir");
const WRITES = words("-fprint -fprint0 -fprintf -fls");
const TAKES_VALUE = words("-name -iname -path -ipath -wholename -regex -iregex -printf -newer -type -size");

const find: Program = (call) => {
  const first = call.args.findIndex((arg) => !/^-[HLPE]$/.test(arg));
  const args = call.args.slice(Math.max(0, first));
  const start = args.findIndex((arg) => /^[-(!]/.test(arg));
  const folders = orHere(start < 0 ? args : args.slice(0, start));
  const expression = start < 0 ? [] : args.slice(start);
  const patterns = expression.filter((_, at) => /^-i?name$/.test(expression[at - 1] ?? ""));
  const glob = reach(expression);
  const names = folders.flatMap((folder) => covered(folder, glob));
  const pattern = patterns.length > 0 ? patterns.join("|") : undefined;
  const effects: Effect[] = folders.map((folder) => ({ kind: "list", path: call.path(folder), pattern }));
  const inner: Flow[] = [];
  let plain = !expression.includes("-printf");
  for (let at = 0; at < expression.length; at++) {
    const action = expression[at] ?? "";
    if (TAKES_VALUE.has(action)) at++;
    else if (action === "-delete" && expression.indexOf(action) === at)
      effects.push(
        ...names.map(
          (name): Effect => ({
            kind: "delete",
            path: call.path(name),
            ...(findsEmptyFolders(expression) && { ifEmpty: true }),
          }),
        ),
      );
    else if (action === "-files0-from") effects.push(opaque("find reads a file of folders"));
    else if (WRITES.has(action)) effects.push(outputTo(call, expression[++at] ?? ""));
    else if (RUNS.has(action)) {
      const from = at + 1;
      do at++;
      while (
        at < expression.length &&
        expression[at] !== ";" &&
        !(expression[at] === "+" && expression[at - 1] === "{}")
      );
      const ran = runOn(call, filled(expression.slice(from, at), "{}", names));
      effects.push(...ran.effects);
      plain &&= ran.stdout?.names !== undefined;
      if (action.endsWith("dir")) effects.push(opaque("find runs a command in each folder"));
      if (ran.inner) inner.push(ran.inner);
    }
  }

  const flow: Flow | undefined = inner.length > 0 ? { type: "detached", flow: chain(";", inner) } : undefined;
  return {
    effects,
    fails: expression.some((arg) => RUNS.has(arg)) ? undefined : "loudly",
    stdout: plain ? { names } : undefined,
    inner: flow,
  };
};

/** A glob that covers all that an expression can match: its name, if every match must have that name. */
function reach(expression: string[]): string {
  const action = expression.findIndex((arg) => /^-(?:delete|print0?)$/.test(arg) || RUNS.has(arg));
  const tests = action < 0 ? expression : expression.slice(0, action);
  const at = tests.findIndex((arg, index) => arg === "-name" && !/^(?:!|-not)$/.test(tests[index - 1] ?? ""));
  const branches = expression.some((arg) => /^(?:-or?|,|\()$/.test(arg));
  return at < 0 || branches ? "**" : `**/${tests[at + 1]}`;
}

function findsEmptyFolders(expression: string[]): boolean {
  return /^(?:-m(?:in|ax)depth \d+ |-depth )*(?:-type d -empty|-empty -type d) -delete$/.test(
    expression.join(" "),
  );
}

function runOn(call: Call, argv: string[]): Meaning {
  return argv.length > 0 ? forEachName(call.run(argv)) : { effects: [exec(call)] };
}

const FD_VALUED = words("-e -t -d -E -S -j -c --extension --type --max-depth --exclude --size --color");

const fd: Program = (call) => {
  const options = new Options(call.args, FD_VALUED);
  if (options.has("-x", "-X", "--exec", "--exec-batch"))
    return { effects: [opaque("fd runs a command"), exec(call)] };
  const [pattern] = options.operands;
  const folders = orHere(options.operands.slice(1));
  return {
    effects: folders.map((folder) => ({ kind: "list", path: call.path(folder), pattern })),
    fails: "loudly",
    stdout: { names: folders.map((folder) => `${folder}/**`) },
  };
};

export const FIND: ProgramTable = { "find gfind": find, "fd fdfind": fd };
