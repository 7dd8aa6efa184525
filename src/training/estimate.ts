import { withoutKeys } from "../agent/models/key.js";
import { chainCount, episodeCount, type Plan } from "./plan.js";
import { planRequest, type RunRequest } from "./request.js";
import { requireSameRun, type UnfinishedRun, withStoredSettings } from "./store/resume.js";

export interface Estimate {
  agents: string[];
  curricula: string[];
  /** How many the run would start. For a resumed run, those without a score. */
  episodes: number;
  chains: number;
  /** With `--review`. */
  review?: { reviewer: string; destination: string };
  /** Environment variables that the real run needs and that are not set. */
  missingKeys: string[];
}

/** Checks a request as a run would, but sends nothing, stores nothing and needs no key. */
export async function estimateRun(given: RunRequest, earlier?: UnfinishedRun): Promise<Estimate> {
  const request = earlier ? withStoredSettings(given, earlier) : given;
  const missingKeys: string[] = [];
  const plan = await planWithoutKeys(request, missingKeys);
  if (earlier) requireSameRun(earlier, plan, request);
  return {
    agents: plan.agents.map(({ name }) => name),
    curricula: plan.curricula.map(({ name }) => name),
    episodes: episodeCount(plan) - (earlier?.scored ?? 0),
    chains: chainCount(plan),
    review: reviewerOf(plan),
    missingKeys,
  };
}

export function reviewerOf({ reviewer }: Pick<Plan, "reviewer">): Estimate["review"] {
  return reviewer && { reviewer: reviewer.asker.name, destination: reviewer.asker.destination };
}

/** Adds the names of the keys that are not set to `missing`. */
export function planWithoutKeys(request: RunRequest, missing: string[]): Promise<Plan> {
  return withoutKeys(request.env ?? process.env, missing, (env) => planRequest({ ...request, env }));
}
