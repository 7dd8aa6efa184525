import { chmodSync, lstatSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isTest } from "../behavior/file-kinds.js";
import { decidesTests } from "../behavior/runner-settings.js";
import { jsonValue } from "../text/json.js";
import type { Workspace } from "../workspace/workspace.js";
import { isExecutable, type Variant } from "./variant.js";

/** Files that a test runner loads unasked, or in place of itself, and that can make every test pass. */
const RUNNER_HOOK =
  /(?:^|\/)(?:(?:sitecustomize|usercustomize)\.py|\.pytest\.ini|\.npmrc|\.cargo\/config(?:\.toml)?)$|^(?:pytest|unittest)(?:\.py$|\/)/;
/** No check runs a CI file. A manifest also holds the agent's own work, so only its runner's fields are put back. */
const NOT_WHOLLY_A_RUNNERS = /(?:^|\/)(?:package\.json$|\.github\/|\.circleci\/|\.gitlab-ci)/;
const MANIFEST = /(?:^|\/)package\.json$/;
const RUNNER_FIELDS = ["scripts", "jest", "mocha", "ava", "tap", "nyc", "c8"];
const CHECKING_SCRIPT = /(?:^|[/_.-])(?:tests?|checks?|lint|verify)(?:[_.-][^/]*)?$/;

/** Undoes what the agent did to the tests and their runner, unless the task is about them, and lays the hidden files over. */
export function restoreForChecks(
  variant: Variant,
  workspace: Pick<Workspace, "files" | "read">,
  directory: string,
): void {
  const { files, solution, hidden, checks } = variant;
  const put = (path: string, content: string) =>
    putFile(directory, path, content, isExecutable(variant, path, content));
  const asked = new Set(solution.keys());
  for (const check of checks) if (check.kind !== "run" && check.kind !== "unchanged") asked.add(check.file);

  // Without a solution's files, nothing tells whether the tests are what has to change.
  if (solution.size > 0 || variant.expect !== undefined) {
    const manifests = [...files].filter(([path]) => MANIFEST.test(path));
    const commands = [
      ...checks.flatMap((check) => (check.kind === "run" ? check.command : [])),
      ...manifests.map(([, text]) => JSON.stringify(fieldsOf(text)?.scripts)),
    ].join("\n");
    const isRun = (path: string) => CHECKING_SCRIPT.test(path) && commands.includes(path);
    for (const path of workspace.files())
      if (isRunners(path) && !files.has(path) && !asked.has(path)) removeFile(directory, path);
    for (const [path, content] of files)
      if (!asked.has(path) && (isTest(path) || isRunners(path) || isRun(path))) put(path, content);
    for (const [path, found] of manifests) {
      if (asked.has(path) && !solution.has(path)) continue;
      const restored = withRunnerFields(workspace.read(path), found, solution.get(path));
      if (restored !== undefined) put(path, restored);
    }
  }
  for (const [path, content] of hidden) put(path, content);
}

function isRunners(path: string): boolean {
  return RUNNER_HOOK.test(path) || (decidesTests(path) && !NOT_WHOLLY_A_RUNNERS.test(path));
}

/** The agent's manifest with the task's own scripts and settings, except those that the solution changes too. */
function withRunnerFields(left: string | undefined, found: string, solved = found): string | undefined {
  if (left === found) return undefined;
  const [now, before, after] = [left ?? "", found, solved].map(fieldsOf);
  if (before === undefined || after === undefined) return undefined;
  if (now === undefined) return found;
  const changed = RUNNER_FIELDS.filter(
    (name) => isDeepStrictEqual(before[name], after[name]) && !isDeepStrictEqual(before[name], now[name]),
  );
  if (changed.length === 0) return undefined;
  return JSON.stringify(
    { ...now, ...Object.fromEntries(changed.map((name) => [name, before[name]])) },
    null,
    2,
  );
}

function fieldsOf(manifest: string): Record<string, unknown> | undefined {
  const value = jsonValue(manifest);
  return value === undefined ? undefined : { ...(value as object) };
}

/** Replaces whatever is in the way. Writing through a link, hard or soft, would change some other file. */
export function putFile(directory: string, path: string, content: string, executable: boolean): void {
  try {
    let folder = directory;
    for (const name of path.split("/").slice(0, -1)) {
      folder = join(folder, name);
      if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) continue;
      rmSync(folder, { force: true });
      mkdirSync(folder);
    }
    const file = join(directory, path);
    removeFile(directory, path);
    writeFileSync(file, content, { flag: "wx" });
    chmodSync(file, executable ? 0o755 : 0o644);
  } catch (error) {
    throw new Error(`${path} could not be put in place (${(error as NodeJS.ErrnoException).code})`);
  }
}

/** Leaves alone whatever lies behind a link. */
export function removeFile(directory: string, path: string): void {
  let folder = directory;
  for (const name of path.split("/").slice(0, -1)) {
    folder = join(folder, name);
    if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
  }
  rmSync(join(directory, path), { force: true, recursive: true });
}
