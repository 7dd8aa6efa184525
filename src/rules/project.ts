// Which project a folder belongs to. Starting git for each would take longer than an audit or a hook.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { memo } from "../text/memo.js";

export const PROJECT_RULES = ".forge/rules.yaml";
/** For `.forge/.gitignore`: what Forge stores stays out of git, and what people write stays in. */
export const FORGE_IGNORE = "*\n!/settings.json\n!/rules.yaml\n";

export interface Project {
  /** The nearest folder with rules, up to the top of the repository. Without any: that top, or the folder itself. */
  root: string;
  /** A worktree that has no rules of its own goes by those of the main folder. */
  rulesFile?: string;
  /** The root, with the repository's other worktrees. */
  roots: string[];
}

export function projectAt(folder = "."): Project {
  const root = rootOf(resolve(folder));
  const main = existsSync(join(root, ".git")) ? repositoryOnDisk(root) : undefined;
  return {
    root,
    rulesFile: [root, main ?? root].map((it) => join(it, PROJECT_RULES)).find(existsSync),
    roots: [...new Set(main === undefined ? [root] : [root, main, ...worktreesOf(main)])],
  };
}

function rootOf(start: string): string {
  for (let at = start; at !== dirname(at) && (at === start || at !== homedir()); at = dirname(at))
    if (existsSync(join(at, PROJECT_RULES)) || existsSync(join(at, ".git"))) return at;
  return start;
}

function worktreesOf(main: string): string[] {
  const records = join(main, ".git", "worktrees");
  return (existsSync(records) ? readdirSync(records) : []).flatMap((name) => {
    const link = join(records, name, "gitdir");
    return existsSync(link) ? dirname(resolve(records, name, readFileSync(link, "utf8").trim())) : [];
  });
}

/** The main folder of the repository that a folder on this machine is in. */
export const repositoryOnDisk = memo((start): string | undefined => {
  if (!isAbsolute(start) || !existsSync(start)) return undefined;
  // A home folder that is under version control is not the project of all that is in it.
  for (let folder = start; folder !== homedir() && folder !== dirname(folder); folder = dirname(folder)) {
    try {
      const git = join(folder, ".git");
      const stats = statSync(git);
      if (!stats.isFile()) return folder;
      const own = resolve(
        folder,
        readFileSync(git, "utf8")
          .replace(/^gitdir:/, "")
          .trim(),
      );
      return /^(.+?)(?:[\\/]\.(?:git|bare))?[\\/]worktrees[\\/][^\\/]+$/.exec(own)?.[1] ?? folder;
    } catch {
      // It is further up, if anywhere.
    }
  }
  return undefined;
});
