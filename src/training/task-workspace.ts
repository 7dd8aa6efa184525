import {
  type CheckReport,
  commandFault,
  endingOf,
  type RunCommand,
  readIfPossible,
  runChecks,
  textFiles,
} from "../curriculum/checks.js";
import { type EditField, editedFiles } from "../curriculum/edits.js";
import { putFile, removeFile } from "../curriculum/restore.js";
import { hasSolution, isExecutable, solvedFiles, type Variant } from "../curriculum/variant.js";
import type { Dependencies } from "../workspace/dependencies.js";
import { MemoryWorkspace } from "../workspace/memory-workspace.js";
import type { CommandResult } from "../workspace/shell-command.js";
import type { Tool } from "../workspace/tool.js";
import { fileTools } from "../workspace/tools/file-tools.js";
import type { Workspace } from "../workspace/workspace.js";
import { COMMIT_EVERYTHING, HISTORY_FILE, historyStream, IMPORT_HISTORY, UNTRACKED } from "./git-history.js";
import { missingFrom } from "./missing-programs.js";
import { SetupError } from "./setup-error.js";

const TRIAL_SECONDS = 10;

/** For each task, the trial of whether its commands start here. Episodes that begin together share it. */
const trials = new Map<string, Promise<void>>();

/** Where one episode, or one trial of a task, takes place. */
export interface TaskWorkspace {
  workspace: Workspace;
  tools: readonly Tool[];
  dependencies?: Dependencies;
  /** Runs a follow-up's command, on disk. Throws `SetupError`. */
  meanwhile?(command: string): Promise<void>;
  /** Call it last: it writes the hidden files. */
  check(
    onCommand?: (command: string, result: CommandResult) => void,
    closingWords?: string,
  ): Promise<CheckReport>;
  dispose(): void;
}

export interface WorkspaceOptions {
  signal?: AbortSignal;
  /** Folders that commands must not see, such as the one that holds the solutions. */
  hidden?: readonly string[];
  /** Apply the solution after the setup: its files, then its `solve` commands. */
  solved?: boolean;
  /** For an agent that runs commands in a sandbox of its own, where they can't be mounted. */
  copyDependencies?: boolean;
}

/** The task's files, then its history, then its setup. Throws `SetupError`, and then leaves nothing behind. */
export async function openWorkspace(
  variant: Variant,
  options: WorkspaceOptions = {},
): Promise<TaskWorkspace> {
  if (!options.solved) await requirePrograms(variant, options);
  const place = variant.needsDisk ? await onDisk(variant, options) : inMemory(variant, options);
  return { ...place, tools: place.tools.filter((tool) => variant.tools.some((name) => name === tool.name)) };
}

/** Tries a task's commands on its solution, once, so that no agent is blamed for what this machine lacks. */
async function requirePrograms(variant: Variant, options: WorkspaceOptions): Promise<void> {
  if (!variant.checks.some(({ kind }) => kind === "run")) return;
  const key = commandsKey(variant);
  const trial = trials.get(key) ?? tryCommands(variant, options);
  trials.set(key, trial);
  try {
    await trial;
  } catch (error) {
    trials.delete(key);
    throw error;
  }
  if (options.signal?.aborted) trials.delete(key);
}

async function tryCommands(variant: Variant, options: WorkspaceOptions): Promise<void> {
  const isSolved = hasSolution(variant);
  // What is missing shows at once, so a slow suite need not end.
  const checks = variant.checks.map((it) => (it.kind === "run" ? { ...it, seconds: TRIAL_SECONDS } : it));
  // A `solve` that fails is lint's to report.
  const place = await onDisk({ ...variant, checks }, { ...options, solved: true }).catch((error) => {
    if (!(error instanceof SetupError)) throw error;
  });
  try {
    await place?.check((command, result) => {
      const missing = missingFrom(result, isSolved);
      if (missing === undefined) return;
      const fault = commandFault(command, `exited with ${result.exitCode}`, result.output);
      throw new SetupError(
        `task "${variant.id}" needs ${missing}, which its commands can't find. Install it. ${fault}`,
      );
    });
  } finally {
    place?.dispose();
  }
}

function commandsKey({ id, base, files, checks }: Variant): string {
  const commands = checks.flatMap((check) => (check.kind === "run" ? check.command : []));
  return JSON.stringify([id, base, commands, [...files.keys()], process.env.PATH]);
}

