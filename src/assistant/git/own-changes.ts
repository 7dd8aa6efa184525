import { decodeFile } from "../../input/decode.js";
import type { Project } from "../actions/project.js";
import type { FileVersions } from "../events.js";
import { versionOf } from "../files/project-files.js";

/** Stands for a file's version where it was the same as in the last commit. */
export const COMMITTED = "committed";

export interface OwnChange {
  path: string;
  /** Someone else has changed the file too. */
  mixed: boolean;
}

/** Which of these uncommitted files hold a change that was approved in this conversation. */
export async function ownChanges(project: Project, dirty: readonly string[]): Promise<OwnChange[]> {
  const histories = new Map<string, FileVersions[]>();
  for (const event of project.log.events) {
    if (event.type === "executed" && event.draft.kind === "commit") {
      for (const path of event.draft.paths) histories.delete(path);
    } else if (event.type === "executed") {
      for (const step of event.versions ?? [])
        histories.set(step.path, [...(histories.get(step.path) ?? []), step]);
    } else if (event.type === "undo" && !histories.get(event.path)?.pop()) {
      // Undoing what is already committed is a change of its own.
      const { path, before, after } = event;
      histories.set(path, [{ path, before: versionOf(before), after: versionOf(after) }]);
    }
  }
  const own: OwnChange[] = [];
  for (const path of dirty) {
    const history = histories.get(path) ?? [];
    if (history.length === 0) continue;
    const head = versionOf(await project.git.committed(path));
    // The user may have committed some of the steps themselves.
    const steps = history.slice(history.findLastIndex(({ after }) => after === head) + 1);
    if (steps.length === 0) continue;
    const starts = [
      ...steps.map(({ before }) => (before === COMMITTED ? head : before)),
      savedVersion(project, path),
    ];
    const ends = [head, ...steps.map(({ after }) => after)];
    own.push({ path, mixed: starts.some((version, at) => version !== ends[at]) });
  }
  return own;
}

export async function committedText({ git }: Project, path: string): Promise<string | null> {
  const bytes = await git.committed(path);
  return (bytes && decodeFile(bytes)?.text) ?? null;
}

export function savedVersion({ files }: Project, path: string): string {
  try {
    return versionOf(files.readSaved(path)?.bytes);
  } catch {
    // A link, a submodule or a very large file.
    return "unread";
  }
}
