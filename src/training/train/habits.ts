import { patternOf } from "../../behavior/patterns.js";
import { scoreOf } from "../../behavior/score.js";
import { DEFAULT_CURRICULA } from "../../curriculum/load.js";
import type { Observed } from "./candidates.js";

const MAX_HABITS = 3;

/** The patterns that take most from the scores. Advisory findings take nothing. */
export function costliestHabits(observed: readonly Observed[]): string[] {
  const costs = new Map<string, number>();
  for (const { findings } of observed) {
    for (const id of new Set(findings.map(({ pattern }) => pattern)))
      costs.set(id, (costs.get(id) ?? 0) + 1 - scoreOf(findings.filter(({ pattern }) => pattern === id)));
  }
  const ranked = [...costs].filter(([, cost]) => cost > 0).sort(([, a], [, b]) => b - a);
  return ranked.slice(0, MAX_HABITS).map(([id]) => id);
}

export function curriculaFor(habits: readonly string[]): readonly string[] {
  const picked = habits.flatMap((id) => patternOf(id)?.curricula ?? []);
  return picked.length > 0 ? [...new Set(picked)] : DEFAULT_CURRICULA;
}