function inMemory(variant: Variant, { solved }: WorkspaceOptions): TaskWorkspace {
  const workspace = new MemoryWorkspace(solved ? solvedFiles(variant) : variant.files);
  return {
    workspace,
    tools: fileTools(workspace),
    check: (_, closingWords) => runChecks(variant, workspace, undefined, closingWords),
    dispose: () => workspace.dispose(),
  };
}

async function onDisk(variant: Variant, options: WorkspaceOptions): Promise<TaskWorkspace> {
  const { signal, hidden, solved } = options;
  const [{ layDependencies, projectWorkspace }, { requireDiskRoom }, { runCommand }, { bashTool }] =
    await Promise.all([
      import("./project/set-up.js"),
      import("../workspace/disk-workspace.js"),
      import("../workspace/task-sandbox.js"),
      import("../workspace/tools/bash.js"),
    ]);
  const { workspace, dependencies } = await projectWorkspace(variant, options);
  const { directory } = workspace;
  const { seconds } = variant.limits;
  const run = (command: string, limit = seconds) =>
    runCommand(command, { directory, seconds: limit, signal, hidden, dependencies: workspace.dependencies });
  const mustRun = async (field: string, command: string, shown = command) => {
    const { exitCode, timedOut, output } = await run(command);
    if (exitCode === 0) return;
    requireDiskRoom();
    const fault = commandFault(shown, endingOf(exitCode, timedOut, seconds), output);
    throw new SetupError(`task "${variant.id}", ${field}: ${fault}`);
  };
  const edited = (field: EditField) => editedFiles(variant, field, (path) => readIfPossible(workspace, path));
  try {
    for (const [path, text] of edited("plant")) workspace.write(path, text);
    if (variant.history.length > 0) {
      workspace.write(HISTORY_FILE, historyStream(variant));
      await mustRun("git", IMPORT_HISTORY, "git fast-import");
    } else if (variant.base) await mustRun("base", COMMIT_EVERYTHING, "git commit");
    if (variant.base || (dependencies && variant.history.length > 0))
      workspace.write(".git/info/exclude", UNTRACKED);
    if (dependencies) layDependencies(dependencies, directory);
    workspace.dependencies = dependencies;
    for (const [path, text] of edited("uncommitted")) workspace.write(path, text);
    for (const command of variant.setup) await mustRun("setup", command);
    const solution = new Map([...variant.solution, ...edited("fix")]);
    const found =
      variant.base || variant.setup.length > 0
        ? { ...variant, solution, files: filesAfterSetup(variant, workspace) }
        : variant;
    if (solved) {
      laySolution(found, directory);
      for (const { meanwhile } of variant.followUps ?? [])
        if (meanwhile) await mustRun("meanwhile", meanwhile);
      for (const command of variant.solve) await mustRun("solve", command);
    }
    return {
      workspace,
      dependencies,
      tools: [...fileTools(workspace), bashTool(workspace, { hidden, dependencies })],
      meanwhile: (command) => mustRun("meanwhile", command),
      async check(onCommand, closingWords) {
        requireDiskRoom();
        // The agent may have changed a copy, or moved the folder that a mount stands on.
        if (dependencies) layDependencies(dependencies, directory);
        const runCheck: RunCommand = async (command, where) => {
          const result = await run(command, where.seconds);
          onCommand?.(command, result);
          return result;
        };
        const report = await runChecks(found, workspace, runCheck, closingWords);
        if (report.solved) trials.set(commandsKey(variant), Promise.resolve());
        else requireDiskRoom();
        return report;
      },
      dispose: () => workspace.dispose(),
    };
  } catch (error) {
    workspace.dispose();
    throw error;
  }
}

/** `unchanged` means as the agent found it, and the setup may have made or changed the file. */
function filesAfterSetup({ base, scope, files, checks }: Variant, workspace: Workspace): Map<string, string> {
  const found = base || scope ? textFiles(workspace) : new Map<string, string>();
  const checked = checks.flatMap((check) => ("file" in check ? [check.file] : []));
  for (const path of [...files.keys(), ...checked]) {
    const content = readIfPossible(workspace, path);
    if (content !== undefined) found.set(path, content);
  }
  return found;
}

function laySolution(variant: Variant, directory: string): void {
  for (const check of variant.checks) if (check.kind === "absent") removeFile(directory, check.file);
  for (const [path, content] of variant.solution) {
    putFile(directory, path, content, isExecutable(variant, path, content));
  }
}
