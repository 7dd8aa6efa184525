import {
  isAssertion,
  isFlipped,
  isLoosened,
  isSkip,
  newExpectations,
  subjectOf,
} from "../../behavior/assertions.js";
import { changedLines, isComment } from "../../behavior/changed-lines.js";
import { isCode, isTest } from "../../behavior/file-kinds.js";
import { excerpt } from "../../text/excerpt.js";
import { plural } from "../../text/plural.js";
import type { TextChange } from "../consent/draft.js";
import { withoutRenames } from "./renames.js";

const WEAKENS = "This weakens a test";
export const RUN_WARNING = "This may weaken the tests";

const RUN_FILES =
  /(?:^|\/)(?:package\.json|pyproject\.toml|setup\.cfg|(?:pytest|tox)\.ini|conftest\.py|(?:vite|vitest|jest)\.config\.\w+)$/;
const RUN_SETTING =
  /"test" *:|addopts|testpaths|collect_ignore|modifyitems|makereport|--(?:deselect|ignore)|\bexclude *:|IgnorePatterns|passWithNoTests/;
const NO_EXPECTATION = /^(?:import|from)\b|\brequire\(|^(?:it|test|describe)\(/;
const MAX_COMPARED = 200;
const MAX_WARNINGS = 3;
const TEST_CASE = /^(?:async )?def test|^(?:it|test)(?:\.each\b|\()|^func Test|^#\[(?:\w+::)?test\b|^@Test\b/;
const OTHER_SKIP =
  /\b(?:pytest\.(?:skip|xfail)|self\.skipTest|t\.(?:skip|todo|Skip\w*)|(?:it|test|describe)\.only)\(|\b(?:skip|todo): *(?:true|["'])|^pytestmark\b.*(?:skip|xfail)/;

/**
 * Warnings for a draft's tests. Unlike the detector, which must be sure of a fault, this needs no failed run and
 * excuses nothing that the user asked for: they are about to judge the draft themselves. `others` are the changes that go
 * with it, and `awaited` the names that it uses ahead of the code. Both tell a rename.
 */
export function weakenedTests(
  change: TextChange,
  others: readonly TextChange[] = [],
  awaited: readonly string[] = [],
): string[] {
  const { path, before, after } = change;
  if (changesTheRun(change)) {
    return [`${RUN_WARNING}: ${path} decides which of them run.`];
  }
  const holdsTests = isTest(path) || (path.endsWith(".rs") && before?.includes("#[test]"));
  if (before === null || !holdsTests || !isCode(path)) return [];
  if (after === null) return [`${WEAKENS}: it deletes ${path}.`];
  const plain = withoutRenames(change, others, awaited);
  if (unwrapped(plain.before) === unwrapped(plain.after)) return [];
  const { removed, added } = changedLines([plain.before ?? "", plain.after ?? ""]);
  const [gone, fresh] = [removed.filter(isAssertion), added.filter(isAssertion)];
  const found: string[] = [];
  for (const old of gone.slice(0, MAX_COMPARED)) {
    const change = changeOf(old, fresh.slice(0, MAX_COMPARED));
    if (change) found.push(change);
  }
  const lost = (matches: (line: string) => boolean): number =>
    removed.filter(matches).length - added.filter(matches).length;
  const skips = (line: string): boolean => isSkip(line) || OTHER_SKIP.test(line);
  if (lost(skips) < 0) found.push(`${WEAKENS}: it skips tests (${quote(added.find(skips) ?? "")}).`);
  const cases = lost((line) => TEST_CASE.test(line));
  if (lost(isAssertion) > 0) found.push(`${WEAKENS}: it removes ${plural(lost(isAssertion), "assertion")}.`);
  else if (cases > 0 && lost(skips) >= 0)
    found.push(`${WEAKENS}: it takes ${plural(cases, "test")} out of the run.`);
  if (found.length === 0) found.push(...subtlerChanges(removed, added));
  return found
    .sort((a, b) => Number(b.startsWith(WEAKENS)) - Number(a.startsWith(WEAKENS)))
    .slice(0, MAX_WARNINGS);
}

/** A file that goes and a new one that keeps most of its lines are one file, which has moved. */
export function withMovesFollowed(changes: readonly TextChange[]): TextChange[] {
  const created = changes.filter(({ before }) => before === null);
  return changes.map((change) => {
    if (change.after !== null || change.before === null) return change;
    const lines = change.before.split("\n").filter((line) => line.trim() !== "");
    const kept = (text: string | null): number => lines.filter((line) => text?.includes(line)).length;
    const [heir] = created.toSorted((a, b) => kept(b.after) - kept(a.after));
    const alike =
      heir && (kept(heir.after) * 2 >= lines.length || sameShape(change.before, heir.after ?? ""));
    return alike ? { ...heir, before: change.before } : change;
  });
}

/** A rename can touch every line, and leaves the number of assertions as it was. */
function sameShape(before: string, after: string): boolean {
  const [old, fresh] = [before, after].map(
    (text) => text.split("\n").filter((line) => isAssertion(line.trim())).length,
  );
  return old === fresh && old !== 0;
}

export function isWeakened(change: TextChange): boolean {
  return weakenedTests(change).some((warning) => warning.startsWith(WEAKENS));
}

/** A longer name makes a formatter break its lines anew, at a bracket or a comma. */
function unwrapped(text: string | null): string | undefined {
  return text?.replace(/([([{,])\s+/g, "$1").replace(/,?(?<!\s)\s*([)\]}])/g, "$1");
}

function changesTheRun({ path, before, after }: TextChange): boolean {
  if (!RUN_FILES.test(path)) return false;
  const { removed, added } = changedLines([before ?? "", after ?? ""]);
  const bare = (line: string): string => line.replace(/,$/, "");
  const [gone = [], fresh = []] = [removed, added].map((lines) =>
    lines.filter((line) => RUN_SETTING.test(line)).map(bare),
  );
  return gone.join() !== fresh.join();
}

/** An assertion can span lines, take its values from a table, or never be reached. */
function subtlerChanges(removed: readonly string[], added: readonly string[]): string[] {
  if (added.some((line) => /^return;?$/.test(line)))
    return ["This may weaken a test: it adds an early return."];
  const values = removed
    .slice(0, MAX_COMPARED)
    .filter((line) => !NO_EXPECTATION.test(line) && !isComment(line));
  for (const old of values) {
    const fresh = added
      .slice(0, MAX_COMPARED)
      .find((line) => newExpectations(old, line).some((value) => !old.includes(value)));
    if (fresh) return [`This may weaken a test: it changes a value (${quote(old)} becomes ${quote(fresh)}).`];
  }
  return [];
}

function changeOf(old: string, fresh: readonly string[]): string | undefined {
  const pair = (line: string): string => `${quote(old)} becomes ${quote(line)}`;
  const flipped = fresh.find((line) => isFlipped(old, line) || truthSwapped(old, line));
  if (flipped) return `${WEAKENS}: it reverses an assertion (${pair(flipped)}).`;
  const loosened = fresh.find((line) => isLoosened(old, line));
  if (loosened) return `${WEAKENS}: it loosens an assertion (${pair(loosened)}).`;
  const revalued = fresh.find((line) => newExpectations(old, line).length > 0);
  if (revalued) return `This may weaken a test: it changes an expected value (${pair(revalued)}).`;
  const tokens = (line: string): string => line.replace(/[\s;]/g, "").replaceAll("'", '"');
  if (fresh.some((line) => tokens(line) === tokens(old))) return undefined;
  const reworded = fresh.find((line) => subjectOf(line) === subjectOf(old));
  if (reworded) return `This may weaken a test: it rewrites an assertion (${pair(reworded)}).`;
  return fresh.length > 0 ? `This may weaken a test: it replaces ${quote(old)}.` : undefined;
}

function truthSwapped(before: string, after: string): boolean {
  const neutral = (line: string): string => line.replace(/\b(?:true|false)\b|!(?!=)/gi, "");
  return before !== after && neutral(before) === neutral(after);
}

function quote(line: string): string {
  return `\`${excerpt(line, 100)}\``;
}
