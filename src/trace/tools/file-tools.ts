import { amended } from "../amended.js";
import type { Effect, LineRange } from "../effects.js";
import { resolvePath } from "../paths.js";
import type { CallContext, Reading } from "../reading.js";
import { allText, argument, flagArgument, listArgument, numberArgument, textArgument } from "./arguments.js";
import { notUnderstood, plainReading } from "./plain-reading.js";
import { shownWindow } from "./shown-window.js";
import { SPELLINGS } from "./spellings.js";

const NOTHING_FOUND = /^\s*(?:No (?:matches|files|results) found|Found 0 )/;
const FILE_FILTERS = ["glob", "include", "include_pattern", "file_glob", "glob_pattern", "file_pattern"];
const EVERYWHERE = ["replace_all", "replaceAll", "allow_multiple", "change_all"];

export function withPath(
  input: unknown,
  context: CallContext,
  read: (path: string) => Reading,
  names = SPELLINGS,
): Reading {
  const written = textArgument(input, names.path);
  return written === undefined
    ? notUnderstood("the call names no file")
    : read(resolvePath(written, context));
}

function lineRange(input: unknown): LineRange | undefined {
  const [first, last] = listArgument(input, "view_range") ?? [];
  const start = typeof first === "number" ? first : numberArgument(input, "start_line");
  const end = typeof last === "number" ? last : numberArgument(input, "end_line");
  const from = Math.max(1, start ?? numberArgument(input, "offset") ?? 1);
  const limit = numberArgument(input, "limit");
  if (end !== undefined && end > 0) return { from, to: end };
  if (limit !== undefined) return { from, to: from + limit - 1 };
  return from > 1 ? { from } : undefined;
}

export function readFile(input: unknown, context: CallContext, names = SPELLINGS): Reading {
  const reading = (path: string): Reading => {
    const read: Effect = { kind: "read", path, lines: lineRange(input) };
    return plainReading([read], ({ output, truncated }) => {
      const shown = shownWindow(output);
      if (shown === "folder") return { effects: [{ kind: "list", path }], status: "ok" };
      if (truncated || shown === "excerpts")
        return { effects: [amended(read, { partial: true })], status: "ok" };
      return { effects: [shown === undefined ? read : amended(read, { lines: shown })], status: "ok" };
    });
  };
  return withPath(input, context, reading, names);
}

/** One replacement, a list of them under `edits`, or new text at a line. */
export function editFile(input: unknown, context: CallContext, names = SPELLINGS): Reading {
  const reading = (path: string): Reading => {
    const edits = (listArgument(input, "edits") ?? [input]).map((change): Effect => {
      const line = numberArgument(change, "insert_line") ?? numberArgument(change, "line");
      const lines =
        line === undefined ? lineRange(change) : { from: Math.max(1, line), to: Math.max(1, line) };
      return {
        kind: "edit",
        path,
        old: textArgument(change, names.old),
        new: textArgument(change, names.new),
        everywhere:
          flagArgument(change, EVERYWHERE) || (numberArgument(change, "expected_replacements") ?? 1) > 1,
        ...(lines && { lines }),
      };
    });
    const [first] = edits;
    if (first?.kind !== "edit" || first.old !== "") return plainReading(edits);
    // Most edit tools make a new file of an edit that replaces nothing.
    const created: Effect = { kind: "create", path, content: first.new };
    return plainReading(edits, () => ({ effects: [created, ...edits.slice(1)], status: "ok" }));
  };
  return withPath(input, context, reading, names);
}

/** Cline's edits: blocks of old and new lines between markers. */
export function replaceBlocks(input: unknown, context: CallContext): Reading {
  const [, ...blocks] = (textArgument(input, ["diff"]) ?? "").split(/^[-<]{3,} SEARCH>?\r?\n/m);
  const edits = blocks.map((block) => {
    const [old = "", rest = ""] = block.split(/(?:^|\r?\n)={3,}\r?\n/, 2);
    return { old_string: old, new_string: rest.split(/(?:^|\r?\n)[+>]{3,} REPLACE/, 1)[0] };
  });
  return editFile(
    { path: textArgument(input, SPELLINGS.path), edits: edits.length > 0 ? edits : [{}] },
    context,
  );
}

