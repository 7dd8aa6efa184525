import { cpSync, existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { entriesOf, realPath } from "../disk.js";
import { askGit, NO_HOOKS } from "../git.js";

export interface GitPlaces {
  top: string;
  /** This working tree's own state. In a linked worktree it lies outside, within `common`. */
  own: string;
  common: string;
  /** The folder of hooks, and the scripts that its entries link to. */
  hooks: string[];
}

export function gitPlaces(root: string): GitPlaces | undefined {
  const questions = ["--show-toplevel", "--git-dir", "--git-common-dir", "--git-path", "hooks"];
  const answers = askGit(root, ["rev-parse", ...questions])?.split("\n", 4) ?? [];
  const [top, own, common, hooks] = answers.map((it) => realPath(resolve(root, it)) ?? resolve(root, it));
  if (!top || !own || !common || !hooks) return undefined;
  const linked = entriesOf(hooks).filter((entry) => entry.isSymbolicLink());
  return {
    top,
    own,
    common,
    hooks: [hooks, ...linked.flatMap(({ name }) => realPath(join(hooks, name)) ?? [])],
  };
}

/**
 * A tracked file that is masked would look emptied, and `git diff` would print what it held. This writes a copy of
 * the index that takes such files as unchanged, and says whether one was needed.
 */
export function writeQuietIndex({ top, own }: GitPlaces, masked: string[], copy: string): boolean {
  const index = join(own, "index");
  if (masked.length === 0 || !existsSync(index)) return false;
  const paths = masked.map((path) => relative(top, path));
  const tracked = askGit(top, ["--literal-pathspecs", "ls-files", "-z", "--", ...paths])
    ?.split("\0")
    .slice(0, -1);
  if (!tracked?.length) return false;
  cpSync(index, copy, { preserveTimestamps: true });
  const settings = [...NO_HOOKS, "-c", "core.splitIndex=false"];
  const command = [...settings, "update-index", "--assume-unchanged", "--", ...tracked];
  return askGit(top, command, { GIT_INDEX_FILE: copy }) !== undefined;
}
