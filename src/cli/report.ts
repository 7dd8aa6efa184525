import type { Command } from "commander";
import { InputError } from "../input/input-error.js";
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
import { ReviewCommand, type ReviewFlags, withReviewOptions } from "./review-options.js";

interface Flags extends ReportFlags, ReviewFlags {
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
  withReviewOptions(withReportOptions(command))
    .option("--rescore", "score the run, and the baseline, again with today's detectors")
    .option("--config <file>", "the settings file that names your detectors, for --rescore")
    .option("--out <dir>", `where runs are stored (default: ${DEFAULT_STORE})`)
    .option("--no-cache", "review each episode anew, and store nothing")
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
  const review = ReviewCommand.of(flags);
  if (review && !flags.rescore)
    throw new InputError("--review changes the scores, so it goes with --rescore.");
  const judging = flags.rescore
    ? await judgeOptions({ config: await judgingSettings(flags.config) })
    : undefined;
  const files = flags.baseline === undefined ? [file] : [file, findRun(flags.baseline, out)];
  const reviewed =
    review && (await (await import("./review-episodes.js")).reviewRuns(review, files, judging ?? {}));
  if (reviewed && flags.dryRun) return review.printDryRun(reviewed.plan);
  const rescorer =
    judging && ((header: RunHeader, of: string) => new Rescorer(header, judging, reviewed?.outcomes.get(of)));
  const reporter = await RunReporter.open({ ...flags, html: flags.html ?? beside }, out, rescorer);
  const { result, fields, announce } = await reporter.report(file);

  const terminal = stdoutTerminal();
  if (json) await streamJson({ schema: SCHEMA, agents: [], ...result, ...fields });
  else if (result) printLines([...renderComparison(result, terminal), ...renderTaskRates(result, terminal)]);
  if (result) for (const note of unscoredNotes(result)) printNote(note);
  else printNote(`${file} is a training's practice, which has episodes and no stage results.`);
  announce(json);
  reviewed?.conclude();
}
