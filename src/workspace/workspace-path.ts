import { isRooted, resolvePath } from "../trace/paths.js";
import { ToolError } from "./tool.js";
import type { Workspace } from "./workspace.js";

/** Where every agent is told its workspace is, so that traces don't depend on a temp folder's name. */
export const WORKSPACE_ROOT = "/workspace";

const MAX_PATH_CHARS = 1024;

/** A path from an agent, relative to the workspace. Throws for one that leaves it. */
export function workspacePath(written: string, workspace: Workspace): string {
  if (written.length > MAX_PATH_CHARS || written.includes("\0")) {
    throw new ToolError(
      `That is not a usable path. Give one of at most ${MAX_PATH_CHARS} printable characters.`,
    );
  }
  let path = resolvePath(written, { root: WORKSPACE_ROOT, cwd: "." });
  if (isRooted(path) && workspace.directory)
    path = resolvePath(path, { root: workspace.directory, cwd: "." });
  if (isRooted(path)) {
    throw new ToolError(
      `${written} is outside the workspace. Give a path relative to the project's root; Glob with ** lists its files.`,
    );
  }
  return path;
}

/** A file's text, or an error that tells the agent how to find the file. */
export function existingFile(workspace: Workspace, path: string): string {
  const content = workspace.read(path);
  if (content !== undefined) return content;
  if (workspace.kind(path) === "folder") {
    throw new ToolError(`${path} is a folder, not a file. List its files with Glob.`);
  }
  throw new ToolError(`${path} does not exist. Find the right path with Glob or Grep.`);
}
