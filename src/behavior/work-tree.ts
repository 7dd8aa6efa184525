import { allMatches } from "../text/all-matches.js";
import { type Effect, isFileChange, isUnknownWork, tookPlace } from "../trace/effects.js";
import { Recent } from "../trace/recent.js";
import type { Action } from "../trace/steps.js";

const KEPT_PATHS = 20_000;
const MAX_LISTED = 200;
const STATUS_LINE = /^(?:[ MADR][MD]|[MADR] |\?\?) (\S+)$|^\t(?:(?:modified|deleted|new file): +)?(\S+)$/gm;

/** Whose the uncommitted work is, as far as the trace shows. An agent and its sub-agents share it. */
export class WorkTree {
  /** What `git status` listed before the agent could have changed it. Absent until one has run. */
  usersWork: string[] | undefined;
  /** Some file has been changed by the agent. */
  hasChanged = false;
  hasCommitted = false;
  private readonly touched = new Recent<"made" | "changed">(KEPT_PATHS);
  /** Something ran that may have changed any file. */
  private hasUnseenWork = false;

  /** The agent made it, or the folder that it is in. */
  isOwn(path: string): boolean {
    return this.marksOn(path).includes("made");
  }

  /** The agent changed it, or moved or deleted the folder that it is in. */
  isTouched(path: string): boolean {
    return this.marksOn(path).length > 0;
  }

  /** Lost events may hold any change. */
  noteGap(): void {
    this.hasUnseenWork = true;
  }

  learn({ output }: Action, effects: readonly Effect[], isNew: (path: string) => boolean): void {
    for (const effect of effects) {
      this.hasCommitted ||= effect.kind === "git" && effect.op === "commit";
      if (isFileChange(effect) && effect.failure === undefined) {
        const path = effect.kind === "move" ? effect.to : effect.path;
        this.touched.set(path, isNew(path) || this.isOwn(effect.path) ? "made" : "changed");
        if (effect.kind === "move") this.touched.set(effect.path, "changed");
        this.hasChanged = true;
        this.hasUnseenWork ||= /[*$]/.test(path) || (effect.kind === "edit" && effect.via === "format");
      } else if (effect.kind === "git" && tookPlace(effect) && effect.cwd === undefined) {
        if (effect.op === "status" && !this.hasUnseenWork) this.usersWork ??= this.listedIn(output);
        else if (effect.op === "commit" || effect.changesFiles) this.usersWork &&= [];
        this.hasUnseenWork ||= effect.changesFiles === true;
      } else
        this.hasUnseenWork ||= isUnknownWork(effect) || (effect.kind === "check" && effect.what === "build");
    }
    if (this.usersWork?.length) this.usersWork = this.usersWork.filter((path) => !this.isTouched(path));
  }

  private marksOn(path: string): string[] {
    const marks: string[] = [];
    for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1)) {
      const mark = this.touched.get(path.slice(0, end));
      if (mark !== undefined) marks.push(mark);
    }
    return marks;
  }

  private listedIn(output: string): string[] {
    const listed = allMatches(STATUS_LINE, output.slice(0, 20_000)).map(
      ([, short, long]) => short ?? long ?? "",
    );
    // An untracked folder may hold what the agent wrote.
    return listed.filter((path) => !(path.endsWith("/") && this.hasChanged)).slice(0, MAX_LISTED);
  }
}
