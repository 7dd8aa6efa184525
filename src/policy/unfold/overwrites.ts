import type { Effect } from "../../trace/effects.js";
import type { Facts } from "../../trace/reading.js";
import { isGlob } from "../glob.js";
import { isTemplate } from "../secret-paths.js";
import type { Overwrite } from "../step.js";

/** Follows a call's effects in order, to tell which of them put something in the place of an existing file. */
export class Overwrites {
  private readonly read = new Set<string>();
  /** A script names a file in the same way when it only writes to it, so these excuse no typed text. */
  private readonly perhapsRead = new Set<string>();
  /** Files that the call has copied or written already, so that their old text is safe or is gone anyway. */
  private readonly settled = new Set<string>();
  private readonly written = new Set<string>();
  /** As in `[ -f .env ] || cp .env.example .env`. */
  private readonly tested = new Set<string>();
  private listed: string | undefined;

  /** `facts` take in what the earlier effects changed. */
  constructor(private readonly facts: Facts) {}

  next(effect: Effect, copied: string | undefined, guessed = false): Overwrite | undefined {
    if (effect.kind === "read" && !effect.probe) (guessed ? this.perhapsRead : this.read).add(effect.path);
    if (effect.kind === "exec" && /^(?:test|\[)$/.test(effect.argv[0] ?? "") && this.listed)
      this.tested.add(this.listed);
    this.listed = effect.kind === "list" ? effect.path : undefined;
    if (effect.kind !== "move" && effect.kind !== "overwrite" && effect.kind !== "create") return undefined;

    const path = effect.kind === "move" ? effect.to : effect.path;
    const source = effect.kind === "move" ? effect.path : copied;
    const isTyped = effect.kind === "overwrite" && !effect.generated && Boolean(effect.content?.trim());
    const isAgentsText = isTyped || (source !== undefined && this.written.has(source));
    const isTaken = isGlob(path) || (effect.kind !== "create" && this.facts.exists(path) === true);
    const onlyIfMissing = this.tested.has(path) && isTemplate(source ?? "");
    const replaces = isTaken && !this.settled.has(path) && !onlyIfMissing;
    this.settled.add(path);
    this.written.add(path);
    if (copied !== undefined) this.settled.add(copied);
    const text = isTyped ? effect.content : undefined;
    const wasRead = this.read.has(path) || (!isTyped && this.perhapsRead.has(path));
    return replaces ? { path, source, text, isAgentsText, wasRead } : undefined;
  }
}
