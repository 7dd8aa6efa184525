import type { IncomingHttpHeaders } from "node:http";
import { isDeepStrictEqual } from "node:util";

// biome-ignore lint/suspicious/noExplicitAny: bodies are checked by the rules of each wire, not by types
export type Json = any;

export interface ScriptedCall {
  tool: string;
  /** A string is sent as the raw arguments, so it can be malformed. */
  input: unknown;
  /** Made up when absent; `null` sends none. */
  id?: string | null;
  /** For a custom tool of the Responses API, which takes text. */
  freeform?: boolean;
}

export interface ScriptedReply {
  text?: string;
  /** Empty for thinking whose words are withheld. */
  thinking?: string;
  /** Adds a redacted block, in the Messages API. */
  redacted?: boolean;
  calls?: ScriptedCall[];
  finish?: "cut" | "refusal";
  /** `null` sends none. */
  usage?: { input: number; output: number; cached?: number } | null;
  delayMs?: number;
  /** Between the events of a stream. */
  pieceDelayMs?: number;
}

/** A request, whatever its wire format. */
export interface Conversation {
  system: string;
  /** The text of each user message. */
  user: string[];
  /** How many replies the history holds. */
  turn: number;
  /** The output of every call so far. */
  results: string[];
  tools: string[];
}

export interface Wire {
  api: "messages" | "chat" | "responses" | "gemini" | "converse";
  route: string;
  /** The route, and not the body, asks for a stream. */
  streams?: boolean;
  /** For a stream that is not of server-sent events. */
  binary?: { type: string; frame(event: Json): Buffer };
  keyIn(headers: IncomingHttpHeaders): string | undefined;
  /** Throws `Rejection` for what the real API refuses. */
  read(body: Json, headers: IncomingHttpHeaders, memory: Memory): Conversation;
  write(reply: ScriptedReply, request: Json, memory: Memory): Json;
  error(message: string): Json;
}

export class Rejection extends Error {}

export const DEFAULT_USAGE = { input: 100, output: 20, cached: 0 };
export const TOOL_NAME = /^[\w-]{1,64}$/;

export function demand(holds: unknown, rule: string): asserts holds {
  if (!holds) throw new Rejection(rule);
}

export function bearer(headers: IncomingHttpHeaders): string | undefined {
  return headers.authorization?.replace(/^Bearer /, "");
}

export function textOf(content: Json): string {
  return typeof content === "string"
    ? content
    : (content ?? []).map((part: Json) => part.text ?? "").join("");
}

export function argumentsOf({ input }: ScriptedCall): string {
  return typeof input === "string" ? input : JSON.stringify(input);
}

/** Hands out ids, and remembers the thinking that must come back with each call. */
export class Memory {
  private issued = 0;
  private readonly thinking = new Map<string, unknown>();

  id(prefix: string): string {
    return `${prefix}_${++this.issued}`;
  }

  callId(call: ScriptedCall, prefix: string, thinking: unknown): string | undefined {
    if (call.id !== undefined) return call.id ?? undefined;
    const id = this.id(prefix);
    if (thinking !== undefined) this.thinking.set(id, thinking);
    return id;
  }

  demandThinking(callId: string, returned: unknown): void {
    const sent = this.thinking.get(callId);
    demand(
      sent === undefined || isDeepStrictEqual(sent, returned),
      `the thinking before ${callId} must be passed back unmodified`,
    );
  }
}
