import { basename } from "node:path";
import { worstExamples } from "../../audit/ranking.js";
import type { AuditedTranscript, AuditResult, Group, Grouping } from "../../audit/result.js";
import { groupsOf, scoredOnly } from "../../audit/summary.js";
import { weekOf } from "../../audit/time.js";
import { PATTERN_IDS } from "../../behavior/patterns.js";
import { plural } from "../../text/plural.js";
import { findingWords } from "../episode-words.js";
import { figure, intervalWords, rateWords } from "../numbers.js";
import { percent } from "../terminal.js";
import { coverageSections } from "./audit-coverage.js";
import { briefly, chancesIn, countFigure, patternSection, scoreFigure } from "./figures.js";
import type { Card, Entry, Figure, Filter, Report, Section } from "./model.js";
import { weeklyTrends } from "./trends.js";

const NOT_RECORDED = "(not recorded)";
const MODELS_SIDE_BY_SIDE = 3;
const EXAMPLES = 6;

export interface AuditContext {
  /** What `forge show` takes to open a transcript. */
  source(transcript: AuditedTranscript): string;
  /** Where the user would map a tool. */
  settingsFile: string;
}

export function auditReport(result: AuditResult, context: AuditContext): Report {
  const { transcripts, totals } = result;
  const scored = scoredOnly(transcripts);
  const models = groupsOf(scored, "model").flatMap(({ name }) => name ?? []);
  const overview: Section[] = [
    headline(result),
    ...lessons(result),
    ...(scored.length > 0 ? [faultRates(scored, models)] : []),
    ...weeklyTrends(scored, models),
    ...examples(result, EXAMPLES, context),
    ...coverageSections(result, context.settingsFile),
  ];
  const groups = (["model", "week", "project", "format"] as const).map((by) =>
    groupTable(groupsOf(transcripts, by), by),
  );
  return {
    title: `Audit of ${plural(transcripts.length, "transcript")}`,
    subtitle: `${plural(totals.toolCalls, "tool call")} · ${plural(totals.findings, "finding")}`,
    noun: "transcript",
    tabs: [
      { title: "Overview", sections: overview },
      ...(transcripts.length > 0 ? [{ title: "Groups", sections: groups }] : []),
    ],
    entries: transcripts.map((transcript, index) => ({
      ...entryOf(transcript, index),
      source: context.source(transcript),
    })),
  };
}

export function transcriptId(index: number): string {
  return String(index + 1);
}

function entryOf(transcript: AuditedTranscript, index: number): Omit<Entry, "source"> {
  const { file, part, model = NOT_RECORDED, project = NOT_RECORDED, format, score, findings } = transcript;
  return {
    id: transcriptId(index),
    title: part === undefined ? basename(file) : `${basename(file)}, ${part}`,
    facets: { model, project, week: weekOf(transcript.lastTime) ?? NOT_RECORDED, format },
    outcome: score === null ? "unscored" : findings.length > 0 ? "faulty" : "clean",
    score,
    calls: transcript.toolCalls,
    // As in the totals, those of a transcript that was too little understood don't count.
    findings: score === null ? [] : briefly(findings),
    chances: score === null ? [] : chancesIn(transcript.patterns),
  };
}

function headline({ totals, transcripts }: AuditResult): Section {
  const faulty = scoredOnly(transcripts).filter(({ findings }) => findings.length > 0).length;
  const facts: Card["facts"] = [
    ["With findings", countFigure(faulty, { outcome: "faulty" })],
    ["Without", countFigure(totals.scored - faulty, { outcome: "clean" })],
    ["Unscored", countFigure(totals.transcripts - totals.scored, { outcome: "unscored" })],
    ["Calls understood", { text: totals.coverage === null ? "n/a" : percent(totals.coverage) }],
  ];
  return {
    kind: "cards",
    title: "Behaviour",
    caption:
      "The mean of the transcripts' scores, with its 95% interval. It doesn't say whether tasks were solved.",
    cards: [{ name: "All transcripts", score: scoreFigure(totals.score, totals.interval, {}), facts }],
  };
}

