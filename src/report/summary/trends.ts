import { spendingByWeek } from "../../audit/cost.js";
import type { AuditedTranscript, Group } from "../../audit/result.js";
import { hasSeriousFault, isJudged, scoredOnly } from "../../audit/summary.js";
import { weekOf } from "../../audit/time.js";
import { dollars } from "../../text/amounts.js";
import { plural } from "../../text/plural.js";
import { mean, scoreInterval } from "../../training/statistics.js";
import { rateWords } from "../numbers.js";
import { percent } from "../terminal.js";
import { seriousRate, tellingModels } from "./audit-groups.js";
import { faultFilter, faultRate, groupBy } from "./figures.js";
import type { Chart, Filter, Measure, Point, Section } from "./model.js";

const MAX_MODELS = 5;
const TICKS = 4;
const YEAR_MS = 52 * 7 * 86_400_000;

const MEANINGS: Readonly<Record<string, string>> = {
  "Serious faults": "The share of sessions with a serious fault.",
  Cost: "What was spent in each week, as an estimate.",
  Corrections: "Your interruptions and rejected calls.",
  Score: "The mean of the sessions' scores.",
};

type Reading = (week: readonly AuditedTranscript[], filter: Filter) => Omit<Point, "x"> | undefined;

/** Faults, cost and corrections by week: for all models, and for each of those that say most. */
export function weeklyTrends(transcripts: readonly AuditedTranscript[], groups: readonly Group[]): Section[] {
  const dated = groupBy(transcripts, ({ lastTime }) => weekOf(lastTime));
  const shares = transcripts.flatMap((transcript) =>
    spendingByWeek(transcript).map(([week, { cost }]) => ({ week, share: { ...transcript, cost } })),
  );
  const spent = new Map(
    [...groupBy(shares, ({ week }) => week)].map(([week, own]) => [week, own.map(({ share }) => share)]),
  );
  const allWeeks = [...new Set([...dated.keys(), ...spent.keys()])]
    .filter((week) => week !== undefined)
    .sort();
  const last = Date.parse(allWeeks.at(-1) ?? "");
  const weeks = allWeeks.filter((week) => last - Date.parse(week) <= YEAR_MS);
  if (weeks.length === 0) return [];
  const first = Date.parse(weeks[0] ?? "");
  const xOf = (week: string): number => (last > first ? (Date.parse(week) - first) / (last - first) : 0.5);
  const ticks: { x: number; label: string }[] = [];
  for (const label of weeks)
    if (xOf(label) - (ticks.at(-1)?.x ?? -1) >= 1.5 / TICKS) ticks.push({ x: xOf(label), label });

  const { models, rest } = tellingModels(groups, MAX_MODELS);
  const measure = (name: string, unit: Measure["unit"], read: Reading, byWeek = dated): Measure => {
    const line = (title: string, filter: Filter) => ({
      name: title,
      points: weeks.flatMap((week) => {
        const own = byWeek.get(week)?.filter(({ model }) => !filter.model || model === filter.model) ?? [];
        const point = own.length > 0 ? read(own, { ...filter, week }) : undefined;
        if (point === undefined) return [];
        const label = `${title}, week of ${week}: ${point.label} in ${plural(own.length, "session")}`;
        return [{ ...point, interval: filter.model ? undefined : point.interval, x: xOf(week), label }];
      }),
    });
    const charts = [
      { title: "All", ticks, series: [line("All", {})] },
      ...(models.length > 1
        ? [{ title: "By main model", ticks, series: models.map((model) => line(model, { model })) }]
        : []),
    ];
    // One model's week of one session would otherwise flatten the line for all.
    const scaled = charts.map((chart) => ({ ...chart, most: topOf(chart) }));
    const meaning = MEANINGS[name] ?? "Faults for each chance.";
    return { name, meaning, most: Math.max(...scaled.map(({ most }) => most)), unit, charts: scaled };
  };
  const faults = new Set(
    scoredOnly(transcripts).flatMap(({ findings }) => findings.map(({ pattern }) => pattern)),
  );
  const measures = [
    measure("Serious faults", "share", seriousPoint),
    measure("Cost", "dollars", costPoint, spent),
    measure("Corrections", "count", correctionsPoint),
    ...[...faults].sort().map((id) => measure(id, "share", ratePoint(id))),
    measure("Score", "share", scorePoint),
  ].filter(({ charts }) => charts[0]?.series[0]?.points.length);
  const undated = dated.get(undefined)?.length ?? 0;
  const notes = [
    `Each chart has its own scale. Whiskers are 95% intervals, cut at the top of the chart.${models.length > 1 ? rest : ""}`,
    undated > 0 && `Left out, with no time recorded: ${plural(undated, "session")}.`,
    weeks.length < allWeeks.length &&
      `Left out, as over a year older: ${plural(allWeeks.length - weeks.length, "week")}.`,
  ];
  return [{ kind: "charts", title: "Trends by week", caption: notes.filter(Boolean).join(" "), measures }];
}

function topOf({ series }: Chart): number {
  const highest = series.flatMap(({ points }) => points).reduce((most, { y }) => Math.max(most, y), 0.02);
  const power = 10 ** Math.floor(Math.log10(highest));
  return [1, 2, 4, 6, 10].map((step) => step * power).find((top) => top >= highest) ?? highest;
}

const seriousPoint: Reading = (week, entries) => {
  const judged = week.filter(isJudged).length;
  const { rate, interval } = seriousRate({ serious: week.filter(hasSeriousFault).length, judged });
  return judged === 0 ? undefined : { y: rate, interval, label: rateWords(rate), link: { entries } };
};

const costPoint: Reading = (week, { week: spent, ...entries }) => {
  const y = week.reduce((sum, { cost }) => sum + (cost ?? 0), 0);
  const link = { entries: { ...entries, spent, order: "highest cost" } };
  return week.some(({ cost }) => typeof cost === "number") ? { y, label: dollars(y), link } : undefined;
};

const correctionsPoint: Reading = (week, entries) => {
  const y = week.reduce((sum, { corrections = [] }) => sum + corrections.length, 0);
  return {
    y,
    label: plural(y, "correction"),
    link: { entries: y > 0 ? { ...entries, outcome: "corrected" } : entries },
  };
};

const scorePoint: Reading = (week, entries) => {
  const scores = week.flatMap(({ score }) => score ?? []);
  if (scores.length === 0) return undefined;
  const y = mean(scores);
  return { y, interval: scoreInterval(scores), label: percent(y), link: { entries } };
};

function ratePoint(id: string): Reading {
  return (week, filter) => {
    const clusters = scoredOnly(week).map(({ patterns }) => patterns);
    const { faults, opportunities, rate, interval } = faultRate(id, clusters);
    if (opportunities === 0) return undefined;
    return { y: rate, interval, label: rateWords(rate), link: { entries: faultFilter(id, faults, filter) } };
  };
}
