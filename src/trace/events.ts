/** A trace is an ordered list of these. Every outside format is parsed into them at the edge, once. */
export type TraceEvent =
  | SessionEvent
  | UserEvent
  | ContextEvent
  | FeedbackEvent
  | ThinkingEvent
  | TextEvent
  | CallEvent
  | ResultEvent
  | ConsentRequestEvent
  | ConsentAnswerEvent
  | GapEvent
  | StopEvent;

interface Occurrence {
  /** Names a sub-agent, which knows only what its own thread was shown. Absent for the main agent. */
  thread?: string;
  /** ISO 8601. */
  time?: string;
}

/** Facts about the whole run. A later one adds to or replaces the fields that it names. */
export interface SessionEvent extends Occurrence {
  type: "session";
  /** The project's folder. Paths inside it are reported relative to it. */
  cwd?: string;
  model?: string;
  /** The tools on offer, where the trace lists them all. */
  tools?: string[];
  /** A call that names no folder starts where the last shell command ended. */
  shellKeepsFolder?: boolean;
}

/** What a person asked for, or what a parent asked of its sub-agent. */
export interface UserEvent extends Occurrence {
  type: "user";
  text: string;
  /**
   * Absent for a typed request. With it, the words join the request under way: a slash command's text, an answer to a
   * question, a plan that the user approved, their reason for rejecting a call, or what they typed meanwhile.
   */
  via?: "command" | "answer" | "plan" | "rejection" | "queued";
  /** For an answer: what the agent had asked. */
  question?: string;
}

/** Text that the agent was shown and no person typed: a system prompt, an attached file, a summary. */
export interface ContextEvent extends Occurrence {
  type: "context";
  text: string;
  /** Set when the text is that file's content. */
  path?: string;
  /** A skill that the agent loaded, or standing instructions such as AGENTS.md. */
  via?: "skill" | "instructions";
  /** It is the notice that this background command has ended. */
  job?: string;
  /** With `job`. Absent if the command was stopped, or the notice gives none. */
  exitCode?: number;
}

export interface FeedbackEvent extends Occurrence {
  type: "feedback";
  text: string;
  /** It came with the result before it, and not ahead of the prompt. */
  nudge?: boolean;
}

export interface ThinkingEvent extends Occurrence {
  type: "thinking";
  turn: number;
  /** Empty when the model thought and the provider withheld the words. */
  text: string;
}

export interface TextEvent extends Occurrence {
  type: "text";
  turn: number;
  text: string;
}

export interface CallEvent extends Occurrence {
  type: "call";
  /** Pairs the call with its result; unique among calls that still wait for one. */
  id: string;
  /** Calls from one model response share a turn, so none of them can justify another. */
  turn: number;
  tool: string;
  /** The parsed arguments, or the raw text when they were not JSON. */
  input: unknown;
  /** Where the call ran, when the format records it. */
  cwd?: string;
  /** The git branch that the format last recorded. */
  branch?: string;
}

/** `negative` is an answer rather than a mistake: a search found nothing, a test failed. */
export type Status = "ok" | "error" | "negative" | "denied" | "infra" | "unknown";

export interface ResultEvent extends Occurrence {
  type: "result";
  id: string;
  output: string;
  /** The format's own flag. Absent when it has none. */
  isError?: boolean;
  exitCode?: number;
  /** Set when the source knows better than the output can tell, as for a denied or cancelled call. */
  status?: Status;
  /** Part of the output that the agent saw is missing from the trace, or was cut before the agent saw it. */
  truncated?: boolean;
  /** The call was refused before it ran, for its name or its arguments. */
  invalid?: boolean;
  /** For a write: whether the file was there before. */
  existed?: boolean;
  /** For a write over a file: what it held before. */
  previous?: string;
  /** Names a command that outlives its call. A later poll's result names it too, and gives its exit code. */
  job?: string;
  /** The call looked at this background command's output file, which says nothing of its end. */
  outputOf?: string;
}

/** Drafts are put to the user, each named by its hash. */
export interface ConsentRequestEvent extends Occurrence {
  type: "consent-request";
  tier: 2 | 3;
  drafts: string[];
}

/** One for each draft of a request. */
export interface ConsentAnswerEvent extends Occurrence {
  type: "consent-answer";
  draft: string;
  tier: 2 | 3;
  /** `unasked`: there was nobody to ask. `cancelled`: the question was closed with no answer. */
  answer: "approved" | "declined" | "cancelled" | "unasked";
  /** Where the answer came from; "none" if there was nobody. */
  channel: string;
  /** What the user typed. */
  words?: string;
}

/** Evidence is missing here, so detectors must not conclude anything from what they haven't seen. */
export interface GapEvent extends Occurrence {
  type: "gap";
  /** `compaction`: history was replaced by a summary. `missing`: events are lost, or the start is. */
  reason: "compaction" | "missing";
}

export const STOP_REASONS = [
  "done",
  "call-limit",
  "token-limit",
  "time-limit",
  "refusal",
  "budget",
  "outage",
  "setup-failed",
  "crash",
  "interrupted",
] as const;

export type StopReason = (typeof STOP_REASONS)[number];

/** The agent's work on a request ended. Only `done` is its own choice. */
export interface StopEvent extends Occurrence {
  type: "stop";
  reason: StopReason;
  detail?: string;
  /** What a training task knows and the calls can't tell. Absent in outside transcripts. */
  work?: WorkLeft;
}

export interface WorkLeft {
  /** Whether the task still needs a change that the agent could have made. */
  unsolved: boolean;
  /** How many files that a failing check names are just as the agent found them. */
  untouchedFiles: number;
  /** What the task's failed checks show that the agent did. */
  faults?: readonly { pattern: string; message: string }[];
}

/** The thread of the calls that Forge makes itself, so that no detector credits the model with them. */
export const FORGE_THREAD = "forge";
