import { addCounts, emptyCounts, type Finding, faultCount, NEVER_SEEN } from "../behavior/patterns.js";
import { mean, rateInterval, rounded, roundedInterval, scoreInterval } from "../training/statistics.js";
import { spendingByWeek, totalSpending, totalWaste, UNKNOWN_MODEL } from "./cost.js";
import type {
  AuditedTranscript,
  Group,
  Grouping,
  PatternRate,
  Spending,
  Split,
  Summary,
  Totals,
  WeekSpending,
} from "./result.js";
import { weekOf } from "./time.js";

export function scoredOnly(transcripts: readonly AuditedTranscript[]): AuditedTranscript[] {
  return transcripts.filter(({ score }) => score !== null);
}

/** What is found in a transcript that is mostly not understood accuses no one. */
export function isSound({ unscored }: AuditedTranscript): boolean {
  return unscored !== "not-understood" && unscored !== "no-tool-calls";
}

export function soundFindings(transcript: AuditedTranscript): Finding[] {
  return isSound(transcript) ? transcript.findings : [];
}

/** Those that a report may state as faults. An advisory finding is only a possible one. */
export function countedFindings(transcript: AuditedTranscript): Finding[] {
  return soundFindings(transcript).filter(({ advisory }) => !advisory);
}

export function hasSeriousFault(transcript: AuditedTranscript): boolean {
  return soundFindings(transcript).some(({ severity }) => severity === "serious");
}

/** Those that a review was asked of and did not finish. */
export function unreviewed(transcripts: readonly AuditedTranscript[]): { file: string; reason: string }[] {
  return transcripts.flatMap(({ file, review }) => (review?.reason ? [{ file, reason: review.reason }] : []));
}

/** The group that a transcript is in, if it records that. */
export function groupOf(transcript: AuditedTranscript, by: Grouping): string | undefined {
  if (by === "project") return transcript.repository ?? transcript.project;
  return by === "week" ? weekOf(transcript.lastTime) : transcript[by];
}

function summarise(transcripts: readonly AuditedTranscript[]): Summary {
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
    judged: transcripts.filter(isJudged).length,
    serious: transcripts.filter(hasSeriousFault).length,
    corrections: total(transcripts, (each) => each.corrections?.length ?? 0),
    unreadReports: total(transcripts, (each) => each.unreadReports ?? 0),
    ...totalSpending(transcripts),
    seconds: total(transcripts, (each) => each.seconds ?? 0),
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
    models: Object.fromEntries(spendingByModel(transcripts)),
    waste: totalWaste(transcripts.flatMap(({ waste }) => waste ?? [])),
  };
}

function spendingByModel(transcripts: readonly AuditedTranscript[]): Map<string, Spending> {
  const sums = new Map<string, Spending>();
  for (const { models = {} } of transcripts)
    for (const [model, spending] of Object.entries(models))
      sums.set(model, totalSpending([sums.get(model) ?? {}, spending]));
  return sums;
}

/** A session that began before a change ran without it, however late it ended. */
export function splitOf(transcripts: readonly AuditedTranscript[], time: Date): Split {
  const began = ({ firstTime }: AuditedTranscript): number => Date.parse(firstTime ?? "");
  const before = transcripts.filter((each) => began(each) < time.getTime());
  const after = transcripts.filter((each) => began(each) >= time.getTime());
  const undated = transcripts.length - before.length - after.length;
  return { time: time.toISOString(), before: summarise(before), after: summarise(after), undated };
}

/** Weeks come in order of time, and other groups with the largest first. The unnamed one is last. */
export function groupsOf(transcripts: readonly AuditedTranscript[], by: Grouping): Group[] {
  const members = new Map<string | null, AuditedTranscript[]>();
  for (const transcript of transcripts) {
    const name = groupOf(transcript, by) ?? null;
    const group = members.get(name) ?? [];
    members.set(name, group);
    group.push(transcript);
  }
  const spending = sharesOf(transcripts, by);
  for (const name of spending.keys()) members.set(name, members.get(name) ?? []);
  const groups = [...members].map(([name, group]) => {
    const shares = spending.get(name) ?? [];
    return {
      name,
      ...summarise(group),
      ...((by === "model" || by === "week") && totalSpending(shares)),
      ...(by === "week" && { seconds: total(shares, ({ seconds = 0 }) => seconds) }),
    };
  });
  return groups.sort((a, b) => {
    if (a.name === null || b.name === null) return a.name === null ? 1 : -1;
    return (by === "week" ? 0 : b.transcripts - a.transcripts) || (a.name < b.name ? -1 : 1);
  });
}

/** A response counts for its own model, also as a sub-agent in another's session, and for its own week. */
function sharesOf(
  transcripts: readonly AuditedTranscript[],
  by: Grouping,
): Map<string | null, Partial<WeekSpending>[]> {
  const shares = new Map<string | null, Partial<WeekSpending>[]>();
  for (const transcript of by === "model" || by === "week" ? transcripts : []) {
    const parts = by === "week" ? spendingByWeek(transcript) : Object.entries(transcript.models ?? {});
    for (const [given = UNKNOWN_MODEL, part] of parts) {
      const name = given === UNKNOWN_MODEL ? null : given;
      const own = shares.get(name) ?? [];
      if (own.push(part) === 1) shares.set(name, own);
    }
  }
  return shares;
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

/** It counts in a rate of serious faults: it has a score, or such a fault. */
export function isJudged(transcript: AuditedTranscript): boolean {
  return transcript.score !== null || hasSeriousFault(transcript);
}
