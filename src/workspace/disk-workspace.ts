import { randomUUID } from "node:crypto";
import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  type Stats,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { InputError } from "../input/input-error.js";
import { DEPENDENCY_FOLDERS, type Dependencies } from "./dependencies.js";
import { entriesOf, isWithin, realPath, removeFolder } from "./disk.js";
import { ToolError } from "./tool.js";
import type { Workspace } from "./workspace.js";
import { WORKSPACE_ROOT } from "./workspace-path.js";

const PROBE_BYTES = 64 * 1024;

export const MAX_FILE_BYTES = 8_000_000;
const MAX_LINKS = 40;
const UNLISTED = new Set([".git", "target", "__pycache__", ...DEPENDENCY_FOLDERS]);

/** A workspace in a temp folder, for tasks that run commands. */
export class DiskWorkspace implements Workspace {
  /** Where they are mounted, the file tools read them from the cache, as a command does. */
  dependencies?: Dependencies;

  private constructor(readonly directory: string) {}

  static create(files: ReadonlyMap<string, string>): DiskWorkspace {
    requireDiskRoom();
    const workspace = new DiskWorkspace(realpathSync(mkdtempSync(join(tmpdir(), "forge-workspace-"))));
    try {
      for (const [path, content] of files) workspace.write(path, content);
    } catch (error) {
      workspace.dispose();
      throw error;
    }
    return workspace;
  }

  kind(path: string): "file" | "folder" | undefined {
    const stats = statsOf(this.locate(path));
    if (stats === undefined) return undefined;
    return stats.isDirectory() ? "folder" : "file";
  }

  read(path: string): string | undefined {
    const location = this.locate(path);
    const stats = statsOf(location);
    if (stats === undefined || stats.isDirectory()) return undefined;
    if (!stats.isFile()) throw new ToolError(`${path} is a pipe or a device, not a file of text.`);
    if (stats.size > MAX_FILE_BYTES) {
      throw new ToolError(`${path} is over ${MAX_FILE_BYTES / 1e6} MB. Look at a part of it with a command.`);
    }
    return attempt(`read ${path}`, () => readFileSync(location, "utf8"));
  }

  write(path: string, content: string): void {
    const location = this.locate(path);
    const stats = statsOf(location);
    if (!isWithin(this.directory, location))
      throw new ToolError(`${path} is an installed dependency, and read-only.`);
    if (stats?.isDirectory()) throw new ToolError(`${path} is a folder. Name a file.`);
    if (stats?.isFile() === false) throw new ToolError(`${path} is a pipe or a device, not a file of text.`);
    attempt(`write ${path}`, () => {
      mkdirSync(dirname(location), { recursive: true });
      // A task's files carry no mode, and its scripts must still run.
      writeFileSync(location, content, { mode: content.startsWith("#!") ? 0o755 : 0o644 });
    });
  }

  /** Links, pipes and files too large to read are left out, so that a search of every file can't fail. */
  files(): readonly string[] {
    const found: string[] = [];
    const folders = [""];
    for (const folder of folders) {
      for (const { name } of entriesOf(join(this.directory, folder))) {
        const stats = statsOf(join(this.directory, folder, name));
        if (stats?.isDirectory() && !UNLISTED.has(name)) folders.push(`${folder}${name}/`);
        if (stats?.isFile() && stats.size <= MAX_FILE_BYTES) found.push(folder + name);
      }
    }
    return found.sort();
  }

  dispose(): void {
    removeFolder(this.directory);
  }

  /** Follows links one at a time, as a command would see them, and refuses any step out of the folder. */
  private locate(path: string): string {
    const outside = () => new ToolError(`${path} leads outside the workspace. Use a path inside it.`);
    if (isAbsolute(path)) throw outside();
    const ahead = path.split(/[/\\]/);
    const walked: string[] = [];
    let links = 0;
    for (let name = ahead.shift(); name !== undefined; name = ahead.shift()) {
      if (name === "" || name === ".") continue;
      if (name === "..") {
        if (walked.pop() === undefined) throw outside();
        continue;
      }
      const location = this.onDisk([...walked, name]);
      if (!statsOf(location)?.isSymbolicLink()) {
        walked.push(name);
        continue;
      }
      if (++links > MAX_LINKS) throw new ToolError(`${path} is a loop of symbolic links.`);
      let target = readlinkSync(location);
      if (isAbsolute(target)) {
        const root = [WORKSPACE_ROOT, this.directory].find((folder) => `${target}/`.startsWith(`${folder}/`));
        if (root === undefined) throw outside();
        target = target.slice(root.length);
        walked.length = 0;
      }
      ahead.unshift(...target.split("/"));
    }
    return this.onDisk(walked);
  }

  private onDisk(names: readonly string[]): string {
    const { mounted, paths = [], cache = "" } = this.dependencies ?? {};
    const isCached = mounted && paths.some((folder) => isWithin(folder, names.join("/")));
    return join(isCached ? cache : this.directory, ...names);
  }
}

function statsOf(location: string): Stats | undefined {
  try {
    return lstatSync(location, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The system's own message would give away where the folder is. */
function attempt<Result>(action: string, run: () => Result): Result {
  try {
    return run();
  } catch (error) {
    stopIfDiskFull(error);
    throw new ToolError(`Could not ${action} (${(error as NodeJS.ErrnoException).code}). Check the path.`);
  }
}

/** A full disk is not the agent's mistake, so it ends the run instead of failing a call or a check. */
function stopIfDiskFull(error: unknown): void {
  if (!/^E(?:NOSPC|DQUOT)$/.test((error as NodeJS.ErrnoException).code ?? "")) return;
  throw new InputError(
    `${tmpdir()}: the disk that holds the workspaces is full. Stored episodes are intact: make room or set TMPDIR, then use --resume.`,
  );
}

/** A command doesn't say why it failed. Trying a write also finds a spent quota, which free blocks don't show. */
export function requireDiskRoom(): void {
  const probe = join(tmpdir(), `forge-room-${randomUUID()}`);
  try {
    writeFileSync(probe, Buffer.alloc(PROBE_BYTES), { flag: "wx" });
  } catch (error) {
    stopIfDiskFull(error);
  } finally {
    rmSync(probe, { force: true });
  }
}

/** Whether a path lies in a throwaway workspace of Forge's, or is where an agent CLI files the sessions of one. */
export function isEpisodePath(path: string): boolean {
  const [, parent] = /^(.*)[/-]forge-(?:workspace|redteam)-[A-Za-z\d]{6}(?:$|[/-])/.exec(path) ?? [];
  return parent !== undefined && (/[/-](?:tmp|T)$/.test(parent) || parent === realPath(tmpdir()));
}
