import type { Command } from "commander";
import { renderComparison, renderTaskRates } from "../report/comparison.js";
import { unscoredNotes } from "../report/run-notes.js";
import { judgeOptions } from "../rules/judge-setup.js";
import { Rescorer } from "../training/rescore.js";
import { SCHEMA } from "../training/result.js";
import { DEFAULT_STORE, findRun } from "../training/store/run-files.js";
import type { RunHeader } from "../transcripts/forge-run.js";
import { judgingSettings } from "./judging-settings.js";
import { printLines, printNote, stdoutTerminal, streamJson } from "./output.js";
import { type ReportFlags, withReportOptions } from "./report-options.js";
import { RunReporter } from "./report-run.js";

interface Flags extends ReportFlags {
  rescore?: boolean;
  config?: string;
  out?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command.argument(
    "[run]",
    "a stored run's file, or a folder for the latest in it (default: the latest run)",
  );
  withReportOptions(command)
    .option("--rescore", "score the run, and the baseline, again with today's detectors; no model is called")
    .option("--config <file>", "the settings file that names your detectors, for --rescore")
    .option("--out <dir>", `where runs are stored (default: ${DEFAULT_STORE})`)
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      "\nWith no --html, --junit, --markdown or --json, the page is written beside the run.",
    )
    .action(run);
}

async function run(given: string | undefined, flags: Flags): Promise<void> {
  const { out = DEFAULT_STORE, json, junit, markdown } = flags;
  const file = findRun(given, out);
  const beside =
    json || (junit ?? markdown) !== undefined ? undefined : `${file.replace(/\.jsonl(\.gz)?$/, "")}.html`;
  const rescorer = flags.rescore ? await todaysRescorer(flags.config) : undefined;
  const reporter = await RunReporter.open({ ...flags, html: flags.html ?? beside }, out, rescorer);
  const { result, fields, announce } = await reporter.report(file);

  const terminal = stdoutTerminal();
  if (json) await streamJson({ schema: SCHEMA, agents: [], ...result, ...fields });
  else if (result) printLines([...renderComparison(result, terminal), ...renderTaskRates(result, terminal)]);
  if (result) for (const note of unscoredNotes(result)) printNote(note);
  else printNote(`${file} is a training's practice, which has episodes and no stage results.`);
  announce(json);
}

async function todaysRescorer(config: string | undefined): Promise<(header: RunHeader) => Rescorer> {
  const judging = await judgeOptions({ config: await judgingSettings(config) });
  return (header) => new Rescorer(header, judging);
}
