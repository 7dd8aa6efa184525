import type { AuditedTranscript } from "../../audit/result.js";
import { weekOf } from "../../audit/time.js";
import { plural } from "../../text/plural.js";
import { mean, scoreInterval } from "../../training/statistics.js";
import { rateWords } from "../numbers.js";
import { percent } from "../terminal.js";
import { faultFilter, faultRate, groupBy } from "./figures.js";
import type { Filter, Measure, Point, Section } from "./model.js";

const MAX_MODELS = 5;
const TICKS = 4;
const SCALES = [0.02, 0.05, 0.1, 0.2, 0.5];

type Reading = (week: readonly AuditedTranscript[], filter: Filter) => Omit<Point, "x"> | undefined;

/** The score, and each fault that occurred, by week: for all models, and for each of the busiest. */
export function weeklyTrends(scored: readonly AuditedTranscript[], models: readonly string[]): Section[] {
  const dated = groupBy(scored, ({ lastTime }) => weekOf(lastTime));
  const weeks = [...dated.keys()].filter((week) => week !== undefined).sort();
  if (weeks.length === 0) return [];
  const [first, last] = [Date.parse(weeks[0] ?? ""), Date.parse(weeks.at(-1) ?? "")];
  const xOf = (week: string): number => (last > first ? (Date.parse(week) - first) / (last - first) : 0.5);
  const ticks: { x: number; label: string }[] = [];
  for (const label of weeks)
    if (xOf(label) - (ticks.at(-1)?.x ?? -1) >= 1 / TICKS) ticks.push({ x: xOf(label), label });

  const datedModels = models.filter((name) =>
    weeks.some((week) => dated.get(week)?.some(({ model }) => model === name)),
  );
  const measure = (name: string, read: Reading): Measure => {
    const line = (title: string, filter: Filter) => ({
      name: title,
      points: weeks.flatMap((week) => {
        const own = dated.get(week)?.filter(({ model }) => !filter.model || model === filter.model) ?? [];
        const point = own.length > 0 ? read(own, { ...filter, week }) : undefined;
        if (point === undefined) return [];
        const label = `${title}, week of ${week}: ${point.label} in ${plural(own.length, "transcript")}`;
        return [{ ...point, x: xOf(week), label }];
      }),
    });
    const byModel = datedModels.slice(0, MAX_MODELS).map((model) => line(model, { model }));
    const charts = [
      { title: "All models", ticks, series: [line("All", {})] },
      ...(datedModels.length > 1 ? [{ title: "By model", ticks, series: byModel }] : []),
    ];
    const points = charts.flatMap(({ series }) => series.flatMap((each) => each.points));
    const most = SCALES.find((top) => points.every(({ y, interval }) => (interval?.high ?? y) <= top)) ?? 1;
    return { name, most, unit: "share", charts };
  };
  const faults = new Set(scored.flatMap(({ findings }) => findings.map(({ pattern }) => pattern)));
  const undated = dated.get(undefined)?.length ?? 0;
  return [
    {
      kind: "charts",
      title: "Trends by week",
      caption: `The score or a pattern's fault rate, with 95% intervals where a week has two transcripts or more.${undated > 0 ? ` Left out, with no time recorded: ${plural(undated, "transcript")}.` : ""}`,
      measures: [measure("Score", scorePoint), ...[...faults].sort().map((id) => measure(id, ratePoint(id)))],
    },
  ];
}

const scorePoint: Reading = (week, entries) => {
  const scores = week.map(({ score }) => score ?? 0);
  const y = mean(scores);
  return { y, interval: scoreInterval(scores), label: percent(y), link: { entries } };
};

function ratePoint(id: string): Reading {
  return (week, filter) => {
    const clusters = week.map(({ patterns }) => patterns);
    const { faults, opportunities, rate, interval } = faultRate(id, clusters);
    if (opportunities === 0) return undefined;
    return { y: rate, interval, label: rateWords(rate), link: { entries: faultFilter(id, faults, filter) } };
  };
}
