import { matchesName } from "../../text/glob.js";
import { orHere } from "../../trace/shell/operands.js";
import type { PolicyContext } from "../context.js";
import { isTemporary, isWithin } from "../places.js";
import { listed, pathIn, running, type Step } from "../step.js";
import { gitOptions, isDryRun } from "./git-options.js";
import type { GitEffect } from "./git-view.js";

const FORCE = ["-f", "--force"];
const CHECKOUT_VALUED = "--conflict -U --unified --inter-hunk-context --pathspec-from-file";

const STOPS_AT_CONFLICTS = /^(?:merge|rebase|pull|cherry-pick|revert|am)$/;

/** Stands for a merge or a rebase among the files that an agent made, since calling off its own loses only its own work. */
export const OPERATION_UNDER_WAY = ".git/under-way";

/** What git keeps while one waits for its conflicts to be resolved. */
export const UNDER_WAY = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
};

export const OPERATION_FILES = Object.keys(UNDER_WAY).map((name) => `.git/${name}`);

export function beginsOperation({ op, args }: GitEffect): boolean {
  return STOPS_AT_CONFLICTS.test(op) && !args.some((arg) => /^--(?:ab|cont|skip|quit)/.test(arg));
}

/** The paths whose uncommitted changes an operation throws away: none for all of them. */
function discardedPaths(effect: GitEffect, step: Step, context: PolicyContext): string[] | undefined {
  const { op, args } = effect;
  if (op === "reset") return gitOptions(args, "--hard --merge").has("--hard", "--merge") ? [] : undefined;
  if (op === "read-tree") return gitOptions(args).has("-u") ? [] : undefined;
  if (op === "checkout-index") return gitOptions(args, "--force").has(...FORCE) ? [] : undefined;
  if (op === "switch") {
    const options = gitOptions(args, "--force --discard-changes", "-c -C");
    return options.has(...FORCE, "--discard-changes") ? [] : undefined;
  }
  if (op === "restore") {
    const options = gitOptions(args, "--staged --worktree", `-s --source ${CHECKOUT_VALUED}`);
    if (options.operands.length === 0 && !options.has("-p", "--patch", "--pathspec-from-file"))
      return undefined;
    return options.has("-S", "--staged") && !options.has("-W", "--worktree") ? undefined : options.operands;
  }
  if (op !== "checkout") return undefined;
  const options = gitOptions(
    args,
    "--force --patch --ours --theirs --pathspec-from-file",
    `-b -B --orphan ${CHECKOUT_VALUED}`,
  );
  const end = args.indexOf("--");
  if (end >= 0 && end < args.length - 1) return args.slice(end + 1);
  const [first, ...rest] = options.operands;
  if (first !== undefined && !options.has("-b", "-B", "--orphan") && namesFiles(first, step, context))
    return options.operands;
  if (rest.length > 0) return rest;
  return options.has(...FORCE, "-p", "--patch", "--ours", "--theirs", "--pathspec-from-file")
    ? []
    : undefined;
}

/** The files and folders that it names, and replaces with a version from git. */
export function restoredPaths(step: Step, context: PolicyContext): string[] {
  const written = step.effect.kind === "git" ? discardedPaths(step.effect, step, context) : undefined;
  return written?.map((path) => pathIn(step, path, context)) ?? [];
}

function namesFiles(word: string, step: Step, context: PolicyContext): boolean {
  const repository = step.git?.repository;
  if (repository?.refs().some((ref) => ref.endsWith(`/${word}`))) return false;
  if (/^[.:/]|[*?]|\/$|\.[a-z]\w{0,4}$|^\$INPUT/i.test(word)) return true;
  const path = pathIn(step, word, context);
  if (context.facts.exists(path)) return true;
  return repository?.changes()?.some((it) => isWithin(path, it.path)) === true;
}

function affected(
  step: Step,
  written: string[],
  untracked: boolean,
  context: PolicyContext,
): string[] | undefined {
  const paths = written.map((path) => (/^:|\$/.test(path) ? "*" : pathIn(step, path, context)));
  const covers = (path: string) =>
    paths.length === 0 || paths.some((it) => isWithin(it, path) || matchesName(it, path));
  return step.git?.repository
    ?.changes()
    ?.filter((change) => change.untracked === untracked && covers(change.path))
    .map(({ path }) => path);
}

