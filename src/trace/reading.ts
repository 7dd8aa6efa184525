import { amended } from "./amended.js";
import type { Effect } from "./effects.js";
import type { ResultEvent, Status } from "./events.js";
import type { CallPart } from "./steps.js";

/** What a call's text doesn't tell. The disk answers when live, the trace in a replay; `undefined` is "unknown". */
export interface Facts {
  exists(path: string): boolean | undefined;
  /** A file's whole text, such as that of a script which the agent wrote and now runs. */
  content(path: string): string | undefined;
  /** Where a path leads once every symlink on it is followed. Only a disk can tell. */
  realPath?(path: string): string | undefined;
}

export const NO_FACTS: Facts = { exists: () => undefined, content: () => undefined };

export interface CallContext {
  /** The project's folder, absolute, if known. */
  root?: string;
  /** Where the call starts, in the form of an effect's path: `.` for the project's folder. */
  cwd: string;
  facts: Facts;
}

export interface Observation {
  effects: Effect[];
  status: Status;
  parts?: readonly CallPart[];
}

export function doubted(effect: Effect): Effect {
  return amended(effect, { uncertain: true });
}

/** For a call whose result doesn't tell whether any of it took place. */
export function unconfirmed(effects: readonly Effect[], status: Status): Observation {
  return { effects: effects.map(doubted), status };
}

/** One call, understood. */
export interface Reading {
  /** Intended effects: known before the call runs. */
  effects: Effect[];
  /** For a shell call: each program that it starts, with its arguments. A wrapper and what it wraps are two. */
  commands?: string[][];
  parts?: readonly CallPart[];
  /** Observed effects: the same, with what the result adds. */
  observe(result: ResultEvent): Observation;
  /** Where a shell that outlives the call is left. */
  cwdAfter?: string;
}

export type ToolReader = (input: unknown, context: CallContext) => Reading;

export type ToolReaders = Pick<ReadonlyMap<string, ToolReader>, "get">;

/** Writing a whole file. Without `content`, it is taken to be a program's output. */
export function wholeWrite(path: string, content: string | undefined, facts: Facts): Effect {
  const existed = facts.exists(path);
  if (existed === false) return { kind: "create", path, content };
  return { kind: "overwrite", path, content, existed, generated: content === undefined || undefined };
}
