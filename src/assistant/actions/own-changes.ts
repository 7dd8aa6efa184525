import { decodeFile } from "../../input/decode.js";
import { stashChanges, turnsOf } from "../changes/turns.js";
import type { TextChange } from "../consent/draft.js";
import { type AssistantEvent, type FileVersions, isChange } from "../events.js";
import { versionOf } from "../files/project-files.js";
import { positionOf, stashesOf } from "../git/position.js";
import type { GitStanding } from "../report.js";
import type { Project } from "./project.js";

/** In older conversations, it stands for a file's version where that was the last commit's. */
const COMMITTED = "committed";

export interface OwnChange {
  path: string;
  /** Someone else has changed the file too. */
  mixed: boolean;
}

/** Which of these uncommitted files hold a change that was approved in this conversation. */
export async function ownChanges(project: Project, dirty: readonly string[]): Promise<OwnChange[]> {
  const { events } = project.log;
  const standing = new Set(turnsOf(events).flatMap(({ actions }) => actions));
  const histories = new Map<string, FileVersions[]>();
  for (const event of events.filter(isChange)) {
    if (!standing.has(event) && !("undid" in event)) continue;
    for (const step of event.versions ?? [])
      histories.set(step.path, [...(histories.get(step.path) ?? []), step]);
    if (event.type === "executed" && event.draft.kind === "commit")
      for (const path of event.draft.paths) histories.delete(path);
  }
  const own: OwnChange[] = [];
  for (const path of dirty) {
    const history = histories.get(path) ?? [];
    if (history.length === 0) continue;
    const head = versionOf(await project.git.committed(path));
    // The user may have committed some of the steps themselves. One that kept the text changed the mode.
    const last = history.findLastIndex(({ before, after }) => after === head && before !== after);
    const steps = history.slice(last + 1);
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

/** The edits and deletions that these events tell of. */
export function editsIn(events: readonly AssistantEvent[]): TextChange[] {
  return events.flatMap((it) => (it.type === "executed" && "before" in it.draft ? [it.draft] : []));
}

/** `undefined` outside a repository. */
export async function gitStanding(project: Project): Promise<GitStanding | undefined> {
  const { git, log } = project;
  const [position, files, remotes] = await Promise.all([
    positionOf(git),
    git.dirtyFiles(),
    git.ask("remote"),
  ]);
  if (position === undefined) return undefined;
  const dirty = [...new Set(files?.map(({ path }) => path))];
  const own = (await ownChanges(project, dirty)).map(({ path }) => path);
  const made = log.events.filter(isChange).flatMap((event) => {
    const moved = event.checkpoint?.git;
    if (moved === undefined) return "sha" in event ? [event.sha] : [];
    // A switch finds the other branch's commits there.
    const draft = event.type === "executed" ? event.draft : undefined;
    const switches = draft?.kind === "command" && draft.aims?.every((aim) => aim === "git switch");
    return switches || moved.before.head === moved.after.head ? [] : [moved.after.head];
  });
  const local = async (...range: string[]): Promise<string[]> => {
    const found =
      remotes && made.length > 0 && (await git.ask("rev-list", ...range, "--not", "--remotes", "--"));
    return found ? found.split("\n") : [];
  };
  const [commits, elsewhere] = await Promise.all([local("HEAD"), local("--branches", "^HEAD")]);
  const stashed = stashChanges(log.events.filter(isChange)).added;
  return {
    stashed: stashesOf(position).flatMap((entry, at) => (stashed.includes(entry) ? `stash@{${at}}` : [])),
    own,
    others: dirty.filter((path) => !own.includes(path)),
    unpushed: commits.some((commit) => made.includes(commit)) ? commits.length : 0,
    unpushedElsewhere: elsewhere.some((commit) => made.includes(commit)),
    underWay: position.underWay,
  };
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
