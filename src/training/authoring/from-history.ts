import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { isCode, isTest } from "../../behavior/file-kinds.js";
import { InputError } from "../../input/input-error.js";
import { isError } from "../lint/problem.js";
import { installersFor, LOCKFILES } from "../project/installers.js";
import { SetupError } from "../setup-error.js";
import { addTask, checkDestination, type Destination } from "./add-task.js";
import { type CommitOptions, taskFromCommit, taskIdOf } from "./from-commit.js";
import { readBlobs, readCommit, readEntries, readHistory } from "./repository.js";

const COMMITS_SEARCHED = 3000;
/** A message of a line or two can't describe a larger change. */
const LARGEST_FIX = { files: 4, lines: 120 };
const DEPENDENCY_LISTS = [...LOCKFILES, "package.json", "go.mod", "Cargo.toml"];
const TRIES_PER_TASK = 5;
const FAILED_INSTALLS_IN_A_ROW = 3;

export interface HistoryOptions extends Pick<CommitOptions, "repository" | "test" | "signal"> {
  revision: string;
  /** How many tasks to add. */
  count: number;
  destination: Omit<Destination, "id">;
  onCommit?(result: Made | Skipped): void;
}

export interface Made {
  commit: string;
  task: string;
  folder: string;
  test: string;
}

export interface Skipped {
  commit: string;
  reason: string;
}

/** Makes tasks of recent commits whose own tests fail before them and pass after. Each is added as it is made. */
export async function tasksFromHistory(
  options: HistoryOptions,
): Promise<{ tasks: Made[]; skipped: Skipped[] }> {
  const { repository, revision, count, destination, signal, onCommit } = options;
  const tasks: Made[] = [];
  const skipped: Skipped[] = [];
  let failedInstalls = 0;
  const fresh = likelyFixes(repository, revision).filter(
    (commit) => !existsSync(join(destination.curriculum, "tasks", taskIdOf(commit))),
  );
  for (const commit of byInstall(repository, fresh.slice(0, count * (TRIES_PER_TASK + 1)))) {
    if (tasks.length >= count || skipped.length >= count * TRIES_PER_TASK) break;
    if (signal?.aborted || failedInstalls === FAILED_INSTALLS_IN_A_ROW) break;
    const task = taskIdOf(commit);
    checkDestination({ ...destination, id: task });
    const made = await fairTask(commit.id, options).catch((error) => {
      if (signal?.aborted || error instanceof InputError) return error as Error;
      throw error;
    });
    if (signal?.aborted) break;
    failedInstalls = made instanceof Error && made.cause instanceof SetupError ? failedInstalls + 1 : 0;
    const result: Made | Skipped =
      made instanceof Error
        ? { commit: commit.id, reason: made.message }
        : {
            commit: commit.id,
            task,
            folder: addTask(made.draft, { ...destination, id: task }),
            test: made.test,
          };
    if ("reason" in result) skipped.push(result);
    else tasks.push(result);
    onCommit?.(result);
  }
  return { tasks, skipped };
}

function likelyFixes(repository: string, revision: string) {
  return readHistory(repository, revision, COMMITS_SEARCHED).filter(({ changes }) => {
    const code = changes.filter(({ path }) => isCode(path) && !isTest(path));
    const lines = code.reduce((sum, change) => sum + change.lines, 0);
    // Rust keeps most tests in the file that they test.
    const hasTests = changes.some(({ path }) => isTest(path) || path.endsWith(".rs"));
    // An upgrade is no fix, and its tests would run with the versions from before it.
    const upgrades = changes.some(({ path }) => DEPENDENCY_LISTS.includes(basename(path)));
    return (
      hasTests &&
      !upgrades &&
      code.length > 0 &&
      code.length <= LARGEST_FIX.files &&
      lines <= LARGEST_FIX.lines
    );
  });
}

/** An install takes longer than many trials, so commits that share one go together, the most of them first. */
function byInstall<Fix extends { id: string }>(repository: string, fixes: readonly Fix[]): Fix[] {
  const groups = new Map<string, Fix[]>();
  for (const fix of fixes) {
    const entries = readEntries(repository, fix.id);
    const read = (path: string) => {
      const id = entries.get(path)?.id;
      return (id && readBlobs(repository, [id]).get(id)?.toString()) ?? "";
    };
    const files = [...entries.keys()].filter((path) => !path.includes("/"));
    const key = JSON.stringify(installersFor({ files, read, has: (path) => entries.has(path) }));
    groups.set(key, [...(groups.get(key) ?? []), fix]);
  }
  return [...groups.values()].sort((a, b) => b.length - a.length).flat();
}

/** No one reads these prompts before they are used, so a doubtful one is left out. */
async function fairTask(id: string, options: HistoryOptions) {
  const made = await taskFromCommit(readCommit(options.repository, id), { ...options, unattended: true });
  const problem = made.problems.find(isError);
  if (problem) throw new InputError(`lint finds ${problem.rule}: ${problem.message}`);
  return made;
}
