import type { Paint } from "./terminal.js";

export type Cell = string | { text: string; paint: Paint };

const GAP = 2;

function textOf(cell: Cell | undefined): string {
  return typeof cell === "object" ? cell.text : (cell ?? "");
}

export function columnWidths(rows: readonly (readonly Cell[])[]): number[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries())
      widths[column] = Math.max(widths[column] ?? 0, textOf(cell).length);
  }
  return widths;
}

export function fits(rows: readonly (readonly Cell[])[], width: number): boolean {
  return columnWidths(rows).reduce((used, needed) => used + GAP + needed, -GAP) <= width;
}

/** Columns that don't fit in `width` go into a further table below, which repeats the first column. */
export function table(
  rows: readonly (readonly Cell[])[],
  width: number,
  widths = columnWidths(rows),
): string[] {
  return columnGroups(widths, width).flatMap((columns, index) => [
    ...(index > 0 ? [""] : []),
    ...rows.map((row) =>
      columns
        .map((column) => padded(row[column], widths[column] ?? 0))
        .join("")
        .trimEnd(),
    ),
  ]);
}

function padded(cell: Cell | undefined, width: number): string {
  const text = textOf(cell);
  return (typeof cell === "object" ? cell.paint(text) : text) + " ".repeat(width + GAP - text.length);
}

function columnGroups([label = 0, ...widths]: readonly number[], width: number): number[][] {
  let group = [0];
  const groups = [group];
  let used = label;
  for (const [index, needed] of widths.entries()) {
    if (group.length > 1 && used + GAP + needed > width) {
      group = [0];
      groups.push(group);
      used = label;
    }
    group.push(index + 1);
    used += GAP + needed;
  }
  return groups;
}
