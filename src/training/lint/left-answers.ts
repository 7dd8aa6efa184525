import { isCode, isProse, isTest } from "../../behavior/file-kinds.js";
import { excerpt } from "../../text/excerpt.js";
import { type Change, changesBetween, codeLines, type Files, linesOf, weightOf } from "./changes.js";
import { commentsIn, withoutComments } from "./comments.js";
import { describeEdit, leaksIn } from "./edit-in-prompt.js";
import { editsOf } from "./edits.js";
import { LooseText, squash, tokensOf } from "./loose-text.js";
import { namedFiles } from "./named-files.js";
import { error, type Problem } from "./problem.js";
import { isCued, statedEdits } from "./stated-edits.js";

/** A stored object of a repository: a version of a file, or a commit with its message. */
export interface GitObject {
  id: string;
  type: string;
  text: string;
}

const LEFTOVER =
  /(?:~|\.(?:orig|bak|backup|rej|new|old|swp|save|tmp))$|(?:^|[/._-])(?:solutions?|solved|answers?|fix(?:ed)?|correct(?:ed)?|patched|backups?|copy|expected)(?:[/._-]|$)/i;
const IMPORT = /^(?:import|from|use|#include)\b|\brequire\(/;
const PATCH = /^(?:@@ |\+\+\+ |\*\*\* Update File)/m;
const ADVICE =
  /\b(?:fix(?:e[ds]|me)?|solution|answer|todo|hint|bug|should (?:be|read)|replace|change|typo)\b/i;
const NEAR_LINES = 2;
/** An older or newer version of a file shares at least this much of its lines. */
const ALIKE = 0.6;

export function answersInWorkspace(files: Files, changes: readonly Change[], prompt: LooseText): Problem[] {
  const problems: Problem[] = [];
  const inCode = changesInCode(changes);
  for (const [path, text] of files) {
    const held = answerInFile(path, text, changes);
    const comment = held === undefined ? answerInComment(path, text, inCode, prompt) : undefined;
    if (held !== undefined) {
      const message = `files/${excerpt(path)} holds ${held}. Remove it, or take the answer out of it.`;
      problems.push(error("answer-in-workspace", message));
    } else if (comment !== undefined) {
      const message = `files/${excerpt(path)}:${comment.line}: a comment gives the answer ("${excerpt(comment.text, 80)}"). Remove the comment.`;
      problems.push(error("answer-in-workspace", message));
    }
  }
  return problems;
}

export function answersInHistory(
  objects: readonly GitObject[],
  files: Files,
  changes: readonly Change[],
): Problem[] {
  const current = new Set(files.values());
  return objects.flatMap(({ id, type, text }) => {
    if (current.has(text)) return [];
    const version = changes.find((change) => isSolvedVersion(text, change));
    const held = version
      ? `a solved version of ${excerpt(version.path)}`
      : answerInText(adviceIn(text), changes);
    if (held === undefined) return [];
    const where =
      type === "blob"
        ? `a file in the git history (object ${id.slice(0, 7)})`
        : `the message of ${type} ${id.slice(0, 7)}`;
    const message = `task.yaml: ${where} holds ${held}, where \`git log -p\` finds it. Start the history after the fault came in, or reword it.`;
    return [error("answer-in-history", message)];
  });
}

function answerInFile(path: string, text: string, changes: readonly Change[]): string | undefined {
  const others = changes.filter((change) => change.path !== path);
  const isLeftover = LEFTOVER.test(path);
  const copied = others.find((change) => (isLeftover ? isExcerpt(text, change) : isCopy(text, change)));
  if (copied) return `a solved copy of ${excerpt(copied.path)}`;
  const isNote = isProse(path) || (!isCode(path) && (isLeftover || PATCH.test(text)));
  return isNote ? answerInText(isLeftover ? text : adviceIn(text), others) : undefined;
}

/** Any module may have the import that another one lacks. */
function isExcerpt(text: string, change: Change): boolean {
  if (isSolvedVersion(text, change)) return true;
  return change.newLines.some((line) => !IMPORT.test(line)) && holdsNewLines(text, change);
}

/** A new file may well be an old one that moves, and a sibling may well share a line or two. */
function isCopy(text: string, { path, before, after }: Change): boolean {
  if (before === undefined || after === undefined) return false;
  if (text.length > 3 * after.length || after.length > 3 * text.length) return false;
  const [broken, solved, found] = [before, after, text].map((content) => codeLines(path, content).join("\n"));
  return found === solved && found !== broken && found?.includes("\n") === true;
}

/** A manual may show the right code in passing. A patch, or a note that calls it the fix, hands it over. */
function adviceIn(text: string): string {
  if (PATCH.test(text)) return text;
  const lines = linesOf(text);
  const isNear = (index: number) =>
    lines.slice(Math.max(0, index - 3), index + 2).some((line) => ADVICE.test(line));
  return lines.filter((_, index) => isNear(index)).join("\n");
}

function answerInText(text: string, changes: readonly Change[]): string | undefined {
  if (text === "") return undefined;
  const note = new LooseText(text);
  const named = namedFiles(
    text,
    changes.map(({ path }) => path),
  );
  const placed = statedEdits(
    note,
    changes.filter(({ path }) => named.includes(path)),
  );
  const leaks = [
    ...leaksIn(note, changes),
    ...placed.map((edit) => ({ text: edit.new, description: describeEdit(edit) })),
  ];
  return isMuchOf(
    leaks.map((leak) => leak.text),
    changes,
  )
    ? leaks[0]?.description
    : undefined;
}

/** What the solution does to comments is nothing that a comment could give away. */
function changesInCode(changes: readonly Change[]): Change[] {
  const side = (name: "before" | "after") =>
    new Map(
      changes.flatMap(({ path, [name]: text }) =>
        text === undefined ? [] : [[path, withoutComments(path, text)] as const],
      ),
    );
  return changesBetween(side("before"), side("after"));
}

/** In a large solution, a line or two will also be found elsewhere by chance. */
function isMuchOf(found: readonly string[], changes: readonly Change[]): boolean {
  return changes.some(({ newLines }) => {
    const given = newLines.filter((line) =>
      found.some((text) => squash(line).includes(squash(text)) || squash(text).includes(squash(line))),
    );
    return given.length > 0 && weightOf(given) * 2 >= weightOf(newLines);
  });
}

function holdsNewLines(text: string, { path, newLines }: Change): boolean {
  const bare = (words: string) => words.replace(/\s/g, "");
  const whole = bare(text);
  if (newLines.length === 0 || !newLines.every((line) => whole.includes(bare(line)))) return false;
  const lines = new Set(codeLines(path, text).map(bare));
  return newLines.every((line) => lines.has(bare(line)));
}

function isSolvedVersion(text: string, change: Change): boolean {
  if (change.after === undefined || change.after.trim() === "") return false;
  if (text === change.after) return true;
  if (!holdsNewLines(text, change)) return false;
  const lines = new Set(codeLines(change.path, text));
  const solved = codeLines(change.path, change.after);
  return solved.filter((line) => lines.has(line)).length >= ALIKE * Math.max(solved.length, lines.size);
}

function answerInComment(path: string, text: string, changes: readonly Change[], prompt: LooseText) {
  const comments = commentsIn(path, text);
  if (comments.length === 0 || /uncomment|commented|re-?enable/i.test(prompt.source)) return undefined;
  const own = changes.find((change) => change.path === path);
  // Elsewhere, a comment that shows such a line is an example of use, unless it speaks of a fix.
  const suspects = own ? comments : comments.filter((comment) => !isTest(path) && ADVICE.test(comment.text));
  if (suspects.length === 0) return undefined;
  const leaks = leaksIn(new LooseText(suspects.map((comment) => comment.text).join("\n")), changes);
  const given =
    own?.newLines.filter((line) => tokensOf(line).length > 1 && isCommentedOut(line, suspects)) ?? [];
  const found = [...leaks.map((leak) => leak.text), ...given];
  if (isMuchOf(found, changes))
    return suspects.find((comment) => new LooseText(comment.text).has(found[0] ?? ""));

  const edits = own ? editsOf(own).filter((edit) => !prompt.has(edit.new)) : [];
  return comments.find(({ line, text: words }) => {
    const near = edits.filter((edit) => Math.abs(edit.line - line) <= NEAR_LINES);
    if (near.length === 0 || !/\b(?:fix(?:me)?|todo|bug|should|typo|hint|answer)\b/i.test(words))
      return false;
    const comment = new LooseText(words);
    return near.some((edit) => comment.find(edit.new).some((place) => isCued(comment, place)));
  });
}

function isCommentedOut(line: string, comments: readonly { text: string }[]): boolean {
  return comments.some(({ text }) => text.replace(/^[\s/#*-]{1,80}|[;,\s]{1,4}$/g, "") === line);
}
