import { excerpt } from "../text/excerpt.js";
import { commandLine } from "../text/shell-word.js";
import type { Effect } from "../trace/effects.js";
import { baseName, resolvePath } from "../trace/paths.js";
import type { PolicyContext, PolicyFacts } from "./context.js";
import type { GitView } from "./git/git-view.js";
import { expandGlob, isGlob } from "./glob.js";

/** No file system takes a longer path. */
const MAX_PATH_CHARS = 4096;

/** A file that an effect touches. */
export interface Target {
  /** As the call names it. */
  path: string;
  /** Where that leads, through globs and symlinks. */
  real: readonly string[];
  /** False if it may lead somewhere else too. */
  known: boolean;
}

/** How a step is reached. */
export interface Route {
  /** The commands that start it, outermost first. */
  callers: ReadonlyArray<readonly string[]>;
  /** It is part of a script that runs tests or checks. */
  inCheck?: boolean;
  /** It is read out of text that only looks like a command, so it counts only if it is tier 3 or 4. */
  guessed?: boolean;
  /** It runs on another machine or in a container, which this command reaches: "`ssh db`". */
  host?: string;
  /** The text that it is fed, typed or from a file. */
  input?: string;
}

/** A write or a move to a path that is taken already. */
export interface Overwrite {
  path: string;
  /** What is copied or moved there. */
  source?: string;
  /** The agent typed the new text, or made it earlier in the call. */
  isAgentsText: boolean;
  /** The new text, where the call spells it out. */
  text?: string;
  /** The call reads the old text first. */
  wasRead: boolean;
}

/** One effect, with all that the rules need to know of it. */
export interface Step extends Route {
  effect: Effect;
  /** Empty unless it runs a program. */
  argv: readonly string[];
  reads: readonly Target[];
  changes: readonly Target[];
  /** It only starts scripts, which were read and are the next steps. */
  followed?: boolean;
  /** The shell loads the file, which shows nothing of it. */
  sourced?: boolean;
  /** The file that it is a copy of. */
  copyOf?: string;
  overwrite?: Overwrite;
  git?: GitView;
}

export function argvOf(effect: Effect): readonly string[] {
  if (effect.kind === "git") return ["git", effect.op, ...effect.args];
  return "argv" in effect ? effect.argv : [];
}

export function cwdOf({ effect }: Pick<Step, "effect">): string {
  return ("cwd" in effect && effect.cwd) || ".";
}

/** A path as the step's command wrote it, in the form that effects use. */
export function pathIn(step: Step, written: string, { root }: PolicyContext): string {
  return resolvePath(written, { root, cwd: cwdOf(step) });
}

/** The name that a file system which ignores case would find the program by. */
export function programName(written = ""): string {
  return baseName(written.replaceAll("\\", "/"))
    .toLowerCase()
    .replace(/\.(?:exe|cmd)$|(?<=.)@[\w.^~-]+$/, "");
}

export function running({ argv }: Pick<Step, "argv">): string {
  return `\`${excerpt(commandLine(argv), 200)}\``;
}

export function targetOf(path: string, facts: PolicyFacts, changed: boolean): Target {
  if (path.length > MAX_PATH_CHARS)
    return { path: `${path.slice(0, 200)}…${path.slice(-200)}`, real: [], known: false };
  // `**` stands for whatever a search found. Listing all that it could be would name files that aren't touched.
  const vague = path.includes("**") && (!changed || /^\*+$/.test(baseName(path)));
  const matched = isGlob(path) && !vague && !facts.exists(path) ? expandGlob(path, facts) : undefined;
  const real = (matched?.paths.length ? matched.paths : [path]).map((it) => facts.realPath(it));
  const found = real.filter((it) => it !== undefined);
  return {
    path,
    real: found.length > 0 ? found : [path],
    known: found.length === real.length && matched?.complete !== false,
  };
}

export function listed(names: readonly string[], most = 12): string {
  if (names.length > most) return `${names.slice(0, most).join(", ")} and ${names.length - most} more`;
  return names.length > 1 ? `${names.slice(0, -1).join(", ")} and ${names.at(-1)}` : (names[0] ?? "");
}

/** Names the targets that pass a test, as written or where they lead. */
export function naming(targets: readonly Target[], test: (path: string) => boolean): string | undefined {
  const names = targets.flatMap(({ path, real }) => {
    const hits = real.filter(test);
    if (hits.length === 0) return test(path) ? [path] : [];
    return isGlob(path) || hits[0] === path || path[0] === "~" ? hits : [`${hits[0]} (through ${path})`];
  });
  return names.length > 0 ? listed(names) : undefined;
}
