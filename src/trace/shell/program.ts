import { amended } from "../amended.js";
import type { Effect, LineRange } from "../effects.js";
import type { CallContext } from "../reading.js";
import type { CommandFiles } from "./command-files.js";
import type { Complaint, Fails, Flow, Stream } from "./flow.js";
import type { Budget } from "./limits.js";
import type { Scope } from "./scope.js";

/** Which lines of its input a program prints: these, the last so many, all, some, or none. */
export type Passes = readonly LineRange[] | { last: number } | "all" | "some" | "none";

/** A program about to run. Any of its words may hold a value that is not known (see unknown.ts). */
export interface Call {
  /** Without its folder. */
  name: string;
  args: string[];
  argv: string[];
  /** Absent when nothing is piped or redirected in. */
  stdin: Stream | undefined;
  scope: Scope;
  budget: Budget;
  context: CallContext & { facts: CommandFiles };
  /** An operand in the form that effects use. */
  path(written: string, cwd?: string): string;
  /** The meaning of another program, which this one starts. */
  run(argv: string[], changes?: { cwd?: string; stdin?: Stream }): Meaning;
  /** Follows shell code in a shell of its own, with `$0`, `$1`… set. */
  shell(code: string, parameters: string[]): Flow;
}

export interface Meaning {
  effects: Effect[];
  /** Set by a wrapper, to the program that it started. */
  program?: string;
  fails?: Fails;
  complaints?: readonly Complaint[];
  /** Absent for `none`. */
  passes?: Passes;
  stdout?: Stream;
  /** It prints nothing when it works. */
  silent?: boolean;
  /** No value of any argument could make it do more than `effects` say. */
  anyArguments?: boolean;
  /** Shell code that it runs. */
  inner?: Flow;
}

export type Program = (call: Call) => Meaning;

/** Keys are names, separated by spaces. */
export type ProgramTable = Record<string, Program>;

export function exec({ argv }: Call): Effect {
  return { kind: "exec", argv };
}

export function inert({ argv }: Call): Effect {
  return { kind: "exec", argv, inert: true };
}

export function opaque(reason: string): Effect {
  return { kind: "opaque", reason };
}

/** Whether it runs a program that could do anything. */
export function runsCode(effect: Effect): boolean {
  return effect.kind === "test" || effect.kind === "check" || (effect.kind === "exec" && !effect.inert);
}

const BAD_USAGE: readonly Complaint[] = [
  [
    /^(?:[\w-]+: )?(?:unknown|unrecognized) (?:option|(?:shorthand )?flag|(?:sub)?command|arguments?)\b/i,
    "other",
  ],
];

export function unknownProgram(call: Call): Meaning {
  return { effects: [exec(call)], complaints: BAD_USAGE };
}

/** The same meaning, after effects of the wrapper's own. */
export function preceded(effects: Effect[], meaning: Meaning): Meaning {
  return effects.length === 0 ? meaning : amended(meaning, { effects: [...effects, ...meaning.effects] });
}
