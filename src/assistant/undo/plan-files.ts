import { existsSync, lstatSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { trimmedLines } from "../../behavior/changed-lines.js";
import { isSecretPath } from "../../policy/decide.js";
import { excerpt } from "../../text/excerpt.js";
import { realPath } from "../../workspace/disk.js";
import type { Project } from "../actions/project.js";
import type { NetChange } from "../changes/turns.js";
import type { ContentChange } from "../changes/watcher.js";
import type { FileState } from "../checkpoint.js";

const OFF_LIMITS = /^[\\/]|(?:^|[\\/])\.(?:\.|git|forge)(?:[\\/]|$)/i;

type Net = NetChange<FileState>;

export interface FilesPlan {
  /** From how each file is now to how it will be. */
  files: ContentChange[];
  /** For each file that stays as it is: why. */
  leftAlone: string[];
}

/** Which of a turn's files can go back. A file that can't may have been moved, and then its new place stays too. */
export async function planFiles(project: Project, nets: readonly Net[]): Promise<FilesPlan> {
  const planned = new Map<Net, ContentChange>();
  const leftAlone: string[] = [];
  const staying: Net[] = [];
  const leave = (net: Net, why: string): void => {
    planned.delete(net);
    leftAlone.push(why);
    staying.push(net);
  };
  for (const net of nets) {
    const plan = await planFile(project, net);
    if (typeof plan === "string") leave(net, plan);
    else if (plan) planned.set(net, plan);
  }
  for (;;) {
    const going = new Set([...planned.values()].flatMap(({ path, after }) => (after === null ? path : [])));
    for (const [net, { path, before }] of planned)
      if (before === null && isBlocked(project.root, path, going))
        leave(net, `Something else stands where ${path} was.`);
    const stuck = staying.shift();
    if (stuck === undefined) return { files: [...planned.values()], leftAlone };
    const holdsIt = await holderTest(project, stuck);
    for (const [net, plan] of planned)
      if (holdsIt(plan)) leave(net, `${plan.path} may hold what was in ${stuck.path}.`);
  }
}

/** A sentence says why the file must stay. `undefined`: it is back already. */
async function planFile(project: Project, net: Net): Promise<ContentChange | string | undefined> {
  const { root, watcher } = project;
  const { path, before, after, interrupted } = net;
  // A stored conversation may have come with a checkout, and a folder may have become a link.
  const folder = join(root, nearestExisting(root, dirname(path)));
  if (OFF_LIMITS.test(path) || isSecretPath(path) || realPath(folder) !== folder) {
    return `${excerpt(path)} is not a file that undo may write.`;
  }
  const now = await watcher.content(path);
  const modeChanged = before?.mode !== after?.mode;
  if (now?.hash === before?.hash && (!modeChanged || now?.mode === before?.mode)) return undefined;
  const bytes = before && watcher.copies.find(before.hash);
  if (bytes === undefined)
    return `Forge has no copy of ${path} as it was. If it was committed, git restore has it.`;
  if (interrupted || now?.hash !== after?.hash) return `${path} has changed since.`;
  if (before === null || bytes === null) return { path, before: now, after: null };
  return { path, before: now, after: { ...before, mode: modeChanged ? before.mode : now?.mode, bytes } };
}

function nearestExisting(root: string, path: string): string {
  return path === dirname(path) || existsSync(join(root, path)) ? path : nearestExisting(root, dirname(path));
}

/** A folder has taken the file's place, or a file its folder's, and the undo doesn't clear it away. */
function isBlocked(root: string, path: string, going: ReadonlySet<string>): boolean {
  const found = nearestExisting(root, path);
  const isFolder = (it: string): boolean => lstatSync(join(root, it)).isDirectory();
  if (found !== path) return found !== "." && !isFolder(found) && !going.has(found);
  const clears = (it: string): boolean => {
    if (!isFolder(it)) return going.has(it);
    const names = readdirSync(join(root, it));
    return names.length > 0 && names.every((name) => clears(`${it}/${name}`));
  };
  return !clears(path);
}

/** Tells the changes that would take away the last of what `stuck` held before the turn. */
async function holderTest({ watcher }: Project, stuck: Net): Promise<(plan: ContentChange) => boolean> {
  const { path, before: old, after: left } = stuck;
  if (old === null || OFF_LIMITS.test(path) || isSecretPath(path)) return () => false;
  const remaining = linesOf((await watcher.content(path))?.bytes);
  const missing = [...linesOf(watcher.copies.find(old.hash))].filter((line) => !remaining.has(line));
  return ({ before: now, after }) => {
    if (now === null) return false;
    // A new file may hold it in another form, such as an archive.
    if (!now.bytes || now.hash === old.hash || (left === null && after === null)) return true;
    const [held, restored] = [linesOf(now.bytes), linesOf(after?.bytes)];
    return missing.some((line) => held.has(line) && !restored.has(line));
  };
}

/** A line of brackets alone is in every file. */
function linesOf(bytes: Buffer | undefined): Set<string> {
  return new Set(trimmedLines(bytes?.toString("latin1") ?? "").filter((line) => /[\w\x80-\xff]/.test(line)));
}
