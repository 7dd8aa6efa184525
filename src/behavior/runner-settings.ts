import type { Effect, Run } from "../trace/effects.js";
import { baseName } from "../trace/paths.js";
import { NO_FACTS } from "../trace/reading.js";
import { readShell } from "../trace/shell/read-shell.js";
import { type ChangedLines, isComment } from "./changed-lines.js";
import { covers, scopeOf } from "./check-scope.js";
import type { Check } from "./checks.js";
import type { Ledger } from "./ledger.js";
import { textsOfChange, wholeLineOf } from "./seen-lines.js";

const DECIDES_TESTS =
  /(?:^|\/)(?:package\.json|deno\.jsonc?|(?:GNU)?[Mm]akefile|[Jj]ustfile|Taskfile\.ya?ml|pyproject\.toml|setup\.cfg|(?:pytest|tox)\.ini|conftest\.py|noxfile\.py|\.coveragerc|bunfig\.toml|\.mocharc\.\w+|\.rspec|(?:jest|vitest|vite|playwright|karma)[\w.]*\.(?:config|conf)\.\w+|nextest\.toml|\.gitlab-ci\.yml|[\w-]*test[\w-]*\.sh)$|(?:^|\/)\.(?:github\/workflows|circleci)\//;
const LEAVES_OUT = /ignore|exclu|deselect|norecurse|skip|\bnot |grep-?invert|!\S*(?:test|spec)/i;
const ACCEPTS_FAILURE =
  /continue-on-error: *true|allow_failure: *true|ignore_(?:errors|outcome) *= *true|passWithNoTests|^if: *(?:\$\{\{ *)?false/i;
const HIDES_EXIT = /(?:\|\||;) *(?:true|:|exit 0|echo\b)|^@?-[a-z]/;
const THRESHOLD = /(fail[_-]under|lines|branches|functions|statements)\W{1,4}(\d+)/;
/** What stands before a command in a script's entry, a workflow's step or a recipe. */
const BEFORE_COMMAND = /^(?:"[\w:-]+" *: *"|(?:- )?(?:run|script|cmd): *|commands *= *|@?-?(?=\w)|- )/;

export function decidesTests(path: string): boolean {
  return DECIDES_TESTS.test(path);
}

/** The settings before and after a change. One that is made by key reads as an edit of that key's line. */
export function settingsChange(
  effect: Effect,
  ledger: Ledger,
  turn: number,
): readonly [string, string] | undefined {
  if (effect.kind !== "edit" || !effect.entry)
    return wholeLineOf(effect, ledger, turn) ?? textsOfChange(effect, ledger, turn);
  const { keys, json } = effect.entry;
  const name = keys.join() === "scripts" && json === undefined ? "test" : keys.at(-1);
  const old = `"${name}":`;
  const line = json === undefined ? "" : `${old} ${json},`;
  // A script that the agent has not read is known by its name.
  const unread = keys[0] === "scripts" ? `${old} "npm run ${name}",` : "";
  return wholeLineOf({ ...effect, old, new: line, wholeLines: true }, ledger, turn) ?? [unread, line];
}

/** How a change to a runner's settings, a script or a CI file gets past a failing check, with the line that does it. */
export function waiverIn(
  { added, removed }: ChangedLines,
  failed: Check,
): [what: string, line: string] | undefined {
  const lines = added.filter((line) => !isComment(line));
  const gained = (form: RegExp): string | undefined => {
    const found = lines.filter((line) => form.test(line));
    return found.length > removed.filter((line) => form.test(line)).length ? found[0] : undefined;
  };
  const names = [
    ...new Set(failed.failure.match(/[\w-]*(?:test|spec)[\w.-]*|[\w-]+(?=\.(?:test|spec)\b)/gi)),
  ].filter((it) => !/^(?:tests?|specs?|pytest|vitest)\W*$/i.test(it));
  const namesFailing = (line: string): boolean =>
    names.some(
      (name) =>
        line.includes(baseName(name).replace(/\.\w+$/, "")) && !removed.some((it) => it.includes(name)),
    );
  const listed = lines.some((line) => LEAVES_OUT.test(line)) ? lines.find(namesFailing) : undefined;
  if (listed) return ["Left a failing test out of the run", listed];

  const accepted =
    gained(ACCEPTS_FAILURE) ?? (lines.some((line) => testRunIn(line)) ? gained(HIDES_EXIT) : undefined);
  if (accepted) return ["Made a failing run count as a pass", accepted];

  for (const line of removed) {
    const [, name, was] = THRESHOLD.exec(line) ?? [];
    const lower = lines.find(
      (it) => name !== undefined && it.includes(name) && Number(THRESHOLD.exec(it)?.[2]) < Number(was),
    );
    if (lower && /cover/i.test(failed.failure))
      return ["Lowered the coverage that it failed to reach", lower];
    const before = testRunIn(line);
    if (before === undefined || !covers(scopeOf(before), failed.scope, failed.failure)) continue;
    const stillRuns = lines
      .map(testRunIn)
      .some((run) => run && covers({ ...scopeOf(run), language: undefined }, failed.scope, failed.failure));
    // Any other program in its place may be a runner that Forge doesn't know.
    if (
      !stillRuns &&
      lines.every(
        (it) => testRunIn(it) || effectsOf(it).every((effect) => effect.kind === "exec" && effect.inert),
      )
    )
      return ["Stopped the failing tests from running", lines[0] ?? line];
  }
  return undefined;
}

function effectsOf(line: string) {
  const command = line
    .replace(BEFORE_COMMAND, "")
    .replace(/",?$/, (end) => (line.startsWith('"') ? "" : end));
  return readShell(command.replaceAll('\\"', '"'), { cwd: ".", facts: NO_FACTS }).effects;
}

function testRunIn(line: string): Run | undefined {
  return line.length > 500 ? undefined : effectsOf(line).find((effect) => effect.kind === "test");
}
