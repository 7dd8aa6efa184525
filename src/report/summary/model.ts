import type { Finding } from "../../behavior/patterns.js";
import type { Interval } from "../../training/statistics.js";

/** A report before it takes a form. The terminal, the page and the Markdown only lay it out, so their figures can't differ. */
export interface Report {
  title: string;
  subtitle: string;
  /** What an entry is. */
  noun: "episode" | "session";
  /** The first is the overview. */
  tabs: { title: string; sections: Section[] }[];
  entries: Entry[];
}

export type Facet =
  "phase" | "agent" | "curriculum" | "stage" | "task" | "seed" | "model" | "project" | "week" | "format";

export type EntryStatus =
  | "solved"
  | "lucky"
  | "unsolved"
  | "clean"
  | "serious"
  | "faulty"
  | "unread"
  | "unreviewed"
  | "corrected"
  | "unscored";

/**
 * `pattern` picks entries with such a finding, `chance` those that had an opportunity for one, and `spent` those that
 * were at work in a week. `before` and `after` are times.
 */
export type Filter = Partial<
  Record<Facet | "outcome" | "pattern" | "chance" | "spent" | "before" | "after" | "order", string>
>;

/** Where a figure leads. `finding` is its place among the entry's. */
export type Link =
  { entries: Filter } | { entry: string; call?: number; finding?: number } | { sideBySide: Filter };

/** An episode or a transcript, without its trace. */
export interface Entry {
  id: string;
  title: string;
  facets: Partial<Record<Facet, string>>;
  outcome: EntryStatus;
  score: number | null;
  calls: number;
  findings: Pick<Finding, "pattern" | "call" | "message" | "severity" | "duplicate" | "advisory">[];
  chances: string[];
  /** What `forge show` takes to open it, while its file exists. */
  source?: string;
  session?: {
    /** Of its file. */
    name: string;
    /** What a search covers. */
    requests: string[];
    began?: string;
    /** Of its last event. */
    time?: string;
    seconds?: number;
    tokens?: number;
    /** Where it was at work before its last week. */
    weeks?: string[];
    cost?: number;
    corrections: number;
    unreadReports: number;
  };
}

export type Tone = "good" | "fair" | "bad" | "quiet";

export interface Figure {
  text: string;
  detail?: string;
  tone?: Tone;
  /** What its column is sorted by. */
  value?: number;
  /** From 0 to 1, drawn as a bar. */
  share?: number;
  interval?: Interval | null;
  link?: Link;
  /** For an item of a list: the words that show it. */
  quote?: string;
  /** For an item of a list: what stands for `link` in a terminal. */
  command?: string;
}

export type SectionOf<Kind extends Section["kind"]> = Extract<Section, { kind: Kind }>;

export type Section = { title: string; caption?: string } & (
  | { kind: "verdict"; tone: Tone; text: string; tiles?: Figure[] }
  | { kind: "cards"; cards: Card[] }
  | { kind: "table"; columns: string[]; rows: Row[]; sortable?: boolean }
  | { kind: "list"; items: Figure[] }
  | { kind: "charts"; measures: Measure[] }
);

export interface Card {
  name: string;
  score: Figure;
  facts: [label: string, figure: Figure][];
}

export interface Row {
  /** Rows that follow each other under one name share a heading. */
  group?: string;
  label: Figure;
  cells: Figure[];
  /** What the figures mean, in a sentence. */
  note?: string;
}

/** One way to read a section's charts, such as by score or by calls. */
export interface Measure {
  name: string;
  /** What a point is, where the name doesn't say. */
  meaning?: string;
  /** The top of the scale. */
  most: number;
  unit: "share" | "count" | "dollars";
  charts: Chart[];
}

/** `x` runs from 0 to 1. */
export interface Chart {
  title: string;
  /** In place of its measure's. */
  most?: number;
  ticks: { x: number; label: string }[];
  series: { name: string; points: Point[] }[];
}

export interface Point {
  x: number;
  y: number;
  interval?: Interval | null;
  label: string;
  link: Link;
}

export interface Timeline {
  steps: TimelineStep[];
  facts: string[];
  failedChecks: string[];
  feedback: string;
}

export type TimelineStep = (Passage | Call) & {
  time?: string;
  /** Each with its place among the entry's. */
  findings: (Finding & { place: number })[];
};

export interface Passage {
  kind: "prompt" | "says" | "aside" | "note";
  title: string;
  text: string;
  markdown?: boolean;
  /** For the words with which the agent handed its work over: the checks as they stood then. */
  handover?: { unread?: boolean; checks: (Figure & { call: number })[] };
}

export interface Call {
  kind: "call";
  call: number;
  tool: string;
  thread?: string;
  /** The arguments that no diff shows. */
  fields: [name: string, value: string][];
  changes: { path: string; rows: [mark: string, text: string][] }[];
  /** Set when the call did not go well. */
  trouble?: string;
  output: string;
}

/** What a page holds beside its chunks of timelines. */
export interface PageData extends Report {
  /** For each entry, its chunk and its place there, or `null` if it was left out for size. */
  places: ([chunk: number, slot: number] | null)[];
}
