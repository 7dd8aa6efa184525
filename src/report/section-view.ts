import { excerpt } from "../text/excerpt.js";
import type { Figure, Section, SectionOf, Tone } from "./summary/model.js";
import { type Cell, fits, table } from "./table.js";
import { type Colors, heading, type Paint, safeText, type Terminal, wrap } from "./terminal.js";

const NAME_WIDTH = 44;

/** A section as a terminal shows it, after a blank line. Cards and charts are left to the page. */
export function renderSection(section: Section, terminal: Terminal): string[] {
  if (section.kind === "charts" || section.kind === "cards") return [];
  const body =
    section.kind === "table"
      ? renderTable(section, terminal)
      : renderItems(section.kind === "list" ? section.items : [section], terminal);
  return ["", heading(section.title, terminal), ...body, ...renderCaption(section.caption, terminal)];
}

export function renderCaption(caption: string | undefined, { width, colors }: Terminal): string[] {
  return caption ? wrap(safeText(caption), width).map((line) => colors.dim(line)) : [];
}

/** Details give way before columns do: first those of the labels, then those of the figures. */
export function renderTable(section: SectionOf<"table">, { colors, width }: Terminal): string[] {
  const layouts = (["all", "figures", "none"] as const).map((details) =>
    tableCells(section, colors, details),
  );
  return table(layouts.find((cells) => fits(cells, width)) ?? layouts[2] ?? [], width);
}

export function tableCells(
  { columns: [first = "", ...titles], rows }: SectionOf<"table">,
  colors: Colors,
  details: "all" | "figures" | "none",
): Cell[][] {
  const described = details === "all" && rows.some(({ label }) => label.detail);
  const dim = (text = ""): Cell => ({ text, paint: colors.dim });
  return [
    [first, ...(described ? [""] : []), ...titles].map((text) => ({
      text: excerpt(text),
      paint: colors.bold,
    })),
    ...rows.flatMap(({ group, label, cells }, index) => [
      ...(group && group !== rows[index - 1]?.group ? [[dim(`[${excerpt(group)}]`)]] : []),
      [
        shortName(label.text),
        ...(described ? [dim(label.detail)] : []),
        ...cells.map((cell) => cellOf(cell, colors, details !== "none")),
      ],
    ]),
  ];
}

/** A path or a model's name differs from its neighbours at the end. */
function shortName(text: string): string {
  const name = excerpt(text, 1000);
  return name.length > NAME_WIDTH ? `…${name.slice(1 - NAME_WIDTH)}` : name;
}

export function cellOf(
  { text, detail, tone }: Figure,
  colors: Colors,
  detailed = false,
): Exclude<Cell, string> {
  const more = detailed && detail ? ` (${detail})` : "";
  return { text: text + more, paint: () => tonePaint(tone, colors)(text) + (more && colors.dim(more)) };
}

function tonePaint(tone: Tone | undefined, colors: Colors): Paint {
  return tone
    ? { good: colors.green, fair: colors.yellow, bad: colors.red, quiet: colors.dim }[tone]
    : String;
}

const MARKS: Readonly<Record<Tone, string>> = { good: "✓ ", fair: "▲ ", bad: "▲ ", quiet: "· " };

export function renderItems(items: readonly Figure[], { colors, width }: Terminal): string[] {
  const lines = (text: string | undefined, paint: Paint, first: string, rest = "  "): string[] =>
    text ? wrap(safeText(text), width, first, rest).map((line) => paint(line)) : [];
  return items.flatMap(({ text, detail, tone, quote, command }, index) => [
    ...(index > 0 && (quote ?? command) && tone ? [""] : []),
    ...lines(text, tonePaint(tone, colors), tone ? MARKS[tone] : ""),
    ...lines(quote, String, "  │ ", "  │ "),
    ...lines(detail, colors.dim, "  "),
    // Never wrapped, so that it can be copied.
    ...(command ? [colors.cyan(`  ${safeText(command)}`)] : []),
  ]);
}
