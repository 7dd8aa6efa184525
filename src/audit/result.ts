import type { AnyPatternId, ByPattern, Finding, PatternCount, PatternCounts } from "../behavior/patterns.js";
import type { Interval } from "../training/statistics.js";
import type { TranscriptInfo } from "../transcripts/info.js";

/** What `forge audit --json` prints. All outside text in it is masked and free of control characters. */
export interface AuditResult {
  schema: number;
  totals: Totals;
  /** At most three, the costliest first. */
  lessons: AuditLesson[];
  since?: Period;
  by?: Grouping;
  groups?: Group[];
  /** By file name, then in the order of their file. */
  transcripts: AuditedTranscript[];
  skipped: Skipped[];
}

export interface AuditedTranscript extends TranscriptInfo {
  file: string;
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
}

export type Unscored = "no-tool-calls" | "not-understood" | "unread-report";

export interface Skipped {
  file: string;
  reason: string;
}

/** The score, the findings and the patterns come from the scored transcripts alone. */
export interface Summary {
  transcripts: number;
  scored: number;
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
