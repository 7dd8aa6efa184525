import type { PatternRate, Summary } from "../audit/result.js";
import { patternOf } from "../behavior/patterns.js";
import { type Column, cellsOf, figure, intervalWords, rateWords } from "./audit-figures.js";
import { columnWidths, table } from "./table.js";
import { type Paint, type Terminal, wrap } from "./terminal.js";

type Row = PatternRate & { id: string };

const ADVISORY_NOTE = "* Advisory: too often wrong on outside transcripts to count in the score.";

/** Each pattern's fault rate, the highest first. */
export function renderPatterns({ patterns }: Summary, { colors, width }: Terminal): string[] {
  const rows = Object.entries(patterns)
    .map(([id, rate]) => ({ id, ...rate }))
    .sort((a, b) => (b.rate ?? -1) - (a.rate ?? -1));
  const digits = Math.max(...rows.map(({ opportunities }) => figure(opportunities).length));
  const ifFaulty =
    (paint: Paint) =>
    (row: Row): Paint =>
      row.faults > 0 ? paint : colors.dim;
  const column = (title: string, text: (row: Row) => string, paint: Paint, left = false): Column<Row> => ({
    title,
    text,
    paint: ifFaulty(paint),
    left,
  });
  const name = column("Pattern", ({ id, advisory }) => (advisory ? `${id}*` : id), String, true);
  const fault = column("Fault", ({ id }) => patternOf(id)?.label ?? "(your own detector)", String, true);
  const rate = column("Rate", (row) => (row.rate === null ? "n/a" : rateWords(row.rate)), colors.yellow);
  const share = column(
    "Faults/chances",
    ({ faults, opportunities }) =>
      opportunities === 0 ? "" : `${figure(faults)} / ${figure(opportunities).padStart(digits)}`,
    String,
  );
  const intervals = rows.some(({ interval }) => interval !== null)
    ? [column("Interval", ({ interval }) => intervalWords(interval), colors.dim)]
    : [];

  const [narrowest, ...wider] = [
    [name, rate, share],
    [name, fault, rate, share],
    [name, fault, rate, share, ...intervals],
  ].map((columns) => cellsOf(columns, rows, colors));
  const cells = wider.findLast(
    (each) => columnWidths(each).reduce((sum, needed) => sum + needed + 2, -2) <= width,
  );
  const notes = rows.some(({ advisory }) => advisory) ? wrap(ADVISORY_NOTE, width) : [];
  return [...table(cells ?? narrowest ?? [], width), ...notes.map((line) => colors.dim(line))];
}
