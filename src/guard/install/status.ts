import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, isAbsolute, join } from "node:path";
import { InputError } from "../../input/input-error.js";
import { excerpt } from "../../text/excerpt.js";
import { isWithin, realPath } from "../../workspace/disk.js";
import { type ProcessOutput, runProcess } from "../../workspace/process.js";
import type { HookedCli } from "../hook.js";
import { eventBefore } from "../payload.js";
import { stateFolder } from "../state/location.js";
import { lastHeard, readLog } from "../state/log.js";
import { guardArgv, systemShell } from "./hook-command.js";
import { unguardedEvents } from "./hook-settings.js";
import { type Installation, installations } from "./installation.js";
import type { InstallContext, Scope } from "./places.js";
import { stepsLeft } from "./trust.js";

/** No setting turns off its rule. It is only judged, and never run. */
const PROBE = "forge guard approve";

export interface Status {
  cli: string;
  title: string;
  /** `ready`: nothing is known to be wrong, and the CLI has yet to call the hook here. */
  state: "not-installed" | "inactive" | "ready" | "active";
  installations: Installation[];
  observing: boolean;
  /** The installed command, given a call to refuse, refused it. */
  hookWorks: boolean;
  /** When the CLI itself last ran the hook before a call in this project, since it was installed. */
  lastFired?: string;
  steps: string[];
}

export async function statusOf(cli: HookedCli, context: InstallContext): Promise<Status> {
  const blank = {
    cli: cli.name,
    title: cli.title,
    installations: [],
    observing: false,
    hookWorks: false,
    steps: [],
  };
  let found: Installation[];
  try {
    found = installations(cli, context);
  } catch (error) {
    if (error instanceof InputError) return { ...blank, state: "inactive", steps: [error.message] };
    throw error;
  }
  const [first] = found;
  if (first === undefined) return { ...blank, state: "not-installed" };
  const fault = await probe(cli, first, context);
  const steps = [...(fault ? [fault] : gaps(cli, first)), ...(await stepsLeft(cli, first, context))];
  if (found.length > 1)
    steps.push(`It is installed twice, so each call is judged twice. Run: forge guard uninstall ${cli.name}`);
  const heard = lastHeard(stateFolder(context.env), cli.name, context.root);
  const lastFired = heard && heard >= statSync(first.file).mtime ? heard.toISOString() : undefined;
  return {
    ...blank,
    state: steps.length > 0 ? "inactive" : lastFired ? "active" : "ready",
    installations: found,
    observing: first.command?.includes(" --observe") === true,
    hookWorks: fault === undefined,
    lastFired,
    steps,
  };
}

function reinstall(cli: HookedCli, scope: Scope): string {
  return `Run: forge guard install ${cli.name}${scope === "user" ? " --user" : ""}`;
}

function gaps(cli: HookedCli, { file, scope }: Installation): string[] {
  const events = cli.name === "opencode" ? [] : unguardedEvents(cli, readFileSync(file, "utf8"));
  if (events.length === 0) return [];
  return [
    `Its hook for ${events.join(", ")} is missing, or doesn't hold every call. ${reinstall(cli, scope)}`,
  ];
}

/** Runs the installed command as the CLI would, with records of its own. Says what went wrong, if anything. */
async function probe(
  cli: HookedCli,
  { command, scope }: Installation,
  { root, env }: InstallContext,
): Promise<string | undefined> {
  const again = reinstall(cli, scope);
  if (command === undefined) return `There is no hook for ${eventBefore(cli)}. ${again}`;
  if (scope === "project" && !startsForge(command, root))
    return `Its command isn't one that Forge writes, so it was not tried. ${again}`;
  const scratch = mkdtempSync(join(tmpdir(), "forge-guard-"));
  try {
    const own = { ...env, XDG_STATE_HOME: scratch };
    const call = { tool_name: cli.shellTool, tool_input: { command: PROBE } };
    const input = JSON.stringify({
      hook_event_name: eventBefore(cli),
      session_id: "probe",
      cwd: root,
      ...call,
    });
    const { stdout, stderr } = await inShell(command, { root, env: own }, input);
    const last = readLog(stateFolder(own)).at(-1);
    if (last?.action === "fault") return `The guard can't check calls: ${last.what}.`;
    if (last?.rule === "self-approval" && (last.observed || stdout.includes('"deny"'))) return undefined;
    if (stderr.includes("has moved")) return `Forge or Node has moved. ${again}`;
    return `Its command doesn't answer (${excerpt(stderr || "no output", 200)}). ${again}`;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function inShell(
  command: string,
  { root, env }: InstallContext,
  input: string,
): Promise<ProcessOutput> {
  const run = (...shell: string[]) =>
    runProcess({ argv: [...shell, command], cwd: root, env }, { input, seconds: 60 });
  if (systemShell() === "sh") return run("/bin/sh", "-c");
  // The CLIs prefer PowerShell 7 to the one that comes with Windows.
  const options = ["-NoProfile", "-NonInteractive", "-Command"];
  const first = await run("pwsh", ...options);
  return first.startError ? run("powershell", ...options) : first;
}

/** A project's file comes with its checkout, and could name any command, or a program in that checkout. */
function startsForge(command: string, root: string): boolean {
  if (/^forge guard [\w-]+(?: --observe)?(?: \|\| exit 2)?$/.test(command)) return true;
  const [node = "", script = ""] = guardArgv(command) ?? [];
  const isSafe = (path: string): boolean =>
    isAbsolute(path) &&
    (path === join(import.meta.dirname, "forge.cjs") || !isWithin(root, realPath(path) ?? path));
  return (
    /^node(?:js|\.exe)?$/.test(basename(node)) &&
    basename(script) === "forge.cjs" &&
    [node, script].every(isSafe)
  );
}
