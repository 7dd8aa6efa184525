import { chmodSync, existsSync, lstatSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { decodeFile, type Encoding, encodeFile, UTF8 } from "../../input/decode.js";
import { messageOf } from "../../input/input-error.js";
import { isWithin } from "../../workspace/disk.js";
import { type Ownership, replaceFile } from "../../workspace/replace-file.js";
import { ToolError } from "../../workspace/tool.js";
import { hashOf } from "../consent/draft.js";
import type { Buffers } from "../options.js";

export const MAX_FILE_BYTES = 10_000_000;

/** A file at one moment: enough to put it back. */
export interface Snapshot {
  /** An editor's, where it has the file. `undefined` for a binary file. */
  text: string | undefined;
  encoding: Encoding;
  /** The disk's. Absent for a file that was never saved. */
  bytes?: Buffer;
  owner?: Ownership;
}

/** Files by their real path within the project, as the user sees them: an editor's buffer comes first. */
export class ProjectFiles {
  constructor(
    private readonly root: string,
    private readonly buffers?: Buffers,
  ) {}

  /** `undefined` if there is no such file. */
  async read(path: string): Promise<Snapshot | undefined> {
    const saved = this.readSaved(path);
    if (saved && saved.text === undefined) return saved;
    const buffer = await this.buffers?.read(join(this.root, path)).catch(() => undefined);
    // Some editors answer for a file that isn't there with an empty buffer.
    if (buffer === undefined || (buffer === "" && !saved)) return saved;
    return { encoding: UTF8, ...saved, text: buffer.replace(/^\ufeff/, "") };
  }

  readSaved(path: string): Snapshot | undefined {
    const file = join(this.root, path);
    try {
      const stats = lstatSync(file, { throwIfNoEntry: false });
      if (stats === undefined) return undefined;
      if (stats.isDirectory()) throw new ToolError(`${path} is a folder. Use list_files, or run_command.`);
      if (!stats.isFile()) throw new ToolError(`${path} is not a regular file.`);
      if (stats.size > MAX_FILE_BYTES) throw new ToolError(`${path} is over the limit of 10 MB.`);
      const bytes = readFileSync(file);
      return { text: undefined, encoding: UTF8, ...decodeFile(bytes), bytes, owner: stats };
    } catch (error) {
      throw error instanceof ToolError ? error : new ToolError(`${path} can't be read: ${messageOf(error)}`);
    }
  }

  /** Writes `text` in the form of the file that it replaces, unless the disk no longer holds that file. */
  async write(path: string, text: string, over: Snapshot | undefined): Promise<void> {
    if (this.buffers?.write) return this.buffers.write(join(this.root, path), text);
    this.save(path, encodeFile(text, over?.encoding ?? UTF8), over?.owner, over?.bytes);
  }

  save(path: string, bytes: Buffer, owner: Ownership | undefined, expected: Buffer | undefined): void {
    const check = (): void => {
      const now = this.readSaved(path)?.bytes;
      if (expected ? !now?.equals(expected) : now)
        throw new Error(`${path} has just changed, and was left alone.`);
    };
    const own = join(this.root, ".forge");
    replaceFile(join(this.root, path), bytes, { owner, staging: existsSync(own) ? own : undefined, check });
  }

  /** Puts exactly these bytes there, whatever the file held. */
  replace(path: string, bytes: Buffer, mode: number | undefined): void {
    const file = join(this.root, path);
    // The turn may have made it read-only.
    if (mode !== undefined && existsSync(file)) chmodSync(file, (mode & 0o777) | 0o200);
    replaceFile(file, bytes);
    if (mode !== undefined) chmodSync(file, mode & 0o777);
  }

  /** The project's files that an editor holds with changes that the disk lacks. */
  async unsaved(): Promise<string[]> {
    const paths = (await this.buffers?.unsaved?.().catch(() => [])) ?? [];
    return paths.filter((path) => isWithin(this.root, path)).map((path) => relative(this.root, path));
  }

  async unsavedWarnings(): Promise<string[]> {
    const paths = await this.unsaved();
    return paths.length > 0
      ? [`This sees only the saved files, not the unsaved changes in ${paths.join(", ")}.`]
      : [];
  }

  remove(path: string): void {
    rmSync(join(this.root, path));
  }
}

/** Names a file's content whatever its line endings and encoding, which git may convert. */
export function versionOf(content: string | Buffer | null | undefined): string {
  if (content === null || content === undefined) return "absent";
  const text = typeof content === "string" ? content : decodeFile(content)?.text;
  return hashOf(text?.replaceAll("\r\n", "\n") ?? content);
}
