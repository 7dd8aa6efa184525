import type { Effect } from "./effects.js";
import { resolvePath } from "./paths.js";
import { type CallContext, wholeWrite } from "./reading.js";

interface Hunk {
  old: string[];
  new: string[];
}

/** `from` is absent for a new file, `to` for a deleted one. */
interface FilePatch {
  from?: string;
  to?: string;
  hunks: Hunk[];
}

export interface PatchOptions {
  /** Leading folders to drop from a unified diff's names, as by `patch -p`. By default, git's `a/` and `b/`. */
  strip?: number;
  /** The file to change, whatever the diff names. */
  target?: string;
}

const SECTION = /^\s*\*\*\* (Add File|Update File|Delete File|Move to): (.+)/;
const HUNK_HEADER = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
/** Changes that a diff makes without showing lines. */
const UNSHOWN_CHANGE = /^(?:GIT binary patch|Binary files |copy to |new mode |new file mode 120000)/m;

/** The changes that a patch makes, in `apply_patch` form or as a unified diff: one edit for each hunk. */
export function patchEffects(patchText: string, context: CallContext, options: PatchOptions = {}): Effect[] {
  const lines = patchText.trimEnd().split(/\r?\n/);
  const enveloped = /^[ \t]*\*\*\* (?:Begin Patch|(?:Add|Update|Delete) File: )/m.test(
    patchText.slice(0, 400),
  );
  const files = enveloped ? readEnvelope(lines) : readUnified(lines, options);
  // A diff in one of the older forms still changes the file that it was applied to.
  if (files.length === 0 && options.target)
    files.push({ from: options.target, to: options.target, hunks: [] });
  const effects = files.flatMap((file) => fileEffects(file, context));
  if (effects.length === 0 || (!enveloped && UNSHOWN_CHANGE.test(patchText))) {
    effects.push({ kind: "opaque", reason: "a patch whose changes can't all be read" });
  }
  return effects;
}

function fileEffects(file: FilePatch, context: CallContext): Effect[] {
  const [from, to] = [file.from, file.to].map((path) => path && resolvePath(path, context));
  if (!to) return from ? [{ kind: "delete", path: from }] : [];
  if (!from) {
    const content = file.hunks.flatMap((hunk) => hunk.new.map((line) => `${line}\n`)).join("");
    return [
      context.facts.exists(to)
        ? wholeWrite(to, content, context.facts)
        : { kind: "create", path: to, content },
    ];
  }
  const effects = file.hunks.flatMap((hunk): Effect[] => {
    const [old, replacement] = [hunk.old.join("\n"), hunk.new.join("\n")];
    // A hunk of context alone only moves the position for the next one.
    if (old === replacement) return [];
    if (hunk.old.length === 0) return [{ kind: "edit", path: from, new: `${replacement}\n`, via: "append" }];
    return [{ kind: "edit", path: from, old, new: replacement }];
  });
  if (from !== to) effects.push({ kind: "move", path: from, to });
  return effects.length > 0 ? effects : [{ kind: "edit", path: from }];
}

function addLine(hunk: Hunk, line: string): void {
  const mark = line[0] ?? " ";
  if (mark === " " || mark === "-") hunk.old.push(line.slice(1));
  if (mark === " " || mark === "+") hunk.new.push(line.slice(1));
}

function startHunk(file: FilePatch): Hunk {
  const hunk = { old: [], new: [] };
  file.hunks.push(hunk);
  return hunk;
}

function readEnvelope(lines: string[]): FilePatch[] {
  const files: FilePatch[] = [];
  for (const line of lines) {
    const file = files.at(-1);
    const [, action, name] = SECTION.exec(line) ?? [];
    const path = name?.trim();
    if (action === "Add File") files.push({ to: path, hunks: [] });
    else if (action === "Delete File") files.push({ from: path, hunks: [] });
    else if (action === "Update File") files.push({ from: path, to: path, hunks: [] });
    else if (file === undefined) continue;
    else if (action === "Move to") file.to = path;
    else if (line.startsWith("@@")) startHunk(file);
    else addLine(file.hunks.at(-1) ?? startHunk(file), line);
  }
  return files;
}

function readUnified(lines: string[], options: PatchOptions): FilePatch[] {
  const files: FilePatch[] = [];
  // Git's own header can be all there is, for a rename or an empty file.
  let announced: FilePatch | undefined;
  let hunk: Hunk | undefined;
  let size = { old: 0, new: 0 };
  for (let at = 0; at < lines.length; at++) {
    const [line = "", next = "", third = ""] = [lines[at], lines[at + 1], lines[at + 2]];
    const file = files.at(-1);
    // Models miscount a hunk's lines, so the counts only settle what would otherwise be ambiguous.
    const unfinished = hunk !== undefined && (hunk.old.length < size.old || hunk.new.length < size.new);
    if (line.startsWith("diff --git ")) {
      const names = line.slice("diff --git ".length);
      const name = diffName(names.slice(Math.ceil(names.length / 2)), options);
      announced = { from: name, to: name, hunks: [] };
      files.push(announced);
      hunk = undefined;
    } else if (
      line.startsWith("--- ") &&
      next.startsWith("+++ ") &&
      (!unfinished || third.startsWith("@@"))
    ) {
      const [from, to] = [diffName(line.slice(4), options), diffName(next.slice(4), options)];
      // Outside git, two names are a file and its backup, not a rename.
      if (announced) Object.assign(announced, { from, to });
      else files.push({ from: from && (to ?? from), to, hunks: [] });
      announced = hunk = undefined;
      at++;
    } else if (file && line.startsWith("@@")) {
      const [, old = 1, added = 1] = HUNK_HEADER.exec(line) ?? [];
      size = { old: Number(old), new: Number(added) };
      hunk = startHunk(file);
    } else if (announced) readGitHeader(announced, line);
    else if (hunk && (unfinished || (line !== "" && line !== "-- "))) addLine(hunk, line);
  }
  return files;
}

function readGitHeader(file: FilePatch, line: string): void {
  if (line.startsWith("rename from ")) file.from = line.slice("rename from ".length);
  if (line.startsWith("rename to ")) file.to = line.slice("rename to ".length);
  if (line.startsWith("new file mode")) file.from = undefined;
  if (line.startsWith("deleted file mode")) file.to = undefined;
}

function diffName(header: string, { strip, target }: PatchOptions): string | undefined {
  const name = (header.split("\t")[0] ?? "").trim().replace(/^"(.*)"$/, "$1");
  if (name === "/dev/null") return undefined;
  if (target !== undefined) return target;
  if (strip === undefined) return name.replace(/^[ab]\//, "");
  return name.split("/").slice(strip).join("/") || name;
}
