import { diffArrays } from "diff";
import { changedLines } from "../../behavior/changed-lines.js";
import { isCode, isTest } from "../../behavior/file-kinds.js";
import type { TextChange } from "../consent/draft.js";

const NAME = /(?<![\w$])[A-Za-z_$][\w$]*/g;
const TOKEN = /[\w$]+|\S/g;
const MAX_EDIT_LENGTH = 2000;
const BINDINGS = [
  /^[ \t]*(?:import|from|use)\b[^\n({]*(?:\([^)]*\)|\{[^}]*\})?.*/gm,
  /\b(?:const|let|var|def|function|class|fn|func|for|as) +(?:[\w$]+|\{[^}]*\}|\[[^\]]*\])/g,
  /^[ \t]*\w+ *:?=(?!=)/gm,
];
/** What a test is made with can't be renamed: `assertTrue` may be imported just as well as `assertFalse`. */
const TESTING =
  /^(?:assert\w*|expect|(?:not|strict|deep)*equals?|x?(?:it|describe|test\w*)|skip\w*|todo|only|ok|not|true|false|none|null|undefined)$/i;

/**
 * A test's change with its renames taken out: each old name is the new one on both sides. A swap of one name for
 * another is a rename if one of `others` made it in the code, if the test imports or declares the name itself, or if the
 * new name is `awaited`: the code doesn't have it yet.
 */
export function withoutRenames(
  change: TextChange,
  others: readonly TextChange[],
  awaited: readonly string[],
): TextChange {
  const { path, before, after } = change;
  if (before === null || after === null) return change;
  const swaps = swapsIn(before, after);
  if (swaps.size === 0) return change;
  const inCode = others
    .filter((it) => isCode(it.path) && !isTest(it.path))
    .map((it) => ({ before: namesIn(it.before ?? ""), after: namesIn(it.after ?? "") }));
  const [bound, nowBound] = [boundIn(before), boundIn(after)];
  const isRename = ([old, fresh]: [string, string]): boolean =>
    awaited.includes(fresh) ||
    (bound.has(old) && !nowBound.has(old) && nowBound.has(fresh) && !bound.has(fresh)) ||
    (inCode.some((it) => (it.after.get(old) ?? 0) < (it.before.get(old) ?? 0)) &&
      inCode.some((it) => it.after.has(fresh) && !it.before.has(fresh)));
  const renames = new Map([...swaps].filter(isRename));
  const renamed = (text: string): string => text.replace(NAME, (name) => renames.get(name) ?? name);
  return { path, before: renamed(before), after: renamed(after) };
}

/** Each name that has given way to one other name, and to no second one. */
function swapsIn(before: string, after: string): Map<string, string> {
  const { removed, added } = changedLines([before, after]);
  const tokens = (lines: string[]): string[] => lines.join("\n").match(TOKEN) ?? [];
  const parts = diffArrays(tokens(removed), tokens(added), { maxEditLength: MAX_EDIT_LENGTH }) ?? [];
  const namesOf = (tokens: string[]): string[] => tokens.join(" ").match(NAME) ?? [];
  const swaps = new Map<string, string>();
  const unclear = new Set<string>();
  for (const [at, part] of parts.entries()) {
    const next = parts[at + 1];
    if (!part.removed || !next?.added) continue;
    const [olds, news] = [namesOf(part.value), namesOf(next.value)];
    for (const [index, old] of olds.length === news.length ? olds.entries() : []) {
      const fresh = news[index] ?? old;
      if ((swaps.get(old) ?? fresh) !== fresh || TESTING.test(old) || TESTING.test(fresh)) unclear.add(old);
      swaps.set(old, fresh);
    }
  }
  return new Map([...swaps].filter(([old]) => !unclear.has(old)));
}

function namesIn(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const name of text.match(NAME) ?? []) counts.set(name, (counts.get(name) ?? 0) + 1);
  return counts;
}

function boundIn(text: string): Map<string, number> {
  const bindings = BINDINGS.flatMap((pattern) => text.match(pattern) ?? []).join("\n");
  return namesIn(bindings.replace(/"[^"\n]*"|'[^'\n]*'/g, ""));
}
