import { addCounts, emptyCounts, faultCount, NEVER_SEEN } from "../behavior/patterns.js";
import { mean, rateInterval, rounded, roundedInterval, scoreInterval } from "../training/statistics.js";
import type { AuditedTranscript, Group, Grouping, PatternRate, Summary, Totals } from "./result.js";
import { weekOf } from "./time.js";

export function scoredOnly(transcripts: readonly AuditedTranscript[]): AuditedTranscript[] {
  return transcripts.filter(({ score }) => score !== null);
}

export function summarise(transcripts: readonly AuditedTranscript[]): Summary {
  const scored = scoredOnly(transcripts);
  const scores = scored.map(({ score }) => score ?? 0);
  const toolCalls = total(transcripts, (each) => each.toolCalls);
  const understoodCalls = total(transcripts, (each) => each.understoodCalls);
  const counts = emptyCounts();
  for (const { patterns } of scored) addCounts(counts, patterns);
  const patterns = {} as Summary["patterns"];
  for (const [id, count] of Object.entries(counts)) patterns[id] = { ...count, ...faultRate(id, scored) };
  return {
    transcripts: transcripts.length,
    scored: scored.length,
    toolCalls,
    toolErrors: total(transcripts, (each) => each.toolErrors),
    understoodCalls,
    coverage: toolCalls === 0 ? null : rounded(understoodCalls / toolCalls),
    score: scores.length === 0 ? null : rounded(mean(scores)),
    interval: roundedInterval(scoreInterval(scores)),
    findings: total(scored, ({ findings }) => findings.length),
    patterns,
  };
}

export function totalsOf(transcripts: readonly AuditedTranscript[]): Totals {
  const unknown = new Map<string, number>();
  for (const { unknownTools } of transcripts) {
    for (const [tool, calls] of Object.entries(unknownTools))
      unknown.set(tool, (unknown.get(tool) ?? 0) + calls);
  }
  return {
    ...summarise(transcripts),
    unknownTools: Object.fromEntries([...unknown].sort((a, b) => b[1] - a[1])),
    damagedLines: total(transcripts, ({ damaged }) => damaged.count),
  };
}

/** Weeks come in order of time, and other groups with the largest first. The unnamed one is last. */
export function groupsOf(transcripts: readonly AuditedTranscript[], by: Grouping): Group[] {
  const members = new Map<string | null, AuditedTranscript[]>();
  for (const transcript of transcripts) {
    const name = (by === "week" ? weekOf(transcript.lastTime) : transcript[by]) ?? null;
    const group = members.get(name) ?? [];
    members.set(name, group);
    group.push(transcript);
  }
  const groups = [...members].map(([name, group]) => ({ name, ...summarise(group) }));
  return groups.sort((a, b) => {
    if (a.name === null || b.name === null) return a.name === null ? 1 : -1;
    return (by === "week" ? 0 : b.transcripts - a.transcripts) || (a.name < b.name ? -1 : 1);
  });
}

function faultRate(
  id: string,
  transcripts: readonly AuditedTranscript[],
): Omit<PatternRate, "count" | "opportunities"> {
  const clusters = transcripts
    .map(({ patterns }) => patterns[id] ?? NEVER_SEEN)
    .map((counts) => ({ hits: faultCount(id, counts), trials: counts.opportunities }));
  const faults = total(clusters, ({ hits }) => hits);
  const opportunities = total(clusters, ({ trials }) => trials);
  const counted = transcripts.some(({ findings }) =>
    findings.some(({ pattern, advisory }) => pattern === id && !advisory),
  );
  return {
    faults,
    rate: opportunities === 0 ? null : rounded(faults / opportunities),
    interval: roundedInterval(rateInterval(clusters)),
    transcripts: clusters.filter(({ hits }) => hits > 0).length,
    advisory: faults > 0 && !counted ? true : undefined,
  };
}

function total<T>(items: readonly T[], amount: (item: T) => number): number {
  return items.reduce((sum, item) => sum + amount(item), 0);
}
