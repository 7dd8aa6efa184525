import type { StoredEpisode } from "../../transcripts/forge-run.js";
import { mean, rounded } from "../statistics.js";
import { chanceGivenSpread, chanceOfFall, leastChance, type Stratum } from "./significance.js";

export type Scored = Pick<StoredEpisode, "curriculum" | "task" | "seed" | "solved"> & { score: number };

/** One task's scored episodes in each run. Neither list is empty. */
export interface TaskPair {
  curriculum: string;
  task: string;
  before: Scored[];
  now: Scored[];
}

export const MEASURES = ["score", "solved"] as const;
export type Measure = (typeof MEASURES)[number];

export interface Change {
  before: number;
  now: number;
}

export interface TestedChange extends Change {
  /** How often chance alone would give such a fall. */
  p: number;
  regressed: boolean;
}

export interface Regression extends Record<Measure, TestedChange> {
  /** `too-few`: not even a fall on every task would have been beyond noise. */
  verdict: "regressed" | "no-regression" | "too-few";
  /** `chain`: the fall was also set against the spread between chains. */
  unit: "chain" | "episode";
  /** The tasks that fell, the furthest first. */
  fell: ({ curriculum: string; task: string } & Record<Measure, Change>)[];
}

/**
 * The tasks are fixed, so the noise is that of running them again. `chained` says that feedback tied a seed's
 * episodes together: a fall must then also stand out from the spread between chains, where there are several.
 * Chains aren't shuffled, as three against three could never show a curriculum's collapse.
 */
export function testRegression(pairs: readonly TaskPair[], level: number, chained: boolean): Regression {
  const repeated = byChain(pairs, "score").some(({ before, now }) => before.length + now.length > 2);
  const unit = chained && repeated ? "chain" : "episode";
  const tasks = pairs.map((pair) => {
    const { curriculum, task } = pair;
    return { curriculum, task, score: changeIn(pair, "score"), solved: changeIn(pair, "solved") };
  });
  const [score, solved] = MEASURES.map((measure): TestedChange => {
    const overall = (side: keyof Change): number => rounded(mean(tasks.map((task) => task[measure][side])));
    const [before, now] = [overall("before"), overall("now")];
    const ofChains = unit === "chain" ? chanceGivenSpread(byChain(pairs, measure)) : 0;
    const p = Math.max(ofChains, chanceOfFall(byEpisode(pairs, measure), level));
    return { before, now, p: rounded(p), regressed: p <= level && now < before };
  }) as [TestedChange, TestedChange];
  const fall = (task: Record<Measure, Change>): number =>
    Math.max(...MEASURES.map((measure) => task[measure].before - task[measure].now));
  const blind = leastChance(byEpisode(pairs, "score")) > level;
  return {
    verdict: score.regressed || solved.regressed ? "regressed" : blind ? "too-few" : "no-regression",
    unit,
    score,
    solved,
    fell: tasks.filter((task) => fall(task) > 0).sort((a, b) => fall(b) - fall(a)),
  };
}

function valuesOf(episodes: readonly Scored[], measure: Measure): number[] {
  return episodes.map((episode) => Number(episode[measure]));
}

function changeIn({ before, now }: TaskPair, measure: Measure): Change {
  return { before: rounded(mean(valuesOf(before, measure))), now: rounded(mean(valuesOf(now, measure))) };
}

function byEpisode(pairs: readonly TaskPair[], measure: Measure): Stratum[] {
  return pairs.map(({ before, now }) => ({ before: valuesOf(before, measure), now: valuesOf(now, measure) }));
}

/** An episode counts by how far it is from its task's mean, so that a chain with an unscored one loses nothing. */
function byChain(pairs: readonly TaskPair[], measure: Measure): Stratum[] {
  const curricula = new Map<string, Record<keyof Change, Map<number, number>>>();
  for (const pair of pairs) {
    const chains = curricula.get(pair.curriculum) ?? { before: new Map(), now: new Map() };
    curricula.set(pair.curriculum, chains);
    const centre = mean(valuesOf([...pair.before, ...pair.now], measure));
    for (const side of ["before", "now"] as const) {
      for (const { seed, [measure]: value } of pair[side])
        chains[side].set(seed, (chains[side].get(seed) ?? 0) + Number(value) - centre);
    }
  }
  return [...curricula.values()].map(({ before, now }) => ({
    before: [...before.values()],
    now: [...now.values()],
  }));
}
