import { diffArrays } from "diff";
import { withoutComments } from "./comments.js";
import { squash } from "./loose-text.js";

export type Files = ReadonlyMap<string, string>;

export interface Hunk {
  /** Where it starts in the old file, from 1. */
  line: number;
  removed: string[];
  added: string[];
}

/** What the solution does to one file. */
export interface Change {
  path: string;
  /** Absent for a new file. */
  before?: string;
  /** Absent for a deleted file. */
  after?: string;
  hunks: Hunk[];
  /** The lines of code that the file did not hold before, without comments and closing punctuation. */
  newLines: string[];
}

/** Past this many changed lines, a file counts as rewritten, since a diff takes quadratic time. */
const MAX_EDIT_LINES = 2000;

export function changesBetween(files: Files, solved: Files): Change[] {
  return [...new Set([...files.keys(), ...solved.keys()])].flatMap((path) => {
    const [before, after] = [files.get(path), solved.get(path)];
    if (before === after) return [];
    const known = new Set(codeLines(path, before).map(spacingless));
    const newLines = new Set(codeLines(path, after).filter((line) => !known.has(spacingless(line))));
    return [{ path, before, after, hunks: hunksOf(before, after), newLines: [...newLines] }];
  });
}

export function linesOf(text: string | undefined): string[] {
  return text === undefined ? [] : text.split(/\r?\n/);
}

export function codeLines(path: string, text: string | undefined): string[] {
  return linesOf(withoutComments(path, text ?? ""))
    .map(bareLine)
    .filter((line) => /[\p{L}\p{N}]/u.test(line));
}

/** People leave out the end of a line when they quote it. */
export function bareLine(line: string): string {
  return line.trim().replace(/ ?[;,:{]$/, "");
}

export function weightOf(lines: readonly string[]): number {
  return lines.reduce((sum, line) => sum + squash(line).length, 0);
}

function spacingless(line: string): string {
  return line.replace(/\s/g, "");
}

function hunksOf(before: string | undefined, after: string | undefined): Hunk[] {
  const [removed, added] = [linesOf(before), linesOf(after)];
  const parts = diffArrays(removed, added, { maxEditLength: MAX_EDIT_LINES });
  if (parts === undefined) return [{ line: 1, removed, added }];
  const hunks: Hunk[] = [];
  let open: Hunk | undefined;
  let line = 1;
  for (const part of parts) {
    if (part.added || part.removed) {
      if (open === undefined) {
        open = { line, removed: [], added: [] };
        hunks.push(open);
      }
      open[part.added ? "added" : "removed"] = part.value;
    } else open = undefined;
    if (!part.added) line += part.value.length;
  }
  return hunks;
}
