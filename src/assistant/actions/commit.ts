import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ToolCall } from "../../agent/model.js";
import { isCode, isTest } from "../../behavior/file-kinds.js";
import { excerpt } from "../../text/excerpt.js";
import { plural } from "../../text/plural.js";
import { printable } from "../../text/printable.js";
import { maskSecrets } from "../../text/secrets.js";
import { ToolError } from "../../workspace/tool.js";
import type { TextChange } from "../consent/draft.js";
import { complaint, type Git } from "../git/git.js";
import { indexEntries, positionOf } from "../git/position.js";
import { withoutSecretDiffs } from "../git/secret-diffs.js";
import { listed } from "../report.js";
import { weakenedTests, withMovesFollowed } from "../verify/weakened-tests.js";
import { type Selection, select } from "./commit-selection.js";
import { committedText } from "./own-changes.js";
import { judgeCall, type Project, raised } from "./project.js";
import type { ActionResult, Proposal } from "./proposal.js";
import { savedText } from "./shell-changes.js";

/** Code files that are read to tell a rename. Each takes a run of git. */
const MAX_READ = 50;

/** The commit is built in an index of its own, so the user's is neither swept in nor disturbed by a failure. */
export async function proposeCommit(project: Project, call: ToolCall): Promise<Proposal> {
  const { git } = project;
  const input = call.input as { message: string; paths?: string[] | null };
  const message = printable(input.message).trim();
  if (message === "") throw new ToolError("The message is empty. Say what the commit changes.");
  const decision = judgeCall(project, call);
  await git.requireRepository();
  const { branch, head, underWay } = (await positionOf(git)) ?? {};
  if (underWay === "rebase") {
    throw new ToolError(
      "A rebase is under way. Resolve its conflicts, then run `git add FILES && git rebase --continue`.",
    );
  }
  const selection = await select(project, input.paths ?? [], underWay !== undefined);
  const { fromDisk, fromIndex, unasked, leftOut, warnings } = selection;
  const paths = [...fromDisk, ...fromIndex];
  const tree = await treeOf(git, head, selection, underWay !== undefined);
  const base = head ?? (await git.demand(["hash-object", "-t", "tree", "--stdin"], ""));
  const diff = await git.demand(["-c", "core.quotePath=false", "diff-tree", "-p", "-M", base, tree]);
  // A merge that keeps our side throughout is still a commit.
  if (diff === "" && underWay !== "merge")
    throw new ToolError("There is nothing to commit: the files are as in the last commit.");
  const added = diff.replace(/^[^+].*$/gm, "");
  if (maskSecrets(added) !== added) warnings.push("An added line looks like it holds a credential.");
  warnings.unshift(...(await testWarnings(project, fromDisk)));
  if (branch === undefined) warnings.push("HEAD is detached, so the commit will be on no branch.");
  const plan = { message, paths, leftOut, head, base, tree, branch: branch ?? "HEAD", underWay };
  const action = `commit work that you didn't ask to have committed: ${listed(unasked)}`;
  const usersWork = { rule: "users-work", reason: "It is your own work.", action };
  const files = plural(paths.length, "file");
  return {
    subject: { kind: "commit", message, branch: plan.branch, diff: `${withoutSecretDiffs(diff)}\n` },
    title: underWay
      ? `Finish the ${underWay} into ${plan.branch} (${files})`
      : `Commit ${files} to ${plan.branch}`,
    decision: unasked.length > 0 ? raised(decision, usersWork) : decision,
    paths,
    warnings: [...warnings, ...(await project.files.unsavedWarnings())],
    basis: [
      head,
      tree,
      underWay,
      await git.ask("--literal-pathspecs", "ls-files", "--stage", "--", ...paths),
    ],
    async run(signal) {
      // A hook may rewrite files.
      const look = await project.watcher.watchProject();
      const outcome = await commit(git, plan, signal);
      const { changes, checkpoint } = await look();
      const byHooks = { paths: changes.map(({ path }) => path), checkpoint };
      if (outcome.done) return { ...outcome, done: { ...outcome.done, ...byHooks } };
      const summary = `a hook changed ${listed(byHooks.paths)}`;
      return changes.length > 0 ? { ...outcome, done: { summary, ...byHooks } } : outcome;
    },
  };
}

