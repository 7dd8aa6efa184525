import type { Settings } from "../input/settings.js";
import { type CallContext, type Facts, NO_FACTS } from "../trace/reading.js";

export interface Change {
  path: string;
  untracked: boolean;
}

/** What git knows. `undefined` is "unknown". */
export interface Repository {
  /** Unknown on a detached HEAD. */
  branch(): string | undefined;
  /** Every setting, in git's order. Sections and names are in lower case, as `git config --list` gives them. */
  config(): ReadonlyArray<readonly [key: string, value: string]>;
  /** Git ignores an alias that has the name of one of its commands. */
  hasCommand(name: string): boolean;
  /** Full names, such as `refs/remotes/origin/main`. */
  refs(): readonly string[];
  defaultBranch(remote: string): string | undefined;
  /** The author's address of each commit that `tip` has and `base` lacks. Without a base: that no remote has. */
  authors(tip: string, base?: string): string[] | undefined;
  /** The address that the user commits under. */
  user(): string | undefined;
  /** Uncommitted work, without ignored files. */
  changes(): readonly Change[] | undefined;
  /** The files in the index, and those that recent commits touched. */
  committedPaths(): readonly string[];
  /** Git ignores it, and tracks nothing in it. */
  ignores(path: string): boolean;
}

/** Paths are in the form that effects use. `undefined` is "unknown". */
export interface PolicyFacts extends Facts {
  /** Where a path leads once every symlink on it is followed. It need not exist. */
  realPath(path: string): string | undefined;
  /** The names in a folder: none if there is no such folder. */
  entries(folder: string): readonly string[] | undefined;
  repository(folder: string): Repository | undefined;
  /** For a replay, which has no repository to ask. */
  branch?: string;
}

export interface PolicyContext extends CallContext {
  facts: PolicyFacts;
  settings: Settings;
  /** Tier 1 commands run with no network, and with secret files masked. */
  sandboxed: boolean;
  /** Whether the agent made this file itself, so that deleting it loses nothing of the user's. */
  isOwnFile?(path: string): boolean;
  /** What the agent has done with a file of the user's in this session. `written` is whole, and not edited since. */
  agentsUse?(path: string): "seen" | "written" | undefined;
  /** Rules that are passed over, so that the next one that matches decides. Only the guard has any. */
  rulesOff?: readonly string[];
  /** The agent is another CLI's, which keeps plans, notes and caches in the home folder. */
  keepsNotes?: boolean;
  /** The folder in which the guard keeps the user's approvals. */
  approvals?: string;
}

export const UNKNOWN_FACTS: PolicyFacts = {
  ...NO_FACTS,
  realPath: () => undefined,
  entries: () => undefined,
  repository: () => undefined,
};
