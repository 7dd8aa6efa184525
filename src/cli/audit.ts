import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { type Command, Option } from "commander";
import { audit } from "../audit/audit.js";
import { type AuditedTranscript, type AuditResult, GROUPINGS, type Grouping } from "../audit/result.js";
import { unreviewed } from "../audit/summary.js";
import { parseSince, parseSplit, parseUntil } from "../audit/time.js";
import { cacheFolder } from "../input/cache-folder.js";
import { InputError } from "../input/input-error.js";
import { userSettingsFile } from "../input/settings.js";
import { renderAudit } from "../report/audit-view.js";
import { checkOutputs } from "../report/files/output-file.js";
import { percent } from "../report/terminal.js";
import { judgeOptions } from "../rules/judge-setup.js";
import { safeLine } from "../text/safe-line.js";
import { defaultLocations } from "../transcripts/locations.js";
import { failedOn } from "./audit-checks.js";
import { nextStep } from "./audit-next.js";
import { EXIT } from "./exit.js";
import { judgingSettings, namedRules, RULES_OPTION } from "./judging-settings.js";
import { commaList, score, wholeNumber } from "./option-values.js";
import { printJson, printLines, printNote, stdoutTerminal } from "./output.js";
import { withPageOption } from "./report-options.js";
import { noteCacheFault, ReviewCommand, type ReviewFlags, withReviewOptions } from "./review-options.js";
import { pathWord, showArguments } from "./show-arguments.js";

interface AuditFlags extends ReviewFlags {
  since?: string;
  until?: string;
  project?: string;
  splitAt?: string;
  prices?: string;
  cache: boolean;
  by?: Grouping;
  failUnder?: number;
  failOn?: string[];
  rules?: string;
  examples: number;
  threads?: number;
  config?: string;
  html?: string;
  json?: boolean;
}

const MAX_THREADS = 64;
/** An audit that is over sooner than this needs no sign of life. */
const QUIET_MS = 700;
const CLEAR_LINE = "\r\x1b[K";

export function define(command: Command): void {
  command
    .argument("[path...]", "transcripts or folders, .gz too (default: where agents store theirs)")
    .option("--since <when>", "only transcripts active since a date (2026-03-01) or for a span (12h, 7d, 4w)")
    .option("--until <when>", "only transcripts last active on or before a date, or a span ago")
    .option("--project <name>", "only this repository's, by its name or a folder in it")
    .option("--split-at <date|commit>", "compare the sessions before it with those after it")
    .addOption(new Option("--by <what>", "compare groups of transcripts").choices(GROUPINGS))
    .option("--fail-under <score>", "exit 1 if the score, from 0 to 1, is lower or there is none", score)
    .option("--fail-on <list>", "exit 1 on any of: serious, a pattern's id or a rule's id", commaList)
    .option(...RULES_OPTION)
    .option("--examples <n>", "how many findings to print", wholeNumber(0), 5)
    .option("--threads <n>", "how many threads read files (default: up to 3)", wholeNumber(1, MAX_THREADS))
    .option("--config <file>", "read this settings file instead of yours and the project's")
    .option(
      "--prices <file>",
      "read your own prices from this file (default: prices.json beside your settings)",
    )
    .option("--no-cache", "read every file anew, and store nothing")
    .option("--json", "print JSON");
  withPageOption(withReviewOptions(command)).action(run);
}

