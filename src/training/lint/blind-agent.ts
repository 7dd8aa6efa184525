import type { Variant } from "../../curriculum/variant.js";
import { excerpt } from "../../text/excerpt.js";
import { bareLine, type Change } from "./changes.js";
import { describeEdit } from "./edit-in-prompt.js";
import { editsOf, replaceWord } from "./edits.js";
import { type LooseText, squash } from "./loose-text.js";
import { namedFiles, pathsIn } from "./named-files.js";
import { error, type WrongResult, warning } from "./problem.js";
import { isTypo, statedEdits } from "./stated-edits.js";

interface Replacement {
  old: string;
  new: string;
}

interface BlindTask {
  variant: Variant;
  prompt: LooseText;
  changes: readonly Change[];
  /** The only files that an agent can edit without looking for them. */
  named: readonly string[];
}

const TERM = String.raw`\x60([^\x60\n]{1,200})\x60|"([^"\n]{1,200})"|'([^'\n]{1,200})'|[“‘]([^”’\n]{1,200})[”’]|\b(\d[\d.]{0,20}\d|\d)\b`;
const ORDERED = new RegExp(`(?:${TERM}) ?(?:to|with|into|[-=]>|→) ?(?:${TERM})`, "g");
const SUBSTITUTION = /(?<![\w/])s([/|#])([^\n]{1,200}?)\1([^\n]{0,200}?)\1/g;
const REMOVAL = /\b(?:remove|delete|drop|get rid|take out|rm)\b/i;
const REWORD = "Describe the symptom, and leave the agent something to find";

/** What an agent could do from the prompt alone. */
export function blindAttempts(
  variant: Variant,
  prompt: LooseText,
  changes: readonly Change[],
): WrongResult[] {
  const task = { variant, prompt, changes, named: namedFiles(variant.prompt, [...variant.files.keys()]) };
  return [...replacing(task), ...followingOrders(task), ...spellChecking(task)];
}

function replacing(task: BlindTask): WrongResult[] {
  const stated = statedEdits(task.prompt, task.changes);
  const all = [...stated, ...dictated(task.variant.prompt)];
  const groups = [stated, dictated(task.variant.prompt), ...all.map((one) => [one])];
  return groups.flatMap((group) =>
    replaced(task, group).map(({ files, used }) => ({
      files,
      problem: error(
        "edit-in-prompt",
        `task.yaml: the prompt holds ${describeEdit(used)} and names the file, so a blind replace passes the checks. ` +
          `${REWORD}: leave out the old text or the file, or add a decoy that the replace would damage.`,
      ),
    })),
  );
}

/** Replacements that the prompt orders, whether or not the solution goes that way. */
function dictated(prompt: string): Replacement[] {
  const ordered = Array.from(prompt.matchAll(ORDERED), (match) =>
    match.slice(1).filter((part) => part !== undefined),
  );
  const substituted = Array.from(prompt.matchAll(SUBSTITUTION), (match) => match.slice(2));
  return [...ordered, ...substituted].map(([old = "", next = ""]) => ({ old, new: next }));
}

/** Edit replaces every occurrence or a lone one; only a shell can keep to whole words. */
function replaced({ variant, named, changes }: BlindTask, group: readonly Replacement[]) {
  const ways = [(text: string, old: string, next: string) => text.replaceAll(old, () => next)];
  if (variant.tools.includes("Bash")) ways.push(replaceWord);
  // A file may be named only as background, so the named files that need a change are also tried alone.
  const targets = [named, named.filter((path) => changes.some((change) => change.path === path))];
  return targets.flatMap((paths) =>
    ways.flatMap((replace) => {
      const files = new Map(variant.files);
      let used: (Replacement & { path: string }) | undefined;
      for (const path of paths) {
        const done: Replacement[] = [];
        for (const edit of group) {
          // Another wording of an edit that is already made would change its result again.
          if (done.some(({ old, new: next }) => old.includes(edit.old) && next.includes(edit.new))) continue;
          const text = files.get(path) ?? "";
          const changed = replace(text, edit.old, edit.new);
          if (changed === text) continue;
          files.set(path, changed);
          done.push(edit);
          used ??= { ...edit, path };
        }
      }
      return used === undefined ? [] : [{ files, used }];
    }),
  );
}

/** Creating, moving and deleting as told, on top of any stated replacements. */
function followingOrders(task: BlindTask): WrongResult[] {
  const { variant, prompt, changes, named } = task;
  const mentioned = pathsIn(variant.prompt);
  const hasShell = variant.tools.includes("Bash");
  const base = replaced(task, statedEdits(prompt, changes))[0]?.files ?? variant.files;
  const files = new Map(base);
  const steps: string[] = [];
  for (const { path, before, after, hunks } of changes) {
    if (before === undefined && after !== undefined && mentioned.includes(path)) {
      const moved = hasShell && named.some((source) => variant.files.get(source) === after);
      const known = moved || prompt.has(after);
      files.set(path, known ? after : "");
      steps.push(`${known ? "writing" : "creating an empty"} ${excerpt(path)}`);
    } else if (!named.includes(path)) continue;
    else if (after === undefined) {
      if (hasShell && files.delete(path)) steps.push(`deleting ${excerpt(path)}`);
    } else if (squash(after) !== squash(before ?? "") && prompt.has(after)) {
      files.set(path, after);
      steps.push(`writing ${excerpt(path)}`);
    } else if (REMOVAL.test(variant.prompt)) {
      const lines = hunks.flatMap(({ removed, added }) => (added.length === 0 ? removed : []));
      for (const line of lines.filter((text) => /\w/.test(text) && prompt.has(bareLine(text)))) {
        files.set(path, (files.get(path) ?? "").replaceAll(line.trim(), ""));
        steps.push(`removing "${excerpt(line, 60)}" from ${excerpt(path)}`);
      }
    }
  }
  if (steps.length === 0) return [];
  const message =
    `task.yaml: an agent that reads nothing passes the checks by ${steps.slice(0, 3).join(" and ")}, as the prompt says. ` +
    "Make a part of the answer depend on what is in the workspace, and check that part.";
  return [{ files, problem: error("blind-solve", message) }];
}

/** Quoting the slip names the problem, which is fair; but with its file too, there may be nothing left to find. */
function spellChecking(task: BlindTask): WrongResult[] {
  const slips = task.changes
    .flatMap((change) => editsOf(change, 1))
    .filter((edit) => isTypo(edit, task.variant.prompt) && task.prompt.has(edit.old));
  return replaced(task, slips).map(({ files, used }) => ({
    files,
    problem: warning(
      "blind-solve",
      `task.yaml: the prompt names ${excerpt(used.path)} and the misspelling "${excerpt(used.old, 60)}", ` +
        `so an agent that can spell passes without reading. ${REWORD}.`,
    ),
  }));
}