export function discardedWork(step: Step, context: PolicyContext): string | undefined {
  const { effect } = step;
  if (effect.kind !== "git") return undefined;
  if (effect.op === "clean") return cleaned(effect, step, context);
  if (STOPS_AT_CONFLICTS.test(effect.op)) return calledOff(effect, step, context);
  const paths = discardedPaths(effect, step, context);
  if (paths === undefined) return undefined;
  const files = affected(step, paths, false, context);
  if (files?.length === 0 && areUnchanged(paths, step, context)) return undefined;
  const where = paths.some((path) => path !== ".") ? ` in ${listed(paths)}` : "";
  const what = files?.length
    ? `the uncommitted changes in ${listed(files)}`
    : `any uncommitted changes${where}`;
  return `discard ${what}${effect.op === "reset" ? droppedCommits(effect, step) : ""}`;
}

function calledOff({ op, args }: GitEffect, step: Step, context: PolicyContext): string | undefined {
  if (!gitOptions(args, "--abort").has("--abort") || context.isOwnFile?.(OPERATION_UNDER_WAY))
    return undefined;
  const files = affected(step, [], false, context);
  if (files?.length === 0) return undefined;
  return `call off the ${op}, with any conflicts resolved so far${files ? ` in ${listed(files)}` : ""}`;
}

/** Only for paths that are named and are there. A sweep of the whole tree asks, as more may change before it runs. */
function areUnchanged(written: string[], step: Step, context: PolicyContext): boolean {
  const paths = written.map((path) => pathIn(step, path, context));
  const changes = step.git?.changes();
  const isUntracked = (path: string) => changes?.some((change) => isWithin(change.path, path));
  return (
    changes !== undefined &&
    paths.length > 0 &&
    paths.every((path) => path !== "." && context.facts.exists(path) === true && !isUntracked(path))
  );
}

function droppedCommits({ args }: GitEffect, { git }: Step): string {
  const [target = "HEAD"] = gitOptions(args).operands;
  if (target === "HEAD") return "";
  const count = git?.added === 0 ? git.repository?.authors("HEAD", target)?.length : undefined;
  return ` and move ${git?.branch() ?? "the branch"} to ${target}${count ? `, dropping ${count} of its commits` : ""}`;
}

function cleaned({ args }: GitEffect, step: Step, context: PolicyContext): string | undefined {
  const options = gitOptions(args, "--dry-run", "-e --exclude");
  if (isDryRun(options)) return undefined;
  if (options.has("-X")) return "delete the files that git ignores";
  const files = affected(step, orHere(options.operands), true, context);
  const what = files?.length ? `the untracked ${listed(files)}` : "any untracked files";
  return `delete ${what}${options.has("-x") ? " and the files that git ignores" : ""}`;
}

/** Local branches that the step deletes. */
export function deletedBranches({ effect }: Step): string[] {
  if (effect.kind !== "git") return [];
  const options = gitOptions(effect.args, "--delete --remotes", "-m");
  if (effect.op === "update-ref" && options.has("-d"))
    return options.operands.slice(0, 1).map((it) => it.replace(/^refs\/heads\//, ""));
  return effect.op === "branch" && options.has("-d", "-D", "--delete") && !options.has("-r", "--remotes")
    ? options.operands
    : [];
}

/** Stashes, branches and the means of getting them back. */
export function discardedHistory(step: Step, context: PolicyContext): string | false {
  const { effect, git } = step;
  if (effect.kind !== "git") return false;
  const { op, args } = effect;
  const options = gitOptions(args, "--force --prune --dry-run");
  const [first = "", second] = options.operands;
  const forced = options.has(...FORCE);
  if (op === "stash")
    return first === "clear"
      ? "drop every stash"
      : first === "drop" && `drop ${second ?? "the latest stash"}`;
  const branches = deletedBranches(step);
  if (branches.length > 0)
    return (
      (op !== "branch" || forced || options.has("-D")) &&
      `delete the branch ${listed(branches)}, merged or not`
    );
  if (op === "worktree" && second !== undefined && isTemporary(pathIn(step, second, context), context))
    return false;
  const reset = gitOptions(args, "", "-B -C --force-create").value("-B", "-C", "--force-create");
  const loses =
    (op === "branch" && (forced || options.has("-M", "-C"))) ||
    (/^(?:checkout|switch)$/.test(op) &&
      reset !== undefined &&
      git?.repository?.refs().includes(`refs/heads/${reset}`) !== false) ||
    (op === "reflog" && /^(?:expire|delete|drop)$/.test(first)) ||
    (op === "tag" && gitOptions(args, "--delete").has("-d", "--delete")) ||
    (op === "gc" && options.has("--prune")) ||
    (op === "prune" && !isDryRun(options)) ||
    (/^(?:worktree|submodule)$/.test(op) && forced && first !== "add") ||
    (/^(?:filter-branch|filter-repo|update-ref)$/.test(op) && !options.has("--version", "--analyze"));
  return loses && `discard history or work with ${running(step)}`;
}
