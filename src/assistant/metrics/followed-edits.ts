import type { EditEntry, Entry, Reversal } from "../journal/entries.js";

export const REVERSAL_WINDOW_MS = 24 * 3_600_000;

/** An accepted edit, with what the journal says has become of it. */
export interface FollowedEdit extends EditEntry {
  time: number;
  undoneAt?: number;
  reversal?: Reversal;
  /** What became of it is noted, and the files need no further look. */
  settled: boolean;
}

export function followedEdits(entries: readonly Entry[]): FollowedEdit[] {
  const edits = new Map<string, FollowedEdit>();
  for (const entry of entries) {
    const time = Date.parse(entry.time);
    if (entry.type === "edit") {
      edits.set(entry.edit, { ...entry, time, settled: false });
    } else if (entry.type === "undo") {
      const edit = [...edits.values()].findLast(
        ({ id, path, undoneAt }) => id === entry.id && path === entry.path && undoneAt === undefined,
      );
      if (edit === undefined) continue;
      edit.undoneAt = time;
      edit.reversal ??= { by: "undo", at: entry.time };
      edit.settled = true;
    } else if (entry.type === "reversal" || entry.type === "kept") {
      const edit = edits.get(entry.edit);
      if (edit === undefined || edit.settled) continue;
      if (entry.type === "reversal") edit.reversal = { by: entry.by, at: entry.at };
      edit.settled = true;
    }
  }
  return [...edits.values()];
}
