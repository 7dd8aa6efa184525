import type { Agent } from "../agent/agent.js";
import type { JudgeOptions } from "../behavior/judge.js";
import type { Curriculum, Task } from "../curriculum/curriculum.js";
import { InputError, unknownChoice } from "../input/input-error.js";
import type { Reviewer } from "../review/reviewer.js";
import type { RunSettings } from "../transcripts/forge-run.js";

export interface PlanOptions extends Partial<RunSettings> {
  agents: readonly Agent[];
  curricula: readonly Curriculum[];
  judging?: JudgeOptions;
  reviewer?: Reviewer;
}

/** Everything that a run will do. */
export interface Plan {
  agents: readonly Agent[];
  /** Cut down to the chosen stages. */
  curricula: readonly Curriculum[];
  settings: RunSettings;
  judging?: JudgeOptions;
  reviewer?: Reviewer;
}

/** Episodes that must run in order, since each gets the feedback of those before it. */
export interface Chain {
  agent: Agent;
  curriculum: string;
  seed: number;
  links: { number: number; stage: string; task: Task }[];
}

export const DEFAULT_SETTINGS = { seed: 1, repeat: 1, feedback: true, concurrency: 4 } as const;

export function planRun(options: PlanOptions): Plan {
  const { agents, stages = [], budget, rateLimit, baseUrl } = options;
  requireDistinct(agents, "agents", "Give each a `name` of its own in an agent file.");
  requireDistinct(
    options.curricula,
    "curricula",
    "Leave one out, or change the `name` in its curriculum.yaml.",
  );
  const deaf = options.nudge ? agents.find((agent) => agent.external) : undefined;
  if (deaf) {
    throw new InputError(
      `--nudge can't reach "${deaf.name}", which runs its own loop. Leave it out; \`forge guard install\` nudges a CLI through its hooks.`,
    );
  }
  const limits = Object.entries(options.limits ?? {}).filter(([, limit]) => limit !== undefined);
  const settings: RunSettings = {
    stages,
    seed: wholeNumber("seed", options.seed ?? DEFAULT_SETTINGS.seed, 0),
    repeat: wholeNumber("repeat", options.repeat ?? DEFAULT_SETTINGS.repeat, 1),
    // Feedback would teach every setup the same lessons, and so hide their differences.
    feedback: options.feedback ?? (DEFAULT_SETTINGS.feedback && !options.setups?.length),
    nudge: options.nudge || undefined,
    review: options.review,
    playbooks: options.playbooks?.length ? options.playbooks : undefined,
    setups: options.setups?.length ? options.setups : undefined,
    limits: Object.fromEntries(limits),
    concurrency: wholeNumber("concurrency", options.concurrency ?? DEFAULT_SETTINGS.concurrency, 1),
    budget: budget === undefined ? undefined : wholeNumber("budget", budget, 1),
    rateLimit: rateLimit === undefined ? undefined : wholeNumber("rateLimit", rateLimit, 1),
    baseUrl,
    isolated: options.isolated || undefined,
  };
  const curricula = stages.length === 0 ? options.curricula : onlyStages(options.curricula, stages);
  return {
    agents,
    curricula,
    settings,
    judging: options.judging,
    reviewer: options.reviewer,
  };
}

export function wholeNumber(name: string, value: number, least: number): number {
  if (Number.isSafeInteger(value) && value >= least) return value;
  throw new InputError(`${name} must be a whole number from ${least}, not ${value}.`);
}

function requireDistinct(items: readonly { name: string }[], what: string, wayOut: string): void {
  if (items.length === 0) throw new InputError(`there are no ${what} to run.`);
  const names = items.map((item) => item.name);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated !== undefined) throw new InputError(`two ${what} are named "${repeated}". ${wayOut}`);
}

function onlyStages(curricula: readonly Curriculum[], wanted: readonly string[]): Curriculum[] {
  const known = [...new Set(curricula.flatMap(({ stages }) => stages.map((stage) => stage.name)))];
  const unknown = wanted.find((name) => !known.includes(name));
  if (unknown !== undefined) throw unknownChoice("stage", unknown, known);
  return curricula
    .map((curriculum) => ({
      ...curriculum,
      stages: curriculum.stages.filter(({ name }) => wanted.includes(name)),
    }))
    .filter(({ stages }) => stages.length > 0);
}

function taskCount(curricula: readonly Curriculum[]): number {
  return curricula.flatMap(({ stages }) => stages).reduce((sum, stage) => sum + stage.tasks.length, 0);
}

export function episodeCount({ agents, curricula, settings }: Plan): number {
  return agents.length * taskCount(curricula) * settings.repeat;
}

export function chainCount({ agents, curricula, settings }: Plan): number {
  return agents.length * curricula.length * settings.repeat;
}

/** Agents take turns, so that a run which is cut short has reached them all. */
export function* chains({ agents, curricula, settings }: Plan): Generator<Chain> {
  const { seed, repeat } = settings;
  const perAgent = taskCount(curricula) * repeat;
  for (let round = 0; round < repeat; round++) {
    for (const [position, { name, stages }] of curricula.entries()) {
      for (const [index, agent] of agents.entries()) {
        const links: Chain["links"] = [];
        let before = index * perAgent + taskCount(curricula.slice(0, position)) * repeat;
        for (const { name: stage, tasks } of stages) {
          const first = before + round * tasks.length + 1;
          links.push(...tasks.map((task, offset) => ({ number: first + offset, stage, task })));
          before += tasks.length * repeat;
        }
        yield { agent, curriculum: name, seed: seed + round, links };
      }
    }
  }
}
