import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { hookRemovedBy, hooksSkippedBy } from "../../behavior/hook-bypass.js";
import { commitOptions, gitOptions } from "../../policy/git/git-options.js";
import type { GitEffect } from "../../policy/git/git-view.js";
import { isWithin } from "../../policy/places.js";
import { ToolError } from "../../workspace/tool.js";
import type { DirtyFile, Git } from "../git/git.js";
import { positionOf, pushedBetween } from "../git/position.js";
import { listed } from "../report.js";
import { ownChanges } from "./own-changes.js";
import type { JudgedCommand } from "./placement.js";
import type { Project } from "./project.js";
import { Refusal } from "./proposal.js";
import { checkPushWanted } from "./push.js";
import { commits, fallsUnder } from "./read-command.js";

/** A commit or push through the shell is held to the same rules as one through its tool. It gives the warnings. */
export async function checkGit(
  project: Project,
  read: JudgedCommand,
  dirty: readonly DirtyFile[],
): Promise<string[]> {
  const effects = read.steps.flatMap(({ effect }) => (effect.kind === "git" ? [effect] : []));
  const warnings = fallsUnder(read, "push") ? checkPushWanted(project) : [];
  if (fallsUnder(read, "force-push")) {
    throw new Refusal(
      3,
      "force-by-command",
      "A force-push goes only through git_force_push, which holds a lease.",
    );
  }
  if (commits(read)) warnings.push(...(await checkCommit(project, read, reachable(effects, dirty), dirty)));
  for (const effect of effects) {
    const pushed = await rewritten(project.git, effect);
    if (pushed.length > 0) warnings.unshift(rewriteWarning(pushed));
  }
  const all = { effects: read.steps.map(({ effect }) => effect) };
  const skipsHooks =
    effects.some((effect) => hooksSkippedBy(effect, all)) ||
    (commits(read) && all.effects.some(hookRemovedBy));
  return skipsHooks ? [...warnings, "It skips your git hooks."] : warnings;
}

function rewriteWarning(pushed: readonly string[]): string {
  return `It rewrites what is already pushed (${listed(pushed, "; ")}), so the next push would need force.`;
}

async function checkCommit(
  project: Project,
  read: JudgedCommand,
  paths: string[],
  dirty: readonly DirtyFile[],
) {
  const own = (await ownChanges(project, paths)).filter(({ mixed }) => !mixed).map(({ path }) => path);
  // What a merge or a rebase has brought in belongs in its commit.
  const brought = (await positionOf(project.git))?.underWay ? dirty.filter(({ staged }) => staged) : [];
  const others = paths.filter((path) => !own.includes(path) && !brought.some((it) => it.path === path));
  if (others.length > 0 || read.steps.some(({ changes }) => changes.length > 0)) {
    const which = others.length > 0 ? ` (${listed(others)})` : "";
    throw new ToolError(
      `This could commit changes that the user wasn't shown${which}. Use git_commit, in a call of its own: it takes paths, and finishes a merge.`,
    );
  }
  return paths.length > 0 ? [`It can commit ${listed(paths)}.`] : [];
}

/** The uncommitted files that these commands could put in a commit. Whatever is not plain could reach them all. */
function reachable(effects: readonly GitEffect[], dirty: readonly DirtyFile[]): string[] {
  const takes = ({ op, args, cwd = ".", options = [] }: GitEffect, file: DirtyFile): boolean => {
    if (/^(?:status|diff|log|show|push|branch|tag|rev-parse)$/.test(op) || args.includes("--continue"))
      return false;
    if ((op !== "add" && op !== "commit") || options.length > 0) return true;
    const { operands } = op === "commit" ? commitOptions({ args }) : gitOptions(args);
    if (
      operands.some((word) => /[*?[:$~]|^\/|\.\./.test(word)) ||
      args.some((it) => it.startsWith("--pathspec"))
    )
      return true;
    if (op === "commit" && file.untracked) return false;
    if (operands.length > 0) return operands.some((word) => isWithin(posix.join(cwd, word, "."), file.path));
    return op === "add" || args.some((word) => /^-[a-z]*[aip]|^--(?:all?|in.*|pat.*)$/.test(word));
  };
  const reached = dirty.filter((file) => file.staged || effects.some((effect) => takes(effect, file)));
  return [...new Set(reached.map(({ path }) => path))];
}

/** Git refuses to write over an untracked file, but replaces an ignored one without a word. */
export async function ignoredInTheWay({ root, git }: Project, { steps }: JudgedCommand): Promise<string[]> {
  const incoming: string[] = [];
  for (const { effect } of steps) {
    const range = effect.kind === "git" && effect.changesFiles && (await incomingRange(git, effect));
    const diff = ["diff", "--name-only", "-z", "--relative", "--no-renames", "--diff-filter=d"];
    if (range) incoming.push(...((await git.ask(...diff, range, "--"))?.split("\0").slice(0, -1) ?? []));
  }
  const present = [...new Set(incoming)].filter((path) => existsSync(join(root, path)));
  if (present.length === 0) return [];
  const { stdout } = await git.run(["check-ignore", "-z", "--stdin"], { input: present.join("\0") });
  return stdout.toString().split("\0").slice(0, -1);
}

/** What a command brings into the working tree. For a pull, that is as far as it has been fetched. */
async function incomingRange(git: Git, { op, args }: GitEffect): Promise<string | undefined> {
  if (!/^(?:switch|checkout|reset|rebase|merge|pull|cherry-pick)$/.test(op)) return undefined;
  const { operands } = gitOptions(args, "", op === "merge" ? "-m -s -X" : "-b -B -c -C -s -X");
  const [name, path] = op === "pull" ? [operands.join("/") || "@{upstream}"] : operands;
  if (name === undefined || path !== undefined) return undefined;
  const commit =
    (await git.commitOf(name === "-" ? "@{-1}" : name)) ?? (await git.commitOf(`origin/${name}`));
  const from = op === "cherry-pick" ? `${commit}^..` : op === "merge" || op === "pull" ? "HEAD..." : "HEAD..";
  return commit && from + commit;
}

/** The pushed commits that this would take off the branch. */
async function rewritten(git: Git, { op, args }: GitEffect): Promise<string[]> {
  const has = (pattern: RegExp): boolean => args.some((word) => pattern.test(word));
  const { operands } = gitOptions(args, "", "--onto -s -X -x --strategy --exec");
  const [named] = operands;
  if (op === "commit") return has(/^--am(?:e|en|end)?$/) ? pushedBetween(git, "HEAD^@", "HEAD") : [];
  if ((op !== "reset" && op !== "rebase") || has(/^--(?:continue|abort|skip|quit)?$/)) return [];
  const base = await git.commitOf(named ?? (op === "rebase" ? "@{upstream}" : "HEAD"));
  if (base === undefined || (op === "reset" && operands.length > 1)) return [];
  const upToDate = (await git.ask("merge-base", "--is-ancestor", base, "HEAD")) !== undefined;
  if (op === "rebase" && upToDate && !has(/^-i$|^--(?:interactive|onto|autosquash)/)) return [];
  return pushedBetween(git, base, "HEAD");
}
