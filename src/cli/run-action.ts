import { setFlagsFromString } from "node:v8";
import { InputError } from "../input/input-error.js";
import { renderTaskRates } from "../report/comparison.js";
import { Progress } from "../report/progress.js";
import { unscoredNotes } from "../report/run-notes.js";
import { renderSection } from "../report/section-view.js";
import { setupSections } from "../report/summary/setup-verdicts.js";
import type { Terminal } from "../report/terminal.js";
import { plural } from "../text/plural.js";
import { episodeCount } from "../training/plan.js";
import type { RunRequest } from "../training/request.js";
import { episodesOf, type RunResult } from "../training/result.js";
import { readUnfinished, type UnfinishedRun } from "../training/store/resume.js";
import { DEFAULT_STORE, findRun } from "../training/store/run-files.js";
import { resumeRun, startRun } from "../training/store/stored-run.js";
import { dryRun } from "./dry-run.js";
import { EXIT } from "./exit.js";
import { watchInterrupts } from "./interrupt.js";
import { printNote, shellWord, stdoutTerminal, streamJson, streamLines } from "./output.js";
import { type ReportFlags, wantsReport } from "./report-options.js";
import { failedChecks, requireKnownChecks } from "./run-checks.js";
import { type RunFlags, requestOf } from "./run-options.js";
import { warnBeforeStart } from "./start-warnings.js";

type Render = (result: RunResult, terminal: Terminal) => Iterable<string>;

/** `run` and `compare` differ only in how they print the result. */
export function runAction(
  name: string,
  render: Render,
): (curricula: string[], flags: RunFlags & ReportFlags) => Promise<void> {
  return async (curricula, flags) => {
    // V8 lets garbage grow to three times what is live, which multiplies the little that each episode keeps.
    setFlagsFromString("--heap-growing-percent=50");
    const { resume, out = DEFAULT_STORE, json } = flags;
    if (flags.review !== undefined && flags.queue !== undefined)
      throw new InputError(
        "workers can't review. Leave out --review, and afterwards run: forge report --rescore --review SPEC",
      );
    const request = await requestOf(curricula, flags, name === "compare");
    await requireKnownChecks(flags, request);
    const earlier =
      resume === undefined
        ? undefined
        : await readUnfinished(findRun(resume === true ? undefined : resume, out));
    const reporter = wantsReport(flags)
      ? await (await import("./report-run.js")).reporterFor(flags, out, earlier?.header ?? request)
      : undefined;
    if (flags.dryRun) return dryRun(request, earlier, json);

    const { result, file, interrupted, address } = await execute(request, out, earlier, flags.queue);
    const reported = await reporter?.(file);
    const stored = [
      `Stored in ${file}`,
      `Step through an episode: forge show ${flags.out === undefined && earlier === undefined ? "" : `${shellWord(file)} `}[NUMBER | --agent NAME --task ID]`,
    ];
    const terminal = stdoutTerminal();
    if (json) await streamJson({ ...result, ...reported?.fields });
    else
      await streamLines(
        render(result, terminal),
        renderTaskRates(result, terminal),
        setupSections(result).flatMap((section) => renderSection(section, terminal)),
        ["", ...stored],
      );
    if (json) printNote(`Stored in ${file}`);
    reported?.announce(json);

    const unscored = unscoredNotes(result);
    for (const note of unscored) printNote(note);
    if (unscored.length > 0) {
      const spent = result.agents.flatMap(episodesOf).some(({ stop }) => stop === "budget");
      printNote("Unscored episodes count in no score, and their stages can't pass. To run them:");
      const queue = address === undefined ? "" : ` --queue ${shellWord(address)}`;
      const review = flags.review === undefined ? "" : ` --review ${shellWord(flags.review)}`;
      console.error(
        `  forge ${name} --resume ${shellWord(file)}${queue}${review}${spent ? " --budget MORE" : ""}`,
      );
    }
    const failures = failedChecks(flags, result, reported?.fields.baseline);
    for (const failure of failures) printNote(failure);

    if (interrupted !== undefined) process.exitCode = interrupted;
    else if (failures.length > 0) process.exitCode = EXIT.checkFailed;
    else if (result.agents.some(({ score }) => score === null)) process.exitCode ||= EXIT.badInput;
  };
}

async function execute(request: RunRequest, store: string, earlier: UnfinishedRun | undefined, url?: string) {
  let progress: Progress | undefined;
  const note = (text: string): void => {
    progress?.clear();
    printNote(text);
  };
  const queue =
    url === undefined
      ? undefined
      : await (await import("./run-queue.js")).openQueue(url, request.concurrency, note);
  const { plan, file, finish } = await (earlier
    ? resumeRun(request, earlier, queue?.plan)
    : startRun(request, store, queue?.plan));
  const total = episodeCount(plan);
  if (earlier?.cutLine !== undefined)
    printNote(`${file}:${earlier.cutLine}: dropped a last line that was cut short.`);
  if (earlier) printNote(`Resuming ${file}: ${earlier.scored} of ${plural(total, "episode")} scored so far.`);
  if (!queue) await warnBeforeStart(plan);

  const interrupt = watchInterrupts();
  const remote = queue?.dispatcher();
  progress = new Progress(total, process.stderr, process.stderr.isTTY && process.env.TERM !== "dumb");
  try {
    const result = await finish({
      lean: true,
      remote,
      signal: interrupt.signal,
      onEpisode: (episode) => progress?.add(episode),
    });
    if (plan.reviewer) note(`The review took ${plural(plan.reviewer.tokens, "token")}.`);
    return { result, file, interrupted: interrupt.exitCode, address: queue?.address };
  } finally {
    progress.end();
    await remote?.close();
  }
}
