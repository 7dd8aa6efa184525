import { existsSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { isCode, isTest } from "../../behavior/file-kinds.js";
import { shellWords } from "../../text/shell-word.js";
import type { RunOutcome } from "../../trace/effects.js";
import type { ProjectCommandOptions } from "../../workspace/project-sandbox.js";
import { sandboxAvailable } from "../../workspace/sandbox.js";
import type { Filter, TestRunner } from "../../workspace/test-runners/runner.js";
import type { TestFailure } from "../events.js";
import { projectFiles } from "../files/listing.js";
import { type DiscardingResult, discardsWrites, runDiscarding } from "./discarding-run.js";
import { failingTests } from "./failures.js";
import { checkChanged } from "./fallback.js";
import { findChecks } from "./find-checks.js";
import { readTestRun } from "./test-outcome.js";

const DEFAULT_SECONDS = 600;
/** All of this is searched for failures. The model gets less. */
const MAX_READ_CHARS = 2_000_000;
const MAX_OUTPUT_CHARS = 12_000;
const MAX_FILTER_CHARS = 300;

export interface TestOptions extends Pick<ProjectCommandOptions, "variables" | "onOutput"> {
  /** A test file or folder, a test's name, or `FILE::NAME`. */
  filter?: string;
  /** The files that were changed, relative to the project. They get the fallback check where there are no tests. */
  changed?: readonly string[];
  signal?: AbortSignal;
  seconds?: number;
  unsandboxed?: boolean;
  /** Other contents for these files, or `null` for none. Only where the sandbox discards writes. */
  standIns?: ReadonlyMap<string, Buffer | null>;
}

export interface TestRun {
  /** `fallback` is an import and type check of the changed files. With `none`, nothing was run. */
  kind: "tests" | "fallback" | "none";
  command: string;
  outcome: RunOutcome;
  /** One line: the runner's own where it printed one. */
  summary: string;
  output: string;
  /** Only the tests that the filter picked were run. */
  filtered: boolean;
  sandboxed: boolean;
  /** Absent unless each runner that failed has named its failures. */
  failures?: TestFailure[];
  /** The project's files that it wrote, to no effect. */
  discarded?: string[];
}

/** Where there is no sandbox this runs the project's code unconfined: check `sandboxAvailable()` and ask first. */
export async function runTests(folder: string, options: TestOptions = {}): Promise<TestRun> {
  const root = realpathSync(folder);
  const text = options.filter?.trim() ?? "";
  const filter = text === "" ? undefined : readFilter(root, text);
  const sandboxed = !options.unsandboxed && sandboxAvailable();
  const nothing = (summary: string): TestRun => {
    return { kind: "none", command: "", outcome: "unknown", summary, output: "", filtered: false, sandboxed };
  };
  if (text !== "" && filter === undefined)
    return nothing(
      "No tests ran: a filter is a test's file, folder or name, on one line, and not an option.",
    );
  const changed = options.changed ?? [];
  const runs: TestRun[] = [];
  const empty: TestRun[] = [];
  for (const check of relevant(findChecks(root), filter?.paths.length ? filter.paths : changed)) {
    const narrow = filter && check.filtered?.(filter);
    const command = narrow ?? check.command;
    const limits = { seconds: options.seconds ?? DEFAULT_SECONDS, maxOutputChars: MAX_READ_CHARS };
    const result = await runWith(options.standIns, command, { ...options, ...limits, root });
    const failures = result.truncated ? [] : failingTests(result.output);
    const { outcome, summary, ranNothing } = readTestRun(result, options.signal?.aborted === true);
    const note =
      filter && !narrow ? `[The filter picks no test for ${check.runner}, so all were run.]\n` : "";
    (ranNothing ? empty : runs).push({
      kind: "tests",
      command,
      outcome,
      summary,
      output: note + shortened(result.output),
      failures: failures.length > 0 ? failures : undefined,
      discarded: result.discarded.filter((path) => existsSync(join(root, path))),
      filtered: !!narrow,
      sandboxed,
    });
  }
  if (runs.length > 0) return combined(runs);
  const fallback = filter && empty.length > 0 ? undefined : await checkChanged(root, changed, options);
  if (fallback) return { ...fallback, kind: "fallback", filtered: false, sandboxed };
  return empty.length > 0
    ? combined(empty)
    : nothing("No tests were found, and no changed file can be checked.");
}

async function runWith(
  standIns: TestOptions["standIns"],
  command: string,
  options: ProjectCommandOptions,
): Promise<DiscardingResult> {
  if (standIns === undefined) return runDiscarding(command, options);
  if (!discardsWrites(options.root, options.unsandboxed))
    throw new Error("Stand-ins would change the real files.");
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "forge-before-")));
  try {
    const steps = [...standIns].map(([path, bytes], at) => {
      // The command may name a new test file, which must then be there.
      if (bytes === null && !isTest(path)) return shellWords("rm", "-f", "--", path);
      writeFileSync(join(folder, String(at)), bytes ?? "");
      return `${shellWords("mkdir", "-p", "--", dirname(path))} && ${shellWords("cp", "--", join(folder, String(at)), path)}`;
    });
    return await runDiscarding([...steps, `{ ${command}\n}`].join(" && "), { ...options, shown: [folder] });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** A failure is at the start or at the end. */
function shortened(output: string): string {
  const [half, dropped] = [MAX_OUTPUT_CHARS / 2, output.length - MAX_OUTPUT_CHARS];
  return dropped > 0
    ? `${output.slice(0, half)}\n[${dropped} characters truncated]\n${output.slice(-half)}`
    : output;
}

function readFilter(root: string, text: string): Filter | undefined {
  const [first = "", ...rest] = text.split("::");
  const path = projectPath(root, first);
  const name = path === undefined ? text : rest.join("::");
  // pytest reads more options from a file named after an `@`.
  if (
    text.length > MAX_FILTER_CHARS ||
    /\p{Cc}/u.test(text) ||
    [path ?? "", name].some((it) => /^[-@]/.test(it))
  )
    return undefined;
  return { paths: path ? [path] : [], name: name || undefined };
}

function projectPath(root: string, text: string): string | undefined {
  const path = relative(root, resolve(root, text));
  if (!path.startsWith("..") && existsSync(resolve(root, path))) return path;
  const named = projectFiles(root).filter((file) => isCode(file) && basename(file) === text);
  return named.length === 1 ? named[0] : undefined;
}

/** In a project of several languages, the runners for these files; all of them for a file that none claims. */
function relevant(checks: TestRunner[], files: readonly string[]): TestRunner[] {
  const claimed = files.length > 0 && files.every((file) => checks.some(({ covers }) => covers.test(file)));
  return claimed ? checks.filter(({ covers }) => files.some((file) => covers.test(file))) : checks;
}

function combined(runs: TestRun[]): TestRun {
  const has = (outcome: RunOutcome) => runs.some((run) => run.outcome === outcome);
  const each = (field: "command" | "summary" | "output") => runs.map((run) => run[field]);
  const failed = runs.filter((run) => run.outcome === "failed");
  return {
    kind: "tests",
    failures: failed.every((run) => run.failures) ? failed.flatMap((run) => run.failures ?? []) : undefined,
    discarded: runs.flatMap((run) => run.discarded ?? []),
    command: each("command").join("; "),
    outcome: has("failed") ? "failed" : has("unknown") ? "unknown" : "passed",
    summary: each("summary").join("; "),
    output: each("output").join("\n"),
    filtered: runs.some((run) => run.filtered),
    sandboxed: runs.every((run) => run.sandboxed),
  };
}
