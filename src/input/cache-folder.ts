import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";

/** A folder in Forge's cache, all of which the user may delete. */
export function cacheFolder(...names: string[]): string {
  // The XDG specification says to ignore a relative path.
  const { FORGE_CACHE, XDG_CACHE_HOME: shared = "" } = process.env;
  const root = FORGE_CACHE || join(isAbsolute(shared) ? shared : join(homedir(), ".cache"), "forge");
  return resolve(root, ...names);
}
