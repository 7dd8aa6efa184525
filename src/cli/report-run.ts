import { realpathSync, statSync } from "node:fs";
import { InputError } from "../input/input-error.js";
import { renderBaseline } from "../report/baseline.js";
import { renderJunit } from "../report/files/junit.js";
import { renderMarkdown } from "../report/files/markdown.js";
import { checkOutputs, writeOutput } from "../report/files/output-file.js";
import { TimelinePack } from "../report/files/page.js";
import { rescoringNotes, unscoredNotes } from "../report/run-notes.js";
import { baselineSections } from "../report/summary/baseline.js";
import { listSections } from "../report/summary/figures.js";
import { runReport } from "../report/summary/run.js";
import { practiceReport } from "../report/summary/training.js";
import { excerpt } from "../text/excerpt.js";
import { type BaselineComparison, commonGround, compareWithBaseline } from "../training/baseline/baseline.js";
import { planWithoutKeys } from "../training/estimate.js";
import type { RunRequest } from "../training/request.js";
import type { Rescorer, Rescoring } from "../training/rescore.js";
import type { RunResult } from "../training/result.js";
import { headerOf } from "../training/store/header.js";
import { type RecordedRun, readRecorded, resultOf } from "../training/store/recorded-run.js";
import { findRun } from "../training/store/run-files.js";
import { readHeader } from "../training/store/run-reader.js";
import type { RunHeader } from "../transcripts/forge-run.js";
import { EXIT } from "./exit.js";
import { printLines, printNote, shellWord, stdoutTerminal } from "./output.js";
import type { ReportFlags } from "./report-options.js";
import { episodePacker, writePage } from "./report-page.js";

export interface Reported {
  run: RecordedRun;
  /** Absent for a training's practice. */
  result?: RunResult;
  /** What the report adds to the command's JSON. */
  fields: { baseline?: BaselineComparison; rescored?: Rescoring };
  /** Says what was found and written, after the command's own output, and sets the exit code. */
  announce(json?: boolean): void;
}

/** Writes what `--html`, `--junit` and `--markdown` ask for from a stored run, and applies `--baseline`. */
export class RunReporter {
  private constructor(
    private readonly flags: ReportFlags,
    private readonly baseline: RecordedRun | undefined,
    private readonly rescorer?: (header: RunHeader, file: string) => Rescorer,
  ) {}

  /** Call it before the run: it finds the mistakes in the flags, and a folder's latest run is then still the earlier. */
  static async open(
    flags: ReportFlags,
    store: string,
    rescorer?: (header: RunHeader, file: string) => Rescorer,
  ): Promise<RunReporter> {
    const { html, junit, markdown } = flags;
    checkOutputs({ html, junit, markdown });
    if (flags.baseline === undefined) return new RunReporter(flags, undefined, rescorer);
    const file = findRun(flags.baseline, store);
    const revise = rescorer?.(await readHeader(file), file).revise;
    return new RunReporter(flags, await readRecorded(file, { revise }), rescorer);
  }

  /** Throws if this run can't be set against the baseline. */
  check(header: RunHeader, file?: string): void {
    const { baseline, flags } = this;
    if (header.training === "practice" && (baseline || flags.junit !== undefined)) {
      throw new InputError(
        `${file} is a training's practice, which has no stages to pass. Name the training's test: the run stored after it.`,
      );
    }
    if (baseline === undefined) return;
    commonGround(header, baseline);
    const inFolder = statSync(flags.baseline ?? "", { throwIfNoEntry: false })?.isDirectory();
    if (inFolder && file !== undefined && realpathSync(file) === realpathSync(baseline.file))
      throw new InputError(
        `the latest run in ${flags.baseline} is ${file} itself. Name an earlier run's file.`,
      );
  }

  async report(file: string): Promise<Reported> {
    const { html, junit, markdown } = this.flags;
    const header = await readHeader(file);
    this.check(header, file);
    const rescorer = this.rescorer?.(header, file);
    const timelines = new TimelinePack();
    const onEpisode = html === undefined ? undefined : episodePacker(timelines, header);
    const run = await readRecorded(file, { revise: rescorer?.revise, onEpisode });
    const result = header.training === "practice" ? undefined : resultOf(run);
    const baseline = this.baseline && compareWithBaseline(run, this.baseline);
    const rescored = rescorer?.summary();

    const notes = [
      ...(rescored ? rescoringNotes(rescored) : []),
      ...(run.cutLine === undefined
        ? []
        : [`Line ${run.cutLine} of the run was cut short, and is left out.`]),
    ];
    const first = [
      ...listSections(
        "Notes",
        [...notes, ...(result ? unscoredNotes(result) : [])].map((text) => ({ text })),
      ),
      ...(baseline ? baselineSections(baseline) : []),
    ];
    if (html !== undefined || markdown !== undefined) {
      const report = result ? runReport(run, result, first) : practiceReport(run, first);
      if (html !== undefined) notes.push(...writePage(html, report, timelines));
      if (markdown !== undefined) writeOutput(markdown, renderMarkdown(report));
    }
    if (junit !== undefined && result) writeOutput(junit, renderJunit(run, result, baseline));
    const written = [markdown, junit].flatMap((path) => (path === undefined ? [] : [`Wrote ${path}`]));

    const announce = (json = false): void => {
      if (baseline && !json) printLines(["", ...renderBaseline(baseline, stdoutTerminal())]);
      for (const note of [...notes, ...written]) printNote(note);
      if (baseline) applyBaseline(baseline);
    };
    return { run, result, fields: { baseline, rescored }, announce };
  }
}

/** For a run that is about to start or go on. Throws now for what would otherwise fail once it is paid for. */
export async function reporterFor(
  flags: ReportFlags,
  store: string,
  run: RunHeader | RunRequest,
): Promise<(file: string) => Promise<Reported>> {
  const reporter = await RunReporter.open(flags, store);
  if (flags.baseline !== undefined)
    reporter.check("version" in run ? run : headerOf(await planWithoutKeys(run, []), run));
  return (file) =>
    reporter.report(file).catch((error) => {
      if (!(error instanceof InputError)) throw error;
      throw new InputError(`${error.message} The run is stored: forge report ${shellWord(file)}`);
    });
}

/** An agent that could not be compared must not pass for one that held its level. */
function applyBaseline({ regressed, agents, uncompared }: BaselineComparison): void {
  for (const { agent, verdict } of agents)
    if (verdict === "regressed") printNote(`--baseline: ${excerpt(agent)} has regressed.`);
  for (const agent of uncompared) printNote(`--baseline: ${excerpt(agent)} has no task scored in both runs.`);
  if (regressed) process.exitCode = EXIT.checkFailed;
  else if (uncompared.length > 0) process.exitCode = EXIT.badInput;
}
