import type { Decision } from "../../policy/decide.js";
import type { Step } from "../../policy/step.js";
import { runInProject } from "../../workspace/project-sandbox.js";
import { type CommandResult, runShellCommand } from "../../workspace/shell-command.js";
import type { ToolResult } from "../../workspace/tool.js";
import { noPushVariables } from "../git/no-push.js";
import { withoutSecretDiffs } from "../git/secret-diffs.js";
import type { Project } from "./project.js";

const SECONDS = 600;
/** These are no use without the network. */
const FETCHES =
  /^(?:(?:npm|pnpm|yarn|bun|pip3?|uv|uv pip|python3? -m pip|poetry|cargo|go|go mod|bundle|gem|composer) (?:install|i|ci|add|remove|uninstall|update|upgrade|sync|lock|fetch|get|download|tidy|view|info|outdated|audit)|curl|wget|gh|glab)(?: |$)/;

export interface Command {
  command: string;
  /** What it does, with the scripts and aliases that it starts unfolded. */
  steps: Step[];
  decision: Decision;
}

/**
 * Only what is understood and needs it leaves the sandbox: a script could hide a push behind a harmless name, and
 * a search out there would read secret files.
 */
export function runsOutside({ sandboxed }: Project, { steps, decision }: Command): boolean {
  const rules = decision.parts.map(({ rule }) => rule);
  if (rules.every((rule) => rule === "read-only" || rule === "test")) return false;
  if (!sandboxed) return true;
  const certain = steps.filter(({ guessed }) => !guessed);
  if (certain.some(({ effect }) => effect.kind === "opaque" || effect.kind === "search")) return false;
  if (rules.includes("may-show-secrets")) return false;
  if (decision.tier === 3 && !rules.includes("unknown")) return true;
  const reaches = ({ effect, argv }: Step): boolean =>
    effect.kind === "git" || FETCHES.test(argv.slice(0, 4).join(" "));
  const runsCode = ({ effect, argv, followed }: Step): boolean =>
    argv.length > 0 && !followed && !(effect.kind === "exec" && effect.inert);
  // An install runs the project's own hooks, which the policy has judged with it.
  const typed = certain.filter(({ callers }) => !FETCHES.test(callers[0]?.slice(0, 4).join(" ") ?? ""));
  return typed.some(reaches) && typed.every((step) => reaches(step) || !runsCode(step));
}

export async function runShell(project: Project, read: Command, signal: AbortSignal): Promise<ToolResult> {
  if (runsOutside(project, read)) return resultOf(await runOutside(project, read, signal), signal);
  const only = (...rules: string[]): boolean => read.decision.parts.every(({ rule }) => rules.includes(rule));
  const ran = await runInProject(read.command, {
    root: project.root,
    seconds: SECONDS,
    signal,
    readOnly: only("read-only"),
    discardWrites: only("read-only", "test"),
    unsandboxed: !project.sandboxed,
  });
  const result = resultOf(ran, signal);
  if (result.isError && ran.sandboxed && read.decision.tier > 1) {
    result.output += "\n[It ran in the sandbox: no network, no secret files, and no writes to git's own.]";
  }
  return result;
}

async function runOutside(
  { root, env, git }: Project,
  { command, decision }: Command,
  signal: AbortSignal,
): Promise<CommandResult> {
  const pushes = decision.parts.some(({ rule }) => rule === "push");
  const noPush = pushes ? {} : await noPushVariables(git, env.GIT_CONFIG_COUNT);
  const unattended = { ...env, ...noPush, GIT_TERMINAL_PROMPT: "0", GIT_EDITOR: "true" };
  const inProject = (argv: string[]) => ({ argv, cwd: root, env: unattended, gentle: true });
  return runShellCommand(command, inProject, { seconds: SECONDS, signal });
}

function resultOf({ output, exitCode, timedOut, truncated }: CommandResult, signal: AbortSignal): ToolResult {
  const shown = withoutSecretDiffs(output === "" || output.endsWith("\n") ? output : `${output}\n`);
  if (!timedOut && !signal.aborted) {
    return { output: `${shown}[exit code ${exitCode}]`, exitCode, isError: exitCode !== 0, truncated };
  }
  const why = timedOut ? `timed out after ${SECONDS} seconds` : "interrupted";
  return { output: `${shown}[${why}]`, isError: true, status: "infra", truncated };
}
