import type { Effect } from "../../effects.js";
import { wholeWrite } from "../../reading.js";
import type { Rewrite } from "../flow.js";
import { isFile } from "../operands.js";
import { type Call, opaque } from "../program.js";
import type { FileAction, Language } from "./language.js";
import { Outline } from "./outline.js";
import { matched, substitution } from "./substitution.js";

export const MAX_SCRIPT_CHARS = 200_000;
const MAX_CALLS = 500;
/** Only calls that a language's table or `rewriteOf` could know, since finding a receiver costs more. */
const CALL =
  /\b((?:open|read|write|append|create|copy|cp|rm|remove|unlink|rename|replace|move|mkdir|makedirs|touch|truncate|symlink|sub|exec|eval|save|imsave|to_)\w*)\(/g;

interface Access {
  action: FileAction | "update";
  path: string;
  /** Where a file is moved or copied to. */
  to?: string;
  content?: string;
  /** The replacements that the script makes between its previous write and this access. */
  rewrites: Rewrite[];
}

/** The files that a script reads and writes, where it names them in literals. */
export function scriptEffects(source: string, language: Language, args: string[], call: Call): Effect[] {
  if (source.length > MAX_SCRIPT_CHARS) return [opaque("a script too long to read")];
  if (!language.mayTouchFiles.test(call.budget.read(source))) return [];
  const outline = new Outline(source, language, args);
  const accesses: Access[] = [];
  let hidden =
    language.hidesWrites.test(outline.code) ||
    outline.mentions(/^(?:node:)?child_process$/) ||
    outline.interpolates(/\b(?:open|write\w*|system|unlink\w*)\(/);
  let rewrites: Rewrite[] = [];
  let calls = 0;
  for (const { 0: whole, 1: name = "", index: at } of outline.code.matchAll(CALL)) {
    if (++calls + accesses.length > MAX_CALLS) return [opaque("a script too long to read")];
    const receiver = outline.receiverAt(at - 1);
    const given = outline.argumentsAt(at + whole.length);
    const known = language.action(name, receiver, given.length);
    if (known === undefined) {
      const rewrite = rewriteOf(name, receiver, given, at, outline, language);
      // What is replaced inside the call that writes belongs to that write.
      if (rewrite)
        (isWriting(outline.code, at) ? (accesses.findLast(writes)?.rewrites ?? rewrites) : rewrites).push(
          rewrite,
        );
      continue;
    }
    const [target, second] = known.onReceiver ? [receiver, ...given] : given;
    const action =
      known.action === "open"
        ? openMode(known.onReceiver ? given : given.slice(1), at, outline)
        : known.action;
    const paths = outline.values(target, at)?.map(({ text }) => text);
    const other = outline.literal(second, at)?.text;
    const needsTarget = action === "move" || action === "copy";
    if (paths === undefined || action === "unknown" || (needsTarget && other === undefined)) {
      hidden ||= action !== "read" && !isHarmless(name, action, target);
      continue;
    }
    const content = known.action === "open" ? writtenAfter(at, outline) : other;
    for (const written of paths.filter(isFile)) {
      const to = needsTarget ? call.path(other ?? "") : undefined;
      const access: Access = { action, path: call.path(written), to, content, rewrites };
      // `write(p, read(p))` reads first, though it names the write first.
      const inside = action === "read" && accesses.some(writes) && isWriting(outline.code, at);
      accesses.splice(inside ? accesses.findLastIndex(writes) : accesses.length, 0, access);
    }
    if (action === "write") rewrites = [];
  }
  const prints = language.prints.test(outline.code);
  const effects = accesses.flatMap((access) => effectsOf(access, accesses, prints, call));
  return hidden ? [...effects, opaque("a script that may write somewhere unknown")] : effects;
}

function writes({ action }: Access): boolean {
  return action === "write" || action === "update";
}

function isWriting(code: string, at: number): boolean {
  const before = code.slice(Math.max(0, at - 200), at);
  return /\bwrite\w*\(/.test(before.slice(Math.max(before.lastIndexOf("\n"), before.lastIndexOf(";")) + 1));
}

/** Methods that share a name with one that writes files: a model's `save(force=…)`, a table's `rename({…})`. */
function isHarmless(name: string, action: string, target: string | undefined): boolean {
  if (action === "save") return /^\w+ ?=|buf|BytesIO|StringIO/.test(target ?? "");
  return name === "rename" && !/path|file|os/i.test(target ?? "");
}

function openMode(given: string[], at: number, outline: Outline): Access["action"] {
  const expression =
    given.find((it) => /^mode ?=/.test(it))?.replace(/^mode ?=/, "") ??
    given.find((it) => !/^\w+ ?=/.test(it));
  const mode = expression === undefined ? "r" : outline.literal(expression, at)?.text;
  if (mode === undefined) return "unknown";
  if (/[wx]/.test(mode)) return "write";
  return mode.includes("a") ? "append" : mode.includes("+") ? "update" : "read";
}

/** The text of the only `.write(…)` that follows an `open`. */
function writtenAfter(at: number, outline: Outline): string | undefined {
  const next = outline.code.indexOf("open(", at + 1);
  const span = outline.code.slice(at, next < 0 ? undefined : next);
  const first = span.indexOf(".write(");
  if (first < 0 || span.includes(".write", first + 1)) return undefined;
  return outline.literal(outline.argumentsAt(at + first + ".write(".length)[0], at + first)?.text;
}

function rewriteOf(
  name: string,
  receiver: string,
  given: string[],
  at: number,
  outline: Outline,
  language: Language,
): Rewrite | undefined {
  const byPattern = receiver === "re" && /^subn?$/.test(name);
  if (!byPattern && name !== "replace" && name !== "replaceAll") return undefined;
  const old = outline.literal(given[0], at);
  const replacement = outline.literal(given[1], at)?.text;
  if (old === undefined) return { new: replacement };
  const limited = byPattern
    ? given.slice(3).some((it) => /^(?:count ?= ?)?[1-9]/.test(it))
    : given.length > 2;
  const everywhere = name === "replaceAll" || old.global || (language.replacesAll && !limited) || undefined;
  if (!byPattern && !old.regex) return { old: old.text, new: replacement, everywhere };
  const edit =
    replacement === undefined ? matched(old.text) : substitution(old.text, replacement, /\\[\dg]|\$[\d&]/);
  return { ...edit, everywhere };
}

function effectsOf(access: Access, all: Access[], prints: boolean, call: Call): Effect[] {
  const { action, path, to = "", content, rewrites } = access;
  const { facts } = call.context;
  const others = all.filter((it) => it.path === path);
  switch (action) {
    case "read":
      if (others.some(writes) || others.find((it) => it.action === "read") !== access) return [];
      return [prints ? { kind: "read", path, partial: true } : { kind: "read", path, unseen: true }];
    case "write":
    case "update":
      if (action === "write" && !others.slice(0, others.indexOf(access)).some((it) => it.action === "read")) {
        return [wholeWrite(path, content, facts)];
      }
      return (rewrites.length > 0 ? rewrites : [{}]).map((it) => ({
        kind: "edit",
        path,
        ...it,
        via: "script",
      }));
    case "append":
      return [{ kind: "edit", path, new: content, via: "append" }];
    case "delete":
    case "delete-tree":
      return [{ kind: "delete", path, recursive: action === "delete-tree" || undefined }];
    case "move":
      return [{ kind: "move", path, to }];
    case "copy":
      return [{ kind: "read", path, unseen: true }, wholeWrite(to, undefined, facts)];
    case "make-folder":
      return [{ kind: "create", path, folder: true }];
    default:
      return [wholeWrite(path, undefined, facts)];
  }
}
