import { beginsOperation, OPERATION_FILES, OPERATION_UNDER_WAY } from "../policy/git/discards.js";
import { isWithin } from "../policy/places.js";
import { cwdOf } from "../policy/step.js";
import { type Effect, isFileChange } from "../trace/effects.js";
import { isRooted, resolvePath } from "../trace/paths.js";
import type { Facts } from "../trace/reading.js";

/** What a call changes about whose files are whose. Paths are absolute. */
export interface FileClaim {
  path: string;
  own?: boolean;
  /** In place of `own`: what the call does with a file that may be the user's. */
  use?: "read" | "edited" | "written";
  time?: number;
}

const USES: Partial<Record<Effect["kind"], FileClaim["use"]>> = {
  read: "read",
  edit: "edited",
  overwrite: "written",
};
const UNCLEAR = /[*?[{$]|^~\w/;

/** The file that a program is told to write, as in `go build -o probe.exe`. */
export function namedOutput(effect: Effect, root: string | undefined): string | undefined {
  const argv = "argv" in effect ? effect.argv : [];
  const written = argv.find(
    (arg, at) => /^(?:-o|--output)$/.test(argv[at - 1] ?? "") && /^[\w./-]+\.\w+$/.test(arg),
  );
  return written && resolvePath(written, { root, cwd: cwdOf({ effect }) });
}

/** The files and folders that an agent made in this session, so that deleting them loses nothing of the user's. */
export class OwnFiles {
  constructor(
    private readonly recorded: () => readonly FileClaim[],
    private readonly facts: Facts,
    private readonly absolute: (path: string) => string,
  ) {}

  /** `effects` are those of the call at hand, which may make, move and delete a file in one go. */
  has(path: string, effects: readonly Effect[]): boolean {
    if (path.includes("$")) return false;
    const target = this.absolute(path);
    const claims = [...this.claims(), ...this.ownership(effects)];
    const covering = claims.findLastIndex((claim) => isWithin(claim.path, target));
    const holdsUsers = claims.slice(covering + 1).some((claim) => !claim.own && isWithin(target, claim.path));
    if (holdsUsers) return false;
    return claims[covering]?.own ?? this.isAbsent(path, effects);
  }

  /** What it has done with a file `since` a time, which is slow to find. */
  useOf(path: string, since: () => number): "seen" | "written" | undefined {
    const target = this.absolute(path);
    const ever = this.recorded().filter(({ path, use }) => path === target && use);
    const from = ever.length > 0 ? since() : 0;
    const uses = ever.filter(({ time = 0 }) => time >= from).map(({ use }) => use);
    if (uses.length === 0) return undefined;
    return uses.findLast((use) => use !== "read") === "written" ? "written" : "seen";
  }

  /** Ask before the call runs, while the disk still tells which files are new. */
  claimsOf(effects: readonly Effect[]): FileClaim[] {
    const uses = effects.flatMap((effect): FileClaim[] => {
      const use = USES[effect.kind];
      if (use === undefined || !("path" in effect) || /[*?$]/.test(effect.path)) return [];
      return [{ path: this.absolute(effect.path), use, time: Date.now() }];
    });
    return [...this.ownership(effects), ...uses];
  }

  private claims(): FileClaim[] {
    return this.recorded().filter(({ use }) => use === undefined);
  }

  private ownership(effects: readonly Effect[]): FileClaim[] {
    const moved: FileClaim[] = [];
    const made: FileClaim[] = [];
    for (const effect of effects) {
      if (effect.kind === "move") {
        const brought = [...this.claims(), ...made].findLast(({ path }) =>
          isWithin(path, this.absolute(effect.path)),
        );
        const own = brought?.own === true && this.isIntact(effect.path, moved);
        if (!own) moved.push({ path: this.absolute(effect.to), own });
        else if (this.facts.exists(effect.to) === false) made.push({ path: this.absolute(effect.to), own });
      } else if (effect.kind === "git") {
        // Git refuses to begin one while another waits.
        if (beginsOperation(effect) && !OPERATION_FILES.some((file) => this.facts.exists(file)))
          made.push({ path: this.absolute(OPERATION_UNDER_WAY), own: true });
      } else if (effect.kind === "create" || effect.kind === "overwrite") {
        if (this.isNew(effect.path)) made.push({ path: this.absolute(this.topNew(effect.path)), own: true });
      } else {
        const output = namedOutput(effect, undefined);
        if (output !== undefined && this.isNew(output)) made.push({ path: this.absolute(output), own: true });
      }
    }
    return [...made, ...moved];
  }

  /** Nothing of the user's has been moved into it. */
  private isIntact(path: string, moved: readonly FileClaim[]): boolean {
    const source = this.absolute(path);
    return ![...this.claims(), ...moved].some(
      (claim) => !claim.own && (isWithin(source, claim.path) || isWithin(claim.path, source)),
    );
  }

  private isNew(path: string): boolean {
    return !UNCLEAR.test(path) && this.facts.exists(path) === false;
  }

  /** Writing a file makes the folders above it too. */
  private topNew(path: string): string {
    const folder = path.slice(0, Math.max(path.lastIndexOf("/"), 0));
    return folder !== "" && this.isNew(folder) ? this.topNew(folder) : path;
  }

  /** If it isn't there, only the call itself can bring it, and git or a move could bring the user's work. */
  private isAbsent(path: string, effects: readonly Effect[]): boolean {
    const brings = (effect: Effect): boolean =>
      (effect.kind === "git" && effect.changesFiles === true) ||
      (isFileChange(effect) && effect.kind === "move") ||
      effect.kind === "opaque";
    // Beyond the project, a path that isn't there is a sign that the agent has lost its way.
    return !isRooted(path) && this.isNew(path) && !effects.some(brings);
  }
}
