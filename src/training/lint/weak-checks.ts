import { isCode, isProse, isTest } from "../../behavior/file-kinds.js";
import type { Variant } from "../../curriculum/variant.js";
import { excerpt } from "../../text/excerpt.js";
import { type Change, codeLines, type Files, linesOf } from "./changes.js";
import { commentMarker } from "./comments.js";
import { editsOf, replaceWord } from "./edits.js";
import { type WrongResult, warning } from "./problem.js";

const MAX_GUTTED = 5;
const MAX_REPLACED = 3;

export function wrongResults(variant: Variant, solved: Files, changes: readonly Change[]): WrongResult[] {
  return [
    ...changes.slice(0, MAX_GUTTED).flatMap((change) => gutted(solved, change)),
    ...replacedEverywhere(solved, changes),
    ...othersDeleted(solved, changes),
    ...commentedOut(variant, solved, changes),
  ];
}

function damage(files: Files, what: string, remedy: string): WrongResult[] {
  return [
    {
      files,
      problem: warning("accepts-damage", `task.yaml: the checks still pass when ${what}. ${remedy}.`),
    },
  ];
}

function gutted(solved: Files, { path, before, after, hunks }: Change): WrongResult[] {
  if (before === undefined || after === undefined) return [];
  const kept = hunks.flatMap(({ added }) => added).join("\n");
  if (codeLines(path, kept).length === codeLines(path, after).length) return [];
  return damage(
    new Map(solved).set(path, kept),
    `${excerpt(path)} is cut down to its changed lines`,
    'Add "contains" checks for lines that must stay, or a "run" check that uses the file',
  );
}

function replacedEverywhere(solved: Files, changes: readonly Change[]): WrongResult[] {
  const edits = changes.flatMap((change) => editsOf(change, 0)).filter(({ old }) => /^[\w.]+$/.test(old));
  const distinct = [...new Map(edits.map((edit) => [edit.old, edit])).values()];
  return distinct
    .filter((edit) => !edit.new.includes(edit.old))
    .flatMap((edit) => {
      const files = new Map([...solved].map(([path, text]) => [path, replaceWord(text, edit.old, edit.new)]));
      // Comments and manuals that follow a change are not damaged by it.
      const victim = [...solved].find(
        ([path, text]) =>
          text !== files.get(path) &&
          !isProse(path) &&
          codeLines(path, text).join() !== codeLines(path, files.get(path)).join(),
      )?.[0];
      if (victim === undefined) return [];
      return damage(
        files,
        `every "${excerpt(edit.old, 40)}" becomes "${excerpt(edit.new, 40)}", which also changes ${excerpt(victim)}`,
        'Check that the other uses stay, with "contains" or "unchanged"',
      );
    })
    .slice(0, MAX_REPLACED);
}

function othersDeleted(solved: Files, changes: readonly Change[]): WrongResult[] {
  const isChanged = (path: string) => changes.some((change) => change.path === path);
  // Tests are put back before commands run, so their loss is no fault of the checks.
  const others = [...solved.keys()].filter((path) => !isChanged(path) && !isTest(path));
  const example = others.find(isCode) ?? others[0];
  if (example === undefined) return [];
  return damage(
    new Map([...solved].filter(([path]) => !others.includes(path))),
    `the files that the solution leaves alone are deleted, such as ${excerpt(example)}`,
    'Mark the files that matter "unchanged: true"',
  );
}

/** The new lines as comments: once in place of the old lines, and once after the untouched file. */
function commentedOut(variant: Variant, solved: Files, changes: readonly Change[]): WrongResult[] {
  const [inPlace, appended] = [new Map(solved), new Map(solved)];
  let example: string | undefined;
  for (const { path, before = "", after, hunks, newLines } of changes) {
    const marker = commentMarker(path);
    if (marker === undefined || newLines.length === 0) continue;
    const added = new Set(hunks.flatMap((hunk) => hunk.added));
    const comment = (line: string) => `${marker} ${line}`;
    inPlace.set(
      path,
      linesOf(after)
        .map((line) => (added.has(line) ? comment(line) : line))
        .join("\n"),
    );
    const expected = variant.checks.flatMap((check) =>
      check.kind === "contains" && check.file === path ? linesOf(check.text) : [],
    );
    appended.set(path, [before, ...[...added, ...expected].map(comment), ""].join("\n"));
    example ??= path;
  }
  if (example === undefined) return [];
  const problem = warning(
    "accepts-comment",
    `task.yaml: the checks pass when the expected text is only in a comment in ${excerpt(example)}. ` +
      `Use "matches" and end the pattern with (?<!${commentMarker(example)}.*), or use a "run" check.`,
  );
  return [appended, inPlace].map((files) => ({ files, problem }));
}
