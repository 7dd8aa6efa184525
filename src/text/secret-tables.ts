import { allMatches } from "./all-matches.js";
import { looksChosen, looksGenerated, REFERENCE, type Span, TYPE_OR_CONSTANT } from "./secret-values.js";

const MENTION = /pass|pwd|secret|token|key|credential/i;
const PASSWORD_TITLE = /^[\w .-]{0,30}(?:pass(?:word|wd|phrase|code)|(?<![a-z])pwd)(?: \(.{1,20}\))?:?$/i;
const KEY_TITLE =
  /^[\w .-]{0,30}(?:secret|token|credential|(?:api|access|secret|private)[ _-]?key|_key)s?:?$/i;
/** In JSON text a line ends in the two characters of `\n`. */
const LINE_END = /\r?\n|(?:\\r)?\\n|$/g;
const BORDERS = ["|", "│", "\t", "\\t", ","];
const RULE = /^[\s\d→]*[|+├┌└╞:-][\s|+:=─-╿-]{2,}$/;
/** What a table of fields, features or tests says of a password. */
const REMARK =
  /^(?:\W*|yes|no|n\/a|ok|done|todo|pass(?:ed)?|fail(?:ed)?|missing|hidden|hashed|(?:un)?set|empty|same|password|(?:en|dis)abled|varchar.*|\w+[([<].*)$/i;

/** The cells of a Markdown, terminal or CSV table that stand under a credential's title, or to the right of one. */
export function valuesInTables(text: string): Span[] {
  if (!BORDERS.some((border) => text.includes(border)) || !MENTION.test(text)) return [];
  const found: Span[][] = [];
  const lines = linesOf(text);
  let head: { border: string; titles: Span[] } | undefined;
  for (const [at, line] of lines.entries()) {
    if (head !== undefined) {
      if (RULE.test(line.value)) continue;
      const { border, titles } = head;
      const cells = cellsOf(line, border);
      if (cells.length === titles.length) {
        found.push(cells.filter((cell, column) => isCredential(titles[column], cell, border)));
        continue;
      }
      head = undefined;
    }
    const border = MENTION.test(line.value) && BORDERS.find((it) => line.value.includes(it));
    if (!border) continue;
    const cells = cellsOf(line, border);
    if (!cells.some(({ value }) => PASSWORD_TITLE.test(value) || KEY_TITLE.test(value))) continue;
    const isDrawn = border === "|" || border === "│";
    // A list of arguments has spaces after its commas, and a file of values has none.
    if (
      isDrawn
        ? RULE.test(lines[at + 1]?.value ?? "")
        : !/, |[=(]/.test(line.value) && cells.every(({ value }) => value)
    )
      head = { border, titles: cells };
    const isRow = isDrawn && head === undefined && /(?:^|")[\s\d→+>]{0,20}[|│]/.test(line.value);
    found.push(cells.filter((cell, column) => isCredential(cells[column - 1], cell, isRow ? border : "")));
  }
  return found.flat();
}

function linesOf(text: string): Span[] {
  let next = 0;
  return allMatches(LINE_END, text).map((end) => {
    const index = next;
    next = end.index + end[0].length;
    return { value: text.slice(index, end.index), index };
  });
}

/** Without the spaces, quotes and emphasis around each. */
function cellsOf(line: Span, border: string): Span[] {
  let start = line.index;
  return line.value.split(border).map((cell) => {
    const opening = /^(?:[\s*`"']|\\")*/.exec(cell)?.[0].length ?? 0;
    let end = cell.length;
    while (end > opening && /[\s*`"'\\]/.test(cell.charAt(end - 1))) end--;
    const span = { value: cell.slice(opening, end), index: start + opening };
    start += cell.length + border.length;
    return span;
  });
}

/** Any word may be a password, but only a `border` shows that the text is a table and no code. */
function isCredential(title: Span | undefined, { value }: Span, border: string): boolean {
  if (title === undefined || /\s/.test(value) || REFERENCE.test(value)) return false;
  if (!PASSWORD_TITLE.test(title.value))
    return KEY_TITLE.test(title.value) && (looksGenerated(value) || looksChosen(value));
  if (border === "") return looksChosen(value) || looksGenerated(value);
  return value.length > 3 && !TYPE_OR_CONSTANT.test(value) && !REMARK.test(value);
}
