import { safeText, type Terminal } from "../terminal.js";
import { MarkdownLines, type Span, tableRows } from "./markdown.js";
import { rowsOf, widthOf } from "./rows.js";

const GUTTER = "│ ";
// biome-ignore lint/suspicious/noControlCharactersInRegex: it finds an escape sequence that the next piece may finish
const OPEN_ESCAPE = /\x1b(?:\[[0-?]*[ -/]*|\][^\x07\x1b]{0,2000}\x1b?)?$/;
/** A word may be half of a credential, so it waits for its end. Other scripts may have no spaces to wait for. */
const WORD_CHARACTER = /[!-~\ud800-\udbff]/;

/** Lays out a model's Markdown as it arrives. Every row has a gutter, so none can pass for a line of Forge's. */
export class ReplyText {
  private line = "";
  private readonly markdown = new MarkdownLines();
  private readonly table: string[] = [];
  /** How many characters of the line are on the screen. */
  private shown = 0;
  /** `undefined` before the row's gutter. */
  private column: number | undefined;
  private spaces = "";
  private blankLine = false;
  private begun = false;

  constructor(private readonly terminal: () => Terminal) {}

  /** Each method gives what is to be written. */
  push(piece: string): string {
    const lines = (this.line + piece).split("\n");
    this.line = lines.pop() ?? "";
    const whole = lines.map((line) => this.finish(line)).join("");
    let end = OPEN_ESCAPE.exec(this.line)?.index ?? this.line.length;
    while (end > 0 && WORD_CHARACTER.test(this.line.charAt(end - 1))) end--;
    const start = cleaned(this.line.slice(0, end).replace(OPEN_ESCAPE, ""));
    if (start.trim() === "" || this.markdown.isTableRow(start)) return whole;
    return whole + this.endTable() + this.show(this.markdown.spans(start, false, this.terminal().colors));
  }

  end(): string {
    const rest = this.finish(this.line) + this.endTable();
    this.line = "";
    this.begun = this.blankLine = false;
    this.markdown.reset();
    return rest;
  }

  private finish(written: string): string {
    const line = cleaned(written);
    if (!this.markdown.isTableRow(line)) return this.endTable() + this.showLine(line);
    this.table.push(line);
    return "";
  }

  private showLine(line: string): string {
    return this.show(this.markdown.spans(line, true, this.terminal().colors)) + this.endLine();
  }

  /** A table waits for its last row, which decides how wide its columns are. */
  private endTable(): string {
    const lines = this.table.splice(0);
    if (lines.length === 0) return "";
    const { width, colors } = this.terminal();
    const rows = tableRows(lines, width - GUTTER.length - 1, colors);
    return (rows?.map((row) => this.show(row) + this.endLine()) ?? lines.map((it) => this.showLine(it))).join(
      "",
    );
  }

  /** `spans` is the line from its start, of which some is on the screen already. */
  private show(spans: readonly Span[]): string {
    const characters = spans.flatMap(({ text, paint }) => [...text].map((it) => ({ text: it, paint })));
    const fresh = characters.slice(this.shown);
    this.shown += fresh.length;
    const words: Span[][] = [[]];
    for (const character of fresh) {
      if (character.text === " ") words.push([character], []);
      else words.at(-1)?.push(character);
    }
    return words.map((word) => this.place(word)).join("");
  }

  private place(word: readonly Span[]): string {
    const plain = word.map(({ text }) => text).join("");
    if (plain === " ") this.spaces += " ";
    if (plain === " " || plain === "") return "";
    const { width, colors } = this.terminal();
    const room = width - GUTTER.length - 1;
    const gutter = colors.dim(GUTTER);
    let spaces = this.column === undefined ? this.spaces.slice(0, room / 2) : this.spaces;
    let lead = "";
    if (this.column === undefined) {
      lead = this.blankLine ? `${colors.dim(GUTTER.trim())}\n${gutter}` : gutter;
    } else if (this.column + widthOf(spaces + plain) > room) {
      [lead, spaces] = [`\n${gutter}`, ""];
    }
    const rows = rowsOf(spaces + plain, room);
    this.column = (lead === "" ? (this.column ?? 0) : 0) + widthOf(rows.at(-1) ?? "");
    this.spaces = "";
    this.blankLine = false;
    this.begun = true;
    const left = [...[...spaces].map((text) => ({ text, paint: String })), ...word];
    return lead + rows.map((row) => painted(left.splice(0, [...row].length))).join(`\n${gutter}`);
  }

  /** A run of blank lines shows as one, so it can't push anything off the screen. */
  private endLine(): string {
    const empty = this.column === undefined;
    this.blankLine = empty && this.begun;
    this.column = undefined;
    this.shown = 0;
    this.spaces = "";
    return empty ? "" : "\n";
  }
}

function cleaned(line: string): string {
  return safeText(line).replaceAll("\t", "    ");
}

function painted(characters: readonly Span[]): string {
  const runs: Span[] = [];
  for (const { text, paint } of characters) {
    const last = runs.at(-1);
    if (last?.paint === paint) last.text += text;
    else runs.push({ text, paint });
  }
  return runs.map(({ text, paint }) => paint(text)).join("");
}
