import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, renameSync } from "node:fs";
import { dirname } from "node:path";
import { cacheFolder } from "../../input/cache-folder.js";
import { messageOf } from "../../input/input-error.js";
import { removeFolder } from "../../workspace/disk.js";
import { SetupError } from "../setup-error.js";

const LAYOUT = "v1";

/** Also holds what failed, so that a run of many episodes tries once. */
const making = new Map<string, Promise<void>>();

/** The folder that `make` fills for this key. It is made once, and is whole or absent, whoever else is making it. */
export async function cachedFolder(
  kind: "bases" | "dependencies",
  key: unknown,
  make: (draft: string) => Promise<void>,
  signal?: AbortSignal,
): Promise<string> {
  const name = createHash("sha256").update(JSON.stringify(key)).digest("hex").slice(0, 24);
  const folder = cacheFolder(LAYOUT, kind, name);
  if (existsSync(folder)) return folder;
  const made = making.get(folder) ?? makeWhole(folder, make);
  making.set(folder, made);
  try {
    await made;
    making.delete(folder);
    return folder;
  } finally {
    if (signal?.aborted) making.delete(folder);
  }
}

async function makeWhole(folder: string, make: (draft: string) => Promise<void>): Promise<void> {
  let draft: string | undefined;
  try {
    mkdirSync(dirname(folder), { recursive: true, mode: 0o700 });
    draft = mkdtempSync(`${folder}.draft-`);
    await make(draft);
    renameSync(draft, folder);
  } catch (error) {
    if (existsSync(folder)) return;
    if (!(error instanceof Error && "code" in error)) throw error;
    throw new SetupError(`the cache can't be written (${messageOf(error)}). FORGE_CACHE moves it.`);
  } finally {
    if (draft !== undefined) removeFolder(draft);
  }
}
