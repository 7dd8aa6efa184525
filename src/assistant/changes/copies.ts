import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { decodeFile } from "../../input/decode.js";
import { maskSecrets } from "../../text/secrets.js";
import { replacePrivateFile } from "../../workspace/replace-file.js";
import { hashOf } from "../consent/draft.js";
import { forgeFolder } from "../conversation/store.js";

const KEPT_MS = 14 * 24 * 3_600_000;

/** The contents of files that were changed, by hash. Those in `.forge/undo/` outlive a restart. */
export class Copies {
  private readonly inMemory = new Map<string, Buffer>();
  private readonly folder: string;
  private pruned = false;

  constructor(
    private readonly root: string,
    private readonly stored: boolean,
  ) {
    this.folder = join(root, ".forge", "undo");
  }

  keep(bytes: Buffer): void {
    const hash = hashOf(bytes);
    if (this.inMemory.has(hash)) return;
    if (!this.stored || !this.store(hash, bytes)) this.inMemory.set(hash, bytes);
  }

  find(hash: string): Buffer | undefined {
    const file = join(this.folder, hash);
    if (this.inMemory.has(hash) || !statSync(file, { throwIfNoEntry: false })?.isFile())
      return this.inMemory.get(hash);
    const bytes = readFileSync(file);
    return hashOf(bytes) === hash ? bytes : undefined;
  }

  private store(hash: string, bytes: Buffer): boolean {
    const file = join(this.folder, hash);
    try {
      forgeFolder(this.root);
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      this.prune();
      if (existsSync(file)) utimesSync(file, new Date(), new Date());
      else if (holdsCredential(bytes)) return false;
      else replacePrivateFile(file, bytes);
      return true;
    } catch {
      return false;
    }
  }

  private prune(): void {
    if (this.pruned) return;
    this.pruned = true;
    for (const name of readdirSync(this.folder).filter((it) => /^[0-9a-f]{64}$/.test(it))) {
      const file = join(this.folder, name);
      if (Date.now() - statSync(file).mtimeMs > KEPT_MS) rmSync(file);
    }
  }
}

/** Forge writes no credential to the disk, and a masked copy would be a damaged one. */
function holdsCredential(bytes: Buffer): boolean {
  const text = decodeFile(bytes)?.text ?? bytes.toString("latin1");
  return maskSecrets(text) !== text;
}
