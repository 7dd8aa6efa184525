import { type Effect, type EffectOf, type LineRange, tookPlace } from "../trace/effects.js";
import { baseName } from "../trace/paths.js";
import { beforeAndAfter, trimmedLines } from "./changed-lines.js";
import { isCode } from "./file-kinds.js";
import { samePath } from "./known-files.js";
import type { Ledger } from "./ledger.js";
import { type Shown, someLineWith } from "./shown-text.js";

const MAX_FRAGMENTS = 24;
/** Tools show some context around the lines that were asked for. */
const NEARBY_LINES = 10;
const TELLING_CHARS = 12;
/** Text this long is unlikely to stand in an unrelated output by chance. */
const DISTINCTIVE_CHARS = 16;

const MAX_LINE_CHARS = 240;
const STRETCH = /.{24}/g;
const LINE_NUMBERS = /^ *\d+[\t→|:]/gm;
/** What `ls -l` puts before the name of a file that isn't empty. */
const LONG_LISTING = /^-[rwx-]{9}\S? +\d+ +\S+ +\S+ +[1-9]\S* .* /;
const REGEX_SYNTAX = /\\[a-zA-Z0-9(){}|+?<>]|\[[^\]]*\]|\{[\d,]*\}|(?<!\\)[.*+?^$()|]/;
const MESSAGE_LINE =
  /^\s*(?:[\w.]*(?:error|warning|exception)\b|note:|help:|E\s)|: (?:error|warning)\b|\berror TS\d/i;
