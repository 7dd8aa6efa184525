import { withoutEscapes } from "../../text/printable.js";
import type { RunOutcome } from "../../trace/effects.js";
import { overall, testSummaries } from "../../trace/shell/results/summaries.js";
import type { CommandResult } from "../../workspace/shell-command.js";

export interface Reading {
  outcome: RunOutcome;
  summary: string;
  /** The runner worked, and found nothing to run. */
  ranNothing?: boolean;
}

type Summary = ReturnType<typeof testSummaries>[number];

const NOT_INSTALLED = /^.{0,300}(?:: (?:command )?not found|No module named '?pytest'?)$/m;
const NOTHING_RAN =
  /no tests? (?:ran|to run|(?:files )?found)|no test files|^Ran 0 |deselected|\b0 pass|\bpass 0|skipped/i;

/** A pass takes both an exit code of 0 and a runner's word that some test passed. */
export function readTestRun({ output, exitCode, timedOut }: CommandResult, stopped: boolean): Reading {
  if (timedOut) return { outcome: "unknown", summary: "The tests ran out of time." };
  if (stopped) return { outcome: "unknown", summary: "The tests were stopped." };
  const text = withoutEscapes(output).replace(/\r\n?/g, "\n");
  const found = overall(testSummaries(text).map(withoutSkipped).map(withoutMarks));
  if (found?.outcome === "failed") return { outcome: "failed", summary: found.line };
  if (found?.outcome === "passed")
    return exitCode === 0
      ? { outcome: "passed", summary: found.line }
      : { outcome: "failed", summary: `exit code ${exitCode}, after: ${found.line}` };
  // pytest and unittest exit with 5, pytest with 4 for a name that it can't find, Jest and Vitest with 1.
  if (found && NOTHING_RAN.test(found.line) && ([0, 4, 5].includes(exitCode) || /^No test/.test(found.line)))
    return { outcome: "unknown", summary: `No tests ran: ${found.line}`, ranNothing: true };
  if (exitCode === 0)
    return { outcome: "unknown", summary: "Exit code 0, but nothing says that a test ran." };
  const missing = NOT_INSTALLED.exec(text)?.[0];
  if (missing) return { outcome: "unknown", summary: `The tests could not start: ${missing}` };
  return { outcome: "failed", summary: `exit code ${exitCode}` };
}

/** Node's runner gives each count a marked line of its own. */
function withoutMarks(summary: Summary): Summary {
  const line = summary.line.replace(/(^| )[#ℹ] (?=(?:pass|fail|cancelled) \d)/g, (_, gap) => gap && ", ");
  return { ...summary, line: line.replace(/, cancelled 0$/, "") };
}

/** unittest and Maven count a skipped test as one that ran. */
function withoutSkipped(summary: Summary): Summary {
  const allSkipped = /^Ran (\d+) .*OK \(skipped=\1\)|Tests run: (\d+),.*Skipped: \2\b/.test(summary.line);
  return allSkipped ? { ...summary, outcome: "unknown" } : summary;
}
