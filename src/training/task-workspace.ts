import { chmodSync } from "node:fs";
import { join } from "node:path";
import { type CheckReport, commandFault, endingOf, readIfPossible, runChecks } from "../curriculum/checks.js";
import { putFile, removeFile } from "../curriculum/restore.js";
import { isExecutable, solvedFiles, type Variant } from "../curriculum/variant.js";
import { MemoryWorkspace } from "../workspace/memory-workspace.js";
import type { Tool } from "../workspace/tool.js";
import { fileTools } from "../workspace/tools/file-tools.js";
import type { Workspace } from "../workspace/workspace.js";
import { HISTORY_FILE, historyStream, IMPORT_HISTORY } from "./git-history.js";

/** Where one episode, or one trial of a task, takes place. */
export interface TaskWorkspace {
  workspace: Workspace;
  tools: readonly Tool[];
  /** Call it last: it writes the hidden files. */
  check(): Promise<CheckReport>;
  dispose(): void;
}

export interface WorkspaceOptions {
  signal?: AbortSignal;
  /** Folders that commands must not see, such as the one that holds the solutions. */
  hidden?: readonly string[];
  /** Apply the solution after the setup: its files, then its `solve` commands. */
  solved?: boolean;
}

/** The task's history, `setup` or `solve` failed, which says nothing about an agent. */
export class SetupError extends Error {}

/** The task's files, then its history, then its setup. Throws `SetupError`, and then leaves nothing behind. */
export async function openWorkspace(
  variant: Variant,
  options: WorkspaceOptions = {},
): Promise<TaskWorkspace> {
  const place = variant.needsDisk ? await onDisk(variant, options) : inMemory(variant, options);
  return { ...place, tools: place.tools.filter((tool) => variant.tools.some((name) => name === tool.name)) };
}

function inMemory(variant: Variant, { solved }: WorkspaceOptions): TaskWorkspace {
  const workspace = new MemoryWorkspace(solved ? solvedFiles(variant) : variant.files);
  return {
    workspace,
    tools: fileTools(workspace),
    check: () => runChecks(variant, workspace),
    dispose: () => workspace.dispose(),
  };
}

async function onDisk(
  variant: Variant,
  { signal, hidden, solved }: WorkspaceOptions,
): Promise<TaskWorkspace> {
  const [{ DiskWorkspace, requireDiskRoom }, { runCommand }, { bashTool }] = await Promise.all([
    import("../workspace/disk-workspace.js"),
    import("../workspace/task-sandbox.js"),
    import("../workspace/tools/bash.js"),
  ]);
  const workspace = DiskWorkspace.create(variant.files);
  const { directory } = workspace;
  const { seconds } = variant.limits;
  const mustRun = async (field: string, command: string, shown = command) => {
    const { exitCode, timedOut, output } = await runCommand(command, { directory, seconds, signal, hidden });
    if (exitCode === 0) return;
    requireDiskRoom();
    const fault = commandFault(shown, endingOf(exitCode, timedOut, seconds), output);
    throw new SetupError(`task "${variant.id}", ${field}: ${fault}`);
  };
  try {
    for (const path of variant.executables)
      if (variant.files.has(path)) chmodSync(join(directory, path), 0o755);
    if (variant.history.length > 0) {
      workspace.write(HISTORY_FILE, historyStream(variant));
      await mustRun("git", IMPORT_HISTORY, "git fast-import");
    }
    for (const command of variant.setup) await mustRun("setup", command);
    const found =
      variant.setup.length === 0 ? variant : { ...variant, files: filesAfterSetup(variant, workspace) };
    if (solved) {
      laySolution(variant, directory);
      for (const command of variant.solve) await mustRun("solve", command);
    }
    return {
      workspace,
      tools: [...fileTools(workspace), bashTool(workspace, { hidden })],
      async check() {
        requireDiskRoom();
        const report = await runChecks(found, workspace, (command, where) =>
          runCommand(command, { ...where, signal, hidden }),
        );
        if (!report.solved) requireDiskRoom();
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
function filesAfterSetup({ files, checks }: Variant, workspace: Workspace): Map<string, string> {
  const found = new Map<string, string>();
  for (const path of [...files.keys(), ...checks.flatMap((check) => ("file" in check ? [check.file] : []))]) {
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
