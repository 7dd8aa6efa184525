import type { JudgeOptions } from "../behavior/judge.js";
import { type Job, ReviewBatch, type ReviewPlan } from "../review/batch.js";
import type { ReviewResult } from "../review/reviewer.js";
import { episodeJob } from "../training/review-episode.js";
import { readRun } from "../training/store/run-reader.js";
import type { ReviewCommand } from "./review-options.js";

export interface ReviewedRuns {
  plan: ReviewPlan;
  /** By file, and then by the episode's number. */
  outcomes: Map<string, Map<number, ReviewResult>>;
  conclude(): void;
}

/** Reviews the scored episodes of stored runs, or only the one with this number. */
export async function reviewRuns(
  review: ReviewCommand,
  files: readonly string[],
  judging: JudgeOptions,
  only?: number,
): Promise<ReviewedRuns> {
  const batch = await ReviewBatch.open(review.options);
  const outcomes: ReviewedRuns["outcomes"] = new Map();
  const jobs: Job[] = [];
  for (const file of new Set(files)) {
    const own = new Map<number, ReviewResult>();
    outcomes.set(file, own);
    // An episode that was run again on resuming is stored twice, and the last one counts.
    const latest = new Map<number, Job>();
    await readRun(file, (episode) => {
      const { number, score } = episode;
      if (score === null || number !== (only ?? number)) latest.delete(number);
      else
        latest.set(
          number,
          episodeJob(episode, judging, (outcome) => own.set(number, outcome)),
        );
    });
    for (const job of latest.values()) jobs.push(job);
  }
  const plan = await batch.run(jobs);
  const reasons = [...outcomes.values()].flatMap((own) =>
    [...own.values()].flatMap((it) => it.failure?.reason ?? []),
  );
  return {
    plan,
    outcomes,
    conclude: () => review.conclude({ plan, reviewed: jobs.length - reasons.length }, reasons),
  };
}
