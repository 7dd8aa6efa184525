import { type CheckReport, readIfPossible, runChecks } from "../../curriculum/checks.js";
import { putFile, removeFile } from "../../curriculum/restore.js";
import { isExecutable, solvedFiles, type Variant } from "../../curriculum/variant.js";
import { MemoryWorkspace } from "../../workspace/memory-workspace.js";
import type { Workspace } from "../../workspace/workspace.js";
import { openWorkspace, type WorkspaceOptions } from "../task-workspace.js";
import { changesBetween, type Files } from "./changes.js";
import type { GitObject } from "./left-answers.js";

/** A task's workspace at one moment, untouched or solved, and what its checks say of it. */
export interface WorkspaceState {
  files: Files;
  report: CheckReport;
  /** Everything that the untouched workspace's repository stores, on any branch or none. */
  objects: readonly GitObject[];
  /** Whether the checks would pass if the workspace held these files instead. */
  accepts(files: Files): Promise<boolean>;
}

const OBJECT_DUMP = ".git/forge-objects";
const OBJECT_HEADER = /(?:^|\n)([0-9a-f]{40,64}) (blob|commit|tag|tree) \d+\n/;

export async function inspect(variant: Variant, options: WorkspaceOptions): Promise<WorkspaceState> {
  const { workspace, check, dispose } = await openWorkspace(variant, options);
  try {
    const ranCommands =
      variant.base || variant.setup.length > 0 || (options.solved && variant.solve.length > 0);
    const written = options.solved ? solvedFiles(variant) : variant.files;
    const files = ranCommands ? textFiles(workspace) : written;
    const objects = options.solved ? [] : await gitObjects(variant, workspace, options);
    const verdicts = new Map<string, boolean>();
    const accepts = async (others: Files) => {
      const key = JSON.stringify(changesBetween(files, others).map(({ path, after }) => [path, after]));
      const verdict = verdicts.get(key) ?? (await passes(variant, files, others, options));
      verdicts.set(key, verdict);
      return verdict;
    };
    return { files, objects, accepts, report: await check() };
  } finally {
    dispose();
  }
}

function textFiles(workspace: Workspace): Files {
  const entries = workspace.files().map((path) => [path, readIfPossible(workspace, path) ?? "\0"] as const);
  return new Map(entries.filter(([, text]) => !text.includes("\0")));
}

async function gitObjects(
  variant: Variant,
  workspace: Workspace,
  options: WorkspaceOptions,
): Promise<GitObject[]> {
  const { directory } = workspace;
  if (directory === undefined || workspace.kind(".git") !== "folder") return [];
  const { runCommand } = await import("../../workspace/task-sandbox.js");
  const dump = `git cat-file --batch-all-objects --batch | head -c 7000000 > ${OBJECT_DUMP}`;
  await runCommand(dump, { ...options, directory, seconds: variant.limits.seconds });
  const [, ...parts] = (readIfPossible(workspace, OBJECT_DUMP) ?? "").replace(/\n$/, "").split(OBJECT_HEADER);
  const objects: GitObject[] = [];
  for (let i = 0; i < parts.length; i += 3) {
    const [id = "", type = "", text = ""] = parts.slice(i, i + 3);
    if (type !== "tree") objects.push({ id, type, text });
  }
  return objects;
}

async function passes(variant: Variant, from: Files, to: Files, options: WorkspaceOptions): Promise<boolean> {
  // Most wrong results fail a file check, which needs no folder and no process.
  const fileChecks = variant.checks.filter(({ kind }) => kind !== "run");
  if (!variant.base && variant.setup.length === 0) {
    const { solved } = await runChecks({ ...variant, checks: fileChecks }, new MemoryWorkspace(to));
    if (!solved || fileChecks.length === variant.checks.length) return solved;
  }
  const { workspace, check, dispose } = await openWorkspace(variant, options);
  try {
    const directory = workspace.directory as string;
    for (const { path, after } of changesBetween(from, to)) {
      if (after === undefined) removeFile(directory, path);
      else putFile(directory, path, after, isExecutable(variant, path, after));
    }
    return (await check()).solved;
  } finally {
    dispose();
  }
}
