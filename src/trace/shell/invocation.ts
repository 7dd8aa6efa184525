import { amended } from "../amended.js";
import type { Effect } from "../effects.js";
import type { CommandFiles } from "./command-files.js";
import { chain, type Flow, type Part, type Stream } from "./flow.js";
import { type Budget, limit, MAX_ARGUMENTS } from "./limits.js";
import { resolveOperand } from "./operands.js";
import { type Call, type Meaning, opaque, runsCode, unknownProgram } from "./program.js";
import { findProgram } from "./programs/find-program.js";
import type { Followed } from "./redirections.js";
import { newScope, type Scope } from "./scope.js";
import { hasUnknownPath, isUnknown } from "./unknown.js";

/** What a program needs from the shell that starts it. */
export interface Host {
  root: string | undefined;
  files: CommandFiles;
  budget: Budget;
  commands: string[][];
  follow(code: string, scope: Scope): Flow;
}

/** Runs one program on paper. */
export function invoke(argv: string[], stdin: Stream | undefined, scope: Scope, host: Host): Followed {
  const operands: Array<readonly [string, string]> = [];
  const started = { commands: [], cwd: scope.cwd };
  const meaning = meaningOf(argv, stdin, scope, host, { operands, started });
  const { effects, fails, complaints, inner, stdout, passes } = meaning;
  host.files.learn(effects);
  const program = meaning.program ?? "";
  const shown = meaning.silent ? "none" : "all";
  const part: Part = { type: "part", program, effects, started, operands, fails, complaints, shown };
  return { flow: inner ? chain("&&", [part, inner]) : part, stdout, passes };
}

function meaningOf(
  argv: string[],
  stdin: Stream | undefined,
  scope: Scope,
  host: Host,
  noted: { operands: Array<readonly [string, string]>; started: NonNullable<Part["started"]> },
): Meaning {
  const written = argv[0] ?? "";
  if (isUnknown(written) || (written !== "[" && /[*?[]/.test(written))) {
    return { effects: [opaque("a program whose name is not known"), { kind: "exec", argv }] };
  }
  const { root, files, budget } = host;
  limit(argv.length, MAX_ARGUMENTS, "words");
  for (const word of argv) budget.read(word);
  host.commands.push(argv);
  const { cwd } = scope;
  noted.started.commands.push(argv);
  noted.started.cwd = cwd;
  const { name, program = unknownProgram, local } = findProgram(written);
  const call: Call = {
    name,
    args: argv.slice(1),
    argv,
    stdin,
    scope,
    budget,
    context: { root, cwd, facts: files },
    path(operand, from = cwd) {
      const path = resolveOperand(operand, from, root, name === "cd" ? undefined : files);
      noted.operands.push([operand, path]);
      return path;
    },
    run: (inner, changes) =>
      meaningOf(inner, changes?.stdin ?? stdin, amended(scope, { cwd: changes?.cwd ?? cwd }), host, noted),
    shell(code, parameters) {
      const variables = new Map(parameters.map((value, at) => [String(at), value]));
      return host.follow(code, amended(newScope(cwd), { variables, functions: scope.functions }));
    },
  };
  const meaning = budget.nested(() => program(call));
  // A project's own `bin/npm` can do anything, whatever it is asked.
  if (local && !meaning.effects.some(runsCode)) meaning.effects.unshift({ kind: "exec", argv });
  if (meaning.program === undefined) {
    meaning.program = name;
    budget.produce(meaning.effects.length);
    for (const effect of meaning.effects) place(effect, cwd, stdin);
    if (hidesSomething(meaning, argv)) meaning.effects.push(opaque("an argument whose value is not known"));
  }
  return meaning;
}

function place(effect: Effect, cwd: string, stdin: Stream | undefined): void {
  const { kind } = effect;
  if (kind !== "test" && kind !== "check" && kind !== "git" && (kind !== "exec" || effect.inert)) return;
  if (cwd !== ".") effect.cwd ??= cwd;
  if (stdin?.text !== undefined && stdin.sources === undefined) effect.input = stdin.text;
}

/** An unknown word can be any path, and any option too. */
function hidesSomething({ effects, anyArguments }: Meaning, argv: string[]): boolean {
  if (effects.some((effect) => effect.kind === "opaque")) return false;
  if (
    effects.some((it) => hasUnknownPath(it) || ("cwd" in it && it.kind !== "exec" && isUnknown(it.cwd ?? "")))
  )
    return true;
  if (anyArguments || !argv.some(isUnknown)) return false;
  return !effects.every((effect) => effect.kind === "exec" && !effect.inert);
}
