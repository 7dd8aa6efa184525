import { UNKNOWN_MODEL } from "../../audit/cost.js";
import type {
  AuditedTranscript,
  AuditResult,
  Group,
  Grouping,
  PatternRate,
  Summary,
} from "../../audit/result.js";
import { scoredOnly } from "../../audit/summary.js";
import { localTime } from "../../audit/time.js";
import { patternOf } from "../../behavior/patterns.js";
import { dollars, duration, roughly } from "../../text/amounts.js";
import { plural } from "../../text/plural.js";
import { rateInterval } from "../../training/statistics.js";
import { figure, intervalWords, rateWords } from "../numbers.js";
import { percent } from "../terminal.js";
import { countFigure, faultFilter, listSections, patternSection, rateFigure } from "./figures.js";
import type { Figure, Filter, Row, Section } from "./model.js";

const MODELS_SIDE_BY_SIDE = 4;
const NAMED_MODELS = 3;

/** A row for each pattern that was found. The others share a line. */
export function faultSections({ totals, transcripts }: AuditResult): Section[] {
  if (totals.score === null) return [];
  const findings = scoredOnly(transcripts).flatMap((transcript) => transcript.findings);
  const patterns = Object.entries(totals.patterns).map(([id, rate]) => {
    const serious = findings.filter(
      ({ pattern, severity }) => pattern === id && severity === "serious",
    ).length;
    return { id, serious, ...rate };
  });
  const rows = patterns
    .filter(({ faults }) => faults > 0)
    .sort((a, b) => b.serious - a.serious || b.transcripts - a.transcripts)
    .map(
      ({ id, serious, ...rate }): Row => ({
        label: { text: id, detail: patternOf(id)?.label },
        cells: [
          countFigure(rate.transcripts, { pattern: id }),
          { text: figure(serious) },
          rateFigure(rate, { pattern: id }),
        ],
      }),
    );
  const named = (title: string, isOne: (rate: PatternRate) => unknown): string[] => {
    const ids = patterns.filter(isOne).map(({ id }) => id);
    return ids.length > 0 ? [`${title}: ${ids.join(", ")}.`] : [];
  };
  const range = totals.interval ? ` (95% interval ${intervalWords(totals.interval, percent)})` : "";
  const notes = [
    ...(rows.length > 0
      ? ["Serious counts findings. A rate is of faults for each chance, with its 95% interval."]
      : []),
    ...named("Not found", ({ faults, opportunities }) => faults === 0 && opportunities > 0),
    ...named("No chance to show", ({ opportunities }) => opportunities === 0),
    ...named("Too often wrong to count in the score", ({ advisory }) => advisory),
    `Score ${percent(totals.score)}${range}: the mean over the sessions.`,
  ];
  if (rows.length === 0)
    return listSections(
      "Faults",
      notes.map((text) => ({ text })),
    );
  const columns = ["Pattern", "Sessions", "Serious", "Rate"];
  return [{ kind: "table", title: "Faults", caption: notes.join("\n"), columns, rows }];
}

/** The models that say most: those with the most findings, then the busiest. `rest` names the others. */
export function tellingModels(groups: readonly Group[], most: number): { models: string[]; rest: string } {
  const ranked = groups
    .filter(({ transcripts }) => transcripts > 0)
    .toSorted((a, b) => b.findings - a.findings || b.transcripts - a.transcripts);
  const shown = ranked.filter(({ name }) => name !== null).slice(0, most);
  const others = ranked.filter((group) => !shown.includes(group));
  const findings = others.reduce((sum, group) => sum + group.findings, 0);
  const named = others
    .slice(0, NAMED_MODELS)
    .map((group) => `${group.name ?? UNKNOWN_MODEL} (${figure(group.findings)})`);
  const names =
    named.join(", ") +
    (others.length > named.length
      ? `, and ${figure(others.length - named.length)} more that Groups lists`
      : "");
  const rest =
    findings > 0
      ? `, with ${plural(findings, "finding")} among them: ${names}`
      : `: ${plural(others.length, "more model")}, with no finding`;
  return {
    models: shown.map(({ name }) => name ?? ""),
    rest: others.length > 0 ? ` Only in "All"${rest}.` : "",
  };
}

export function faultsByModel(
  transcripts: readonly AuditedTranscript[],
  groups: readonly Group[],
): Section[] {
  const { models, rest } = tellingModels(groups, MODELS_SIDE_BY_SIDE);
  const scored = scoredOnly(transcripts);
  const column = (name: string, filter: Filter) => ({
    name,
    filter,
    clusters: scored.filter(({ model }) => !filter.model || model === name).map(({ patterns }) => patterns),
  });
  const section = patternSection(
    [column("All", {}), ...models.map((model) => column(model, { model }))],
    `Faults for each chance, with 95% intervals, for the patterns that were found. Models had different work, so a gap may be the work's.${rest}`,
  );
  const rows = section.rows.filter(({ cells }) => cells[0]?.share);
  return models.length > 1 && rows.length > 0 ? [{ ...section, rows }] : [];
}

