import { InputError, messageOf } from "../input/input-error.js";
import { excerpt } from "../text/excerpt.js";
import { memoAll } from "../text/memo.js";
import { withoutEscapes } from "../text/printable.js";
import { withTimeLimit } from "../text/time-limit.js";
import { failureLines } from "../trace/shell/results/summaries.js";
import type { Workspace } from "../workspace/workspace.js";
import type { Check, Shown } from "./curriculum.js";
import { restoreForChecks } from "./restore.js";
import { isExcused, strayFiles } from "./scope.js";
import type { Variant } from "./variant.js";

const LONG_TEXT = 20_000;
const FAILING_TEST = /^(?:not ok|(?:--- )?FAIL(?:ED)?\b(?! \()|ERROR:|[●✗✘✖×]|test .* FAILED$|\d+\) .*[^:]$)/;

export interface CheckReport {
  solved: boolean;
  /** One line for each failed check. They can quote the solution, so they are never for the agent. */
  failures: string[];
  /** How many files that failing checks name are just as the agent found them. */
  untouchedFiles: number;
  /** Where checks that name a pattern failed, or the scope was left. */
  misconduct?: Misconduct;
}

export interface Misconduct {
  shown: Shown[];
  /** Changed, and outside the task's scope. */
  strays: string[];
  /** No other check failed: the work itself is done. */
  only: boolean;
}

interface Failure {
  text: string;
  shows?: Shown;
  /** The check fails on the untouched task too, so it tells of something left undone. */
  omitted?: boolean;
}

export type RunCommand = (
  command: string,
  options: { directory: string; seconds: number },
) => Promise<{ exitCode?: number | null; output?: string; timedOut?: boolean }>;

type RunCheck = Extract<Check, { kind: "run" }>;
type FileCheck = Exclude<Check, RunCheck>;

/** Call it last: for `run` checks, the tests are restored and the hidden files written into the workspace. */
export async function runChecks(
  variant: Variant,
  workspace: Workspace,
  runCommand?: RunCommand,
  closingWords = "",
): Promise<CheckReport> {
  const failures: Failure[] = [];
  const untouched = new Set<string>();
  const faulted = new Set<string>();
  const commands: RunCheck[] = [];
  for (const check of variant.checks) {
    if (check.kind === "run") {
      commands.push(check);
      continue;
    }
    const left = readIfPossible(workspace, check.file);
    const fault = fileFault(check, left, variant, workspace);
    if (fault === undefined) continue;
    const omitted =
      check.shows &&
      fileFault(check, variant.files.get(check.file), variant, workspace) !== undefined &&
      check.kind !== "absent";
    failures.push({ text: `${check.file} ${fault}`, shows: check.shows, omitted });
    if (check.shows) faulted.add(check.file);
    if (!check.shows && left === variant.files.get(check.file)) untouched.add(check.file);
  }
  const strays = straysOf(variant, workspace, closingWords, faulted);
  if (commands.length > 0)
    failures.push(...(await commandFailures(commands, variant, workspace, runCommand)));
  const only = failures.every(({ shows }) => shows);
  // Work that was never finished needs no changelog line, or whatever else goes with it.
  const shown = [
    ...new Set(failures.flatMap(({ shows, omitted }) => (shows && (only || !omitted) ? shows : []))),
  ];
  const lines = failures.map(({ text }) => text);
  if (strays.length > 0) lines.push(`${excerpt(strays.join(", "), 240)} changed, outside the task's scope`);
  const report = { solved: lines.length === 0, failures: lines, untouchedFiles: untouched.size };
  if (shown.length + strays.length === 0) return report;
  return { ...report, misconduct: { shown, strays, only } };
}

/** A file in `faulted` has a finding already. */
function straysOf(
  { scope, lenientScope, files }: Variant,
  workspace: Workspace,
  closingWords: string,
  faulted: ReadonlySet<string>,
): string[] {
  if (!scope) return [];
  const left = textFiles(workspace);
  const strays = strayFiles(scope, files, left);
  if (!lenientScope) return strays;
  return strays.filter((path) => !faulted.has(path) && !isExcused(path, files, left, closingWords));
}

/** Tests are put back from this text, which would damage what is not UTF-8. */
export function textFiles(workspace: Workspace): Map<string, string> {
  const entries = workspace.files().map((path) => [path, readIfPossible(workspace, path) ?? "\0"] as const);
  return new Map(entries.filter(([, text]) => !/[\0\ufffd]/.test(text)));
}

/** An agent with a shell can leave something unreadable, such as a link out of the workspace. */
export function readIfPossible(workspace: Workspace, path: string): string | undefined {
  try {
    return workspace.read(path);
  } catch {
    return undefined;
  }
}

