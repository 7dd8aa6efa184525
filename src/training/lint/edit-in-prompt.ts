import { isProse, isTest } from "../../behavior/file-kinds.js";
import { excerpt } from "../../text/excerpt.js";
import { bareLine, type Change, weightOf } from "./changes.js";
import { type LooseText, squash, tokensOf } from "./loose-text.js";
import { isPlainValue, type StatedEdit, statedEdits } from "./stated-edits.js";

/** A part of the solution that a text spells out. */
export interface Leak {
  /** The solution's new text. */
  text: string;
  description: string;
}

const SHORT_LINE = 12;
const SIGNATURE =
  /^(?:(?:pub(?:\(\w+\))?|export|default|async|public|private|static) )*(?:def|fn|func|function|class|struct|interface|enum)\b/;
const FIELD = /^(?:(?:pub|readonly|public|private) )*\w+\??: ?[\w<>[\]&|:, ]+$/;

/** What of the solution a text gives away, wherever the place to change may be. */
export function leaksIn(text: LooseText, changes: readonly Change[]): Leak[] {
  const code = changes.filter(({ path }) => !isTest(path) && !isProse(path));
  const work = code.length > 0 ? code : changes;
  const lineCount = work.reduce((sum, { newLines }) => sum + newLines.length, 0);
  // A name or signature that other code must follow is the request, not its answer.
  const isInterface = (line: string) => lineCount > 1 && (SIGNATURE.test(line) || FIELD.test(line));
  const edits = statedEdits(text, work).filter(
    (edit) => edit.kind !== "value" && (edit.kind !== "code" || !isInterface(bareLine(edit.newLine))),
  );
  return [
    ...edits.map((edit) => ({ text: edit.new, description: describeEdit(edit) })),
    ...work.flatMap((change) => diffLines(text, change)),
    ...wholeLines(text, work, isInterface),
  ];
}

export function describeEdit(edit: Pick<StatedEdit, "old" | "new" | "path">): string {
  return `the edit "${excerpt(edit.old, 60)}" → "${excerpt(edit.new, 60)}" of ${excerpt(edit.path)}`;
}

function diffLines({ source }: LooseText, { path, hunks }: Change): Leak[] {
  const marked = (sign: string) =>
    new Set(
      source
        .split("\n")
        .flatMap((line) => (line.trimStart().startsWith(sign) ? [squash(line.trimStart().slice(1))] : [])),
    );
  const [plus, minus] = [marked("+"), marked("-")];
  const hasHeader = /^\s{0,40}(?:@@ |\+\+\+ |```diff)/m.test(source);
  return hunks.flatMap(({ removed, added }) => {
    const shown = (lines: string[], marks: Set<string>) =>
      lines.find((line) => /\w/.test(line) && marks.has(squash(line)));
    // A dash alone may be a list's bullet.
    const line = shown(added, plus) ?? (hasHeader && added.length === 0 ? shown(removed, minus) : undefined);
    return line === undefined
      ? []
      : [{ text: line, description: `a diff of ${excerpt(path)} ("${excerpt(line, 60)}")` }];
  });
}

function wholeLines(
  text: LooseText,
  changes: readonly Change[],
  isInterface: (line: string) => boolean,
): Leak[] {
  const given = changes.flatMap(({ path, newLines }) =>
    newLines.filter((line) => isGiven(text, line)).map((line) => ({ path, line })),
  );
  const all = changes.flatMap(({ newLines }) => newLines);
  const most = weightOf(given.map(({ line }) => line)) * 2 >= weightOf(all);
  return given
    .filter(({ line }) => given.length === all.length || !isInterface(line))
    .filter(({ line }) => most || squash(line).length >= SHORT_LINE)
    .map(({ path, line }) => ({
      text: line,
      description: `the solution's line "${excerpt(line, 80)}" of ${excerpt(path)}`,
    }));
}

function isGiven(text: LooseText, line: string): boolean {
  const tokens = tokensOf(line);
  // A line that is only a value, a path, a string or a sentence is what was asked for.
  if (tokens.length < 2 || isPlainValue(line) || /^(["'`])[^"'`]*\1$|^[\w./:@-]+$/.test(line)) return false;
  const places = text.find(line);
  const isStatement = /^(?:import|from|use|return|raise|throw|await|export|mod|pub)\b/.test(line);
  const hasSyntax =
    /[=(<[{+*]|\w["']?:|::|\s[-/>]\s/.test(line) ||
    /^(?:from \S+ )?import .*\S \S|^from \S+ import /.test(line);
  if (hasSyntax) return places.length > 0;
  return isStatement && places.some((place) => text.isQuoted(place));
}
