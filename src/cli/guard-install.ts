import { join } from "node:path";
import { HOOKED_CLIS } from "../guard/clis/all.js";
import type { HookedCli } from "../guard/hook.js";
import {
  applyChange,
  type FileChange,
  installations,
  plannedChanges,
} from "../guard/install/installation.js";
import { type InstallContext, installCommand, programOf, type Scope } from "../guard/install/places.js";
import { statusOf } from "../guard/install/status.js";
import { InputError, unknownChoice } from "../input/input-error.js";
import { renderChange, renderStatus } from "../report/guard.js";
import { loadRules } from "../rules/load-rules.js";
import { excerpt } from "../text/excerpt.js";
import { SCHEMA } from "../training/result.js";
import { repositoryTop } from "../workspace/live-facts.js";
import { agrees, hasTerminal } from "./ask-line.js";
import { EXIT } from "./exit.js";
import { printJson, printLines, printNote, stdoutTerminal } from "./output.js";

export interface InstallFlags {
  user?: boolean;
  observe?: boolean;
  yes?: boolean;
}

export async function install(names: readonly string[], flags: InstallFlags): Promise<void> {
  const context = installContext();
  const clis = names.length > 0 ? named(names) : HOOKED_CLIS.filter((cli) => programOf(cli, context));
  if (clis.length === 0) {
    const ways = HOOKED_CLIS.map((cli) => `\n  ${cli.name}: ${installCommand(cli)}`);
    throw new InputError(`no agent CLI is on the PATH. Name one, or install one:${ways.join("")}`);
  }
  const forge = [process.execPath, join(import.meta.dirname, "forge.cjs"), "guard"];
  const changes = clis.flatMap((cli) => {
    if (!flags.user && installations(cli, context, ["user"]).length > 0) {
      printNote(
        `${cli.title} has the guard in your own settings, which cover this project. Add --user to change it.`,
      );
      return [];
    }
    return plannedChanges(cli, scopeOf(flags), context, [
      ...forge,
      cli.name,
      ...(flags.observe ? ["--observe"] : []),
    ]);
  });
  if (!(await change(changes, flags))) return;
  if (!flags.user && changes.length > 0)
    printNote("The hook holds paths of this machine, so keep it out of commits.");
  const terminal = stdoutTerminal();
  for (const cli of clis) printLines(["", ...renderStatus(await statusOf(cli, context), terminal)]);
}

export async function uninstall(names: readonly string[], flags: InstallFlags): Promise<void> {
  const context = installContext();
  const clis = names.length > 0 ? named(names) : HOOKED_CLIS;
  await change(
    clis.flatMap((cli) => plannedChanges(cli, scopeOf(flags), context)),
    flags,
  );
  const left = flags.user ? [] : clis.filter((cli) => installations(cli, context, ["user"]).length > 0);
  for (const { title } of left)
    printNote(`${title} has the guard in your own settings. Add --user to remove it.`);
}

export async function status(names: readonly string[], flags: { json?: boolean }): Promise<void> {
  const context = installContext();
  const clis = await Promise.all(
    (names.length > 0 ? named(names) : HOOKED_CLIS).map((cli) => statusOf(cli, context)),
  );
  const wanted = names.length > 0 ? clis : clis.filter(({ state }) => state !== "not-installed");
  if (flags.json) printJson({ schema: SCHEMA, clis });
  else printLines(clis.flatMap((it) => renderStatus(it, stdoutTerminal())));
  if (wanted.every(({ state }) => state === "not-installed"))
    printNote("Install it with: forge guard install");
  else
    await loadRules().catch((error) => {
      if (!(error instanceof InputError)) throw error;
      printNote(`Until your rules are mended, the guard stops at every call: ${excerpt(error.message, 400)}`);
      process.exitCode = EXIT.checkFailed;
    });
  if (wanted.length === 0 || wanted.some(({ state }) => state === "not-installed" || state === "inactive"))
    process.exitCode = EXIT.checkFailed;
}

/** Shows the changes, and makes them if the user agrees. */
export async function change(
  changes: readonly FileChange[],
  { yes }: InstallFlags,
  done = "Changed. An agent that is running may need a restart.",
): Promise<boolean> {
  if (changes.length === 0) {
    printLines(["Nothing to change."]);
    return true;
  }
  printLines(changes.flatMap((it) => renderChange(it, stdoutTerminal())));
  if (!yes && !hasTerminal())
    throw new InputError("nothing was changed, as there is nobody to ask. Add --yes to make this change.");
  if (!yes && !(await agrees("Make this change?"))) {
    printLines(["Nothing was changed."]);
    return false;
  }
  for (const it of changes) applyChange(it);
  printLines([done]);
  return true;
}

function named(names: readonly string[]): HookedCli[] {
  const valid: string[] = HOOKED_CLIS.map(({ name }) => name);
  const unknown = names.find((name) => !valid.includes(name));
  if (unknown !== undefined) throw unknownChoice("agent CLI", excerpt(unknown), valid);
  return HOOKED_CLIS.filter(({ name }) => names.includes(name));
}

function scopeOf({ user }: InstallFlags): Scope {
  return user ? "user" : "project";
}

export function installContext(): InstallContext {
  return { root: repositoryTop(process.cwd()) ?? process.cwd(), env: process.env };
}