function treeOf(
  git: Git,
  head: string | undefined,
  { fromDisk, fromIndex }: Selection,
  merging: boolean,
): Promise<string> {
  return inOwnIndex(async (index) => {
    // A merge's commit takes the whole index, also beyond the project's folder.
    const staged = await indexEntries(git, merging ? ":/" : ".");
    const prefix = await git.demand(["rev-parse", "--show-prefix"]);
    await index.demand(["read-tree", merging || head === undefined ? "--empty" : head]);
    const taken = merging ? [...staged.keys()] : fromIndex.map((path) => prefix + path);
    const gone = `0 ${"0".repeat(head?.length ?? 40)}`;
    const lines = taken.flatMap((path) => (staged.get(path) ?? [gone]).map((entry) => `${entry}\t${path}\0`));
    await index.demand(["update-index", "-z", "--index-info"], lines.join(""));
    await index.demand(
      ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"],
      fromDisk.map((path) => `${path}\0`).join(""),
    );
    return index.demand(["write-tree"]);
  }, git);
}

/** A test file that has only moved is no loss, nor is one that follows a rename. */
async function testWarnings(project: Project, paths: readonly string[]): Promise<string[]> {
  if (!paths.some(isTest)) return [];
  const changes: TextChange[] = [];
  for (const path of [
    ...paths.filter(isTest),
    ...paths.filter((it) => isCode(it) && !isTest(it)).slice(0, MAX_READ),
  ])
    changes.push({ path, before: await committedText(project, path), after: savedText(project, path) });
  return withMovesFollowed(changes.filter(({ path }) => isTest(path))).flatMap((it) =>
    weakenedTests(it, changes),
  );
}

async function inOwnIndex<T>(work: (index: Git) => Promise<T>, git: Git): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "forge-index-"));
  try {
    return await work(git.withIndex(join(folder, "index")));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function changedPaths(git: Git, range: readonly string[]): Promise<string[]> {
  const names = await git.demand(["diff", "--name-only", "-z", "--no-renames", "--no-relative", ...range]);
  return names.split("\0").slice(0, -1);
}

interface Plan {
  message: string;
  paths: string[];
  leftOut: string[];
  underWay: string | undefined;
  branch: string;
  head: string | undefined;
  /** `head`, or the empty tree before a first commit. */
  base: string;
  tree: string;
}

async function commit(git: Git, plan: Plan, signal: AbortSignal): Promise<ActionResult> {
  const { message, paths, leftOut, branch, head, base, tree, underWay } = plan;
  const failed = (failure: string): ActionResult => ({ result: { output: failure, isError: true }, failure });
  const exit = await inOwnIndex(
    async (index) => {
      await index.demand(["read-tree", tree]);
      await index.run(["update-index", "-q", "--refresh"]);
      return index.run(["commit", "--quiet", "--cleanup=whitespace", "--file=-"], { input: message, signal });
    },
    await git.withoutPushes(),
  );
  const sha = await git.commitOf("HEAD");
  if (sha === undefined || sha === head) {
    const why = exit.stopped ? "it was interrupted" : "git or one of its hooks refused it";
    return failed(
      `Nothing was committed: ${why}. Your files and what you staged are kept.\n${complaint(exit)}`.trim(),
    );
  }
  const shown = await changedPaths(git, [base, tree]);
  const byHooks = await changedPaths(git, [tree, sha]);
  const extra = byHooks.filter((path) => !shown.includes(path));
  // Taking a merge's commit back would lose the merge.
  if (extra.length > 0 && underWay === undefined) {
    await git.demand(head ? ["update-ref", "HEAD", head, sha] : ["update-ref", "-d", "HEAD", sha]);
    return failed(
      `The commit was taken back: a hook added files that you weren't shown (${listed(extra)}). Your files are kept.`,
    );
  }
  const behind = await git.onPaths(["reset", "-q"], paths).then(
    () => "",
    () => "; git's index was locked, so run `git reset` on these files",
  );
  const hooked = byHooks.length > 0 ? `; a hook changed ${listed(byHooks)}` : "";
  const summary = `committed ${underWay ? `the ${underWay}` : listed(paths)} to ${branch} as ${sha.slice(0, 7)} "${excerpt(message.split("\n", 1)[0] ?? "", 60)}"${hooked}${behind}`;
  const rest = leftOut.length > 0 ? ` Not in the commit: ${listed(leftOut)}.` : "";
  return {
    result: { output: `The user approved: ${summary}. Nothing was pushed.${rest}` },
    done: { summary, paths: [], sha },
  };
}
