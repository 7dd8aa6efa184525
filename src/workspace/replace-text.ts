import { plural } from "../text/plural.js";
import { MASK } from "../text/secrets.js";
import { ToolError } from "./tool.js";

export interface TextEdit {
  /** Not empty. */
  old_string: string;
  new_string: string;
  /** Absent for a tool that doesn't offer it. */
  replace_all?: boolean;
}

/** An agent sees lines without their endings. Lines that its edit doesn't change keep their own. */
export function replaceText(
  path: string,
  content: string,
  edit: TextEdit,
  maxChars = Number.POSITIVE_INFINITY,
): { text: string; count: number } {
  const old = withPlainEndings(edit.old_string);
  const fresh = withPlainEndings(edit.new_string);
  if (old === fresh) throw new ToolError("old_string and new_string are the same: nothing to change.");
  const hits = findHits(path, withPlainEndings(content), old, edit.replace_all);
  if (content.length + hits.length * fresh.length > maxChars)
    throw new ToolError(`The edit would grow ${path} past the limit of ${plural(maxChars, "character")}.`);

  const { head, tail } = sharedEnds(old, fresh);
  const middle = fresh.slice(head, fresh.length - tail);
  const cursor = new Cursor(content);
  let text = "";
  for (const hit of hits) {
    text += cursor.moveTo(hit + head) + middle.replaceAll("\n", cursor.lineEnding());
    cursor.moveTo(hit + old.length - tail);
  }
  return { text: text + cursor.rest(), count: hits.length };
}

function withPlainEndings(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

function findHits(path: string, text: string, old: string, all: boolean | undefined): number[] {
  const hits: number[] = [];
  for (let at = text.indexOf(old); at >= 0; at = text.indexOf(old, at + old.length)) hits.push(at);
  const [first] = hits;
  if (first === undefined) throw new ToolError(`old_string was not found in ${path}. ${hintFor(old)}`);
  // Two hits that overlap leave the choice as open as any others.
  if (all || !text.includes(old, first + 1)) return hits;
  const or = all === undefined ? "" : ", or set replace_all to change all";
  const count = Math.max(hits.length, 2);
  throw new ToolError(`old_string occurs ${count} times in ${path}. Add nearby lines to pick one${or}.`);
}

function hintFor(old: string): string {
  if (old.includes(MASK)) return `${MASK} hides a secret: quote only text before it or after it.`;
  return /^\s*\d+\t/.test(old) ? "Leave out the line numbers." : "Read the file and copy the text exactly.";
}

/** How many characters two texts share at their start, and then at their end. */
function sharedEnds(a: string, b: string): { head: number; tail: number } {
  const most = Math.min(a.length, b.length);
  let head = 0;
  while (head < most && a[head] === b[head]) head++;
  let tail = 0;
  while (tail < most - head && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return { head, tail };
}

/** Moves forward through a text, by offsets that count `\r\n` as one character. */
class Cursor {
  private offset = 0;
  private plainOffset = 0;
  private line = { end: -1, ending: "\n" };

  constructor(private readonly text: string) {}

  /** Gives what it passed. */
  moveTo(plainOffset: number): string {
    const start = this.offset;
    for (; this.plainOffset < plainOffset; this.plainOffset++)
      this.offset += this.text.startsWith("\r\n", this.offset) ? 2 : 1;
    return this.text.slice(start, this.offset);
  }

  /** A last line that has none takes that of the line before. */
  lineEnding(): string {
    const { text, offset } = this;
    if (this.line.end < offset) {
      const next = text.indexOf("\n", offset);
      const hasReturn = text[(next < 0 ? text.lastIndexOf("\n") : next) - 1] === "\r";
      this.line = { end: next < 0 ? text.length : next, ending: hasReturn ? "\r\n" : "\n" };
    }
    return this.line.ending;
  }

  rest(): string {
    return this.text.slice(this.offset);
  }
}
