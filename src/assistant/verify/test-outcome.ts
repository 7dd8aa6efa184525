import { withoutEscapes } from "../../text/printable.js";
import type { EffectOf, RunOutcome } from "../../trace/effects.js";
import { NO_FACTS } from "../../trace/reading.js";
import { readShell } from "../../trace/shell/read-shell.js";
import type { CommandResult } from "../../workspace/shell-command.js";

export interface TestResult {
  outcome: RunOutcome;
  summary: string;
  /** The runner worked, and found nothing to run. */
  ranNothing?: boolean;
}

/**
 * Puts into words what the judge makes of a run. It gates commits, so a pass takes both a summary and exit code 0.
 * Every runner's summary is read alike, so by default any test command stands for this one.
 */
export function readTestRun(
  { output, exitCode, timedOut }: CommandResult,
  stopped: boolean,
  command = "npm test",
  context: Parameters<typeof readShell>[1] = { cwd: ".", facts: NO_FACTS },
): TestResult {
  if (timedOut) return { outcome: "unknown", summary: "The tests ran out of time." };
  if (stopped) return { outcome: "unknown", summary: "The tests were stopped." };
  const text = withoutEscapes(output);
  const { effects } = readShell(command, context).observe({
    type: "result",
    id: "",
    output: text,
    exitCode,
  });
  const runs = effects.filter((effect) => effect.kind === "test");
  const worst =
    runs.find((it) => it.outcome === "failed") ?? runs.find((it) => it.outcome !== "passed") ?? runs[0];
  if (worst === undefined) return { outcome: "unknown", summary: "The command ended before its tests." };
  const { outcome, summary, ranNothing, failure } = worst as EffectOf<"test"> & { failure?: string };
  if (ranNothing) return { outcome, summary: `No tests ran: ${summary}`, ranNothing };
  // In a chain, the exit code may be another step's.
  if (outcome === "passed" && exitCode !== 0 && effects.length === 1)
    return { outcome: "failed", summary: `exit code ${exitCode}, after: ${summary}` };
  if (summary !== undefined) return { outcome, summary };
  if (exitCode === 0)
    return { outcome: "unknown", summary: "Exit code 0, but nothing says that a test ran." };
  if (failure !== "missing-program" && exitCode !== 127)
    return { outcome: "failed", summary: `exit code ${exitCode}` };
  return { outcome: "unknown", summary: `The tests could not start: ${text.trim().split("\n").at(-1)}` };
}
