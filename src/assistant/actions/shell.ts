import { type ProjectCommandOptions, runInProject } from "../../workspace/project-sandbox.js";
import { type CommandResult, runShellCommand } from "../../workspace/shell-command.js";
import type { ToolResult } from "../../workspace/tool.js";
import { configVariables, noPushVariables } from "../git/git.js";
import { withoutSecretDiffs } from "../git/secret-diffs.js";
import { listed } from "../report.js";
import { runDiscarding } from "../verify/discarding-run.js";
import { failingTests } from "../verify/failures.js";
import { readTestRun } from "../verify/test-outcome.js";
import { type JudgedCommand, runsOutside } from "./placement.js";
import { type Project, policyContext } from "./project.js";
import { fallsUnder, type ReadCommand, readPiece } from "./read-command.js";
import { sandboxHint } from "./sandbox-hint.js";

const SECONDS = 600;
/** Output with no line ends, such as a progress bar, is passed on at this length. */
const MAX_HELD_CHARS = 4000;

type Ran = CommandResult & { hint?: string };
type Limits = Pick<ProjectCommandOptions, "seconds" | "signal" | "onOutput">;

export function isOnly({ decision }: JudgedCommand, ...rules: string[]): boolean {
  return decision.parts.every(({ rule }) => rules.includes(rule));
}

/** Passes on what `run` prints as it comes, in whole lines, so that no credential is cut in two before it is masked. */
export async function withLiveOutput<T>(
  { log }: Project,
  run: (onOutput: (text: string) => void) => Promise<T>,
) {
  let held = "";
  const flush = (end: number): void => {
    if (end > 0) log.emit({ type: "output", text: held.slice(0, end) });
    held = held.slice(end);
  };
  try {
    return await run((text) => {
      held += text;
      flush(held.lastIndexOf("\n") + 1);
      if (held.length > MAX_HELD_CHARS) flush(held.length);
    });
  } finally {
    flush(held.length);
  }
}

export async function runShell(
  project: Project,
  read: ReadCommand,
  signal: AbortSignal,
): Promise<ToolResult> {
  const notes: string[] = [];
  const ran = await withLiveOutput(project, (onOutput) => {
    // What a mere look prints is for the model.
    const limits = { seconds: SECONDS, signal, onOutput: isOnly(read, "read-only") ? undefined : onOutput };
    return read.pieces ? runPieces(project, read, limits, notes) : runPlaced(project, read, limits, notes);
  });
  const result = resultOf(ran, signal);
  if (read.effects.some(({ kind }) => kind === "test")) recordTests(project, read, ran, signal);
  return {
    ...result,
    output: [...new Set(notes)].reduce((text, note) => `${text}\n[${note}]`, result.output),
  };
}

/** It may have run only some of the tests, so it stands in the report under its own words, and spares no whole run. */
function recordTests(project: Project, { command }: ReadCommand, ran: Ran, signal: AbortSignal): void {
  const { outcome, summary } = readTestRun(ran, signal.aborted, command, policyContext(project));
  const failures = outcome === "failed" ? failingTests(ran.output) : [];
  project.log.emit({
    type: "tests",
    outcome: outcome === "unknown" ? "none" : outcome,
    kind: "tests",
    command,
    summary,
    failures: failures.length > 0 ? failures : undefined,
    sandboxHint: outcome === "passed" ? undefined : ran.hint,
    filter: command,
    by: "model",
  });
}

/** The user's own command, as their terminal would run it. */
export async function runAsUser(project: Project, command: string, signal: AbortSignal): Promise<ToolResult> {
  const place = (argv: string[]) => ({ argv, cwd: project.root, env: project.env, gentle: true });
  const ran = await withLiveOutput(project, (onOutput) =>
    runShellCommand(command, place, { seconds: SECONDS, signal, onOutput }),
  );
  return resultOf(ran, signal);
}

