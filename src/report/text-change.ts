import { diffLines } from "diff";
import type { Effect } from "../trace/effects.js";
import { safeText } from "./terminal.js";

export type DiffRow = [mark: "+" | "-" | " ", text: string];

const CONTEXT_LINES = 2;
/** Past this many changed lines a diff is slow to find and no easier to read than the two texts. */
const MAX_EDIT_LENGTH = 2000;

export function textChange(effect: Effect): [before: string, after: string] | undefined {
  if (effect.kind === "edit" && effect.new !== undefined) return [effect.old ?? "", effect.new];
  if (effect.kind === "create" && effect.content !== undefined) return ["", effect.content];
  if (effect.kind === "overwrite" && effect.content !== undefined)
    return [effect.previous ?? "", effect.content];
  return undefined;
}

export function linesOf(text: string): string[] {
  return splitLines(safeText(text));
}

function splitLines(safe: string): string[] {
  return safe === "" ? [] : safe.replace(/\n$/, "").replaceAll("\t", "  ").split("\n");
}

/** The texts are masked whole, as a line from the middle of a key no longer looks like one. */
export function diffRows(rawBefore: string, rawAfter: string): DiffRow[] {
  const [before, after] = [safeText(rawBefore), safeText(rawAfter)];
  const parts = diffLines(before, after, { ignoreNewlineAtEof: true, maxEditLength: MAX_EDIT_LENGTH }) ?? [
    { value: before, added: false, removed: true },
    { value: after, added: true, removed: false },
  ];
  if (before === after && rawBefore !== rawAfter) return [[" ", "(only masked or unprintable text changes)"]];
  return parts.flatMap(({ value, added, removed }, index): DiffRow[] => {
    const lines = splitLines(value);
    if (added || removed) return lines.map((line) => [added ? "+" : "-", line]);
    const head = index > 0 ? CONTEXT_LINES : 0;
    const tail = index < parts.length - 1 ? CONTEXT_LINES : 0;
    if (lines.length > head + tail + 1) lines.splice(head, lines.length - head - tail, "…");
    return lines.map((line) => [" ", line]);
  });
}
