import { isDeepStrictEqual } from "node:util";
import { applyEdits, type JSONPath, modify, parse } from "jsonc-parser";
import { z } from "zod";
import { InputError } from "../../input/input-error.js";
import { readJsoncFile } from "../../input/jsonc-file.js";
import { jsonValue } from "../../text/json.js";
import { type Fields, fields, isFields, items, string } from "../../transcripts/fields.js";
import type { HookedCli } from "../hook.js";
import { type HookShell, hookCommand, systemShell } from "./hook-command.js";

/** Longer than the guard gives itself. */
const TIMEOUT_SECONDS = 60;
const BOM = "\uFEFF";

/** Throws, with the line and the cause, for a file that can't safely be changed. */
export function checkSettings(cli: HookedCli, file: string, text: string): void {
  const events = Object.keys(cli.events).map((event) => [event, z.array(z.unknown()).optional()]);
  readJsoncFile(file, z.looseObject({ hooks: z.looseObject(Object.fromEntries(events)).optional() }));
  if (cli.name === "gemini" || cli.name === "copilot" || text.trim() === "") return;
  if (jsonValue(text.replace(BOM, "")) === undefined)
    throw new InputError(`${file}: ${cli.title} reads plain JSON; remove the comments and trailing commas`);
}

/** The guard's commands, by event. */
export function guardCommands(cli: HookedCli, text: string): Map<string, string> {
  const hooks = hooksIn(text);
  return new Map(
    Object.keys(cli.events).flatMap((event) => {
      const own = items(hooks[event]).flatMap((group) =>
        items(entriesOf(cli, group)).filter((it) => isOwn(cli, it)),
      );
      return own.map(({ command }) => [event, String(command)] as const);
    }),
  );
}

/** The events on which the CLI doesn't always run the guard and wait for its answer. */
export function unguardedEvents(cli: HookedCli, text: string): string[] {
  const hooks = hooksIn(text);
  const covers = (group: Fields): boolean =>
    ["", "*", ".*"].includes(string(group.matcher) ?? "") &&
    items(entriesOf(cli, group)).some((it) => isOwn(cli, it) && !it.async && !it.asyncRewake && !it.if);
  return Object.keys(cli.events).filter((event) => !items(hooks[event]).some(covers));
}

/** `argv` starts the guard. Without it, the guard is taken out. All else in the text stays as it is. */
export function withHooks(
  cli: HookedCli,
  original: string,
  argv?: readonly string[],
  shell = systemShell(),
): string {
  const bom = original.startsWith(BOM) ? BOM : "";
  let text = original.slice(bom.length);
  if (text.trim() === "" && argv) text = "{}\n";
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = {
    insertSpaces: indent[0] === " ",
    tabSize: indent.length,
    eol: text.includes("\r\n") ? "\r\n" : "\n",
  };
  const set = (path: JSONPath, value: unknown): void => {
    text = applyEdits(text, modify(text, ["hooks", ...path], value, { formattingOptions }));
  };
  const groupsOf = (event: string): unknown[] => [hooksIn(text)[event] ?? []].flat();

  if (argv && cli.name === "cursor" && settingsIn(text).version === undefined)
    text = applyEdits(text, modify(text, ["version"], 1, { formattingOptions }));
  for (const [event, phase] of Object.entries(cli.events)) {
    const entry = argv && entryFor(cli, phase === "before" ? argv : [...argv, "--after"], shell);
    const wanted = entry && (isFlat(cli) ? entry : { hooks: [entry] });
    const kept = groupsOf(event).findIndex((group) => isDeepStrictEqual(plain(group), wanted));
    const before = text;
    for (const [at, group] of [...groupsOf(event).entries()].reverse()) {
      const hooks = entriesOf(cli, group);
      const own = [...hooks.keys()].filter((index) => isOwn(cli, fields(hooks[index]))).reverse();
      if (at === kept || own.length === 0) continue;
      if (own.length === hooks.length) set([event, at], undefined);
      else for (const index of own) set([event, at, "hooks", index], undefined);
    }
    if (wanted && kept === -1) set([event, groupsOf(event).length], wanted);
    else if (text !== before && groupsOf(event).length === 0) set([event], undefined);
  }
  // Cursor's file must have its `hooks`.
  if (bom + text !== original && Object.keys(hooksIn(text)).length === 0 && cli.name !== "cursor")
    set([], undefined);
  return bom + text;
}

/** These list an event's hooks themselves, where the others list groups of them. */
function isFlat({ name }: HookedCli): boolean {
  return name === "cursor" || name === "copilot";
}

function entriesOf(cli: HookedCli, group: unknown): unknown[] {
  return isFlat(cli) ? [group] : [fields(group).hooks ?? []].flat();
}

function entryFor({ name }: HookedCli, argv: readonly string[], shell: HookShell): Fields {
  const blocks = !argv.includes("--after") && !argv.includes("--observe");
  return {
    type: "command",
    command: hookCommand(argv, shell),
    timeout: name === "gemini" ? TIMEOUT_SECONDS * 1000 : TIMEOUT_SECONDS,
    // It would use Git Bash where that is installed.
    ...(name === "claude-code" && shell === "powershell" && { shell }),
    ...(name === "claude-code" && blocks && { onFailure: "block" }),
  };
}

function isOwn({ name }: HookedCli, { command }: Fields): boolean {
  return new RegExp(`\\bforge(?:\\.c?js)?["']? guard ${name}(?: |$)`).test(string(command) ?? "");
}

export function settingsIn(text: string): Fields {
  return fields(parse(text.replace(BOM, ""), [], { allowTrailingComma: true }));
}

function hooksIn(text: string): Fields {
  return fields(settingsIn(text).hooks);
}

/** The parser's objects have no prototype. */
function plain(value: unknown): unknown {
  return isFields(value) ? JSON.parse(JSON.stringify(value)) : value;
}
