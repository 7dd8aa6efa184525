import { type Effect, isFileChange } from "../effects.js";
import type { Facts } from "../reading.js";
import { ReplayFacts } from "../replay-facts.js";
import type { Stream } from "./flow.js";
import { isUnknown } from "./unknown.js";

/** The files as the earlier parts of the same command leave them. */
export class CommandFiles implements Facts {
  private changed: ReplayFacts | undefined;
  private filled: Map<string, Stream> | undefined;

  constructor(private readonly before: Facts) {}

  exists(path: string): boolean | undefined {
    return isUnknown(path) ? undefined : (this.changed?.exists(path) ?? this.before.exists(path));
  }

  content(path: string): string | undefined {
    if (isUnknown(path)) return undefined;
    return this.wasChanged(path) ? this.changed?.content(path) : this.before.content(path);
  }

  realPath(path: string): string | undefined {
    return this.before.realPath?.(path);
  }

  wasChanged(path: string): boolean {
    return this.changed?.exists(path) !== undefined;
  }

  /** What was redirected into a file, so that moving it over its source can be told as an edit. */
  filling(path: string): Stream | undefined {
    return this.filled?.get(path);
  }

  fill(path: string, stream: Stream): void {
    this.filled ??= new Map();
    this.filled.set(path, stream);
  }

  learn(effects: readonly Effect[]): void {
    for (const effect of effects) {
      if (!isFileChange(effect)) continue;
      const { path } = effect;
      const content = effect.kind === "edit" || effect.kind === "move" ? this.content(path) : undefined;
      this.changed ??= new ReplayFacts();
      this.changed.learn([{ kind: "create", path, content }, effect]);
    }
  }
}