async function runPieces(
  project: Project,
  read: ReadCommand,
  limits: Limits,
  notes: string[],
): Promise<CommandResult> {
  const whole = { output: "", exitCode: 0, timedOut: false, truncated: false };
  const setup: string[] = [];
  for (const { operator, text, outside, setup: isSetup } of read.pieces ?? []) {
    if (whole.timedOut || limits.signal?.aborted) break;
    if (operator === (whole.exitCode === 0 ? "||" : "&&")) continue;
    // It is read again, as an earlier piece may have rewritten a script that this one starts.
    const piece = readPiece(project, setup, text, read);
    const approved = new Set(read.decision.parts.map(({ rule }) => rule));
    const graver = piece.decision.parts.some(({ tier, rule }) => tier === 3 && !approved.has(rule));
    if (outside && (graver || !runsOutside(project, piece))) {
      notes.push(`\`${text}\` was not run: what it would do has changed since the draft. Send it again.`);
      return { ...whole, exitCode: 1 };
    }
    const ran = await (outside
      ? runOutside(project, piece, limits)
      : runInside(project, piece, limits, notes));
    if (isSetup && ran.exitCode === 0) setup.push(text);
    Object.assign(whole, ran, {
      output: whole.output + ran.output,
      truncated: whole.truncated || ran.truncated,
    });
  }
  return whole;
}

function runPlaced(
  project: Project,
  read: JudgedCommand,
  limits: Limits,
  notes: string[],
): Promise<CommandResult> {
  return runsOutside(project, read)
    ? runOutside(project, read, limits)
    : runInside(project, read, limits, notes);
}

async function runInside(
  project: Project,
  read: JudgedCommand,
  limits: Limits,
  notes: string[],
): Promise<Ran> {
  const { root, variables, sandboxed, log } = project;
  const { command } = read;
  const options = { ...limits, root, variables, unsandboxed: !sandboxed };
  if (isOnly(read, "read-only")) return runInProject(command, { ...options, readOnly: true });
  const ran = isOnly(read, "read-only", "test")
    ? await runDiscarding(command, options)
    : { ...(await runInProject(command, options)), discarded: [] };
  if (ran.discarded.length > 0) {
    log.emit({ type: "discarded", command, paths: ran.discarded });
    notes.push(discardNote(ran.discarded));
  }
  if (ran.exitCode !== 0 && ran.sandboxed && !limits.signal?.aborted) {
    const hint = sandboxHint(project, ran.output);
    if (hint) log.emit({ type: "notice", text: hint });
    notes.push(hint ?? "It ran in the sandbox: no network, no secret files, and no writes to git's own.");
    return { ...ran, hint };
  }
  return ran;
}

export function discardNote(paths: readonly string[]): string {
  return `Whatever the output says, ${listed(paths)} did NOT change: the sandbox discards what tests and checks write. To keep it, send the command to run_command with keep_writes.`;
}

async function runOutside(
  { root, env, git, variables }: Project,
  read: JudgedCommand,
  limits: Limits,
): Promise<CommandResult> {
  // Without the setting, a branch's first push would fail after the user's yes.
  const pushes = fallsUnder(read, "push")
    ? configVariables([["push.autoSetupRemote", "true"]], env.GIT_CONFIG_COUNT)
    : await noPushVariables(git, env.GIT_CONFIG_COUNT);
  const unattended = { ...env, ...variables, ...pushes, GIT_TERMINAL_PROMPT: "0", GIT_EDITOR: "true" };
  return runShellCommand(
    read.command,
    (argv) => ({ argv, cwd: root, env: unattended, gentle: true }),
    limits,
  );
}

function resultOf({ output, exitCode, timedOut, truncated }: CommandResult, signal: AbortSignal): ToolResult {
  const shown = withoutSecretDiffs(output === "" || output.endsWith("\n") ? output : `${output}\n`);
  if (!timedOut && !signal.aborted) {
    return { output: `${shown}[exit code ${exitCode}]`, exitCode, isError: exitCode !== 0, truncated };
  }
  const why = timedOut ? `timed out after ${SECONDS} seconds` : "interrupted";
  return { output: `${shown}[${why}]`, isError: true, status: "infra", truncated };
}