export function faultRates(scored: readonly AuditedTranscript[], models: readonly string[]): Section {
  const column = (name: string, filter: Filter) => ({
    name,
    filter,
    clusters: scored.filter(({ model }) => !filter.model || model === name).map(({ patterns }) => patterns),
  });
  const busiest = models.length > 1 ? models.slice(0, MODELS_SIDE_BY_SIDE) : [];
  const advisory = new Set(
    scored.flatMap(({ findings }) => findings.filter((it) => it.advisory).map((it) => it.pattern)),
  );
  const unscored =
    advisory.size > 0
      ? ` Some findings are too often wrong to count in the score: ${[...advisory].join(", ")}.`
      : "";
  return patternSection(
    [column("All", {}), ...busiest.map((model) => column(model, { model }))],
    `Faults for each opportunity, so lower is better, with 95% intervals clustered by transcript.${busiest.length > 0 ? " Models had different work, so a gap between them may be the work's." : ""}${unscored}`,
  );
}

export function groupTable(groups: readonly Group[], by: Grouping): Section {
  const rows = groups.map(({ name, score, interval, ...group }) => {
    const entries = { [by]: name ?? NOT_RECORDED };
    return {
      label: { text: name ?? NOT_RECORDED, detail: plural(group.toolCalls, "call") },
      cells: [
        scoreFigure(score, interval, entries),
        countFigure(group.transcripts, entries),
        countFigure(group.findings, { ...entries, outcome: "faulty" }),
      ],
    };
  });
  const first = by === "week" ? "Week of" : by.charAt(0).toUpperCase() + by.slice(1);
  const caption = groups.length > 1 ? clearDifferences(groups, by) : undefined;
  return {
    kind: "table",
    title: `By ${by}`,
    caption,
    columns: [first, "Score", "Transcripts", "Findings"],
    rows,
  };
}

function clearDifferences(groups: readonly Group[], by: Grouping): string {
  const lines = PATTERN_IDS.flatMap((id) => {
    const low = ({ patterns }: Group): number => patterns[id].interval?.low ?? 0;
    const high = ({ patterns }: Group): number => patterns[id].interval?.high ?? 1;
    const worse = groups.reduce((a, b) => (low(b) > low(a) ? b : a));
    const better = groups.reduce((a, b) => (high(b) < high(a) ? b : a));
    const words = ({ name, patterns }: Group): string =>
      `${rateWords(patterns[id].rate ?? 0)} (${intervalWords(patterns[id].interval)}) for ${name ?? NOT_RECORDED}`;
    return low(worse) > high(better) ? [`${id}: ${words(worse)}, against ${words(better)}`] : [];
  });
  if (lines.length === 0) return `No fault rate differs clearly by ${by}: the 95% intervals overlap.`;
  return ["Fault rates whose 95% intervals don't overlap:", ...lines].join("\n");
}

export function lessons(result: AuditResult): Section[] {
  const items = result.lessons.map(({ pattern, lesson, findings, transcripts }) => ({
    text: lesson,
    detail: `${pattern}: ${plural(findings, "finding")} in ${plural(transcripts, "transcript")}`,
    link: { entries: { pattern } },
  }));
  return items.length === 0 ? [] : [{ kind: "list", title: "Lessons most worth teaching", items }];
}

export function examples(
  { transcripts, totals }: AuditResult,
  count: number,
  { source }: AuditContext,
): Section[] {
  const items = worstExamples(transcripts, count).map(
    ({ transcript, finding }): Figure => ({
      text: findingWords(finding),
      quote: finding.message.includes(finding.evidence) ? undefined : finding.evidence,
      tone: finding.advisory ? "fair" : "bad",
      link: { entry: transcriptId(transcripts.indexOf(transcript)), call: finding.call },
      command: `forge show ${source(transcript)} --call ${finding.call}`,
    }),
  );
  const shown = items.length < totals.findings ? `${items.length} of ${figure(totals.findings)}` : "all";
  return items.length === 0 ? [] : [{ kind: "list", title: `Worst examples (${shown})`, items }];
}
