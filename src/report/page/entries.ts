import type { Entry, EntryStatus, Facet, Tone } from "../summary/model.js";
import type { Query } from "./route.js";

export const OUTCOMES: Readonly<Record<EntryStatus, { words: string; tone: Tone }>> = {
  solved: { words: "solved", tone: "good" },
  lucky: { words: "lucky pass", tone: "fair" },
  unsolved: { words: "not solved", tone: "bad" },
  clean: { words: "no findings", tone: "good" },
  faulty: { words: "has findings", tone: "fair" },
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
export const FILTERS = [...FACETS, "outcome", "pattern", "chance"] as const;
export type FilterName = (typeof FILTERS)[number];

export function valuesOf(entry: Entry, name: FilterName): readonly string[] {
  if (name === "outcome") return entry.outcome === "lucky" ? ["solved", "lucky"] : [entry.outcome];
  if (name === "pattern") return entry.findings.map(({ pattern }) => pattern);
  if (name === "chance") return entry.chances;
  const value = entry.facets[name];
  return value === undefined ? [] : [value];
}

export function matching(entries: readonly Entry[], query: Query): Entry[] {
  const names = FILTERS.filter((name) => query[name] !== undefined);
  const sought = query.text?.trim().toLowerCase();
  const mentions = ({ title, facets, findings }: Entry, text: string): boolean =>
    [title, ...Object.values(facets), ...findings.map(({ message }) => message)].some((words) =>
      words.toLowerCase().includes(text),
    );
  return entries.filter(
    (entry) =>
      names.every((name) => valuesOf(entry, name).includes(query[name] as string)) &&
      (!sought || mentions(entry, sought)),
  );
}

export function whereWords({ facets }: Entry): string {
  const { agent, curriculum, stage, seed, model, project, week, format } = facets;
  const known = (part: string | undefined): boolean => part !== undefined && !part.includes("(not recorded)");
  return agent === undefined
    ? [model, project, `week of ${week}`, format].filter(known).join(" · ")
    : `${agent} · ${curriculum} / ${stage} · seed ${seed}`;
}

/** Only a perfect score shows as 100%. */
export function scoreWords(score: number | null): string {
  return score === null ? "–" : `${Math.min(Math.round(score * 100), score < 1 ? 99 : 100)}%`;
}
