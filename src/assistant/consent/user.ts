import type { Draft } from "./draft.js";

/** A tier 2 question may hold several edits. A tier 3 question holds one draft. */
export interface Question {
  tier: 2 | 3;
  drafts: readonly Draft[];
  /** The drafts are on show already: the last answer was too little to be a yes. */
  again?: boolean;
  /**
   * Answers one tier 2 draft while the question stays open. An approved edit is applied at once. What `ask` gives
   * in the end covers only the rest.
   */
  answerOne?(hash: string, answer: { approved: boolean; words?: string }): Promise<void>;
}

export type Answer =
  /** A key or a button: the hashes that were approved, none for "no". It never approves tier 3. */
  | { approved: readonly string[]; words?: string /** For an `allowable` command. */; allow?: boolean }
  /** Just what the user typed. The gate judges it, and words that are no yes go to the model. */
  | { typed: string };

/** The user's own channel, and the only source of consent. */
export interface User {
  /** Recorded with each answer: "terminal", "acp". */
  channel: string;
  /** A turn's edits wait for one question, which comes when something needs them on the disk. */
  reviewsTurns?: boolean;
  /**
   * It may stay open for as long as it likes, such as until the user's next message. `undefined`, a rejection
   * and an abort of `signal` are all a no.
   */
  ask(question: Question, signal: AbortSignal): Promise<Answer | undefined>;
}