async function run(paths: string[], flags: AuditFlags): Promise<void> {
  const { by, threads, examples, failUnder, project, config, html } = flags;
  const times = timesOf(flags);
  checkOutputs({ html });
  const settings = await judgingSettings(config);
  const pricesFile = flags.prices ?? join(dirname(userSettingsFile()), "prices.json");
  const hasPrices = flags.prices !== undefined || existsSync(pricesFile);
  const prices = hasPrices ? (await import("../audit/prices-file.js")).readPricesFile(pricesFile) : undefined;
  const rules = await namedRules(flags.rules);
  tuneV8();
  const progress = progressLine();
  const review = ReviewCommand.of(flags, progress.clear);
  const result = await audit({
    ...times,
    paths,
    project,
    by,
    prices,
    config: settings,
    rules,
    threads,
    cache: flags.cache ? cacheFolder("audit") : undefined,
    onCacheFault: noteCacheFault,
    onProgress: progress.show,
    review: review?.options,
  }).finally(progress.clear);
  if (flags.dryRun && result.review) return review?.printDryRun(result.review.plan);

  const failures = await failedOn(flags.failOn ?? [], result, rules);
  const context = {
    settingsFile: pathWord(safeLine(config ?? settings.project?.file ?? userSettingsFile())),
    pricesFile: pathWord(safeLine(pricesFile)),
    source: (transcript: AuditedTranscript) => showArguments(transcript, flags),
    examples,
    next: nextStep(
      result,
      paths.map((path) => pathWord(safeLine(path))),
    ),
  };
  if (flags.json) printJson(result);
  else printLines(renderAudit(result, { ...stdoutTerminal(), ...context }));
  const leftOut = (result.since?.older ?? 0) + (result.until?.newer ?? 0);
  if (result.transcripts.length + result.skipped.length + leftOut === 0) printNote(nothingFound(paths));
  if (html !== undefined) {
    const { writeAuditPage } = await import("./report-audit.js");
    await writeAuditPage(html, result, context, await judgeOptions({ config: settings }));
  }
  if (failUnder !== undefined) checkScore(result, failUnder);
  for (const failure of failures) printNote(`forge: ${failure}`);
  if (failures.length > 0) process.exitCode = EXIT.checkFailed;
  if (result.review)
    review?.conclude(
      result.review,
      unreviewed(result.transcripts).map(({ reason }) => reason),
    );
}

function timesOf(flags: AuditFlags): { since?: Date; until?: Date; splitAt?: Date } {
  const since = flags.since === undefined ? undefined : parseSince(flags.since);
  const until = flags.until === undefined ? undefined : parseUntil(flags.until);
  if (since && until && since > until)
    throw new InputError(`--since ${flags.since} is later than --until ${flags.until}. Swap them.`);
  const { project = process.cwd(), splitAt } = flags;
  const folder = existsSync(project) && statSync(project).isDirectory() ? project : process.cwd();
  return { since, until, splitAt: splitAt === undefined ? undefined : parseSplit(splitAt, folder) };
}

/** These settings hold for the whole process, so the library leaves them alone. */
function tuneV8(): void {
  // V8 lets garbage grow to three times what is live, and every session's result is live until the end.
  setFlagsFromString("--heap-growing-percent=25");
  // The time is spread over hundreds of functions. Node 20 has only its slow optimiser for them, and inlining or
  // optimising early there costs more than it wins back.
  if (process.versions.node.startsWith("20."))
    setFlagsFromString("--no-turbo-inlining --interrupt-budget=1000000");
}

function checkScore({ totals, review }: AuditResult, least: number): void {
  if (review?.notReviewed) {
    printNote(`forge: not every session was reviewed, so --fail-under ${least} is not met.`);
    process.exitCode = EXIT.checkFailed;
    return;
  }
  if (totals.score !== null && totals.score >= least) return;
  printNote(
    totals.score === null
      ? `forge: nothing was scored, so --fail-under ${least} is not met.`
      : `forge: the score, ${totals.score}, is under ${least}.`,
  );
  process.exitCode = EXIT.checkFailed;
}

function nothingFound(paths: readonly string[]): string {
  if (paths.length > 0) return `There is no file in ${paths.map(safeLine).join(", ")}.`;
  const places = defaultLocations(process.env, homedir()).map(({ path }) => `  ${pathWord(safeLine(path))}`);
  return ["Forge looked in:", ...places, "If yours are elsewhere, name them: forge audit PATH"].join("\n");
}

function progressLine(): { show(done: number, total: number): void; clear(): void } {
  const live = process.stderr.isTTY && process.env.TERM !== "dumb";
  let due = Date.now() + QUIET_MS;
  let shown = false;
  return {
    show(done, total) {
      if (!live || Date.now() < due) return;
      due = Date.now() + 100;
      shown = true;
      process.stderr.write(`${CLEAR_LINE}Read ${percent(done / total)} of ${Math.ceil(total / 1e6)} MB`);
    },
    clear() {
      if (shown) process.stderr.write(CLEAR_LINE);
    },
  };
}
