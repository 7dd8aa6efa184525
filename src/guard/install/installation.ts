import { existsSync, readFileSync, rmSync } from "node:fs";
import { encodingOf } from "../../input/decode.js";
import { InputError } from "../../input/input-error.js";
import { readSmallText } from "../../input/small-text.js";
import { replaceFile } from "../../workspace/replace-file.js";
import type { HookedCli } from "../hook.js";
import { eventBefore } from "../payload.js";
import { hookCommand, systemShell } from "./hook-command.js";
import { checkSettings, guardCommands, withHooks } from "./hook-settings.js";
import { opencodePlugin, pluginCommand } from "./opencode-plugin.js";
import { hookFiles, type InstallContext, SCOPES, type Scope } from "./places.js";

export interface Installation {
  scope: Scope;
  file: string;
  /** The shell command that the CLI runs before a call. */
  command?: string;
}

/** `undefined` is "no file". */
export interface FileChange {
  file: string;
  before: string | undefined;
  after: string | undefined;
}

export function installations(
  cli: HookedCli,
  context: InstallContext,
  scopes: readonly Scope[] = SCOPES,
): Installation[] {
  const found = scopes.flatMap((scope) =>
    hookFiles(cli, scope, context).flatMap((file): Installation[] => {
      const text = readHookFile(cli, file) ?? "";
      if (cli.name === "opencode") {
        const argv = pluginCommand(text);
        return argv === undefined ? [] : [{ scope, file, command: hookCommand(argv, systemShell()) }];
      }
      const commands = guardCommands(cli, text);
      return commands.size === 0 ? [] : [{ scope, file, command: commands.get(eventBefore(cli)) }];
    }),
  );
  // In the home folder, the project's file is the user's.
  return [...new Map(found.map((it) => [it.file, it])).values()];
}

/** `argv` starts the guard. Without it, the changes take the guard out. */
export function plannedChanges(
  cli: HookedCli,
  scope: Scope,
  context: InstallContext,
  argv?: readonly string[],
): FileChange[] {
  const files = hookFiles(cli, scope, context);
  const target = installations(cli, context, [scope])[0]?.file ?? files[0];
  const changes = files.map((file): FileChange => {
    const before = readHookFile(cli, file);
    return { file, before, after: changed(cli, file, before, file === target ? argv : undefined) };
  });
  return changes.filter(({ before, after }) => before !== after);
}

export function applyChange({ file, before, after }: FileChange): void {
  if ((existsSync(file) ? readFileSync(file, "utf8") : undefined) !== before)
    throw new InputError(`${file} changed after it was shown, and is left as it is. Run the command again.`);
  if (after === undefined) rmSync(file);
  else replaceFile(file, after);
}

function changed(
  cli: HookedCli,
  file: string,
  before: string | undefined,
  argv?: readonly string[],
): string | undefined {
  if (cli.name !== "opencode")
    return before === undefined && !argv ? undefined : withHooks(cli, before ?? "", argv);
  if (before !== undefined && pluginCommand(before) === undefined)
    throw new InputError(`${file} wasn't written by Forge, and is left as it is. Move it away first.`);
  return argv && opencodePlugin(argv);
}

function readHookFile(cli: HookedCli, file: string): string | undefined {
  if (!existsSync(file)) return undefined;
  try {
    readSmallText(file, "settings");
    const bytes = readFileSync(file);
    if (encodingOf(bytes) !== "utf-8")
      throw new InputError(`${file}: ${cli.title} can't read UTF-16; save it as UTF-8`);
    if (cli.name !== "opencode") checkSettings(cli, file, bytes.toString());
    return bytes.toString();
  } catch (error) {
    if (error instanceof InputError) throw new InputError(`${error.message}. The file is left as it is.`);
    throw error;
  }
}
