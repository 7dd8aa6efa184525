import { posix } from "node:path";
import { isSecretPath } from "../../policy/decide.js";
import { isWithin } from "../../policy/places.js";
import { excerpt } from "../../text/excerpt.js";
import { ToolError } from "../../workspace/tool.js";
import { commitScope } from "../consent/user-words.js";
import type { AssistantEvent } from "../events.js";
import { hasConflictMarkers } from "../files/diff.js";
import type { DirtyFile } from "../git/git.js";
import { listed } from "../report.js";
import { ownChanges } from "./own-changes.js";
import type { Project } from "./project.js";
import { savedText } from "./shell-changes.js";

export interface Selection {
  /** Taken as they are on disk. */
  fromDisk: string[];
  /** Taken as they were staged, by the user or by a merge. */
  fromIndex: string[];
  /** The user's own files, which the model named and the user didn't. */
  unasked: string[];
  leftOut: string[];
  warnings: string[];
}

/** Which uncommitted files go into a commit. `merging`: git has staged what the other side brought. */
export async function select(
  project: Project,
  named: readonly string[],
  merging: boolean,
): Promise<Selection> {
  const everything = (await project.git.dirtyFiles()) ?? [];
  const dirty = everything.filter(({ path }) => !isSecretPath(path));
  const pathsOf = (files: readonly DirtyFile[]): string[] => [...new Set(files.map(({ path }) => path))];
  const own = await ownChanges(project, pathsOf(dirty));
  const isOwn = (path: string): boolean => own.some((it) => it.path === path);
  const { request, events, words } = project.log;
  const scope = commitScope(words.join("\n"), events.some(isFileDraft));

  let fromDisk = own.map(({ path }) => path);
  let fromIndex: string[] = [];
  if (named.length > 0) fromDisk = pathsOf(named.flatMap((path) => filesUnder(path, dirty, everything)));
  else if (scope === "everything") fromDisk = pathsOf(dirty);
  else if (scope === "users" && !merging && (own.length > 0 || !request.some(isFileDraft))) {
    // Someone who has staged files has said what belongs in the commit.
    fromIndex = pathsOf(dirty.filter(({ staged }) => staged));
    if (fromIndex.length === 0) fromDisk = pathsOf(dirty);
  }
  const conflicted = pathsOf(everything.filter((it) => it.conflicted));
  if (merging) {
    fromDisk = [...new Set([...fromDisk, ...conflicted])];
    fromIndex = pathsOf(everything.filter(({ staged }) => staged));
    await refuseOwnSecrets(project, fromIndex.filter(isSecretPath));
  }
  fromIndex = fromIndex.filter((path) => !fromDisk.includes(path));
  refuseUnresolved(
    project,
    conflicted.filter((path) => fromDisk.includes(path)),
  );
  const paths = [...fromDisk, ...fromIndex];
  if (paths.length === 0 && !merging) throw new ToolError(whyNothing(pathsOf(dirty)));

  const users = (merging ? fromDisk : paths).filter((path) => !isOwn(path) && !conflicted.includes(path));
  const asked = (path: string): boolean =>
    scope !== "assistants" ||
    [path, posix.basename(path)].some((name) => words.some((it) => it.includes(name)));
  const partly = pathsOf(dirty.filter(({ path, unstaged }) => unstaged && fromIndex.includes(path)));
  const leftOut = [
    ...pathsOf(everything).filter((path) => !paths.includes(path)),
    ...partly.map((path) => `what is not staged of ${path}`),
  ];
  const mixed = own.filter(
    ({ path, mixed }) => mixed && fromDisk.includes(path) && !conflicted.includes(path),
  );
  const warnings = [
    ...mixed.map(({ path }) => `${path} also has changes of your own, which this commit includes.`),
    ...(users.length > 0 ? [`It includes work from outside this conversation: ${listed(users)}.`] : []),
    ...(leftOut.length > 0 ? [`Left out, and left as they are: ${listed(leftOut)}.`] : []),
  ];
  return { fromDisk, fromIndex, unasked: users.filter((path) => !asked(path)), leftOut, warnings };
}

function filesUnder(
  written: string,
  dirty: readonly DirtyFile[],
  everything: readonly DirtyFile[],
): DirtyFile[] {
  const under = ({ path }: DirtyFile): boolean => isWithin(posix.join(written, "."), path);
  if (dirty.some(under)) return dirty.filter(under);
  if (everything.some(under))
    throw new ToolError(`${excerpt(written)} holds secrets, and is never committed.`);
  throw new ToolError(
    `${excerpt(written)} has no uncommitted change, or git ignores it. Uncommitted: ${listed(dirty.map(({ path }) => path)) || "nothing"}.`,
  );
}

/** A merge's commit takes all that is staged. A secret file may be in it only as the other side has it. */
async function refuseOwnSecrets({ git }: Project, secrets: readonly string[]): Promise<void> {
  if (secrets.length === 0) return;
  const same = await git.ask(
    "--literal-pathspecs",
    "diff",
    "--cached",
    "--quiet",
    "MERGE_HEAD",
    "--",
    ...secrets,
  );
  if (same === undefined)
    throw new ToolError(`${listed(secrets)} is staged, and holds secrets. The user must finish this commit.`);
}

function refuseUnresolved(project: Project, conflicted: readonly string[]): void {
  const unresolved = conflicted.filter((path) => hasConflictMarkers(savedText(project, path)));
  if (unresolved.length > 0)
    throw new ToolError(
      `Conflict markers are still in ${listed(unresolved)}. Resolve them with edit_file, then commit.`,
    );
}

function whyNothing(dirty: readonly string[]): string {
  if (dirty.length === 0) return "There is nothing to commit: the files are as in the last commit.";
  return `There is nothing to commit of this conversation's changes. If the user wants these committed, name them in paths: ${listed(dirty)}.`;
}

function isFileDraft(event: AssistantEvent): boolean {
  return event.type === "draft" && event.draft.kind !== "commit" && event.draft.paths.length > 0;
}
