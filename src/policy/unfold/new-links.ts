import { type Effect, isFileChange } from "../../trace/effects.js";
import { resolvePath } from "../../trace/paths.js";
import { Options } from "../../trace/shell/options.js";
import { COPY_VALUED } from "../../trace/shell/programs/file-changers.js";
import { cwdOf, programName } from "../step.js";

/** Links that earlier steps of a call make, which the disk doesn't show yet. */
export class NewLinks {
  private readonly targets = new Map<string, string>();
  /** `ln` is read as its own effect, and then a write for each of its sources, in order. */
  private sources: string[] = [];
  /** What the sources are relative to, unless it is each link's own folder. */
  private cwd: string | undefined;

  constructor(private readonly root: string | undefined) {}

  learn(effect: Effect): void {
    if (!isFileChange(effect)) {
      const isLink = effect.kind === "exec" && programName(effect.argv[0]) === "ln";
      const options = new Options(isLink ? effect.argv.slice(1) : [], COPY_VALUED);
      const { operands } = options;
      const allSources = operands.length === 1 || options.has("-t", "--target-directory");
      const fromLink = options.has("-s", "--symbolic") && !options.has("-r", "--relative");
      this.sources = allSources ? [...operands] : operands.slice(0, -1);
      this.cwd = fromLink ? undefined : cwdOf({ effect });
      return;
    }
    const source = this.sources.shift();
    if (source === undefined) return;
    const cwd = this.cwd ?? (effect.path.slice(0, Math.max(effect.path.lastIndexOf("/"), 0)) || ".");
    this.targets.set(effect.path, this.follow(resolvePath(source, { root: this.root, cwd })));
  }

  follow(path: string): string {
    for (const [link, target] of this.targets) {
      if (path === link || path.startsWith(`${link}/`))
        return resolvePath(target + path.slice(link.length), { root: this.root, cwd: "." });
    }
    return path;
  }
}
