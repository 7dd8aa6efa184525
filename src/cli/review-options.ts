import type { Command } from "commander";
import { cacheFolder } from "../input/cache-folder.js";
import { InputError, messageOf } from "../input/input-error.js";
import { planWords } from "../report/summary/audit-review.js";
import { wrap } from "../report/terminal.js";
import type { ReviewOptions, ReviewPlan } from "../review/batch.js";
import { roughly } from "../text/amounts.js";
import { plural } from "../text/plural.js";
import { safeLine } from "../text/safe-line.js";
import { SCHEMA } from "../training/result.js";
import { explainDiskFault } from "./disk-fault.js";
import { EXIT } from "./exit.js";
import { type Interrupt, watchInterrupts } from "./interrupt.js";
import { wholeNumber } from "./option-values.js";
import { printJson, printLines, printNote, stdoutTerminal } from "./output.js";

export interface ReviewFlags {
  review?: string;
  baseUrl?: string;
  budget?: number;
  concurrency?: number;
  dryRun?: boolean;
  cache?: boolean;
  json?: boolean;
}

const MAX_CONCURRENCY = 64;
const NEED_REVIEW = {
  baseUrl: "--base-url",
  budget: "--budget",
  concurrency: "--concurrency",
  dryRun: "--dry-run",
};

export const REVIEW_OPTION = [
  "--review <spec>",
  "have a model read each session too: PROVIDER:MODEL, cli:NAME or an agent file",
] as const;

/** For a command whose only model is the reviewer. */
export function withReviewOptions(command: Command): Command {
  return command
    .option(...REVIEW_OPTION)
    .option("--base-url <url>", "the reviewer's server")
    .option("--budget <tokens>", "the most that the review may spend", wholeNumber(1))
    .option("--concurrency <n>", "sessions to review at once (default: 4)", wholeNumber(1, MAX_CONCURRENCY))
    .option("--dry-run", "say what a review would send, and send nothing");
}

export function noteCacheFault(error: unknown): void {
  const cause = safeLine(explainDiskFault(messageOf(error)));
  printNote(`The cache can't be written (${cause}). Set FORGE_CACHE, or add --no-cache.`);
}

/** A command's side of a review: what it prints, how it is interrupted and how it exits. */
export class ReviewCommand {
  readonly options: ReviewOptions;
  private interrupt: Interrupt | undefined;

  private constructor(
    agent: string,
    private readonly flags: ReviewFlags,
    beforePrinting?: () => void,
  ) {
    const { baseUrl, budget, concurrency, dryRun } = flags;
    const controller = new AbortController();
    const live = process.stderr.isTTY && process.env.TERM !== "dumb";
    this.options = {
      agent,
      baseUrl,
      budget,
      concurrency,
      dryRun,
      cache: flags.cache === false ? undefined : cacheFolder("review"),
      onCacheFault: noteCacheFault,
      signal: controller.signal,
      onPlan: (plan) => {
        beforePrinting?.();
        if (dryRun) return;
        for (const line of planWords(plan)) printNote(line);
        // Until now there was nothing to lose, and Ctrl-C has ended the process at once.
        this.interrupt = watchInterrupts();
        this.interrupt.signal.addEventListener("abort", () => controller.abort());
      },
      onProgress(done, total) {
        if (live) process.stderr.write(`\r\x1b[K${done < total ? `Reviewed ${done} of ${total}` : ""}`);
      },
      onGrouping: (count, tokens) =>
        printNote(
          `Sending ${plural(count, "correction")} there to be grouped, about ${roughly(tokens)} tokens.`,
        ),
    };
  }

  /** Nothing without `--review`. */
  static of(flags: ReviewFlags, beforePrinting?: () => void): ReviewCommand | undefined {
    if (flags.review !== undefined) return new ReviewCommand(flags.review, flags, beforePrinting);
    const stray = Object.entries(NEED_REVIEW).find(
      ([name]) => flags[name as keyof ReviewFlags] !== undefined,
    );
    if (stray) throw new InputError(`${stray[1]} is for a review. Add --review SPEC, or leave it out.`);
    return undefined;
  }

  printDryRun(plan: ReviewPlan): void {
    if (this.flags.json) printJson({ schema: SCHEMA, dryRun: plan });
    else printLines(planWords(plan, true).flatMap((line) => wrap(line, stdoutTerminal().width)));
  }

  /** A reviewer that answered nothing is bad input, as an agent that is down is in a run. */
  conclude({ plan, reviewed }: { plan: ReviewPlan; reviewed: number }, reasons: readonly string[]): void {
    const [reason] = reasons;
    if (reason !== undefined) {
      const kept = this.options.cache
        ? " Finished reviews are kept, so running this again pays only for the rest."
        : "";
      printNote(`forge: ${plural(reasons.length, "session")} not reviewed (${reason}).${kept}`);
    }
    if (this.interrupt?.exitCode !== undefined) process.exitCode = this.interrupt.exitCode;
    else if (plan.sessions > 0 && reviewed <= plan.cached) process.exitCode ||= EXIT.badInput;
  }
}
