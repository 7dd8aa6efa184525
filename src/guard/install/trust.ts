import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Fields, fields, string } from "../../transcripts/fields.js";
import { isWithin, realPath } from "../../workspace/disk.js";
import { runProcess } from "../../workspace/process.js";
import type { HookedCli } from "../hook.js";
import { codexHooks } from "./codex-hooks.js";
import { settingsIn } from "./hook-settings.js";
import type { Installation } from "./installation.js";
import { servesVersion2 } from "./opencode-plugin.js";
import {
  hookFiles,
  type InstallContext,
  installCommand,
  programOf,
  SCOPES,
  starting,
  userFolder,
} from "./places.js";

/** The first that takes one plugin for both of its versions. */
const FIRST_OPENCODE = "1.18.29";

/** What the user must still do before the CLI runs the hook here. */
export async function stepsLeft(
  cli: HookedCli,
  installed: Installation,
  context: InstallContext,
): Promise<string[]> {
  const program = programOf(cli, context);
  // Cursor's editor needs no command on the PATH.
  const missing =
    program || cli.name === "cursor"
      ? []
      : [`${cli.title} isn't on the PATH. Install it with: ${installCommand(cli)}`];
  if (cli.name === "codex") return [...missing, ...(await codexSteps(program, installed, context))];
  if (cli.name === "opencode") return program ? opencodeSteps(program, installed, context) : missing;
  const files = SCOPES.flatMap((scope) => hookFiles(cli, scope, context));
  const switchedOff = files.flatMap((file) => {
    const { disableAllHooks, hooksConfig } = jsonIn(file);
    if (disableAllHooks === true) return `Remove "disableAllHooks" from ${file}.`;
    const { enabled, disabled } = fields(hooksConfig);
    if (enabled === false) return `Remove "enabled": false from "hooksConfig" in ${file}.`;
    return [disabled].flat().includes(installed.command ?? "")
      ? `Take the guard off "hooksConfig.disabled" in ${file}.`
      : [];
  });
  const isTrusted =
    cli.name === "gemini"
      ? geminiTrusts(cli, context)
      : cli.name !== "copilot" || installed.scope === "user" || copilotTrusts(cli, context);
  const trust = `${cli.title} runs no hooks in a folder that isn't trusted. Start it here and trust the folder.`;
  return [...missing, ...switchedOff, ...(isTrusted ? [] : [trust])];
}

async function codexSteps(
  program: string | undefined,
  { scope, file }: Installation,
  context: InstallContext,
): Promise<string[]> {
  const trustHooks = "Codex skips a hook until it is trusted. Start it, type /hooks and trust the guard's.";
  const hooks = program && (await codexHooks(program, context));
  if (!hooks) return [trustHooks];
  const own = hooks.filter(
    ({ sourcePath, command }) =>
      realPath(string(sourcePath) ?? "") === realPath(file) && String(command).includes(" guard codex"),
  );
  if (own.length === 0) {
    const cause =
      scope === "project" ? "Start it here and trust the project" : "Check that its hooks feature is on";
    return [`Codex hasn't loaded ${file}. ${cause}.`, trustHooks];
  }
  if (own.some(({ enabled }) => enabled === false))
    return ["The guard is switched off in Codex. Type /hooks there and enable it."];
  return own.every(({ trustStatus }) => trustStatus === "trusted" || trustStatus === "managed")
    ? []
    : [trustHooks];
}

async function opencodeSteps(
  program: string,
  { file, scope }: Installation,
  { root, env }: InstallContext,
): Promise<string[]> {
  const { stdout } = await runProcess(
    { argv: starting(program, "--version"), cwd: root, env },
    { seconds: 20 },
  );
  const version = /\d+\.\d+\.\d+/.exec(stdout.toString())?.[0];
  const isBefore = (other: string): boolean =>
    (version ?? other).localeCompare(other, "en", { numeric: true }) < 0;
  if (servesVersion2(readFileSync(file, "utf8"))) {
    const upgrade = `opencode loads this plugin from version ${FIRST_OPENCODE}, and this is ${version}. Run: opencode upgrade`;
    return isBefore(FIRST_OPENCODE) ? [upgrade] : [];
  }
  if (isBefore("2.0.0")) return [];
  return [
    `The plugin is for opencode 1. Run: forge guard install opencode${scope === "user" ? " --user" : ""}`,
  ];
}

function copilotTrusts(cli: HookedCli, { root, env }: InstallContext): boolean {
  const files = ["config.json", "settings.json"].map((name) => join(userFolder(cli, env), name));
  const folders = files.flatMap((file) => jsonIn(file).trustedFolders ?? []).map(String);
  return (
    env.COPILOT_ALLOW_ALL === "true" || folders.some((folder) => isWithin(realPath(folder) ?? folder, root))
  );
}

/** The longest rule that covers the folder decides. */
function geminiTrusts(cli: HookedCli, { root, env }: InstallContext): boolean {
  if (env.GEMINI_CLI_TRUST_WORKSPACE) return env.GEMINI_CLI_TRUST_WORKSPACE === "true";
  const folder = userFolder(cli, env);
  if (fields(fields(jsonIn(join(folder, "settings.json")).security).folderTrust).enabled === false)
    return true;
  const rules = Object.entries(
    jsonIn(env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(folder, "trustedFolders.json")),
  )
    .filter(([path, level]) =>
      isWithin(realPath(level === "TRUST_PARENT" ? dirname(path) : path) ?? path, root),
    )
    .sort(([a], [b]) => b.length - a.length);
  return /^TRUST_/.test(String(rules[0]?.[1]));
}

function jsonIn(file: string): Fields {
  return existsSync(file) ? settingsIn(readFileSync(file, "utf8")) : {};
}
