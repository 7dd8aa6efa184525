import { type Fields, fields, number } from "./fields.js";

export interface Tokens {
  /** Without those read from the cache or written to it. */
  input: number;
  /** With reasoning. */
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** The part of `cacheWrite` that is kept for an hour, at a higher price. */
  cacheWrite1h?: number;
}

/** What one response of a model took. */
export interface ResponseUsage extends Tokens {
  /** The same in every file that repeats the response. */
  id?: string;
  model?: string;
  time?: string;
  /** How many of the trace's tool calls come before this response's own. */
  calls: number;
}

/** The sum of whichever are counts. */
export function tokenCount(...values: unknown[]): number {
  return values.reduce<number>((sum, value) => sum + Math.max(0, number(value) ?? 0), 0);
}

export function anthropicTokens(usage: Fields): Tokens {
  return {
    input: tokenCount(usage.input_tokens),
    output: tokenCount(usage.output_tokens),
    cacheRead: tokenCount(usage.cache_read_input_tokens),
    cacheWrite: tokenCount(usage.cache_creation_input_tokens),
    cacheWrite1h: tokenCount(fields(usage.cache_creation).ephemeral_1h_input_tokens) || undefined,
  };
}

/** For APIs whose count of the input includes what was cached. */
export function inclusiveTokens(input: unknown, output: unknown, read: unknown, written?: unknown): Tokens {
  const [cacheRead, cacheWrite] = [tokenCount(read), tokenCount(written)];
  const uncached = Math.max(0, tokenCount(input) - cacheRead - cacheWrite);
  return { input: uncached, output: tokenCount(output), cacheRead, cacheWrite };
}

/** The `usage` of a chat completion, as OpenAI and LiteLLM give it. */
export function chatTokens(usage: Fields): Tokens {
  const read = fields(usage.prompt_tokens_details).cached_tokens ?? usage.cached_tokens;
  return inclusiveTokens(
    usage.prompt_tokens,
    usage.completion_tokens,
    read,
    usage.cache_creation_input_tokens,
  );
}
