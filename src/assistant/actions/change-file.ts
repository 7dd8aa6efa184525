import { lstatSync } from "node:fs";
import { resolve } from "node:path";
import type { ToolCall } from "../../agent/model.js";
import { canEncode, UTF8 } from "../../input/decode.js";
import { replaceText } from "../../workspace/replace-text.js";
import { ToolError } from "../../workspace/tool.js";
import { hashOf } from "../consent/draft.js";
import type { Proposal } from "../consent/proposal.js";
import { diffSize, unifiedDiff } from "../files/diff.js";
import { MAX_FILE_BYTES, type Snapshot, versionOf } from "../files/project-files.js";
import { judgeCall, type Project, realPath } from "./project.js";
import { isWeakened, weakenedTests } from "./weakened-tests.js";

type EditInput = { path: string; old_string: string; new_string: string };

/** `pending` has the text that earlier drafts of the same response would leave. */
export async function proposeEdit(
  project: Project,
  call: ToolCall,
  pending?: ReadonlyMap<string, string | null>,
): Promise<Proposal> {
  const input = call.input as EditInput;
  const decision = judgeCall(project, call);
  const path = realPath(project, input.path);
  const file = await project.files.read(path);
  if (file && file.text === undefined) throw new ToolError(`${path} is a binary file, and can't be edited.`);
  const before = pending?.get(path) ?? file?.text ?? null;
  const after = editedText(path, before, input);
  if (!canEncode(after, file?.encoding ?? UTF8)) {
    throw new ToolError(`new_string has characters that the encoding of ${path} can't hold. Use escapes.`);
  }
  const change = { path, before, after };
  const diff = unifiedDiff(change);
  const summary = `${before === null ? "created" : "edited"} ${path} (${diffSize(diff)})`;
  return {
    subject: { kind: "edit", ...change, diff },
    title: `${before === null ? "Create" : "Edit"} ${path}`,
    decision,
    paths: [path],
    warnings: weakenedTests(change),
    basis: await project.git.branch(),
    async run() {
      await project.files.write(path, after, file);
      const versions = [{ path, before: versionOf(before), after: versionOf(after) }];
      return {
        result: { output: `The user approved: ${summary}.` },
        done: { summary, paths: [path], versions, weakened: isWeakened(change) ? [path] : [] },
      };
    },
  };
}

function editedText(path: string, before: string | null, { old_string, new_string }: EditInput): string {
  if (new_string.length + (before?.length ?? 0) > MAX_FILE_BYTES) {
    throw new ToolError(`The edit would grow ${path} past the limit of 10 MB.`);
  }
  if (old_string === "") {
    if (!before) return new_string;
    throw new ToolError(
      `${path} already exists, and an empty old_string only creates. Quote the text to replace.`,
    );
  }
  if (before === null) {
    throw new ToolError(
      `${path} does not exist. Find it with search_code, or create it with an empty old_string.`,
    );
  }
  return replaceText(path, before, { old_string, new_string }).text;
}

/** `keep` is handed the file just before it goes. */
export async function proposeDeletion(
  project: Project,
  call: ToolCall,
  keep: (path: string, file: Snapshot) => void,
): Promise<Proposal> {
  const written = (call.input as { path: string }).path;
  const decision = judgeCall(project, call);
  const path = realPath(project, written);
  const file = await project.files.read(path);
  if (file?.bytes === undefined) throw new ToolError(`${written} does not exist.`);
  if (lstatSync(resolve(project.root, written), { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new ToolError(
      `${written} is a link to ${path}. Name that file, or remove the link with run_command.`,
    );
  }
  const change = { path, before: file.text ?? "", after: null };
  const version = versionOf(file.bytes);
  const unsaved = version !== versionOf(await project.git.committed(path));
  return {
    subject: { kind: "delete", ...change, diff: unifiedDiff(change) },
    title: `Delete ${path}`,
    decision,
    paths: [path],
    warnings: [...weakenedTests(change), ...(unsaved ? [`${path} holds work that is in no commit.`] : [])],
    basis: [await project.git.branch(), hashOf(file.bytes)],
    async run() {
      keep(path, file);
      project.files.remove(path);
      const done = {
        summary: `deleted ${path}`,
        weakened: isWeakened(change) ? [path] : [],
        paths: [path],
        versions: [{ path, before: version, after: versionOf(null) }],
      };
      return { result: { output: `The user approved: ${done.summary}.` }, done };
    },
  };
}
