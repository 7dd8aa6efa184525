import { faultCount, isGood, type PatternCounts, patternOf } from "../../behavior/patterns.js";
import { type Interval, rateInterval } from "../../training/statistics.js";
import { figure, intervalWords, rateWords } from "../numbers.js";
import { percent } from "../terminal.js";
import type { Entry, Figure, Filter, Section, SectionOf, Tone } from "./model.js";

function scoreTone(score: number): Tone {
  return score >= 0.9 ? "good" : score >= 0.7 ? "fair" : "bad";
}

export function scoreFigure(score: number | null, interval: Interval | null, entries: Filter): Figure {
  if (score === null) return { text: "unscored", tone: "quiet", link: { entries } };
  const detail = interval ? intervalWords(interval, percent) : undefined;
  return { text: percent(score), detail, tone: scoreTone(score), share: score, interval, link: { entries } };
}

/** One that counts nothing leads nowhere. */
export function countFigure(count: number, entries: Filter, outOf?: number): Figure {
  const text = figure(count) + (outOf === undefined ? "" : `/${figure(outOf)}`);
  return { text, value: count, link: (outOf ?? count) > 0 ? { entries } : undefined };
}

export function chancesIn(patterns: PatternCounts): string[] {
  return Object.keys(patterns).filter((id) => (patterns[id]?.opportunities ?? 0) > 0);
}

export function briefly(findings: Entry["findings"]): Entry["findings"] {
  return findings.map(({ pattern, call, message, severity, duplicate, advisory }) => ({
    pattern,
    call,
    message,
    severity,
    duplicate,
    advisory,
  }));
}

/** The counts of each task or transcript, whose opportunities are not independent of each other. */
export interface PatternColumn {
  name: string;
  filter: Filter;
  clusters: readonly PatternCounts[];
}

export function faultRate(id: string, clusters: readonly PatternCounts[]) {
  const counts = clusters.flatMap((patterns) => {
    const own = Object.hasOwn(patterns, id) ? patterns[id] : undefined;
    return own ? [{ hits: faultCount(id, own), trials: own.opportunities }] : [];
  });
  const faults = counts.reduce((sum, { hits }) => sum + hits, 0);
  const opportunities = counts.reduce((sum, { trials }) => sum + trials, 0);
  return { faults, opportunities, rate: faults / opportunities, interval: rateInterval(counts) };
}

/** With no fault to show, a rate leads to the entries that had the chance of one. */
export function faultFilter(id: string, faults: number, filter: Filter): Filter {
  return { ...filter, [faults > 0 ? "pattern" : "chance"]: id };
}

export function rateFigure(
  counts: { faults: number; opportunities: number; interval: Interval | null } | undefined,
  entries: Filter,
): Figure {
  if (!counts?.opportunities) return { text: "n/a", tone: "quiet" };
  const { faults, opportunities, interval } = counts;
  const rate = faults / opportunities;
  return {
    text: rateWords(rate),
    detail: `${figure(faults)}/${figure(opportunities)}${interval ? `, ${intervalWords(interval)}` : ""}`,
    tone: faults === 0 ? "good" : rate < 0.25 ? "fair" : "bad",
    share: rate,
    interval,
    link: { entries },
  };
}

export function patternSection(columns: readonly PatternColumn[], caption: string): SectionOf<"table"> {
  const ids = new Set<string>();
  for (const { clusters } of columns) for (const counts of clusters) for (const id in counts) ids.add(id);
  const cell = (id: string, { clusters, filter }: PatternColumn): Figure => {
    const rate = faultRate(id, clusters);
    return rateFigure(rate, faultFilter(id, rate.faults, filter));
  };
  const rows = [...ids].map((id) => ({
    group: isGood(id) ? "Good habits missed" : "Bad habits shown",
    label: { text: id, detail: patternOf(id)?.label },
    cells: columns.map((column) => cell(id, column)),
  }));
  const titles = ["Pattern", ...columns.map(({ name }) => name)];
  return { kind: "table", title: "Fault rates", caption, columns: titles, rows };
}

/** An empty list has no section. */
export function listSections(title: string, items: Figure[], caption?: string): Section[] {
  return items.length === 0 ? [] : [{ kind: "list", title, caption, items }];
}

export function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

/** Where the one at `index` of `count` stands on a chart. */
export function spread(index: number, count: number): number {
  return count > 1 ? index / (count - 1) : 0.5;
}
