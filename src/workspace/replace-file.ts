import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  lstatSync,
  mkdirSync,
  promises,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { InputError, messageOf } from "../input/input-error.js";

type Content = string | Uint8Array;

export interface Ownership {
  mode: number;
  uid: number;
  gid: number;
}

export interface ReplaceOptions {
  /** By default, that of the file that is replaced. */
  owner?: Ownership;
  /** Where the new file is made, if it can be, so that a crash leaves nothing among the user's own. */
  staging?: string;
  /** Runs just before the swap, and may throw. */
  check?(): void;
}

/**
 * All or nothing. A symlink still leads where it did, and the file keeps its mode and owner. `write-file-atomic` would
 * not do: it ignores a short write, so on a full disk it swaps in half a file.
 */
export function replaceFile(path: string, content: Content, options: ReplaceOptions = {}): void {
  const { owner, staging, check } = options;
  try {
    const { target, before } = prepare(path);
    const like = owner ?? before;
    swapIn(target, staging ?? dirname(target), (copy) => {
      writeFileSync(copy, content, { flag: "wx", flush: true, mode: like ? 0o600 : 0o666 });
      if (like) adopt(copy, like);
      check?.();
    });
  } catch (cause) {
    if (!(cause instanceof Error && "code" in cause)) throw cause;
    // The staging folder may be on another file system, or closed to us.
    if (staging !== undefined) replaceFile(path, content, { owner, check });
    else throw new InputError(`${path} can't be written, and is as it was: ${messageOf(cause)}.`, { cause });
  }
}

/** The same for content that is too large to hold at once. It throws the system's own errors. */
export async function replaceFileFrom(path: string, pieces: AsyncIterable<string>): Promise<void> {
  const { target, before } = prepare(path);
  const copy = tempFileIn(dirname(target));
  try {
    await promises.writeFile(copy, pieces, { flag: "wx", flush: true, mode: before ? 0o600 : 0o666 });
    if (before) adopt(copy, before);
    renameSync(copy, target);
  } finally {
    rmSync(copy, { force: true });
  }
}

/** For Forge's own records: only the user may read them, no link is followed, and no time goes into flushing. */
export function replacePrivateFile(path: string, content: Content): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  swapIn(path, dirname(path), (copy) => writeFileSync(copy, content, { flag: "wx", mode: 0o600 }));
}

function swapIn(target: string, folder: string, write: (copy: string) => void): void {
  const copy = tempFileIn(folder);
  try {
    write(copy);
    renameSync(copy, target);
  } catch (error) {
    rmSync(copy, { force: true });
    throw error;
  }
}

function tempFileIn(folder: string): string {
  return join(folder, `.forge-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
}

function prepare(path: string): { target: string; before: Ownership | undefined } {
  const before = statSync(path, { throwIfNoEntry: false });
  const target = linkTarget(path);
  // Renaming would get round a file's being read-only.
  if (before) accessSync(target, constants.W_OK);
  else mkdirSync(dirname(target), { recursive: true });
  return { target, before };
}

/** Unlike `realpath`, it follows a link to a file that isn't there yet. */
function linkTarget(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return linkTarget(resolve(realpathSync(dirname(path)), readlinkSync(path)));
}

function adopt(copy: string, { mode, uid, gid }: Ownership): void {
  try {
    chownSync(copy, uid, gid);
  } catch {
    // Only root may give a file away.
  }
  chmodSync(copy, mode & 0o7777);
}
