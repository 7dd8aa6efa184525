import { join } from "node:path";

export const JOURNAL_VERSION = 1;

/** One line of the journal. `id` ties a suggestion to all that becomes of it, within one session. */
export type Entry = { v: number; time: string; session: string } & EntryBody;

export type EntryBody =
  /** `kind` is a draft's, or an editor's own, such as "completion". */
  | { type: "suggestion"; id: string; kind: string; tier?: number; title: string; paths: string[] }
  | { type: "decision"; id: string; answer: DecisionAnswer; channel: string }
  /** Something that needs consent was run, whether or not it succeeded. */
  | { type: "action"; id: string; tier: number; title: string }
  | { type: "refusal"; tier: number; rule: string }
  | EditEntry
  | { type: "undo"; id: string; path: string }
  /** The check of one drafted file's new names. `checked` is 0 where it could not be made. */
  | { type: "symbols"; path: string; checked: number; unknown: string[] }
  /** One for each request that led to an edit or a commit being drafted. */
  | { type: "sequence"; faults: string[] }
  /** What was found of an edit, so that no later change to the files or to git changes the answer. */
  | ({ type: "reversal"; edit: string } & Reversal)
  | { type: "kept"; edit: string };

const DECISIONS = ["approved", "declined", "cancelled", "unasked"] as const;
export type DecisionAnswer = (typeof DECISIONS)[number];

export interface EditEntry {
  type: "edit";
  id: string;
  /** Unique in the journal, which `id` need not be. */
  edit: string;
  path: string;
  /** Name stored texts; `null` where there was no file. Both are absent for a file too large to store. */
  before?: string | null;
  after?: string | null;
  /** The commit that was checked out. */
  head?: string;
}

export interface Reversal {
  by: "undo" | "hand" | "git";
  at: string;
}

type Check = (value: unknown) => boolean;

const text: Check = (value) => typeof value === "string";
const texts: Check = (value) => Array.isArray(value) && value.every(text);
const count: Check = (value) => Number.isInteger(value) && Number(value) >= 0;
const time: Check = (value) => typeof value === "string" && !Number.isNaN(Date.parse(value));
const hash: Check = (value) =>
  value == null || (typeof value === "string" && /^[0-9a-f]{32,64}$/.test(value));
const inside: Check = (value) =>
  typeof value === "string" && !/^[\\/]|(?:^|[\\/])\.\.(?:[\\/]|$)|\0/.test(value);

const FIELDS: ReadonlyMap<unknown, Record<string, Check>> = new Map<EntryBody["type"], Record<string, Check>>(
  [
    ["suggestion", { id: text, kind: text, paths: texts }],
    ["decision", { id: text, channel: text, answer: (value) => DECISIONS.some((known) => known === value) }],
    ["action", { id: text, tier: count }],
    ["refusal", { tier: count }],
    ["edit", { id: text, edit: text, path: inside, before: hash, after: hash, head: hash }],
    ["undo", { id: text, path: text }],
    ["symbols", { checked: count, unknown: texts }],
    ["sequence", { faults: texts }],
    [
      "reversal",
      { edit: text, at: time, by: (value) => value === "undo" || value === "hand" || value === "git" },
    ],
    ["kept", { edit: text }],
  ],
);

export function isEntry(line: Record<string, unknown>): line is Entry & Record<string, unknown> {
  const fields = { v: count, time, session: text, ...FIELDS.get(line.type) };
  return FIELDS.has(line.type) && Object.entries(fields).every(([name, check]) => check(line[name]));
}

export function journalPaths(root: string): { folder: string; file: string; texts: string } {
  const folder = join(root, ".forge", "journal");
  return { folder, file: join(folder, "journal.jsonl"), texts: join(folder, "texts") };
}
