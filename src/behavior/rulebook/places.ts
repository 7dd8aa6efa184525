import { isRooted, normalisePath, resolvePath } from "../../trace/paths.js";

/** Worktrees that tools keep inside the project. */
const INNER_WORKTREE = /^(?:\.claude\/worktrees|\.worktrees)\/[^/]+(?=\/|$)/;

export interface Place {
  /** From the root of its worktree. Outside the project, it is absolute. */
  path: string;
  /** Names the worktree. Absent outside the project. */
  tree?: string;
}

/** Where a session's paths lie in the project, whichever folder or worktree the agent works in. */
export class Places {
  private readonly roots: string[] = [];

  private hasRoot: boolean;

  /** With no roots, the project is the session's folder, which a trace may name only after its first request. */
  constructor(roots: readonly string[] | undefined) {
    this.hasRoot = roots !== undefined;
    for (const root of roots ?? []) this.addWorktree(root);
  }

  /** `base` is the folder that the effect's path is relative to, if that is known. */
  of(written: string, base: string | undefined): Place {
    if (!this.hasRoot && base !== undefined) this.addWorktree(base);
    this.hasRoot ||= base !== undefined;
    const whole = base === undefined ? written : this.absolute(written, base);
    for (const root of isRooted(whole) ? this.roots : [""]) {
      const path = root === "" ? whole : resolvePath(whole, { root, cwd: "." });
      if (isRooted(path) || path.startsWith("../")) continue;
      const inner = INNER_WORKTREE.exec(path)?.[0];
      if (inner === undefined) return { path, tree: root };
      return { path: path.slice(inner.length + 1) || ".", tree: `${root}/${inner}` };
    }
    return { path: whole.startsWith("../") ? `/${whole}` : whole };
  }

  addWorktree(folder: string, base?: string): void {
    const root = base === undefined ? normalisePath(folder) : this.absolute(folder, base);
    if (!isRooted(root) || this.roots.includes(root)) return;
    this.roots.push(root);
    // One worktree may lie inside another.
    this.roots.sort((a, b) => b.length - a.length);
  }

  private absolute(path: string, base: string): string {
    return resolvePath(path, { cwd: normalisePath(base) });
  }
}
