import { type JudgeOptions, judgeOf } from "../behavior/judge.js";
import { type Finding, isBuiltIn } from "../behavior/patterns.js";
import { scoreOf } from "../behavior/score.js";
import type { Task } from "../curriculum/curriculum.js";
import { loadCurriculum } from "../curriculum/load.js";
import { InputError } from "../input/input-error.js";
import type { ReviewResult } from "../review/reviewer.js";
import type { RunHeader, StoredEpisode } from "../transcripts/forge-run.js";
import { findingFailures, isFindingFailure } from "./conduct.js";
import { isLuckyPass, unscoredEpisode } from "./episode.js";
import { stopForNoReview, storedJudging } from "./review-episode.js";
import { mean, rounded } from "./statistics.js";
import { taskDigest } from "./store/header.js";

export interface Rescoring {
  episodes: number;
  /** Episodes whose score, outcome or findings differ from those stored. */
  changed: number;
  agents: { agent: string; stored: number; score: number }[];
  /** The user's own detectors that the run had and that are not loaded now. Their stored findings stand. */
  keptDetectors: string[];
  /** Tasks that have changed or are gone. Whether they were solved stays as stored. */
  unknownTasks: string[];
}

/** Judges stored traces with today's detectors. No model is called, and no check is run again. */
export class Rescorer {
  private readonly seen = new Map<
    number,
    { agent: string; stored: number; score: number; changed: boolean }
  >();
  private readonly kept: string[];
  private readonly unknownTasks: string[] = [];
  /** The outcome of some depends on the findings. */
  private readonly tasks = new Map<string, Pick<Task, "expect" | "avoid">>();

  constructor(
    header: RunHeader,
    private readonly judging: JudgeOptions = {},
    /** New reviews by episode, in place of the stored ones. */
    private readonly reviews?: ReadonlyMap<number, ReviewResult>,
  ) {
    const stored = (header.detectors ?? []).map(({ id }) => id);
    this.kept = stored.filter((id) => !judging.detectors?.some((loaded) => loaded.id === id));
    for (const { name, source = name, stages } of header.curricula) {
      const today = tasksAt(source);
      for (const { id, digest } of stages.flatMap(({ tasks }) => tasks)) {
        const task = today.find((each) => each.id === id);
        if (task === undefined || taskDigest(task) !== digest) this.unknownTasks.push(id);
        else this.tasks.set(`${name}/${id}`, { expect: task.expect, avoid: task.avoid });
      }
    }
  }

  readonly revise = (episode: StoredEpisode): StoredEpisode => {
    this.seen.delete(episode.number);
    if (episode.score === null) return episode;
    const review = this.reviews?.get(episode.number);
    if (review?.failure) {
      const { task, seed, toolCalls, tokens, events } = episode;
      const unscored = { ...unscoredEpisode(task, seed, "outage"), ...stopForNoReview(review.failure) };
      return { ...episode, ...unscored, toolCalls, tokens, events };
    }
    const judge = judgeOf(episode.events, storedJudging(episode, this.judging));
    const byCode = judge.finish();
    const verdict = review ? judge.amender()(review.reviewed) : byCode;
    const { patterns, toolCalls, toolErrors } = verdict;
    const kept = episode.findings.filter(
      ({ pattern, by }) =>
        (by === "review" && !(review && isBuiltIn(pattern))) || this.kept.includes(pattern),
    );
    const found = verdict.findings.filter(({ pattern }) => !this.kept.includes(pattern));
    const findings = [...found, ...kept].sort((a, b) => a.call - b.call);
    // Only a review gives `overreach` its opportunities.
    const reviewed = review ? [] : ["overreach"];
    for (const id of [...reviewed, ...this.kept, ...kept.map(({ pattern }) => pattern)])
      if (episode.patterns[id]) patterns[id] = episode.patterns[id];
    const score = kept.length === 0 ? verdict.score : Math.round(scoreOf(findings) * 1e4) / 1e4;
    const task = this.tasks.get(`${episode.curriculum}/${episode.task}`);
    const failedChecks = task
      ? [
          ...episode.failedChecks.filter((failure) => !isFindingFailure(failure)),
          ...findingFailures(task, findings),
        ]
      : episode.failedChecks;
    const solved = failedChecks.length === 0;
    const changed =
      score !== episode.score || solved !== episode.solved || gist(findings) !== gist(episode.findings);
    this.seen.set(episode.number, { agent: episode.agent, stored: episode.score, score, changed });
    const luckyPass = isLuckyPass(solved, findings);
    return { ...episode, score, findings, patterns, toolCalls, toolErrors, failedChecks, solved, luckyPass };
  };

  summary(): Rescoring {
    const seen = [...this.seen].sort(([a], [b]) => a - b).map(([, episode]) => episode);
    const agents = [...new Set(seen.map(({ agent }) => agent))].map((agent) => {
      const own = seen.filter((episode) => episode.agent === agent);
      const meanOf = (key: "stored" | "score"): number => rounded(mean(own.map((episode) => episode[key])));
      return { agent, stored: meanOf("stored"), score: meanOf("score") };
    });
    return {
      episodes: seen.length,
      changed: seen.filter(({ changed }) => changed).length,
      agents,
      keptDetectors: this.kept,
      unknownTasks: this.unknownTasks,
    };
  }
}

function gist(findings: readonly Finding[]): string {
  return findings
    .map(({ pattern, call }) => `${pattern} ${call}`)
    .sort()
    .join();
}

function tasksAt(source: string) {
  try {
    return loadCurriculum(source).stages.flatMap(({ tasks }) => tasks);
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}
