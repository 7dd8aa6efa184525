import { dollars, duration } from "../../text/amounts.js";
import { plural } from "../../text/plural.js";
import type { Entry, EntryStatus, Facet, Tone } from "../summary/model.js";
import type { Query } from "./route.js";

export const OUTCOMES: Readonly<Record<EntryStatus, { words: string; tone: Tone }>> = {
  solved: { words: "solved", tone: "good" },
  lucky: { words: "lucky pass", tone: "fair" },
  unsolved: { words: "not solved", tone: "bad" },
  clean: { words: "no findings", tone: "good" },
  serious: { words: "serious fault", tone: "bad" },
  faulty: { words: "has findings", tone: "fair" },
  unreviewed: { words: "not reviewed", tone: "quiet" },
  unread: { words: "report unread", tone: "quiet" },
  corrected: { words: "corrected", tone: "quiet" },
  unscored: { words: "unscored", tone: "quiet" },
};

const FACETS: readonly Facet[] = [
  "phase",
  "agent",
  "curriculum",
  "stage",
  "task",
  "seed",
  "model",
  "project",
  "week",
  "format",
];
export const FILTERS = [...FACETS, "outcome", "pattern", "chance", "spent"] as const;
export type FilterName = (typeof FILTERS)[number];

function statusesOf({ outcome, session }: Entry): EntryStatus[] {
  const statuses = [outcome];
  if (outcome === "lucky") statuses.push("solved");
  if (outcome === "serious") statuses.push("faulty");
  if (session?.corrections) statuses.push("corrected");
  if (session?.unreadReports) statuses.push("unread");
  return statuses;
}

export function valuesOf(entry: Entry, name: FilterName): readonly string[] {
  if (name === "outcome") return statusesOf(entry);
  if (name === "pattern") return entry.findings.map(({ pattern }) => pattern);
  if (name === "chance") return entry.chances;
  if (name === "spent") return entry.session?.weeks ?? valuesOf(entry, "week");
  const value = entry.facets[name];
  return value === undefined ? [] : [value];
}

export function soughtWords(query: Query): string[] {
  return query.text?.toLowerCase().match(/\S+/g) ?? [];
}

const searchable = new WeakMap<Entry, string>();

function textOf(entry: Entry): string {
  const { title, facets, findings, session } = entry;
  const parts = () => [
    title,
    session?.name,
    ...(session?.requests ?? []),
    ...Object.values(facets),
    ...findings.flatMap(({ pattern, message }) => [pattern, message]),
  ];
  const text = searchable.get(entry) ?? parts().join("\n").toLowerCase();
  searchable.set(entry, text);
  return text;
}

/** A search finds the entries that hold all of its words, in any order. */
export function matching(entries: readonly Entry[], query: Query): Entry[] {
  const names = FILTERS.filter((name) => query[name] !== undefined);
  const words = soughtWords(query);
  const began = ({ session }: Entry): number => Date.parse(session?.began ?? "");
  return entries.filter(
    (entry) =>
      names.every((name) => valuesOf(entry, name).includes(query[name] as string)) &&
      (!query.before || began(entry) < Date.parse(query.before)) &&
      (!query.after || began(entry) >= Date.parse(query.after)) &&
      words.every((word) => textOf(entry).includes(word)),
  );
}

export function factWords({ facets, session, calls }: Entry): string {
  const { agent, curriculum, stage, seed, model, project } = facets;
  if (session === undefined)
    return `${agent} · ${curriculum} / ${stage} · seed ${seed} · ${plural(calls, "call")}`;
  const { time, cost, seconds, corrections, unreadReports } = session;
  const facts = [
    timeWords(time),
    cost !== undefined && dollars(cost),
    seconds && duration(seconds),
    project,
    model,
    plural(calls, "call"),
    corrections && plural(corrections, "correction"),
    unreadReports && plural(unreadReports, "unread report"),
  ];
  return facts.filter((fact) => fact && fact !== "(not recorded)").join(" · ");
}

const DAY_AND_CLOCK = new Intl.DateTimeFormat("sv-SE", { dateStyle: "short", timeStyle: "medium" });

/** As `2026-03-01 14:00`, in the reader's time. */
export function timeWords(time: string | undefined, seconds = false): string {
  const date = new Date(time ?? Number.NaN);
  return Number.isNaN(date.getTime()) ? "" : DAY_AND_CLOCK.format(date).slice(0, seconds ? 19 : 16);
}

export function clockWords(time: string | undefined, seconds = false): string {
  return timeWords(time, seconds).slice(11);
}

/** Only a perfect score shows as 100%. */
export function scoreWords(score: number | null): string {
  return score === null ? "–" : `${Math.min(Math.round(score * 100), score < 1 ? 99 : 100)}%`;
}
