import type { Effect, RunOutcome } from "./effects.js";
import type { CallEvent, ContextEvent, ResultEvent, Status, TraceEvent } from "./events.js";

/** One program of a shell call, or one of its redirections. */
export interface CallPart {
  /** The command as typed, then each that it wraps. */
  commands: readonly (readonly string[])[];
  /** The value of some word isn't known, and it stands as it was typed: `$NAME`. */
  vague?: boolean;
  cwd?: string;
  effects: readonly Effect[];
  /** These two are known only once the call has a result. */
  ran?: "yes" | "no" | "maybe";
  exit?: RunOutcome;
}

/** What a call would do. It has no tool name, so that detectors can't depend on one. */
export interface Attempt {
  thread?: string;
  /** Counts the trace's tool calls from 1. */
  call: number;
  effects: Effect[];
  /** For a shell call: each program that it starts, with its arguments. */
  commands?: string[][];
  /** For a shell call: its programs and effects together, in the order in which they run. */
  parts?: readonly CallPart[];
}

/** A call joined with its result. */
export interface Action extends Attempt {
  type: "action";
  turn: number;
  status: Status;
  /** The arguments as sent: only for telling two calls apart where their effects can't. */
  input: unknown;
  output: string;
  truncated: boolean;
  /** Its command went on running after the call returned. */
  running?: boolean;
  /** The git branch that the transcript gives for it. */
  branch?: string;
}

/** With `ended`, it tells how a command that ran in the background came out. */
export type Context = ContextEvent & { ended?: Effect[] };

/** What detectors see: a trace whose calls and results have become actions. */
export type Step = Action | Context | Exclude<TraceEvent, CallEvent | ResultEvent | ContextEvent>;