export function groupTable(
  groups: readonly Group[],
  by: Grouping,
  projects: ReadonlyMap<string | undefined, string>,
): Section {
  const nameOf = ({ name }: Group): string =>
    name === null ? UNKNOWN_MODEL : by === "project" ? (projects.get(name) ?? name) : name;
  const rows = groups.map((group): Row => {
    const { transcripts, serious, findings, corrections, cost, tokens, seconds, score } = group;
    const entries = { [by]: nameOf(group) };
    // With no session judged, a zero would read as a clean record.
    const found = (count: number, outcome: "serious" | "faulty"): Figure =>
      group.judged === 0 && findings === 0
        ? { text: "n/a", value: -1 }
        : countFigure(count, { ...entries, outcome });
    const cells = [
      countFigure(transcripts, entries),
      found(serious, "serious"),
      found(findings, "faulty"),
      countFigure(corrections, { ...entries, outcome: "corrected" }),
      { text: dollars(cost), value: cost ?? -1 },
      { text: tokens.total > 0 ? roughly(tokens.total) : "n/a", value: tokens.total },
      { text: seconds > 0 ? duration(seconds) : "n/a", value: seconds },
      { text: score === null ? "n/a" : percent(score), value: score ?? -1 },
    ];
    return { label: { text: nameOf(group) }, cells };
  });
  const notes = [
    "Serious: sessions with a serious fault. Cost is an estimate, without models whose price is unknown.",
    ...(by === "model"
      ? ["Cost and tokens go to the model that gave each response, and the rest to a session's main model."]
      : []),
    ...(by === "week"
      ? ["Cost, tokens and time go to the week in which they were spent, and the rest to a session's last."]
      : []),
    ...clearDifferences(groups.map((group) => [nameOf(group), group] as const)),
  ];
  const first = by === "week" ? "Week of" : by.charAt(0).toUpperCase() + by.slice(1);
  const columns = [
    first,
    "Sessions",
    "Serious",
    "Findings",
    "Corrections",
    "Cost",
    "Tokens",
    "Time",
    "Score",
  ];
  return { kind: "table", title: `By ${by}`, caption: notes.join("\n"), columns, rows, sortable: true };
}

export function splitSections({ split }: AuditResult): Section[] {
  if (split === undefined) return [];
  const { time, before, after, undated } = split;
  const row = (text: string, cell: (side: Summary, entries: Filter) => Figure): Row => ({
    label: { text },
    cells: [cell(before, { before: time }), cell(after, { after: time })],
  });
  const each =
    (amount: (side: Summary) => number | null, words: (mean: number) => string) =>
    (side: Summary): Figure => {
      const total = amount(side);
      return { text: total === null || side.transcripts === 0 ? "n/a" : words(total / side.transcripts) };
    };
  const found = Object.keys({ ...before.patterns, ...after.patterns }).filter(
    (id) => before.patterns[id]?.faults || after.patterns[id]?.faults,
  );
  const rows = [
    row("Sessions", ({ transcripts }, entries) => countFigure(transcripts, entries)),
    row("With a serious fault", (side, entries) =>
      rateFigure(seriousRate(side), { ...entries, outcome: side.serious > 0 ? "serious" : undefined }),
    ),
    row(
      "Corrections a session",
      each(
        ({ corrections }) => corrections,
        (mean) => mean.toFixed(2),
      ),
    ),
    row(
      "Cost a session",
      each(({ cost }) => cost, dollars),
    ),
    row(
      "Time a session",
      each(({ seconds }) => seconds || null, duration),
    ),
    ...found.map((id) =>
      row(id, ({ patterns }, entries) =>
        rateFigure(patterns[id], faultFilter(id, patterns[id]?.faults ?? 0, entries)),
      ),
    ),
  ];
  const notes = [
    `A session is on the side on which it began.${undated > 0 ? ` Left out, with no time: ${plural(undated, "session")}.` : ""}`,
    ...clearDifferences([
      ["before", before],
      ["after", after],
    ]),
  ];
  return [
    {
      kind: "table",
      title: `Before and after ${localTime(time)}`,
      caption: notes.join("\n"),
      columns: ["", "Before", "After"],
      rows,
    },
  ];
}

/** Of sessions, and not of chances. */
export function seriousRate({ serious, judged }: Pick<Summary, "serious" | "judged">) {
  const sessions = Array.from({ length: judged }, (_, index) => ({
    hits: Number(index < serious),
    trials: 1,
  }));
  return { faults: serious, opportunities: judged, rate: serious / judged, interval: rateInterval(sessions) };
}

function clearDifferences(groups: readonly (readonly [string, Summary])[]): string[] {
  if (groups.length < 2) return [];
  const ids = new Set(groups.flatMap(([, { patterns }]) => Object.keys(patterns)));
  const lines = ["serious faults", ...ids].flatMap((id) => {
    type Rate = { name: string } & Partial<Pick<PatternRate, "rate" | "interval">>;
    const rates = groups.map(
      ([name, group]): Rate => ({ name, ...(ids.has(id) ? group.patterns[id] : seriousRate(group)) }),
    );
    const low = ({ interval }: Rate): number => interval?.low ?? 0;
    const high = ({ interval }: Rate): number => interval?.high ?? 1;
    const worse = rates.reduce((a, b) => (low(b) > low(a) ? b : a));
    const better = rates.reduce((a, b) => (high(b) < high(a) ? b : a));
    const words = ({ name, rate, interval }: Rate): string =>
      `${rateWords(rate ?? 0)} (${intervalWords(interval ?? null)}) for ${name}`;
    return low(worse) > high(better) ? [`${id}: ${words(worse)}, against ${words(better)}`] : [];
  });
  if (lines.length === 0) return ["No fault rate differs clearly: the 95% intervals overlap."];
  return ["Fault rates whose 95% intervals don't overlap:", ...lines];
}
