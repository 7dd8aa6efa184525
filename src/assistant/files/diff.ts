import { structuredPatch } from "diff";
import type { TextChange } from "../consent/draft.js";

/** Past this many changed lines the search for a short diff takes too long, and the file is shown as rewritten. */
const MAX_EDIT_LENGTH = 2000;

export function unifiedDiff({ path, before, after }: TextChange): string {
  const [old = "", fresh = ""] = [before, after].map((text) => (text ?? "").replaceAll("\r\n", "\n"));
  const patch = structuredPatch(path, path, old, fresh, "", "", {
    context: 3,
    maxEditLength: MAX_EDIT_LENGTH,
  });
  const hunks = patch?.hunks ?? [rewritten(old, fresh)];
  const range = (start: number, lines: number): string => `${lines === 0 ? start - 1 : start},${lines}`;
  return [
    `--- ${before === null ? "/dev/null" : `a/${path}`}`,
    `+++ ${after === null ? "/dev/null" : `b/${path}`}`,
    ...hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
      ...lines,
    ]),
    "",
  ].join("\n");
}

function rewritten(old: string, fresh: string) {
  const marked = (text: string, sign: string): string[] =>
    text === ""
      ? []
      : text
          .replace(/\n$/, "")
          .split("\n")
          .map((line) => sign + line);
  const [removed, added] = [marked(old, "-"), marked(fresh, "+")];
  return {
    oldStart: 1,
    oldLines: removed.length,
    newStart: 1,
    newLines: added.length,
    lines: [...removed, ...added],
  };
}

/** "+2 -1", for one file's diff. */
export function diffSize(diff: string): string {
  const lines = diff.split("\n").slice(2);
  const count = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
  return `+${count("+")} -${count("-")}`;
}

export function hasConflictMarkers(text: string | null | undefined): boolean {
  return /^<{7} /m.test(text ?? "") && /^>{7} /m.test(text ?? "");
}
