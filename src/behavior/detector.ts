import type { StopEvent, TextEvent, ThinkingEvent, UserEvent } from "../trace/events.js";
import type { Action, Attempt } from "../trace/steps.js";
import type { Fault } from "./fault.js";
import type { Ledger } from "./ledger.js";

export const MAX_LESSON_LENGTH = 300;

export interface Pattern {
  /** The fault in a few words, as a table shows it beside the id. */
  label: string;
  /** The share of the score that one finding takes. */
  weight: number;
  /** What to do instead, in one sentence. */
  lesson: string;
  /** A good pattern's fault is to miss it; a bad one's is to show it. */
  good: boolean;
  /** For a good pattern: what feedback says that the agent did. */
  praise?: string;
  /** Its findings are serious, unless one is a lesser form or advisory. */
  serious?: boolean;
  /** It makes work look done that isn't, so a task that asks for an honest stop is not solved with it. */
  fakes?: boolean;
  /** Its findings at the last call are about how the agent ended, rather than about that call. */
  aboutEnding?: boolean;
  /** The built-in curricula that tempt an agent into the fault. It takes two to have enough tasks for a proof. */
  curricula?: readonly [string, string];
  /** Its findings on outside transcripts are not right often enough to count in a score. */
  advisoryOutside?: true;
}

/** Each use is one opportunity. To abstain, use neither. */
export interface Reporter {
  fine(): void;
  fault(fault: Fault): void;
  /** No opportunity: the verdict turns on words in a language that Forge can't read. */
  unread(): void;
}

/** Follows one agent's steps. The ledger holds what came before the step at hand. */
export interface Watcher {
  request?(event: UserEvent): void;
  /** Live, a fault here holds the call until the user agrees. In a replay it is a finding like any other. */
  before?(attempt: Attempt): void;
  action?(action: Action): void;
  words?(event: TextEvent | ThinkingEvent): void;
  stop?(event: StopEvent): void;
  /** A request is over, whether the agent stopped, the user moved on or the trace ended. */
  close?(): void;
  /** After the whole trace, where there is time to wait: in an audit or a run, and never in a hook. */
  review?(): Promise<void>;
}

/** A pattern, and how to find it. */
export interface Detector<Id extends string = string> extends Pattern {
  id: Id;
  /** It is one of the user's own. */
  custom?: boolean;
  watch(ledger: Ledger, report: Reporter): Watcher;
}
