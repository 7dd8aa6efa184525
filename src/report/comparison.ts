import { faultCount, isGood, NEVER_SEEN, type PatternCount } from "../behavior/patterns.js";
import { excerpt } from "../text/excerpt.js";
import type { AgentResult, RunResult } from "../training/result.js";
import { cellOf, renderCaption, tableCells } from "./section-view.js";
import type { Card, SectionOf } from "./summary/model.js";
import { agentCards, differences, LUCKY_PASS, stageMatrix, taskMatrix } from "./summary/run.js";
import { type Cell, columnWidths, fits, table } from "./table.js";
import { type Colors, heading, type Terminal, wrap } from "./terminal.js";

const BAR_WIDTH = 4;
const LEGEND_WIDTH = 80;
const PATTERN_LEGEND =
  "+ good habit, − bad habit: times shown, with a bar for the share of its opportunities. n/a: there were none.";

export function renderComparison(result: RunResult, terminal: Terminal): string[] {
  const { agents } = result;
  const { colors, width } = terminal;
  const narrow = { colors, width: Math.min(width, LEGEND_WIDTH) };
  const matrix = stageMatrix(result);
  const stages = [...tableCells(matrix, colors, "none"), [], ...totalRows(agentCards(result).cards, colors)];
  const ids = [...new Set(agents.flatMap(({ patterns }) => Object.keys(patterns)))];
  const patternRows = (withTotals: boolean): Cell[][] => [
    ["Pattern", ...agents.map(({ agent }) => excerpt(agent))].map((text) => ({ text, paint: colors.bold })),
    ...ids.map((id) => patternRow(id, agents, colors, withTotals)),
  ];
  // Agents side by side matter more than the opportunities, which the bars still convey.
  const withTotals =
    fits([...stages, ...patternRows(true)], width) || !fits([...stages, ...patternRows(false)], width);
  const patterns = patternRows(withTotals);
  const widths = columnWidths([...stages, ...patterns]);
  return [
    heading("Stage Completion", terminal),
    ...table(stages, width, widths),
    "",
    heading("Behavioral Patterns", terminal),
    ...table(patterns, width, widths),
    "",
    ...differences(result.differences).flatMap((section) => differenceLines(section, narrow)),
    ...renderCaption(`${matrix.caption} ${LUCKY_PASS}\n${PATTERN_LEGEND}`, narrow),
  ];
}

/** Nothing for a run of one seed, where a rate would say no more than the stages do. */
export function renderTaskRates(result: RunResult, terminal: Terminal): string[] {
  if ((result.agents[0]?.stages[0]?.tasks[0]?.episodes ?? 1) === 1) return [];
  const matrix = taskMatrix(result);
  return [
    "",
    heading("Pass Rate by Task", terminal),
    ...table(tableCells(matrix, terminal.colors, "none"), terminal.width),
    "",
    ...renderCaption(matrix.caption, terminal),
  ];
}

/** The cards, with an agent in each column. */
function totalRows(cards: readonly Card[], colors: Colors): Cell[][] {
  return [
    ["Overall", ...cards.map(({ score }) => score.text)].map((text) => ({ text, paint: colors.bold })),
    ["95% interval", ...cards.map(({ score }) => score.detail ?? "n/a")],
    ...(cards[0]?.facts ?? []).map(([label], row) => [
      label,
      ...cards.map(({ facts }) => facts[row]?.[1].text ?? ""),
    ]),
  ];
}

/** Agents' names are too long for a table, so each pair gets a sentence. */
function differenceLines({ rows }: SectionOf<"table">, { width, colors }: Terminal): string[] {
  const sentences = rows.map(({ label, cells, note = "" }) => {
    const [score, solved] = cells.map((cell) => cellOf(cell, colors, true).text);
    return `${excerpt(label.text, 250)}: score ${score}, solved ${solved}. ${note}`;
  });
  return [
    ...wrap("Paired differences, in points with 95% intervals:", width).map((line) => colors.bold(line)),
    ...sentences.flatMap((sentence) => wrap(sentence, width, "", "  ")),
    "",
  ];
}

function patternRow(id: string, agents: readonly AgentResult[], colors: Colors, withTotals: boolean): Cell[] {
  const label = `${isGood(id) ? "+" : "−"} ${id}`;
  return [
    label,
    ...agents.map(({ patterns }) => patternCell(id, patterns[id] ?? NEVER_SEEN, colors, withTotals)),
  ];
}

function patternCell(id: string, counts: PatternCount, colors: Colors, withTotal: boolean): Cell {
  const { count, opportunities } = counts;
  if (opportunities === 0) return { text: "n/a", paint: colors.dim };
  // A full bar means every time, and an empty one never.
  const share = Math.round((count / opportunities) * BAR_WIDTH);
  const blocks = count >= opportunities ? BAR_WIDTH : Math.min(Math.max(share, 1), BAR_WIDTH - 1);
  const faults = faultCount(id, counts) / opportunities;
  const paint = faults === 0 ? colors.green : faults < 0.5 ? colors.yellow : colors.red;
  return {
    text: `${count === 0 ? "░" : "█".repeat(blocks)} ${count}${withTotal ? `/${opportunities}` : ""}`,
    paint,
  };
}
