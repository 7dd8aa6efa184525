import type { CallResult } from "../transcripts/call-result.js";
import type { Fields } from "../transcripts/fields.js";

export interface ToolCall {
  /** Absent where the CLI gives none. */
  id?: string;
  tool: string;
  input: unknown;
}

/** What a hook's payload says, whatever the CLI. */
export type Moment =
  /** `fresh`: the agent knows nothing yet. */
  | { phase: "start"; fresh: boolean }
  | { phase: "prompt"; text: string }
  | { phase: "before"; call: ToolCall }
  | { phase: "after"; call: ToolCall; outcome: CallResult }
  /** `continued`: a hook has already kept it from stopping. */
  | { phase: "stop"; text: string; continued: boolean };

export type Phase = Moment["phase"];

/** There is no way to allow: with no answer, the CLI's own settings decide. */
export interface Answer {
  kind: "deny" | "ask" | "nudge" | "push-back";
  text: string;
}

/** One CLI's hook contract. */
export interface HookedCli {
  name: string;
  title: string;
  /** Its events that the guard listens to. */
  events: Readonly<Record<string, Phase>>;
  shellTool: string;
  /** An `ask` is known to reach the user, and never to run the call by itself. */
  canAsk: boolean;
  outcome(payload: Fields, tool: string): CallResult;
  /** The call in the form that the CLI's transcripts have, if its hooks use another. */
  call?(call: ToolCall): ToolCall;
  encode(answer: Answer, event: string): object;
}

/** Starts all that the guard says, so that its words are never taken for the user's. */
export const SIGNATURE = "Forge guard:";
