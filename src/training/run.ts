import { setMaxListeners } from "node:events";
import { Pacer } from "../agent/models/pacer.js";
import type { StoredEpisode } from "../transcripts/forge-run.js";
import { type ChainContext, type Origin, type Play, runChain } from "./chain.js";
import { chainCount, chains, type Plan } from "./plan.js";
import { type EpisodeResult, type RunResult, Tally } from "./result.js";
import { StopConditions } from "./stop-conditions.js";

export interface RunControls {
  /** Ends the run. Episodes that have not finished are unscored. */
  signal?: AbortSignal;
  /** Gets each episode with its trace as it ends. If it throws, the run stops and rejects. */
  onEpisode?(episode: StoredEpisode, origin: Origin): void;
  /** Stores an episode before anything else hears of it. What it returns stands for the episode in the result. */
  keep?(episode: StoredEpisode, origin: Origin): EpisodeResult | undefined;
  earlier?: EarlierWork;
  remote?: RemoteRunner;
}

/** Other processes that play a run's episodes, while this one keeps its order, feedback and budget. */
export interface RemoteRunner {
  chainsAtOnce: number;
  begin(stops: StopConditions, earlier?: EarlierWork): Play;
}

/** What a run that is being resumed has done and spent. */
export interface EarlierWork extends Required<Pick<ChainContext, "recall">> {
  tokens: number;
  /** Whether the episode with this number has a score. */
  has(number: number): boolean;
}

export async function runPlan(
  plan: Plan,
  { signal, onEpisode, keep, earlier, remote }: RunControls = {},
): Promise<RunResult> {
  const { settings, judging, reviewer } = plan;
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  setMaxListeners(0, controller.signal);
  signal?.addEventListener("abort", abort);
  if (signal?.aborted) abort();

  const stops = new StopConditions(controller.signal, settings.budget);
  stops.spend(earlier?.tokens ?? 0);
  const tally = new Tally(plan);
  const report = (episode: StoredEpisode, origin: Origin): void => {
    tally.add(episode, keep?.(episode, origin));
    onEpisode?.(episode, origin);
  };

  const context: ChainContext = {
    settings,
    judging,
    reviewer,
    stops,
    pacer: new Pacer(settings.rateLimit),
    recall: earlier?.recall,
    elsewhere: remote?.begin(stops, earlier),
  };
  const atOnce = Math.min(remote?.chainsAtOnce ?? settings.concurrency, chainCount(plan));
  const waiting = chains(plan);
  const failures: unknown[] = [];
  const work = async (): Promise<void> => {
    try {
      for (const chain of waiting) await runChain(chain, context, report);
    } catch (error) {
      failures.push(error);
      abort();
    }
  };
  // Waiting for every worker lets each one remove its workspace before a failure is reported.
  await Promise.all(Array.from({ length: atOnce }, work));
  signal?.removeEventListener("abort", abort);
  if (failures.length > 0) throw failures[0];
  return tally.result();
}
