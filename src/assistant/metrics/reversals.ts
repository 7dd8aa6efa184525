import type { Entry, EntryBody, Reversal } from "../journal/entries.js";
import { storedText } from "../journal/read-journal.js";
import { FileHistory } from "./file-history.js";
import { type FollowedEdit, followedEdits, REVERSAL_WINDOW_MS } from "./followed-edits.js";
import { type UndoneIn, undoing } from "./undoing.js";

/** Git keeps whole seconds, and writes a file a moment before it records why. */
const SAME_MOMENT_MS = 2000;
const MAX_RENAME_CANDIDATES = 200;

type Note = Extract<EntryBody, { type: "reversal" | "kept" }>;

interface Sighting {
  by: Reversal["by"];
  time: number;
}

/** Looks at the files and at git for each edit that is not settled yet, and gives what is to be noted. */
export function findReversals(root: string, entries: readonly Entry[], now: Date): Note[] {
  const edits = followedEdits(entries);
  const history = new FileHistory(root);
  return edits.flatMap((edit): Note[] => {
    if (edit.settled) return [];
    const ofFile = edits.filter(({ path }) => path === edit.path);
    const seen = firstSighting(root, edit, ofFile, history, now.getTime());
    if (seen)
      return [{ type: "reversal", edit: edit.edit, by: seen.by, at: new Date(seen.time).toISOString() }];
    return now.getTime() - edit.time > REVERSAL_WINDOW_MS ? [{ type: "kept", edit: edit.edit }] : [];
  });
}

function firstSighting(
  root: string,
  edit: FollowedEdit,
  ofFile: readonly FollowedEdit[],
  history: FileHistory,
  now: number,
): Sighting | undefined {
  const { path, head } = edit;
  const index = ofFile.indexOf(edit);
  const undoneIn = undoingOf(root, edit, ofFile.slice(0, index));
  if (undoneIn === undefined) return undefined;
  const undoneInStored = (name: FollowedEdit["before"]) => {
    const text = storedText(root, name);
    return text !== undefined && undoneIn(text);
  };
  const later = ofFile.slice(index + 1);
  const byAssistant = (time: number) =>
    later
      .filter((other) => other.time - SAME_MOMENT_MS <= time && time < (other.undoneAt ?? Infinity))
      .some(({ before, after }) => undoneInStored(after) && !undoneInStored(before));
  const since = ({ time }: { time: number }) => time > edit.time - SAME_MOMENT_MS;
  const holds = (revision: string) => undoneIn(history.at(revision, path)) === false;

  const sightings: Sighting[] = history
    .commits(path, head)
    .filter((commit) => since(commit) && undoneIn(history.at(commit.name, path)) && holds(`${commit.name}^`))
    .map(({ time }) => ({ by: "git", time: Math.max(time, edit.time) }));

  // A later edit shows the file as it was then, which is news if someone had changed it since the one before.
  const byHand = later
    .filter((other, at) => other.before !== ofFile[index + at]?.after && other.head === head)
    .filter((other) => undoneInStored(other.before))
    .map(({ time }) => time);
  const disk = history.onDisk(path);
  // A copy that kept its old time says only that the reversal has happened by now.
  if (disk && undoneIn(disk.text)) byHand.push(since(disk) ? Math.min(disk.time, now) : now);
  const putAside = () =>
    !holds("HEAD") && history.shelves().some((shelf) => since(shelf) && holds(shelf.name));
  if (byHand.length > 0 && !putAside()) {
    const reset = history.lastReset() ?? Number.NaN;
    for (const time of byHand) {
      if (sightings.some((commit) => commit.by === "git" && commit.time - time < SAME_MOMENT_MS)) continue;
      sightings.push({ by: Math.abs(reset - time) < SAME_MOMENT_MS ? "git" : "hand", time });
    }
  }

  const [first] = sightings.filter(({ time }) => !byAssistant(time)).sort((a, b) => a.time - b.time);
  return first && !(disk?.text === null && wasRenamed(root, edit, history)) ? first : undefined;
}

/** Going back to before a whole series of edits undoes each, though a later one's own "before" never returns. */
function undoingOf(root: string, edit: FollowedEdit, earlier: readonly FollowedEdit[]): UndoneIn | undefined {
  const [before, after] = [edit.before, edit.after].map((name) => storedText(root, name));
  if (before === undefined || after === undefined) return undefined;
  const undoneIn = undoing(before, after);
  const starts: (string | null)[] = [];
  let name = edit.before;
  for (const other of earlier.toReversed()) {
    if (other.after !== name) continue;
    name = other.before;
    const start = storedText(root, name);
    if (start !== undefined && start !== after) starts.push(start);
  }
  return (text) =>
    starts.some((start) => sameWords(start, text) && !sameWords(after, text)) || undoneIn(text);
}

function sameWords(one: string | null, other: string | null): boolean {
  return one?.replace(/\s+/g, "") === other?.replace(/\s+/g, "");
}

function wasRenamed(root: string, edit: FollowedEdit, history: FileHistory): boolean {
  const after = storedText(root, edit.after);
  if (typeof after !== "string") return false;
  const lacksIt = undoing(null, after);
  return history
    .newFiles(edit.head)
    .slice(0, MAX_RENAME_CANDIDATES)
    .map((path) => history.onDisk(path)?.text)
    .some((text) => typeof text === "string" && text.length < 2 * after.length && !lacksIt(text));
}
