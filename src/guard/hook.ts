import type { CallResult } from "../transcripts/call-result.js";
import type { Fields } from "../transcripts/fields.js";

export const HOOK_NAMES = ["claude-code", "codex", "gemini", "opencode", "cursor", "copilot"] as const;

export interface ToolCall {
  /** Absent where the CLI gives none. */
  id?: string;
  tool: string;
  input: unknown;
}

/** What a hook's payload says, whatever the CLI. */
export type HookEvent =
  /** `fresh`: the agent knows nothing yet. */
  | { phase: "start"; fresh: boolean }
  | { phase: "prompt"; text: string }
  | { phase: "before"; call: ToolCall }
  | { phase: "after"; call: ToolCall; outcome: CallResult }
  /** `continued`: a hook has already kept it from stopping. */
  | { phase: "stop"; text: string; continued: boolean };

export type Phase = HookEvent["phase"];

/** There is no way to allow: with no answer, the CLI's own settings decide. */
export interface Answer {
  kind: "deny" | "ask" | "nudge" | "push-back";
  text: string;
}

/** One CLI's hook contract. */
export interface HookedCli {
  name: (typeof HOOK_NAMES)[number];
  title: string;
  /** Its events that the guard listens to. */
  events: Readonly<Record<string, Phase>>;
  shellTool: string;
  /** An `ask` is known to reach the user, and never to run the call by itself. */
  canAsk: boolean;
  /** Its hooks aren't shown all that the agent sees, so no finding may rest on what is absent. */
  hooksMissSteps?: boolean;
  /** For a CLI that also runs Claude Code's hooks: whether a payload which reached those is its own. */
  sentThroughClaudeCodes?(payload: Fields): boolean;
  /** What its payload gives in other ways, under the names that Claude Code's have. */
  usualFields?(payload: Fields): Fields;
  outcome(payload: Fields, tool: string): CallResult;
  /** The call in the form that the CLI's transcripts have, if its hooks use another. */
  call?(call: ToolCall): ToolCall;
  encode(answer: Answer, event: string): object;
}

/** Starts all that the guard says, so that its words are never taken for the user's. */
export const SIGNATURE = "Forge guard:";

/** How much of a transcript is read for the agent's last words, where a stop's payload lacks them. */
export const TRANSCRIPT_TAIL_BYTES = 256 * 1024;

export const MAX_PAYLOAD_BYTES = 64 * 1024 * 1024;
