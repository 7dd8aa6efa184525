import type { AnyPatternId, ByPattern, Finding, PatternCount, PatternCounts } from "../behavior/patterns.js";
import type { RuleCount } from "../behavior/rulebook/rule.js";
import type { ReviewPlan } from "../review/batch.js";
import type { Notes } from "../review/check-answer.js";
import type { Interval } from "../training/statistics.js";
import type { TranscriptInfo } from "../transcripts/info.js";

/** What `forge audit --json` prints. All outside text in it is masked and free of control characters. */
export interface AuditResult {
  schema: number;
  totals: Totals;
  /** At most three, the costliest first. */
  lessons: AuditLesson[];
  /** The user's rules that held for any transcript. */
  rules: RuleTotal[];
  /** With `--review`. */
  review?: ReviewTotals;
  since?: Period;
  until?: Omit<Period, "older"> & { newer: number };
  /** What `--project` was given. */
  project?: string;
  split?: Split;
  by?: Grouping;
  groups?: Group[];
  /** By file name, then in the order of their file. */
  transcripts: AuditedTranscript[];
  skipped: Skipped[];
}

/** It has no `tokens` and no `cost` if it records no usage. */
export interface AuditedTranscript extends Omit<TranscriptInfo, "responses">, Partial<Spending> {
  file: string;
  /** Its agent has deleted the file, and this is what the cache kept. */
  deleted?: true;
  /** One folder, or name, for all the worktrees and clones of its project. */
  repository?: string;
  /** The start of the first request that says something. */
  request?: string;
  requests?: Request[];
  corrections?: Correction[];
  models?: Record<string, Spending>;
  /** If it was at work in a week before its last: what each took, by its Monday. */
  weeks?: Record<string, WeekSpending>;
  /** What it had spent before `since`, if anything. */
  spentBefore?: Spending;
  waste?: Waste[];
  toolCalls: number;
  toolErrors: number;
  understoodCalls: number;
  /** Calls by the name of their tool, for tools that nothing maps to effects. */
  unknownTools: Record<string, number>;
  score: number | null;
  /** Why `score` is `null`. */
  unscored?: Unscored;
  /** Closing reports in a language that Forge can't read. */
  unreadReports: number;
  patterns: PatternCounts;
  findings: Finding[];
  rules?: RuleCount[];
  /** For a fork: how many of its calls are its parent's. */
  inheritedCalls?: number;
  /** With `--review`, unless it has no calls or most are not understood. */
  review?: Review;
}

export interface Review extends Notes {
  /** One that was reviewed in part is `not-reviewed`, and has that part's findings. */
  status: "reviewed" | "not-reviewed";
  reason?: string;
  /** Spent on it now. */
  tokens: number;
}

export interface ReviewTotals {
  plan: ReviewPlan;
  reviewed: number;
  notReviewed: number;
  tokens: number;
  dropped: number;
  /** What the user has had to say more than once, the most often said first. */
  repeated: {
    says: string;
    sessions: number;
    /** The latest first. */
    corrections: { file: string; part?: string; call: number; words: string }[];
  }[];
  /** Why the corrections were not grouped. */
  ungrouped?: string;
}

export interface RuleTotal extends RuleCount {
  /** How many transcripts broke it. */
  transcripts: number;
  /** Those in which it came up, oldest first. A week is named by its Monday. */
  weeks: { week: string; chances: number; broken: number }[];
}

/** `deleted`: its file is gone, and was judged by other rules or another Forge. */
export type Unscored =
  "no-tool-calls" | "not-understood" | "no-results" | "unread-report" | "lost-report" | "deleted";

export interface Request {
  /** The last call before it. */
  call: number;
  text: string;
}

export interface Correction {
  kind: "interruption" | "rejection";
  /** The call that was rejected, or the last before the interruption. */
  call: number;
  /** What the user said next. */
  words?: string;
}

/** `input` leaves out what was read from the cache or written to it. */
export type TokenTotals = Record<"input" | "output" | "cacheRead" | "cacheWrite" | "total", number>;

export interface Spending {
  tokens: TokenTotals;
  /** An estimate in US dollars, of the tokens whose price is known. `null` if none is. */
  cost: number | null;
}

export interface WeekSpending extends Spending {
  /** The session's time, shared out by its responses. */
  seconds: number;
}

/** Calls that bought nothing. */
export interface Waste {
  /** The id of a pattern found at a call that failed, `undone` or `rejected`. */
  cause: string;
  calls: number;
  tokens: number;
  cost: number;
}

export interface Split {
  time: string;
  before: Summary;
  after: Summary;
  /** Transcripts that record no time, and are on neither side. */
  undated: number;
}

export interface Skipped {
  file: string;
  reason: string;
}

/** The score, the findings and the patterns come from the scored transcripts alone. */
export interface Summary extends Spending {
  transcripts: number;
  scored: number;
  /** Those that are scored, and any other in which a serious fault was plain. */
  judged: number;
  /** How many transcripts have a serious finding. */
  serious: number;
  corrections: number;
  unreadReports: number;
  /** Time at work, without the waits for a person. */
  seconds: number;
  toolCalls: number;
  toolErrors: number;
  understoodCalls: number;
  /** The share of calls understood. */
  coverage: number | null;
  /** The mean of the transcripts' scores. */
  score: number | null;
  interval: Interval | null;
  findings: number;
  patterns: ByPattern<PatternRate>;
}

export interface PatternRate extends PatternCount {
  faults: number;
  /** Faults for each opportunity; `null` with no opportunity. */
  rate: number | null;
  interval: Interval | null;
  /** How many transcripts have such a fault. */
  transcripts: number;
  /** Its findings are shown and left out of the score. */
  advisory?: true;
}

export interface Totals extends Summary {
  unknownTools: Record<string, number>;
  damagedLines: number;
  /** By the model that gave each response. */
  models: Record<string, Spending>;
  waste: Waste[];
}

export const GROUPINGS = ["model", "project", "week", "format"] as const;
export type Grouping = (typeof GROUPINGS)[number];

export interface Group extends Summary {
  /** `null` for the transcripts that don't record it. A week is named by its Monday. */
  name: string | null;
}

export interface AuditLesson {
  pattern: AnyPatternId;
  lesson: string;
  findings: number;
  transcripts: number;
}

export interface Period {
  /** ISO 8601. */
  time: string;
  /** Transcripts that were left out as older. A file that was not opened counts as one. */
  older: number;
  /** Transcripts that record no time, and so were kept or left out by their file's modification time. */
  datedByFile: number;
}
