import { ruleIdOf } from "../behavior/patterns.js";
import type { Episode } from "../transcripts/forge-run.js";
import { direction, type PairedDifference } from "./differences.js";
import { mean, rounded } from "./statistics.js";

type Measured = Pick<Episode, "score" | "solved" | "findings" | "tokens" | "seconds">;

export interface BeforeAndAfter {
  before: number;
  after: number;
}

/** What a change of setup did, on the episodes that were scored under both. */
export interface SetupVerdict {
  /** By the intervals for score and solved. `mixed`: one rose and the other fell. */
  verdict: "better" | "worse" | "mixed" | "no-measurable-effect" | "too-few-tasks";
  /** Means for one episode; `null` with no pair. */
  means: Record<"score" | "solved" | "findings" | "tokens" | "seconds", BeforeAndAfter> | null;
  /** The number of findings of each pattern and rule that has any. */
  faults: Record<string, BeforeAndAfter>;
}

/** The two lists hold the same tasks and seeds in the same order. */
export function setupVerdict(
  { score, solved }: PairedDifference,
  episodes: readonly Measured[],
  baseline: readonly Measured[],
): SetupVerdict {
  const isPaired = (_: Measured, at: number): boolean =>
    episodes[at]?.score !== null && baseline[at]?.score !== null;
  const sides = { before: baseline.filter(isPaired), after: episodes.filter(isPaired) };
  const meanOf = (measure: (episode: Measured) => number): BeforeAndAfter => ({
    before: rounded(mean(sides.before.map(measure))),
    after: rounded(mean(sides.after.map(measure))),
  });
  const faults: SetupVerdict["faults"] = {};
  for (const side of ["before", "after"] as const) {
    const found = sides[side].flatMap(({ findings }) => findings);
    for (const pattern of found.flatMap((it) => [it.pattern, ruleIdOf(it) ?? []].flat())) {
      const counts = Object.hasOwn(faults, pattern) ? faults[pattern] : undefined;
      faults[pattern] = { before: 0, after: 0, ...counts, [side]: (counts?.[side] ?? 0) + 1 };
    }
  }
  const moves = [direction(score), direction(solved)];
  const [rose, fell] = [moves.includes(1), moves.includes(-1)];
  const unmoved = typeof score?.detectable === "number" ? "no-measurable-effect" : "too-few-tasks";
  return {
    verdict: rose ? (fell ? "mixed" : "better") : fell ? "worse" : unmoved,
    means:
      sides.after.length === 0
        ? null
        : {
            score: meanOf((episode) => episode.score ?? 0),
            solved: meanOf((episode) => Number(episode.solved)),
            findings: meanOf(({ findings }) => findings.length),
            tokens: meanOf(({ tokens }) => tokens.input + tokens.output),
            seconds: meanOf(({ seconds = 0 }) => seconds),
          },
    faults,
  };
}
