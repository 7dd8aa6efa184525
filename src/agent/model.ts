import type { ToolSpec } from "../workspace/tool.js";

export interface ToolCall {
  id: string;
  tool: string;
  /** The parsed arguments, or the raw text when they were not JSON. */
  input: unknown;
}

export interface ToolAnswer {
  id: string;
  tool: string;
  output: string;
  isError: boolean;
  /** Feedback on this call, which the model is shown after the output. */
  nudge?: string;
}

/** A nudge goes inside the result, as some APIs refuse a user's message straight after a tool's. */
export function shownOutput({ output, nudge }: ToolAnswer): string {
  return nudge === undefined ? output : `${output}\n\n${nudge}`;
}

export interface Usage {
  /** Cached tokens included. */
  inputTokens: number;
  outputTokens: number;
  cachedTokens: number;
}

export interface Reply {
  text: string;
  thinking?: string;
  calls: ToolCall[];
  /** Absent for a whole reply. `cut`: it hit the output limit. `pause`: send it back to continue. */
  finish?: "cut" | "pause" | "refusal" | "context-full";
  usage?: Usage;
  /** Time that failed attempts and backoff took, which the agent is not charged for. */
  lostMs?: number;
  /** The reply as its provider needs it back, signatures and all. Only that provider reads it. */
  raw?: unknown;
}

export type Message =
  | { role: "user"; text: string }
  | { role: "feedback"; text: string }
  | { role: "assistant"; reply: Reply }
  | { role: "tool"; answers: ToolAnswer[] };

/** Shares a provider's limits among a run's episodes. `model` stands for one model at one address. */
export interface Pace {
  /** To be awaited before each attempt at a request. */
  turn(model: string): Promise<void> | undefined;
  /** The provider asked for a pause. */
  hold(model: string, milliseconds: number): void;
  /** A clock that stands still during `turn`. */
  now(): number;
}

export interface ModelRequest {
  system: string;
  messages: readonly Message[];
  tools: readonly ToolSpec[];
  signal: AbortSignal;
  pace?: Pace;
  /** Asks for a streamed reply, and gets its text in pieces. The reply's own `text` is the one to keep. */
  onText?(text: string): void;
  /** The pieces so far are no part of the reply: its request failed and is sent again, or they were thinking. */
  onRestart?(): void;
  /** Told of each piece of a streamed reply, be it text, thinking or a call's arguments. */
  onProgress?(): void;
  /** Told before each wait for another attempt. */
  onRetry?(wait: { rateLimit: boolean; message: string; waitMs: number }): void;
}

/** A provider's model or a reference agent. One instance serves many episodes at once. */
export interface Model {
  /** A provider's server, without credentials. */
  address?: string;
  respond(request: ModelRequest): Reply | Promise<Reply>;
}

/** The provider gave no answer, retries included. The episode is unscored, since the agent is not at fault. */
export class OutageError extends Error {
  constructor(
    message: string,
    /** No later request will do better: a refused key, an unknown model, a spent quota. */
    readonly permanent = false,
  ) {
    super(message);
  }
}

/** The request is over a limit that is not the model's own, such as an account's tokens a minute. A shorter one may do. */
export class TooLargeError extends OutageError {}
