import { existsSync } from "node:fs";
import { join } from "node:path";
import { UNDER_WAY } from "../../policy/git/discards.js";
import type { GitPosition } from "../checkpoint.js";
import type { Git } from "./git.js";

/** `undefined` outside a repository. */
export async function positionOf(git: Git): Promise<GitPosition | undefined> {
  const folder = await git.ask("rev-parse", "--absolute-git-dir");
  if (folder === undefined) return undefined;
  const [branch, head, entries] = await Promise.all([
    git.branch(),
    git.commitOf("HEAD"),
    git.ask("rev-list", "--walk-reflogs", "refs/stash", "--"),
  ]);
  const underWay = Object.entries(UNDER_WAY).find(([name]) => existsSync(join(folder, name)))?.[1];
  const [stash, ...older] = entries ? entries.split("\n") : [];
  return { branch, head, stash, olderStashes: older.length > 0 ? older : undefined, underWay };
}

/** The stash's entries, newest first. */
export function stashesOf({ stash, olderStashes = [] }: GitPosition): string[] {
  return stash === undefined ? [] : [stash, ...olderStashes];
}

/** "MODE OBJECT STAGE" for each path from the repository's top. */
export async function indexEntries(git: Git, scope = "."): Promise<Map<string, string[]>> {
  const listed = await git.ask("ls-files", "--stage", "-z", "--full-name", "--", scope);
  const entries = new Map<string, string[]>();
  for (const line of listed?.split("\0").slice(0, -1) ?? []) {
    const tab = line.indexOf("\t");
    const path = line.slice(tab + 1);
    entries.set(path, [...(entries.get(path) ?? []), line.slice(0, tab)]);
  }
  return entries;
}

/** The commits that `tip` has and `base` lacks, as "HASH SUBJECT", newest first. */
export async function commitsBetween(git: Git, base: string | undefined, tip: string): Promise<string[]> {
  const without = base === undefined ? [] : ["--not", base];
  const lines = await git.ask("log", "--no-show-signature", "--format=%h %s", tip, ...without, "--");
  return lines ? lines.split("\n") : [];
}

/** Those of them that a remote has, as far as the last fetch tells. */
export async function pushedBetween(git: Git, base: string | undefined, tip: string): Promise<string[]> {
  const local = new Set(await commitsBetween(git, "--remotes", tip));
  return (await commitsBetween(git, base, tip)).filter((commit) => !local.has(commit));
}
