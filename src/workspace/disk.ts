import { chmodSync, type Dirent, readdirSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";

/** Where a path leads once its links are followed; `undefined` for one that leads nowhere. */
export function realPath(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}

/** For absolute paths. A folder is within itself. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

/** None for a folder that is missing or closed. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Also removes what a command made read-only, as Go does with its module cache. */
export function removeFolder(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    const folders = [folder];
    for (const next of folders) {
      chmodSync(next, 0o700);
      for (const entry of entriesOf(next)) if (entry.isDirectory()) folders.push(join(next, entry.name));
    }
    rmSync(folder, { recursive: true, force: true });
  }
}
