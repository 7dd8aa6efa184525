import { posix } from "node:path";

const NEEDS_NORMALISING = /(?:^|\/)\.\.?(?:\/|$)|\/\/|\/$|^$/;
const ROOTED = /^(?:\/|~(?:\/|$)|[A-Za-z]:(?:\/|$)|\$)/;

/** Absolute, or starting from a home folder or a variable: not relative to where the call runs. */
export function isRooted(path: string): boolean {
  return ROOTED.test(path);
}

export function isWindowsPath(path: string): boolean {
  return /^[A-Za-z]:(?:\/|$)/.test(path);
}

export function normalisePath(path: string): string {
  const slashed = path.includes("\\") ? path.replaceAll("\\", "/") : path;
  if (!NEEDS_NORMALISING.test(slashed)) return slashed;
  const normal = posix.normalize(slashed);
  return normal.length > 1 && normal.endsWith("/") ? normal.slice(0, -1) : normal;
}

/** A path as a call wrote it, in the form that effects use. */
export function resolvePath(written: string, place: { root?: string; cwd: string }): string {
  const { root, cwd } = place;
  let path = normalisePath(written);
  if (!isRooted(path) && cwd !== ".") path = normalisePath(`${cwd}/${path}`);
  if (root === undefined) return path;
  if (path.startsWith("..")) path = normalisePath(`${root}/${path}`);
  if (isWindowsPath(root)) path = spelledAsRoot(path, root);
  if (path === root) return ".";
  const prefix = root.endsWith("/") ? root : `${root}/`;
  return path.startsWith(prefix) ? path.slice(prefix.length) : path;
}

/** Git Bash writes `C:/a` as `/c/a`, and Windows ignores letter case. */
function spelledAsRoot(written: string, root: string): string {
  const path = written.replace(
    /^\/(?:\?\/)?([a-z]):?(?=\/|$)/i,
    (_, drive: string) => `${drive.toUpperCase()}:`,
  );
  const isInside = `${path}/`.toLowerCase().startsWith(`${root}/`.toLowerCase());
  return isInside ? root + path.slice(root.length) : path;
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
