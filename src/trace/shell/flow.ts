import type { Effect, Failure } from "../effects.js";
import type { CallPart } from "../steps.js";
import { isUnknown, unmarked } from "./unknown.js";

/** Error text that is particular to a program, and what it means. */
export type Complaint = readonly [wording: RegExp, failure: Failure];

/**
 * What an exit code other than 0 means. `never`: there is none to speak of. `loudly`: a mistake, with a message
 * that starts with the program's name. `answer`: "no", as from `grep` or `test`. Absent: anything.
 */
export type Fails = "never" | "always" | "loudly" | "answer";

/** One program that a command runs, or one redirection. */
export interface Part {
  type: "part";
  /** The name that it signs its errors with. Empty for a redirection. */
  program: string;
  effects: Effect[];
  /** The command as typed, then each that it wraps, and where the last of them starts. */
  started?: { commands: string[][]; cwd: string };
  /** Each path as it was written, with the form that the effects give it. */
  operands: ReadonlyArray<readonly [written: string, path: string]>;
  fails?: Fails;
  complaints?: readonly Complaint[];
  /** How much of its standard output reaches the agent. */
  shown: "all" | "some" | "none";
  /** Its error messages are thrown away. */
  muted?: boolean;
  /** The agent allowed for its failure. */
  probe?: boolean;
}

/** `pipefail` runs both sides, and fails if either does. A plain pipe's exit code behaves like `;`. */
export type Joint = ";" | "&&" | "||" | "pipefail";

export interface Chain {
  type: "chain";
  /** The first link's joint is `;`. */
  links: Array<{ joint: Joint; flow: Flow }>;
}

/** Commands whose exit code doesn't reach the chain around them, or not as it is. */
export interface Detached {
  type: "detached";
  flow: Flow;
  /** A branch or a loop's body, which may not run at all. */
  optional?: boolean;
}

/** The order and the conditions under which a command's parts run. */
export type Flow = Part | Chain | Detached;

export function chain(joint: Joint, flows: readonly Flow[]): Flow {
  if (flows.length === 1 && flows[0]) return flows[0];
  return { type: "chain", links: flows.map((flow, at) => ({ joint: at === 0 ? ";" : joint, flow })) };
}

export function partsOf(flow: Flow, found: Part[] = []): Part[] {
  if (flow.type === "part") found.push(flow);
  else if (flow.type === "detached") partsOf(flow.flow, found);
  else for (const link of flow.links) partsOf(link.flow, found);
  return found;
}

export function callPart(
  { started }: Part,
  effects: readonly Effect[],
  ran?: CallPart["ran"],
  exit?: CallPart["exit"],
): CallPart {
  const typed = started?.commands ?? [];
  const vague = typed.some((argv) => argv.some(isUnknown));
  const commands = vague ? typed.map((argv) => argv.map(unmarked)) : typed;
  return { commands, vague, cwd: started && unmarked(started.cwd), effects, ran, exit };
}

/** A part that stands for the shell's own doing rather than a program's. */
export function shellPart(effects: Effect[], fails?: Fails): Part {
  return { type: "part", program: "", effects, operands: [], fails, shown: "none" };
}

/** What is known of the data in a pipe. */
export interface Stream {
  /** Its whole text, where the command spells it out. */
  text?: string;
  /** It is drawn from these files' contents. */
  sources?: string[];
  /** It holds only some of their lines. */
  partial?: boolean;
  /** It is a list of file names that these paths or globs cover. */
  names?: string[];
  /** The changes that turn its one source into it, without their path. */
  edits?: Rewrite[];
}

export type Rewrite = Omit<Extract<Effect, { kind: "edit" }>, "kind" | "path">;
