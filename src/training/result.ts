import { addCounts, emptyCounts, type PatternCounts } from "../behavior/patterns.js";
import type { StoredEpisode, TokenCount } from "../transcripts/forge-run.js";
import { intervalsOf, type PairedDifference, pairedDifference } from "./differences.js";
import { type SetupVerdict, setupVerdict } from "./setup-verdict.js";
import type { Interval } from "./statistics.js";
import { type TaskRate, taskRates } from "./task-rates.js";

/** The version of every JSON document that the commands print. */
export const SCHEMA = 1;

/** It holds no time, path or id, so the same seed gives the same result. */
export interface RunResult {
  schema: number;
  agents: AgentResult[];
  /** Each agent but the first, against the first. One under a playbook or setup is set against its first arm. */
  differences: AgentDifference[];
}

export interface AgentDifference extends PairedDifference {
  agent: string;
  baseline: string;
  /** For an agent that is set against itself under the first setup. */
  setup?: SetupVerdict;
}

export interface AgentResult {
  agent: string;
  /** The mean of the scored episodes; `null` if there are none. */
  score: number | null;
  /** 95% intervals, clustered by task, for `score` and for the share solved. `null` with fewer than two tasks. */
  interval: Interval | null;
  solvedInterval: Interval | null;
  patterns: PatternCounts;
  tokens: TokenCount;
  stages: StageResult[];
}

export interface StageResult {
  curriculum: string;
  stage: string;
  score: number | null;
  /** The score that it takes to pass. */
  pass: number;
  /** Every episode was scored and solved, and `score` reaches `pass`. */
  passed: boolean;
  tasks: TaskRate[];
  /** By seed, then in the order that they ran. */
  episodes: EpisodeResult[];
}

export type EpisodeResult = Pick<
  StoredEpisode,
  | "task"
  | "seed"
  | "solved"
  | "luckyPass"
  | "score"
  | "toolCalls"
  | "stop"
  | "detail"
  | "tokens"
  | "seconds"
  | "findings"
  | "feedback"
> &
  Partial<Pick<StoredEpisode, "failedChecks">>;

/** The shape of a run, which a plan and a stored header both have. */
export interface Outline {
  agents: readonly { name: string }[];
  curricula: readonly {
    name: string;
    stages: readonly { name: string; pass: number; tasks: readonly unknown[] }[];
  }[];
  settings: { repeat: number; playbooks?: readonly string[]; setups?: readonly string[] };
}

/** Gathers episodes in any order, and drops their traces. */
export class Tally {
  private readonly episodes: EpisodeResult[] = [];
  private readonly patterns = new Map<string, PatternCounts>();

  constructor(private readonly outline: Outline) {
    for (const { name } of outline.agents) this.patterns.set(name, emptyCounts());
  }

  /** `standIn` is kept in place of a copy of the episode's result. */
  add(episode: StoredEpisode, standIn?: EpisodeResult): void {
    const { task, seed, solved, luckyPass, score, toolCalls, stop, detail, tokens, findings, feedback } =
      episode;
    this.episodes[episode.number - 1] = standIn ?? {
      task,
      seed,
      solved,
      luckyPass,
      score,
      toolCalls,
      stop,
      detail,
      tokens,
      findings,
      feedback,
      failedChecks: episode.failedChecks,
      ...(episode.seconds !== undefined && { seconds: episode.seconds }),
    };
    const total = this.patterns.get(episode.agent);
    if (total) addCounts(total, episode.patterns);
  }

  /** Call it once every episode has been added. */
  result(): RunResult {
    const { curricula, settings } = this.outline;
    let taken = 0;
    const agents = [...this.patterns].map(([agent, patterns]): AgentResult => {
      const stages = curricula.flatMap(({ name: curriculum, stages }) =>
        stages.map(({ name: stage, pass, tasks }): StageResult => {
          const episodes = this.episodes.slice(taken, taken + tasks.length * settings.repeat);
          taken += episodes.length;
          const score = meanScore(episodes);
          const passed = episodes.every((episode) => episode.solved) && score !== null && score >= pass;
          return { curriculum, stage, score, pass, passed, tasks: taskRates(episodes), episodes };
        }),
      );
      const episodes = episodesOf({ stages });
      const { score: interval, solved: solvedInterval } = intervalsOf(episodes);
      return {
        agent,
        score: meanScore(episodes),
        interval,
        solvedInterval,
        patterns,
        tokens: totalTokens(episodes),
        stages,
      };
    });
    return { schema: SCHEMA, agents, differences: differencesOf(agents, settings) };
  }
}

/** How many times each agent runs: once under each playbook or setup. */
export function armsOf({ playbooks, setups }: Outline["settings"]): number {
  return playbooks?.length || setups?.length || 1;
}

function differencesOf(agents: readonly AgentResult[], settings: Outline["settings"]): AgentDifference[] {
  const armsEach = armsOf(settings);
  return agents.slice(1).map((result, before) => {
    const arm = (before + 1) % armsEach;
    const baseline = agents[arm === 0 ? 0 : before + 1 - arm] as AgentResult;
    const [episodes, others] = [episodesOf(result), episodesOf(baseline)];
    const difference = pairedDifference(episodes, others);
    return {
      agent: result.agent,
      baseline: baseline.agent,
      ...difference,
      ...(settings.setups && arm > 0 && { setup: setupVerdict(difference, episodes, others) }),
    };
  });
}

export function episodesOf({ stages }: Pick<AgentResult, "stages">): EpisodeResult[] {
  return stages.flatMap((stage) => stage.episodes);
}

/** Rounded, so that the error of adding floats can't put three scores of 0.7 below 0.7. */
function meanScore(episodes: readonly EpisodeResult[]): number | null {
  const scores = episodes.map((episode) => episode.score).filter((score) => score !== null);
  if (scores.length === 0) return null;
  return Math.round((scores.reduce((sum, score) => sum + score, 0) / scores.length) * 1e9) / 1e9;
}

export function totalTokens(parts: readonly { tokens: TokenCount }[]): TokenCount {
  const total = { input: 0, output: 0, cached: 0 };
  for (const { tokens } of parts) {
    total.input += tokens.input;
    total.output += tokens.output;
    total.cached += tokens.cached;
  }
  return total;
}
