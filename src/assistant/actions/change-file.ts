import { lstatSync, mkdirSync, renameSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { ToolCall } from "../../agent/model.js";
import { isTest } from "../../behavior/file-kinds.js";
import { canEncode, UTF8 } from "../../input/decode.js";
import type { Decision } from "../../policy/decide.js";
import { replaceText } from "../../workspace/replace-text.js";
import { ToolError } from "../../workspace/tool.js";
import { versionsOf } from "../changes/content-diff.js";
import { hashOf, type TextChange } from "../consent/draft.js";
import { diffSize, hasConflictMarkers, unifiedDiff } from "../files/diff.js";
import { MAX_FILE_BYTES, type Snapshot, versionOf } from "../files/project-files.js";
import { isWeakened, weakenedTests, withMovesFollowed } from "../verify/weakened-tests.js";
import { editsIn, ownChanges, savedVersion } from "./own-changes.js";
import { judgeCall, type Project, raised, realPath } from "./project.js";
import type { ActionResult, Proposal } from "./proposal.js";
import { savedText } from "./shell-changes.js";

type EditInput = { path: string } & (
  | { old_string: string; new_string: string; replace_all?: boolean | null }
  | { content: string }
);

export type EditProposal = Proposal & { subject: TextChange };

/** For `edit_file`, `edit_config` and `write_file`. `text` stands in for the file's own. */
export async function proposeEdit(
  project: Project,
  call: ToolCall,
  text?: string | null,
): Promise<EditProposal> {
  const input = call.input as EditInput;
  // A rewrite is shown as a diff, so it is judged as the edit that it comes to.
  const judge = (old_string: string, new_string = "content" in input ? input.content : ""): Decision =>
    judgeCall(
      project,
      "content" in input ? { tool: "edit_file", input: { path: input.path, old_string, new_string } } : call,
    );
  // Which lines a rewrite adds is known only once the file has been read.
  const decision = judge("", "");
  const path = realPath(project, input.path);
  const file = await project.files.read(path);
  if (file && file.text === undefined) throw new ToolError(`${path} is a binary file, and can't be edited.`);
  const before = text === undefined ? (file?.text ?? null) : text;
  const after = editedText(path, before, call);
  if (!canEncode(after, file?.encoding ?? UTF8)) {
    throw new ToolError(`The new text has characters that the encoding of ${path} can't hold. Use escapes.`);
  }
  const change = { path, before, after };
  const diff = unifiedDiff(change);
  const summary = `${before === null ? "created" : "edited"} ${path} (${diffSize(diff)})`;
  const rewrites = "content" in input && Boolean(before);
  return {
    subject: { kind: "edit", ...change, diff },
    title: `${before === null ? "Create" : rewrites ? "Rewrite" : "Edit"} ${path}`,
    decision: rewrites
      ? await overwriting(project, path, file, judge(before ?? ""))
      : "content" in input
        ? judge("")
        : decision,
    paths: [path],
    warnings: weakenedTests(change),
    basis: await project.git.branch(),
    run: () =>
      watched(project, [path], summary, isWeakened(change), () => project.files.write(path, after, file)),
  };
}

export function editedText(path: string, before: string | null, call: ToolCall): string {
  const input = call.input as EditInput;
  if ("content" in input) return rewrittenText(path, before, input.content);
  const { old_string, new_string, replace_all } = input;
  if (old_string === "") {
    if (!before) return rewrittenText(path, before, new_string);
    throw new ToolError(
      `${path} already exists, and an empty old_string only creates. Quote the text to replace, or use write_file.`,
    );
  }
  if (before === null) {
    throw new ToolError(`${path} does not exist. Find it with search_code, or create it with write_file.`);
  }
  return replaceText(
    path,
    before,
    { old_string, new_string, replace_all: replace_all ?? false },
    MAX_FILE_BYTES,
  ).text;
}

function rewrittenText(path: string, before: string | null, content: string): string {
  if (content.length > MAX_FILE_BYTES)
    throw new ToolError(`That would grow ${path} past the limit of 10 MB.`);
  if (before && content.includes("[masked]") && !before.includes("[masked]"))
    throw new ToolError(
      `That would write [masked] over a secret in ${path}. Use edit_file for the other lines.`,
    );
  const after = before?.includes("\r\n") ? content.replace(/\r?\n/g, "\r\n") : content;
  if (after === before) throw new ToolError(`${path} already holds just that.`);
  return after;
}

/** A rewrite quotes nothing of what it replaces, so it can drop work that the model never saw. */
async function overwriting(project: Project, path: string, file: Snapshot | undefined, decision: Decision) {
  const version = versionOf(file?.text);
  if (version === versionOf(await project.git.committed(path))) return decision;
  // Git has both sides of a conflict.
  if (hasConflictMarkers(file?.text)) return decision;
  const [own] = await ownChanges(project, [path]);
  if (own && !own.mixed && version === savedVersion(project, path)) return decision;
  const action = `rewrite ${path}, which holds work of yours that is in no commit`;
  return raised(decision, {
    rule: "overwrite-work",
    reason: "Git can't bring back uncommitted work.",
    action,
  });
}

export async function proposeDeletion(project: Project, call: ToolCall): Promise<Proposal> {
  const written = (call.input as { path: string }).path;
  const decision = judgeCall(project, call);
  const { path, file } = await existingFile(project, written);
  const change = { path, before: file.text ?? "", after: null };
  // A test that was just written anew under another name has moved.
  const earlier = editsIn(project.log.request).filter(
    (it) => it.before === null && it.path !== path && isTest(it.path) && isTest(path),
  );
  const heirs = earlier.map((it) => ({ ...it, after: savedText(project, it.path) }));
  const [followed = change] = withMovesFollowed([change, ...heirs]);
  const moved = followed !== change && weakenedTests(followed, editsIn(project.log.events)).length === 0;
  const unsaved = versionOf(file.text ?? file.bytes) !== versionOf(await project.git.committed(path));
  return {
    subject: { kind: "delete", ...change, diff: unifiedDiff(change) },
    title: `Delete ${path}`,
    decision,
    paths: [path],
    warnings: [
      ...(moved ? [] : weakenedTests(change)),
      ...(unsaved ? [`${path} holds work that is in no commit.`] : []),
    ],
    basis: [await project.git.branch(), hashOf(file.bytes)],
    run: () =>
      watched(project, [path], `deleted ${path}`, !moved && isWeakened(change), () =>
        project.files.remove(path),
      ),
  };
}

export async function proposeMove(project: Project, call: ToolCall): Promise<Proposal> {
  const input = call.input as { path: string; to: string };
  const [from, to] = [realPath(project, input.path), realPath(project, input.to)];
  const decision = judgeCall(project, { tool: "move_file", input: { path: from, to } });
  const { file } = await existingFile(project, input.path);
  const target = join(project.root, to);
  if (lstatSync(target, { throwIfNoEntry: false }) || input.to.endsWith("/")) {
    throw new ToolError(
      `${input.to} exists or is a folder, and a move never overwrites. Give the file's whole new path.`,
    );
  }
  if (file.text !== undefined && versionOf(file.text) !== versionOf(file.bytes))
    throw new ToolError(`${from} has unsaved changes. Ask the user to save it first.`);
  const weakens =
    isTest(from) && !isTest(to) && isWeakened({ path: from, before: file.text ?? "", after: null });
  return {
    subject: { kind: "move", from, to },
    title: `Move ${from} to ${to}`,
    decision,
    paths: [from, to],
    warnings: weakens ? [`This weakens a test: no runner will find it as ${to}.`] : [],
    basis: [await project.git.branch(), hashOf(file.bytes)],
    run: () =>
      watched(project, [from, to], `moved ${from} to ${to}`, weakens, () => {
        mkdirSync(dirname(target), { recursive: true });
        renameSync(join(project.root, from), target);
      }),
  };
}

async function existingFile(project: Project, written: string): Promise<{ path: string; file: Snapshot }> {
  const path = realPath(project, written);
  const file = await project.files.read(path);
  if (file?.bytes === undefined) throw new ToolError(`${written} does not exist.`);
  if (lstatSync(resolve(project.root, written), { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new ToolError(`${written} is a link to ${path}. Name that file, or use run_command for the link.`);
  }
  return { path, file };
}

async function watched(
  project: Project,
  paths: string[],
  summary: string,
  weakens: boolean,
  act: () => Promise<void> | void,
): Promise<ActionResult> {
  const look = await project.watcher.watchFiles(paths);
  await act();
  const { changes, checkpoint } = await look();
  const done = {
    summary,
    paths,
    checkpoint,
    versions: versionsOf(changes),
    weakened: weakens ? paths.slice(0, 1) : [],
  };
  return { result: { output: `The user approved: ${summary}.` }, done };
}
