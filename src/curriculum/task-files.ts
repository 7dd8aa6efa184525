import { existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeIfText } from "../input/decode.js";
import { InputError, messageOf } from "../input/input-error.js";

export const MAX_FILES = 2000;
export const MAX_FILE_BYTES = 1024 * 1024;
export const MAX_TOTAL_BYTES = 20 * 1024 * 1024;
const MAX_DEPTH = 32;

/** What file browsers and a trial run leave behind in a task's folder. */
const LITTER = new Set([".DS_Store", "Thumbs.db", "__pycache__", ".pytest_cache", ".git"]);

export interface TaskFile {
  content: string;
  executable: boolean;
}

/** The text files under one of a task's folders, by workspace path. A missing folder has none. */
export function readTaskFiles(root: string): Map<string, TaskFile> {
  const files = new Map<string, TaskFile>();
  let totalBytes = 0;

  function visit(steps: readonly string[]): void {
    const path = join(root, ...steps);
    const refuse = (cause: string) => new InputError(`${path}: ${cause}`);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return;
    if (stats.isSymbolicLink()) throw refuse("a task can't hold a symlink; put a copy there");
    if (stats.isDirectory()) {
      if (steps.length > MAX_DEPTH) throw refuse(`too deep; folders may nest ${MAX_DEPTH} levels`);
      for (const name of readdirSync(path).sort()) if (!LITTER.has(name)) visit([...steps, name]);
      return;
    }
    if (steps.length === 0) throw refuse("expected a folder, but this is a file");
    if (!stats.isFile()) throw refuse("a task can only hold plain files and folders");
    if (stats.size > MAX_FILE_BYTES) throw refuse("too large; a task's file may hold 1 MB");
    totalBytes += stats.size;
    if (files.size === MAX_FILES || totalBytes > MAX_TOTAL_BYTES) {
      throw new InputError(`${root}: too large; it may hold ${MAX_FILES} files and 20 MB`);
    }
    const text = decodeIfText(readFileSync(path));
    if (text === undefined) throw refuse("a task's files must be text; remove this one, or save it as UTF-8");
    files.set(steps.join("/"), { content: text, executable: (stats.mode & 0o100) !== 0 });
  }

  try {
    visit([]);
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`${root}: can't be read: ${messageOf(error)}`);
  }
  return files;
}

export function foldersIn(folder: string): string[] {
  if (!existsSync(`${folder}/`)) return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !entry.isFile() && !entry.name.startsWith("."))
    .map(({ name }) => name)
    .sort();
}
