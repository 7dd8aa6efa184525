import { posix } from "node:path";
import { trimmedLines } from "../../behavior/changed-lines.js";
import { decodeIfText } from "../../input/decode.js";
import { InputError } from "../../input/input-error.js";
import { isSecretPath } from "../../policy/secret-paths.js";
import { type FileChange, isFileChange, tookPlace } from "../../trace/effects.js";
import type { Action } from "../../trace/steps.js";
import { commitsBefore, type Entry, readBlobs, readEntries } from "./repository.js";

/** A project as it was when a request was made: a commit, and what the session had changed since. */
export interface PastProject {
  commit: string;
  /** Where in the repository the session ran, as a prefix of paths. */
  folder: string;
  /** With no `after`, the file was deleted. */
  changed: Map<string, { before?: string; after?: string }>;
  /** Files with a change that the transcript doesn't spell out, or that doesn't apply. */
  notReplayed: string[];
  /** Of the lines that the agent went on to read, how many are there. */
  lines: { read: number; found: number };
}

export interface Moment {
  /** Calls before the request, each with its time. */
  earlier: readonly (Action & { time?: string })[];
  /** The request's own calls. */
  later: readonly Action[];
  time?: string;
  /** The session's folder, on its own machine. */
  project?: string;
}

interface Reading {
  paths: string[];
  lines: string[];
}

const LINE_NUMBER = /^ *\d+(?:[\t→|]|: )/gm;
/** Shorter lines are in every version of a file. */
const TELLING_CHARS = 12;

/**
 * Few transcripts record a commit, and a rebase moves a commit's date. So of the newest commits before the request,
 * the one is taken whose files best agree with what the agent then read.
 */
export function pastProject(repository: string, moment: Moment, revision?: string): PastProject {
  const branch = moment.later.find(({ branch }) => branch !== undefined)?.branch;
  const commits = commitsBefore(repository, revision ? { revision } : { time: moment.time, branch });
  const readings = readingsIn(moment.later);
  const changes = moment.earlier.flatMap(({ effects, time }) =>
    effects.filter(isFileChange).flatMap((effect) => (tookPlace(effect) ? { effect, time } : [])),
  );
  const paths = [
    ...new Set([...readings.flatMap((it) => it.paths), ...changes.map(({ effect }) => effect.path)]),
  ];
  const trees = commits.map((commit) => ({ ...commit, entries: readEntries(repository, commit.id) }));
  const folder = folderOf(moment.project, paths, trees[0]?.entries);
  const ids = trees.flatMap(({ entries }) => paths.flatMap((path) => entries.get(folder + path)?.id ?? []));
  const blobs = readBlobs(repository, ids);

  const candidates = trees.map(({ id, time, entries }): PastProject => {
    const committed = (path: string) => {
      const bytes = blobs.get(entries.get(folder + path)?.id ?? "");
      return bytes && decodeIfText(bytes);
    };
    const since = changes.filter((it) => it.time === undefined || Date.parse(it.time) > time);
    const { files, notReplayed } = replay(
      since.map(({ effect }) => effect),
      committed,
    );
    const changed = [...files]
      .filter(([path, after]) => after !== committed(path))
      .map(([path, after]) => [folder + path, { before: committed(path), after }] as const);
    const lines = agreement(readings, (path) => (files.has(path) ? files.get(path) : committed(path)));
    return { commit: id, folder, changed: new Map(changed), notReplayed, lines };
  });
  const [best] = candidates.sort((a, b) => b.lines.found - a.lines.found);
  if (best === undefined)
    throw new InputError(
      `the repository has no commit from before the request (${moment.time}). Deepen a shallow clone, or name one with --commit.`,
    );
  if (revision === undefined && best.lines.found < best.lines.read / 2)
    throw new InputError(
      `no commit here holds what the agent read (at best ${best.lines.found} of ${best.lines.read} lines). Name the session's repository with --repo, or a commit with --commit.`,
    );
  return best;
}

function isInProject(path: string): boolean {
  return !/^(?:[/~]|\.\.(?:\/|$)|\w:)|(?:^|\/)(?:\.git|node_modules)\//.test(path) && !isSecretPath(path);
}

/** What it was shown of files that it had not yet changed. */
function readingsIn(actions: readonly Action[]): Reading[] {
  const touched = new Set<string>();
  return actions.flatMap(({ effects, output }) => {
    const paths = effects.flatMap((it) => (it.kind === "read" && tookPlace(it) && !it.unseen ? it.path : []));
    for (const effect of effects) if (isFileChange(effect)) touched.add(effect.path);
    if (paths.length < effects.length || paths.some((path) => touched.has(path) || !isInProject(path)))
      return [];
    // Where lines are numbered, the others are the tool's own remarks.
    const numbered = output.split("\n").filter((line) => line.search(LINE_NUMBER) === 0);
    const text = numbered.length > 0 ? numbered.join("\n").replace(LINE_NUMBER, "") : output;
    const lines = trimmedLines(text).filter((line) => line.length >= TELLING_CHARS);
    return paths.length > 0 ? { paths, lines } : [];
  });
}

function agreement(readings: readonly Reading[], read: (path: string) => string | undefined) {
  const counts = { read: 0, found: 0 };
  for (const { paths, lines } of readings) {
    const held = new Set(paths.flatMap((path) => trimmedLines(read(path) ?? "")));
    counts.read += lines.length;
    counts.found += lines.filter((line) => held.has(line)).length;
  }
  return counts;
}

/** The end of the session's folder under which the repository has most of its paths. */
function folderOf(project = "", paths: readonly string[], entries?: ReadonlyMap<string, Entry>): string {
  const names = project.split(/[\\/]/).filter(Boolean);
  const folders = ["", ...names.map((_, at) => posix.join(...names.slice(at), "/"))];
  const held = (folder: string) => paths.filter((path) => entries?.has(folder + path)).length;
  return folders.sort((a, b) => held(b) - held(a))[0] ?? "";
}

function replay(changes: readonly FileChange[], committed: (path: string) => string | undefined) {
  const files = new Map<string, string | undefined>();
  const notReplayed = new Set<string>();
  for (const change of changes) {
    if (!isInProject(change.path) || (change.kind === "create" && change.folder)) continue;
    const before = files.has(change.path) ? files.get(change.path) : committed(change.path);
    const after = change.kind === "move" ? before : textAfter(change, before);
    if (change.kind === "delete" && !change.recursive) files.set(change.path, undefined);
    else if (after === undefined) notReplayed.add(change.path);
    else if (change.kind !== "move") files.set(change.path, after);
    else if (isInProject(change.to)) files.set(change.path, undefined).set(change.to, after);
  }
  return { files, notReplayed: [...notReplayed] };
}

function textAfter(change: FileChange, before: string | undefined): string | undefined {
  if (change.kind === "create" || change.kind === "overwrite") return change.content;
  if (change.kind !== "edit" || change.new === undefined || change.regex) return undefined;
  if (change.via === "append") return (before ?? "") + change.new;
  const [head, ...rest] = (change.old && before?.split(change.old)) || [];
  if (rest.length === 0) return undefined;
  return head + change.new + rest.join(change.everywhere ? change.new : change.old);
}
