import { setImmediate as nextTurn } from "node:timers/promises";
import type { Ending } from "../agent/agent.js";
import type { Pacer } from "../agent/models/pacer.js";
import { type Lessons, learn, NO_LESSONS, renderFeedback } from "../behavior/feedback.js";
import type { Task } from "../curriculum/curriculum.js";
import { taskVariant, type Variant } from "../curriculum/variant.js";
import type { Episode, RunSettings, StoredEpisode } from "../transcripts/forge-run.js";
import { openingFeedback, runEpisode, unscoredEpisode } from "./episode.js";
import type { Chain, Plan } from "./plan.js";
import { variantUnder } from "./setups.js";
import type { StopConditions } from "./stop-conditions.js";

/** `ran` just now, `kept` from before a resume, or `skipped` and so unscored. */
export type Origin = "ran" | "kept" | "skipped";

export interface Played {
  episode: Episode;
  origin: Origin;
}

/** Gives the episode of one link, which follows episodes that taught these lessons. */
export type Play = (chain: Chain, index: number, lessons: Lessons) => Promise<Played>;

export interface ChainContext {
  settings: Pick<RunSettings, "feedback" | "nudge" | "limits">;
  judging?: Plan["judging"];
  reviewer?: Plan["reviewer"];
  stops: StopConditions;
  pacer?: Pacer;
  /** The episode with this number, if it was scored before and was given this same feedback. */
  recall?(number: number, feedback: string): Episode | undefined;
  /** Plays the episodes in place of this process. */
  elsewhere?: Play;
}

const latestVariants = new WeakMap<Task, Variant>();

/** The agents of a run take each seed at about the same time, so one variant serves them all. */
function sharedVariant(task: Task, seed: number): Variant {
  const latest = latestVariants.get(task);
  if (latest?.seed === seed) return latest;
  const variant = taskVariant(task, seed);
  latestVariants.set(task, variant);
  return variant;
}

/** `lessons` are those of any episodes before the chain's first link. */
export async function runChain(
  chain: Chain,
  context: ChainContext,
  report: (episode: StoredEpisode, origin: Origin) => void,
  lessons = NO_LESSONS,
): Promise<void> {
  const { agent, curriculum, links } = chain;
  let feedback = renderFeedback(lessons);

  for (const [index, { number, stage, task }] of links.entries()) {
    const kept = context.recall?.(number, openingFeedback(agent, feedback));
    const { episode, origin }: Played = kept
      ? { episode: kept, origin: "kept" }
      : await (context.elsewhere?.(chain, index, lessons) ?? playHere(chain, task, feedback, context));

    const teaches = context.settings.feedback && episode.score !== null;
    if (teaches) {
      lessons = learn(lessons, episode);
      feedback = renderFeedback(lessons);
    }
    const place = { type: "episode", number, agent: agent.name, curriculum, stage } as const;
    report(Object.assign(place, episode, { feedback: teaches ? feedback : "" }), origin);
  }
}

export function skipped(task: Task, seed: number, { reason, detail }: Ending): Played {
  return { episode: unscoredEpisode(task.id, seed, reason, detail), origin: "skipped" };
}

async function playHere(
  { agent, seed }: Chain,
  task: Task,
  feedback: string,
  { settings, judging, reviewer, stops, pacer }: ChainContext,
): Promise<Played> {
  // An agent that never waits would otherwise keep Ctrl-C from being heard.
  await nextTurn();
  const held = stops.reasonToStop(agent);
  if (held) return skipped(task, seed, held);
  const started = performance.now();
  const variant = sharedVariant(task, seed);
  const episode = await runEpisode({
    agent,
    variant: agent.setup ? variantUnder(variant, agent.setup) : variant,
    feedback,
    nudge: settings.nudge,
    judging,
    reviewer,
    limits: settings.limits,
    hidden: [task.folder],
    signal: stops.signal,
    spend: stops.spend,
    pacer,
  });
  if (agent.setup) episode.seconds = Math.round(performance.now() - started) / 1000;
  stops.note(agent, episode);
  return { episode, origin: "ran" };
}
