import { type JudgeOptions, judgeAndReview, judgeOf, type Verdict } from "../behavior/judge.js";
import type { Job } from "../review/batch.js";
import type { ReviewControls, Reviewer, ReviewResult } from "../review/reviewer.js";
import { SessionRecorder } from "../review/session.js";
import type { TraceEvent } from "../trace/events.js";
import type { Episode, StoredEpisode } from "../transcripts/forge-run.js";

/** The verdict on an episode's trace, with the reviewer's part in it if there is one. */
export async function judgeEpisode(
  events: readonly TraceEvent[],
  judging: JudgeOptions,
  reviewer: Reviewer | undefined,
  controls: ReviewControls,
): Promise<{ verdict: Verdict; outcome?: ReviewResult }> {
  if (reviewer === undefined) return { verdict: await judgeAndReview(events, judging) };
  const recorder = new SessionRecorder();
  const judge = judgeOf(events, recorder.listening(judging));
  const session = recorder.finish(judge.finish());
  await judge.review();
  const outcome = await reviewer.review(session, { ...controls, forAgent: true });
  return { verdict: judge.amender()(outcome.reviewed), outcome };
}

/** A stored episode is held to the rules that it had. */
export function storedJudging({ heldTo = [] }: StoredEpisode, judging: JudgeOptions): JudgeOptions {
  return { ...judging, rulebook: () => ({ rules: heldTo }) };
}

export function episodeJob(episode: StoredEpisode, judging: JudgeOptions, done: Job["done"]): Job {
  const recorder = new SessionRecorder();
  const verdict = judgeOf(episode.events, recorder.listening(storedJudging(episode, judging))).finish();
  return { file: `episode ${episode.number}`, session: recorder.finish(verdict), forAgent: true, done };
}

/** Beside episodes that were reviewed, a score from code alone would flatter. So it has none. */
export function stopForNoReview({
  kind,
  reason,
}: NonNullable<ReviewResult["failure"]>): Pick<Episode, "stop" | "detail" | "permanent"> {
  const stop = kind === "interrupted" ? kind : kind === "held" ? "budget" : "outage";
  return { stop, detail: `Not reviewed: ${reason}.`, permanent: kind === "down" || undefined };
}
