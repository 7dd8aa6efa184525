import { isWithin } from "../../policy/places.js";
import { quickHash } from "../../text/quick-hash.js";
import type { FileAct } from "./acts.js";
import type { Timeline } from "./timeline.js";

const KEPT_CHANGES = 30;

interface Change {
  at: number;
  /** Absent for one that can no longer be taken back. */
  path?: string;
  made?: true;
  /** Names the edit that would undo it. */
  undo?: number;
}

/** A fact whose time is that of the last change which has not been taken back. Its mark lists those changes. */
export class StandingChanges {
  private readonly changes: Change[];

  /** What came before `settled` is in a commit, so undoing it is a change of its own. */
  constructor(
    private readonly timeline: Timeline,
    private readonly fact: string,
    private readonly settled: number,
  ) {
    const mark = timeline.get(fact);
    this.changes = mark?.text ? JSON.parse(mark.text) : mark ? [{ at: mark.at }] : [];
  }

  add({ event, path, existed, texts }: FileAct): void {
    const own = this.changes.filter((it) => it.at > this.settled && it.path === path);
    const [before, after] = texts ?? [];
    if (event === "delete" && own[0]?.made) this.drop(own);
    else if (before !== undefined && own.at(-1)?.undo === editName(before, after)) this.drop(own.slice(-1));
    else {
      const undo = before === undefined ? undefined : editName(after, before);
      this.save([...this.changes, { at: this.timeline.now(), path, made: !existed || undefined, undo }]);
    }
  }

  /** These files and folders are as they were at the last commit, or before they were made. */
  restore(paths: readonly string[], which: "old" | "made"): void {
    const recent = this.changes.filter(({ at }) => at > this.settled);
    const isMade = (path: string): boolean => recent.find((it) => it.path === path)?.made === true;
    const gone = recent.filter(
      ({ path }) => path && isMade(path) === (which === "made") && paths.some((it) => isWithin(it, path)),
    );
    if (gone.length > 0) this.drop(gone);
  }

  private drop(gone: readonly Change[]): void {
    this.save(this.changes.filter((it) => !gone.includes(it)));
  }

  private save(changes: readonly Change[]): void {
    const forgotten = changes.at(-KEPT_CHANGES - 1);
    const kept = [...(forgotten ? [{ at: forgotten.at }] : []), ...changes.slice(-KEPT_CHANGES)];
    this.timeline.set(this.fact, { at: kept.at(-1)?.at ?? -1, text: JSON.stringify(kept) });
  }
}

function editName(from = "", to = ""): number {
  return quickHash(`${from.trim()}\0${to.trim()}`);
}
