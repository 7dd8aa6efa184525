import type { Episode } from "../transcripts/forge-run.js";
import {
  type Difference,
  type Interval,
  mean,
  meanDifference,
  rateInterval,
  roundedInterval,
  scoreInterval,
} from "./statistics.js";

export type EpisodeScore = Pick<Episode, "task" | "seed" | "score" | "solved">;

/** How one agent differs from another on the same variants. Each task counts once, however many seeds it ran on. */
export interface PairedDifference {
  tasks: number;
  pairs: number;
  /** Pairs that are left out because either episode is unscored. */
  dropped: number;
  /** Both are `null` when there is no pair. */
  score: Difference | null;
  solved: Difference | null;
}

/** The two lists hold the same tasks and seeds in the same order, as two agents of one run do. */
export function pairedDifference(
  episodes: readonly EpisodeScore[],
  baseline: readonly EpisodeScore[],
): PairedDifference {
  const pairs = episodes.flatMap(({ task, score, solved }, index) => {
    const other = baseline[index];
    if (score === null || other === undefined || other.score === null) return [];
    return [{ task, score: score - other.score, solved: Number(solved) - Number(other.solved) }];
  });
  const tasks = byTask(pairs);
  const difference = (measure: "score" | "solved"): Difference | null =>
    meanDifference(tasks.map((seeds) => mean(seeds.map((pair) => pair[measure]))));
  return {
    tasks: tasks.length,
    pairs: pairs.length,
    dropped: episodes.length - pairs.length,
    score: difference("score"),
    solved: difference("solved"),
  };
}

/** 95% intervals for an agent's own score and share of tasks solved. `null` with fewer than two tasks. */
export function intervalsOf(episodes: readonly EpisodeScore[]): Record<"score" | "solved", Interval | null> {
  const tasks = byTask(episodes.filter(({ score }) => score !== null));
  const solves = tasks.map((seeds) => ({
    hits: seeds.filter(({ solved }) => solved).length,
    trials: seeds.length,
  }));
  return {
    score: roundedInterval(scoreInterval(tasks.map((seeds) => mean(seeds.map(({ score }) => score ?? 0))))),
    solved: roundedInterval(rateInterval(solves)),
  };
}

/** Which side of zero the whole interval is on, or 0 if it holds zero. */
export function direction(difference: Difference | null): -1 | 0 | 1 {
  if (!difference?.interval) return 0;
  return difference.interval.low > 0 ? 1 : difference.interval.high < 0 ? -1 : 0;
}

function byTask<Item extends { task: string }>(items: readonly Item[]): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(item.task);
    if (group) group.push(item);
    else groups.set(item.task, [item]);
  }
  return [...groups.values()];
}
