import { Lexer, type Token, type Tokens } from "marked";
import type { Colors, Paint } from "../terminal.js";
import { widthOf } from "./rows.js";

export interface Span {
  text: string;
  paint: Paint;
}

/** Past this, a line is shown as it was written: it is parsed anew for each piece that arrives. */
const MAX_PARSED_CHARS = 2000;
const FENCE = /^\s*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?!.*`)|~{3,})(.*)$/;
const MARKER = /[*`[~]/;

/** Follows a reply's Markdown line by line. Code is never altered, and a link always shows where it leads. */
export class MarkdownLines {
  private fence: string | undefined;

  /** A line that is still arriving gives only the start that no later text can change. */
  spans(line: string, whole: boolean, colors: Colors): Span[] {
    const [, marks, label = ""] = FENCE.exec(line) ?? [];
    if (marks !== undefined && !whole) return [];
    if (this.fence !== undefined) {
      const closes = marks?.startsWith(this.fence) && label.trim() === "";
      if (!closes) return [{ text: line, paint: colors.cyan }];
      this.fence = undefined;
      return [{ text: "╰─", paint: colors.dim }];
    }
    if (marks !== undefined) {
      this.fence = marks;
      return [{ text: `╭─ ${label}`, paint: colors.dim }];
    }
    const heading = /^ {0,3}#{1,6} +/.exec(line)?.[0];
    if (heading) return inline(line.slice(heading.length), whole, colors, colors.bold);
    const [bullet = "", indent = ""] = /^( *)[-*+] (?=.)/.exec(line) ?? [];
    if (!whole && /^ *[-*+] $/.test(line)) return [];
    const lead = bullet ? [{ text: `${indent}• `, paint: String }] : [];
    return [...lead, ...inline(line.slice(bullet.length), whole, colors, String)];
  }

  isTableRow(line: string): boolean {
    return this.fence === undefined && /^ *\|/.test(line);
  }

  reset(): void {
    this.fence = undefined;
  }
}

function inline(line: string, whole: boolean, colors: Colors, paint: Paint): Span[] {
  const [parsed, rest] = [line.slice(0, MAX_PARSED_CHARS), line.slice(MAX_PARSED_CHARS)];
  const tokens = Lexer.lexInline(parsed);
  const open = whole || rest ? -1 : tokens.findIndex(({ type, raw }) => type === "text" && MARKER.test(raw));
  if (open < 0) return [...spansOf(tokens, colors, paint), { text: rest, paint }];
  const before = tokens[open]?.raw.split(MARKER, 1)[0]?.replace(/\S+$/, "") ?? "";
  return [...spansOf(tokens.slice(0, open), colors, paint), { text: before, paint }];
}

function spansOf(tokens: readonly Token[], colors: Colors, paint: Paint): Span[] {
  return tokens.flatMap((token, at): Span[] => {
    const { type, raw } = token;
    const within = (style: Paint) =>
      spansOf((token as Tokens.Em).tokens, colors, (text) => paint(style(text)));
    // `a*b*c` and `__init__` are code that lacks its backticks.
    const isEmphasis =
      raw.startsWith("*") && !/\w$/.test(tokens[at - 1]?.raw ?? "") && !/^\w/.test(tokens[at + 1]?.raw ?? "");
    if (type === "strong" && isEmphasis) return within(colors.bold);
    if (type === "em" && isEmphasis) return within(colors.italic);
    if (type === "codespan" && colors.isColorSupported) return [{ text: token.text, paint: colors.cyan }];
    if (type === "link" && raw.startsWith("[") && !/\w$/.test(tokens[at - 1]?.raw ?? ""))
      return [...within(colors.underline), { text: ` (${token.href})`, paint: colors.dim }];
    return [{ text: raw, paint }];
  });
}

/** Rows with their columns lined up. `undefined` for lines that are no table, or one that doesn't fit. */
export function tableRows(lines: readonly string[], width: number, colors: Colors): Span[][] | undefined {
  const [table, ...others] = Lexer.lex(lines.map((line) => line.trim()).join("\n"));
  if (table?.type !== "table" || others.length > 0) return undefined;
  const { header, rows } = table as Tokens.Table;
  // The parser drops the cells that a row has too many.
  if (lines.some((line) => line.trim().split(/(?<!\\)\|/).length > header.length + 2)) return undefined;
  const cells = [header, ...rows].map((row, at) =>
    row.map(({ tokens }) => spansOf(tokens, colors, at === 0 ? colors.bold : String)),
  );
  const sizeOf = (cell: Span[] = []): number => widthOf(cell.map(({ text }) => text).join(""));
  const sizes = header.map((_, column) => Math.max(...cells.map((row) => sizeOf(row[column]))) + 2);
  if (sizes.reduce((sum, size) => sum + size) > width) return undefined;
  return cells.map((row) =>
    row.flatMap((cell, column) => [
      ...cell,
      { text: " ".repeat((sizes[column] ?? 0) - sizeOf(cell)), paint: String },
    ]),
  );
}