const CODE_LINE =
  /^\s*(?:>?\s*\d+\s*[|:\t]|\d+\s{2,})|^(?:\t| {2,})[^\s*-]|[;{]\s*$|^\s*(?:import|from|use|def|fn|pub|const|let|var|export|return|class)\b[^.]*(?:[=:({]|\bimport\b)|^\s*[\w.]+(?:: [\w[\]]+)? = \S+$/;
const WHOLE_STATEMENT = /\s.*[;{:]$|\s=\s|^(?:import|from|use|return) \S/;

/** The longest lines of the text that an edit replaces. */
export function fragmentsOf({ old, regex }: EffectOf<"edit">): string[] {
  if (old === undefined) return [];
  const text = regex ? old.split(REGEX_SYNTAX).join("\n").replaceAll("\\", "") : old;
  const lines = trimmedLines(text).filter((line) => /\w/.test(line));
  // "return;" stands in every output, so it speaks only for an edit that has nothing longer.
  const telling = lines.filter((line) => line.length >= TELLING_CHARS);
  return (telling.length > 0 ? telling : lines).sort((a, b) => b.length - a.length).slice(0, MAX_FRAGMENTS);
}

function isAbout(effect: Effect, path: string): boolean {
  if (effect.failure !== undefined) return false;
  if (effect.kind === "search") return effect.paths.some((searched) => samePath(searched, path));
  return (effect.kind === "read" || effect.kind === "edit") && samePath(effect.path, path);
}

/** Its output holds only what its effects say: those files' lines, or names. */
function isAccountedFor(effect: Effect): boolean {
  const { kind } = effect;
  if (kind === "exec") return effect.inert === true;
  if (kind === "read") return !/[*?$]/.test(effect.path);
  return !["opaque", "delegate", "git", "test", "check", "aside", "wait"].includes(kind);
}

function isPasted(prompt: string, fragment: string): boolean {
  return someLineWith(prompt, fragment, (line) => {
    if (MESSAGE_LINE.test(line)) return false;
    return (
      CODE_LINE.test(line) ||
      WHOLE_STATEMENT.test(fragment) ||
      (line.trim() === fragment && /\s/.test(fragment))
    );
  });
}

function showsLine({ text, source, effects }: Shown, path: string, fragment: string): boolean {
  if (!text.includes(fragment)) return false;
  if (source === "prompt") return isPasted(text, fragment);
  if (effects.some((effect) => isAbout(effect, path))) return true;
  const name = baseName(path);
  if (effects.some(({ kind }) => kind === "search")) {
    // Hits stand behind their path, or under it as a heading.
    const headed = someLineWith(text, name, (line) => line.trimEnd().replace(/:$/, "").endsWith(name));
    if (headed || someLineWith(text, fragment, (line) => line.includes(name))) return true;
  }
  // A saved diff or log quotes other files, by name.
  if (effects.some((effect) => effect.kind === "read" && !isCode(effect.path)) && text.includes(name))
    return true;
  if (source === "output" && effects.every(isAccountedFor)) return false;
  return fragment.length >= DISTINCTIVE_CHARS || text.includes(name);
}

/** Whether anything before `turn` showed the agent one of these lines as part of that file. */
export function sawAnyLine(
  ledger: Ledger,
  path: string,
  fragments: readonly string[],
  turn: number,
): boolean {
  const ownEdits = ledger.files.get(path)?.edits ?? [];
  const shows = (shown: Shown): boolean => fragments.some((fragment) => showsLine(shown, path, fragment));
  const isOfFile = ({ effects }: Shown): boolean => effects.some((effect) => isAbout(effect, path));
  // The file's own reads nearly always settle it, and spare a search of everything else.
  return (
    ledger.shown.some(turn, baseName(path), (shown) => isOfFile(shown) && shows(shown)) ||
    fragments.some((fragment) => ownEdits.some((text) => text.includes(fragment))) ||
    fragments.some((fragment) =>
      ledger.shown.some(turn, fragment, (shown) => showsLine(shown, path, fragment)),
    )
  );
}

/** Whether it saw a long stretch of one of these lines: before its own renaming, laid out otherwise, or quoted in a report. */
export function sawPartOf(ledger: Ledger, path: string, fragments: readonly string[], turn: number): boolean {
  const stretches = fragments.flatMap((line) => line.slice(0, MAX_LINE_CHARS).match(STRETCH) ?? []);
  const name = baseName(path);
  return ledger.shown.some(
    turn,
    name,
    ({ text, source, effects }) =>
      source === "output" &&
      (effects.some((effect) => isAbout(effect, path)) || text.includes(name)) &&
      stretches.some((stretch) => text.includes(stretch)),
  );
}

/** Whether a search, a diff or a program's output before `turn` may have shown some of the file. */
export function glimpsed(ledger: Ledger, path: string, turn: number): boolean {
  const name = baseName(path);
  return ledger.shown.some(turn, name, ({ text, source, effects }) =>
    effects.some((effect) => {
      if (source !== "output" || effect.failure !== undefined) return false;
      if (effect.kind === "search")
        return effect.found !== false && (isAbout(effect, path) || text.includes(name));
      if (effect.kind === "exec" && effect.argv.some((word) => word.includes(name))) return !effect.inert;
      return !isAccountedFor(effect) && text.includes(name);
    }),
  );
}

/** Whether the file's text may have reached the agent by a way that the trace doesn't spell out. */
export function mayHaveBeenGiven(ledger: Ledger, path: string, turn: number): boolean {
  const name = baseName(path);
  return ledger.shown.some(turn, name, ({ text, source, effects }) => {
    // Agents' tools attach a file that a prompt names as @path.
    if (source !== "output")
      return someLineWith(text, name, (line) =>
        line.split(/\s+/).some((word) => /^\W?@/.test(word) && word.includes(name)),
      );
    if (effects.some((effect) => effect.kind === "opaque" && effect.tool !== undefined))
      return text.includes(name);
    return text === "" && effects.some(({ kind }) => kind === "delegate");
  });
}

/** The file as the agent last read it whole, if it hasn't changed it since. */
export function textAsRead(ledger: Ledger, path: string, turn: number): string | undefined {
  const file = ledger.files.get(path);
  if (file?.changed || file?.readWasCut) return undefined;
  let found: string | undefined;
  ledger.shown.some(turn, baseName(path), ({ text, effects: [only, ...others] }) => {
    const whole =
      only?.kind === "read" && !only.lines && !only.partial && tookPlace(only) && others.length === 0;
    if (whole && samePath(only.path, path)) found = text.replace(LINE_NUMBERS, "");
    return found !== undefined;
  });
  return found;
}

/** The text before and after a change. Where the call doesn't quote what it replaces, the agent's read may tell. */
export function textsOfChange(
  effect: Effect,
  ledger: Ledger,
  turn: number,
): readonly [string, string] | undefined {
  if (effect.kind === "overwrite" && effect.previous === undefined && effect.content !== undefined) {
    const previous = textAsRead(ledger, effect.path, turn);
    return previous === undefined ? undefined : [previous, effect.content];
  }
  if (effect.kind === "edit" && effect.wholeLines && effect.lines && effect.old === undefined) {
    const lines = textAsRead(ledger, effect.path, turn)?.split("\n");
    return lines && [lines.slice(effect.lines.from - 1, effect.lines.to).join("\n"), effect.new ?? ""];
  }
  return beforeAndAfter(effect);
}

/** Whether every read of the file named its lines, and all of them lay clear of these. */
export function readElsewhere(ledger: Ledger, path: string, { from, to }: LineRange, turn: number): boolean {
  return !ledger.shown.some(turn, baseName(path), ({ effects }) =>
    effects.some((effect) => {
      if (effect.kind !== "read" || !isAbout(effect, path)) return false;
      const { lines } = effect;
      return (
        !lines ||
        (lines.from - NEARBY_LINES <= (to ?? Infinity) && from <= (lines.to ?? Infinity) + NEARBY_LINES)
      );
    }),
  );
}

/** For an edit that quotes part of a line: that line before and after, if the agent's reads show just one such. */
export function wholeLineOf(
  edit: Effect,
  ledger: Ledger,
  turn: number,
): readonly [string, string] | undefined {
  if (edit.kind !== "edit" || !edit.old || edit.new === undefined || edit.regex || edit.old.includes("\n"))
    return undefined;
  const { path, old, new: replacement } = edit;
  const lines = new Set<string>();
  ledger.shown.some(turn, old, ({ text, effects }) => {
    // `head` and `tail` put each file's name above its text, whatever handed them the names.
    const isShown =
      effects.some((it) => it.kind === "read" && isAbout(it, path)) || text.includes(`${path} <==`);
    if (!isShown) return false;
    someLineWith(text, old, (shown) => {
      const line = shown.replace(LINE_NUMBERS, "");
      return line.includes(old) && lines.add(line).size > 1 && !edit.wholeLines;
    });
    return lines.size > 0;
  });
  if (edit.wholeLines && lines.size > 0) return [[...lines].join("\n"), replacement];
  const [line] = lines;
  return line !== undefined && lines.size === 1 ? [line, line.replace(old, () => replacement)] : undefined;
}

/** Whether a listing or a search showed that the file is there. */
export function wasListed(ledger: Ledger, path: string, turn: number): boolean {
  const name = baseName(path);
  const folder = path.slice(0, -name.length - 1) || ".";
  return ledger.shown.some(turn, name, ({ text, effects }) => {
    if (!effects.every(({ kind, failure }) => (kind === "list" || kind === "search") && !failure))
      return false;
    // A bare name says nothing of its folder when several were listed.
    const [only] = effects;
    const oneFolder = effects.length === 1 && !/:\n/.test(text);
    const listsFolder = oneFolder && only?.kind === "list" && samePath(only.path, folder);
    const fromRoot = oneFolder && (only?.kind !== "list" || only.path === ".");
    return (
      effects.length > 0 &&
      someLineWith(text, name, (line) => {
        const entry = line.trim().replace(LONG_LISTING, "").replace(/^\.\//, "").split(":")[0] ?? "";
        return entry === name
          ? listsFolder || (fromRoot && path === name)
          : path !== name && samePath(entry, path);
      })
    );
  });
}

/** Whether it knows one of these lines at second hand: from a search for most of it, or from a copy of the file. */
export function knewIndirectly(
  ledger: Ledger,
  path: string,
  fragments: readonly string[],
  turn: number,
): boolean {
  const name = baseName(path);
  const tail = path.split("/").slice(-2).join("/");
  const telling = fragments.filter((line) => line.length >= DISTINCTIVE_CHARS);
  return ledger.shown.some(turn, name, ({ text, effects }) =>
    effects.some((effect) => {
      if (!tookPlace(effect)) return false;
      if (effect.kind === "search") {
        const sought = effect.pattern.replaceAll("\\", "");
        const isMostOf = (line: string): boolean => 2 * sought.length >= line.length && line.includes(sought);
        return sought.length >= DISTINCTIVE_CHARS && telling.some(isMostOf) && text.includes(name);
      }
      // Another checkout or worktree holds the same file, or the shell was not in the folder that we took it to be in.
      if (!("path" in effect) || samePath(effect.path, path) || !effect.path.endsWith(`/${tail}`))
        return false;
      const held = effect.kind === "read" ? text : "content" in effect ? effect.content : undefined;
      return fragments.some((line) => line.length >= TELLING_CHARS && held?.includes(line));
    }),
  );
}
