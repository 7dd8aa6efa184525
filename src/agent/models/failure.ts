import { setTimeout as sleep } from "node:timers/promises";
import type { ModelRequest } from "../model.js";

export type FailureKind =
  /** Nothing accepts a connection. */
  | "unreachable"
  | "transient"
  | "rate-limit"
  | "timeout"
  /** This request won't do, though another might. */
  | "rejected"
  /** It is over a limit of the account's or the server's, which is not the model's. A shorter one might do. */
  | "too-large"
  /** No request will do: a refused key, an unknown model, a spent quota. */
  | "permanent"
  // The last two answer the agent, and are no outage.
  | "context-full"
  | "refusal";

/** Why one attempt at a request gave no reply. The message is safe to print and store. */
export class Failure extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
    /** How long the server asked us to wait. */
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

/** Rate limits are mostly by the minute, so their waits add up to about one. */
const ATTEMPTS: Partial<Record<FailureKind, number>> = { unreachable: 3, transient: 5, "rate-limit": 8 };
const FIRST_WAIT_MS = 500;
const MAX_TOTAL_WAIT_MS = 180_000;

/**
 * Repeats an attempt while its `Failure` may pass, waiting as the server asks or else twice as long each time.
 * `onLimit` hears of a wait that other requests should keep too.
 */
export async function withRetries<T>(
  attempt: () => Promise<T>,
  { signal, onRetry }: Pick<ModelRequest, "signal" | "onRetry">,
  onLimit: (waitMs: number) => void,
): Promise<T> {
  let waited = 0;
  for (let attempts = 1; ; attempts++) {
    try {
      return await attempt();
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof Failure) || ATTEMPTS[error.kind] === undefined) throw error;
      // The jitter keeps concurrent episodes from coming back in step.
      const wait = error.retryAfterMs ?? FIRST_WAIT_MS * 2 ** (attempts - 1) * (1 - Math.random() / 4);
      const asked = error.retryAfterMs !== undefined;
      const givesUp = attempts >= (ATTEMPTS[error.kind] ?? 0);
      if (wait <= MAX_TOTAL_WAIT_MS && (asked || (error.kind === "rate-limit" && !givesUp))) onLimit(wait);
      if (givesUp) throw new Failure(error.kind, `${error.message}; gave up after ${attempts} attempts`);
      waited += wait;
      if (waited > MAX_TOTAL_WAIT_MS) {
        const kind = wait > MAX_TOTAL_WAIT_MS ? "permanent" : error.kind;
        throw new Failure(kind, `${error.message}; the next attempt would be in ${Math.ceil(wait / 1000)} s`);
      }
      onRetry?.({ rateLimit: error.kind === "rate-limit", message: error.message, waitMs: Math.ceil(wait) });
      await sleep(Math.ceil(wait), undefined, { signal });
    }
  }
}