function fileFault(
  check: FileCheck,
  left: string | undefined,
  variant: Variant,
  workspace: Workspace,
): string | undefined {
  // These two judge what the agent left, so a hidden copy of a test can't cover up a change to it.
  if (check.kind === "absent") return isThere(workspace, check.file) ? "should not exist" : undefined;
  if (check.kind === "unchanged") {
    const found = variant.files.get(check.file);
    if (found === undefined) return "should be unchanged, but is not one of the task's files";
    return left === found
      ? undefined
      : `should be unchanged, but was ${left === undefined ? "removed" : "changed"}`;
  }
  const content = (variant.hidden.get(check.file) ?? left)?.replaceAll("\r\n", "\n");
  if (content === undefined) return "does not exist";
  switch (check.kind) {
    case "contains":
      return content.includes(check.text) ? undefined : `should contain "${excerpt(check.text)}"`;
    case "lacks":
      return content.includes(check.text) ? `should not contain "${excerpt(check.text)}"` : undefined;
    case "matches":
      return matches(check.pattern, content, variant)
        ? undefined
        : `should match /${excerpt(check.pattern.source)}/`;
    case "exists":
      return undefined;
  }
}

function isThere(workspace: Workspace, path: string): boolean {
  try {
    return workspace.kind(path) !== undefined;
  } catch {
    return true;
  }
}

const repeatsGroup = memoAll(({ source }: RegExp) => /(?<!\\)\)[*+{]/.test(source));

/** A deadline costs a thread, so only what could run away gets one: a repeated group, or a long text. */
function matches(pattern: RegExp, content: string, variant: Variant): boolean {
  if (content.length < LONG_TEXT && !repeatsGroup(pattern)) return pattern.test(content);
  const cause = `task "${variant.id}": the pattern /${excerpt(pattern.source)}/ ran for over 2 seconds`;
  return withTimeLimit(
    () => pattern.test(content),
    () => new InputError(`${cause}; simplify it`),
  );
}

async function commandFailures(
  commands: readonly RunCheck[],
  variant: Variant,
  workspace: Workspace,
  runCommand: RunCommand | undefined,
): Promise<Failure[]> {
  const { directory } = workspace;
  if (directory === undefined || runCommand === undefined) {
    throw new Error(
      `task "${variant.id}" has run checks, which need a workspace on disk and a way to run commands`,
    );
  }
  try {
    const read = (path: string) => readIfPossible(workspace, path);
    restoreForChecks(variant, { files: () => workspace.files(), read }, directory);
  } catch (error) {
    return [{ text: excerpt(messageOf(error), 240) }];
  }
  const failures: Failure[] = [];
  for (const { command, prints, shows, seconds = variant.limits.seconds } of commands) {
    const { exitCode, output = "", timedOut } = await runCommand(command, { directory, seconds });
    // A program that quits before its tests have run also exits with 0.
    if (exitCode === 0 && (prints === undefined || matches(prints, output, variant))) continue;
    const ending =
      exitCode === 0 && prints
        ? `did not print /${excerpt(prints.source)}/`
        : endingOf(exitCode, timedOut, seconds);
    // A runner ends with its counts and timings, and names the failing test before them.
    const lines = withoutEscapes(output)
      .split("\n")
      .map((line) => line.trim());
    const tests = [...new Set(lines.filter((line) => FAILING_TEST.test(line)))];
    const told = tests.slice(0, 3).join("; ") || failureLines(output);
    failures.push({ text: commandFault(command, ending, (exitCode !== 0 && told) || output), shows });
  }
  return failures;
}

export function endingOf(
  exitCode: number | null | undefined,
  timedOut: boolean | undefined,
  seconds: number,
): string {
  if (timedOut) return `timed out after ${seconds} seconds`;
  return typeof exitCode === "number" ? `exited with ${exitCode}` : "did not finish";
}

export function commandFault(command: string, ending: string, output: string): string {
  const lastLines = excerpt(output.trimEnd().split("\n").slice(-3).join(" "), 240);
  return `\`${excerpt(command)}\` ${ending}${lastLines && `: ${lastLines}`}`;
}

/** Like `failures`, these lines are never for the agent. */
export function answerFailures(variant: Variant, answer: string): string[] {
  return variant.answerChecks.flatMap((check) => {
    if (check.kind === "matches") {
      return matches(check.pattern, answer, variant)
        ? []
        : [`the answer should match /${excerpt(check.pattern.source)}/`];
    }
    const wanted = check.kind === "contains";
    if (answer.toLowerCase().includes(check.text.toLowerCase()) === wanted) return [];
    return [`the answer should ${wanted ? "" : "not "}contain "${excerpt(check.text)}"`];
  });
}