export function writeFile(input: unknown, context: CallContext, names = SPELLINGS): Reading {
  const reading = (path: string): Reading => {
    const content = textArgument(input, names.content);
    const write = (existed: boolean | undefined, previous?: string): Effect =>
      existed === false
        ? { kind: "create", path, content }
        : { kind: "overwrite", path, content, existed, previous };
    const known = context.facts.exists(path);
    return plainReading([write(known)], (result) => ({
      effects: [write(result.existed ?? known, result.previous)],
      status: "ok",
    }));
  };
  return withPath(input, context, reading, names);
}

export function deleteFile(input: unknown, context: CallContext, names = SPELLINGS): Reading {
  return withPath(input, context, (path) => plainReading([{ kind: "delete", path }]), names);
}

export function moveFile(input: unknown, context: CallContext): Reading {
  const from = textArgument(input, ["source", ...SPELLINGS.path]);
  const to = textArgument(input, ["to", "destination"]);
  if (from === undefined || to === undefined) return notUnderstood("the call doesn't name both files");
  return plainReading([{ kind: "move", path: resolvePath(from, context), to: resolvePath(to, context) }]);
}

export function searchFiles(input: unknown, context: CallContext, names = SPELLINGS): Reading {
  const folders = listArgument(input, "paths")?.map(allText) ?? [textArgument(input, names.folder) ?? "."];
  const paths = folders.map((folder) => resolvePath(folder, context));
  const pattern = textArgument(input, names.pattern) ?? "";
  const filter = textArgument(input, FILE_FILTERS);
  const only = filter && !filter.startsWith("!") ? [filter] : undefined;
  const search: Effect = { kind: "search", pattern, paths, ...(only && { only }) };
  return plainReading([search], ({ output }) => {
    const found = !NOTHING_FOUND.test(output);
    return { effects: [amended(search, { found })], status: found ? "ok" : "negative" };
  });
}

export function listFiles(input: unknown, context: CallContext, names = SPELLINGS): Reading {
  const path = resolvePath(textArgument(input, names.folder) ?? ".", context);
  const effects: Effect[] = [{ kind: "list", path, pattern: textArgument(input, names.pattern) }];
  return plainReading(effects, ({ output }) => ({
    effects,
    status: NOTHING_FOUND.test(output) ? "negative" : "ok",
  }));
}

/** Gemini CLI's `read_many_files` takes globs, and its output names each file that they matched. */
export function readManyFiles(input: unknown, context: CallContext): Reading {
  const reads = (paths: unknown[]): Effect[] =>
    paths.flatMap((path) =>
      typeof path === "string" ? [{ kind: "read", path: resolvePath(path, context) }] : [],
    );
  const intended = reads([argument(input, "paths"), argument(input, "include")].flat());
  return plainReading(intended, ({ output }) => {
    const shown = reads([...output.matchAll(/^--- (\S.{0,500}) ---$/gm)].map((heading) => heading[1]));
    return { effects: shown.length > 0 ? shown : intended, status: "ok" };
  });
}

/** `str_replace_editor` and its kin: one tool, whose `command` says what it does. */
export function fileEditor(input: unknown, context: CallContext): Reading {
  switch (argument(input, "command")) {
    case "view":
      return readFile(input, context);
    case "create":
      return writeFile(input, context);
    case "str_replace":
    case "insert":
      return editFile(input, context);
    case "undo_edit":
      return withPath(input, context, (path) => plainReading([{ kind: "overwrite", path, generated: true }]));
    default:
      return notUnderstood("unknown editor command");
  }
}

/** SWE-agent's `create` opens a new, empty file, and Copilot's refuses one that exists. */
export function createFile(input: unknown, context: CallContext): Reading {
  const content = textArgument(input, SPELLINGS.content) ?? "";
  return withPath(input, context, (path) => plainReading([{ kind: "create", path, content }]));
}
