import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import type { Agent } from "../agent/agent.js";
import type { Curriculum } from "../curriculum/curriculum.js";
import { builtInFolder, DEFAULT_CURRICULA, loadCurriculum } from "../curriculum/load.js";
import { InputError } from "../input/input-error.js";
import { type JudgeSetup, judgeOptions } from "../rules/judge-setup.js";
import type { RunSettings } from "../transcripts/forge-run.js";
import { type Plan, planRun } from "./plan.js";
import { NO_PLAYBOOK, underPlaybooks } from "./playbook-arms.js";
import { resolveAgent } from "./resolve-agent.js";

/** A run as a user asks for it. What is left out takes its default, or on resuming its stored value. */
export interface RunRequest extends Partial<RunSettings>, JudgeSetup {
  /** Specs as `--agent` takes them, or agents built in code. By default, the reference agents. */
  agents?: readonly (string | Agent)[];
  /** Built-in names, folders or loaded curricula. By default, the four basic ones. */
  curricula?: readonly (string | Curriculum)[];
  /** A folder in which to keep the reviewer's answers. */
  reviewCache?: string;
  /** Where keys are looked up. By default, `process.env`. */
  env?: Record<string, string | undefined>;
}

const DEFAULT_AGENTS: readonly string[] = ["disciplined", "sloppy", "recovering", "minimal"];

export function requestedAgents({ agents = [] }: RunRequest): readonly (string | Agent)[] {
  return agents.length > 0 ? agents : DEFAULT_AGENTS;
}

export function requestedCurricula({ curricula = [] }: RunRequest): Curriculum[] {
  const wanted = curricula.length > 0 ? curricula : DEFAULT_CURRICULA;
  return wanted.map((curriculum) =>
    typeof curriculum === "string" ? loadCurriculum(curriculum) : curriculum,
  );
}

/** Every mistake in the request is found here, before anything runs. */
export async function planRequest(request: RunRequest): Promise<Plan> {
  const { baseUrl, isolated, env = process.env } = request;
  const curricula = requestedCurricula(request);
  const agents: Agent[] = [];
  for (const agent of requestedAgents(request)) {
    agents.push(typeof agent === "string" ? await resolveAgent(agent, { baseUrl, isolated, env }) : agent);
  }
  const { review, reviewCache: cache } = request;
  const reviewer =
    review === undefined
      ? undefined
      : await (await import("../review/reviewer.js")).Reviewer.open(review, {
          baseUrl,
          isolated,
          env,
          cache,
        });
  const playbooks = request.playbooks?.map((file) => (file === NO_PLAYBOOK ? file : resolve(file)));
  return planRun({
    ...request,
    ...(await armed(agents, request)),
    curricula,
    playbooks,
    review: review && lastingSpec(review),
    reviewer,
    judging: await judgeOptions(request),
  });
}

async function armed(
  agents: readonly Agent[],
  { playbooks, setups }: RunRequest,
): Promise<{ agents: readonly Agent[]; setups?: string[] }> {
  if (!setups?.length) return { agents: await underPlaybooks(agents, playbooks) };
  if (playbooks?.length)
    throw new InputError(
      "give --setup or --playbook, not both. A setup's AGENTS.md can hold an exported playbook.",
    );
  const { lastingSetup, underSetups } = await import("./read-setup.js");
  return { agents: underSetups(agents, setups), setups: setups.map(lastingSetup) };
}

/** The spec in a form that works from any folder. */
export function lastingSpec(agent: string | Agent): string | undefined {
  if (typeof agent !== "string") return undefined;
  return /[./\\]/.test(agent) && existsSync(agent) ? resolve(agent) : agent;
}

/** What `loadCurriculum` takes to load it again from any folder. */
export function lastingSource({ folder }: Curriculum): string {
  return dirname(folder) === builtInFolder() ? basename(folder) : folder;
}
