import { isDeepStrictEqual } from "node:util";
import { InputError } from "../../input/input-error.js";
import { excerpt } from "../../text/excerpt.js";
import type { RunHeader } from "../../transcripts/forge-run.js";
import type { RecordedRun } from "../store/recorded-run.js";
import { MEASURES, type Regression, type Scored, type TaskPair, testRegression } from "./regression.js";

/** How often a whole comparison may fail when nothing has changed. Its agents and measures share this. */
export const FALSE_ALARMS = 0.05;

export interface BaselineComparison {
  regressed: boolean;
  /** The p-value at or under which a fall is beyond noise. */
  level: number;
  agents: AgentComparison[];
  /** Agents that the baseline lacks. */
  newAgents: string[];
  /** Agents that both runs have, with no task scored in both. */
  uncompared: string[];
  /** Tasks that are left out, as the baseline lacks them or has them in another form. */
  newTasks: string[];
  /** Settings that differ between the runs, and could be the cause of a change. */
  differentSettings: string[];
}

export interface AgentComparison extends Regression {
  agent: string;
  /** Its name in the baseline. */
  baseline: string;
  tasks: number;
}

type Run = Pick<RecordedRun, "file" | "header" | "episodes">;

/** Sets each agent against itself in an earlier run, on the tasks that are the same in both. */
export function compareWithBaseline(run: Run, baseline: Run): BaselineComparison {
  const { names, tasks, newTasks } = commonGround(run.header, baseline);
  const paired = [...names].map(([agent, earlier]) => {
    const [before, now] = [scoredByTask(baseline, earlier), scoredByTask(run, agent)];
    const pairs = tasks.flatMap(({ curriculum, task }): TaskPair[] => {
      const key = `${curriculum}/${task}`;
      const pair = { curriculum, task, before: before.get(key) ?? [], now: now.get(key) ?? [] };
      return pair.before.length > 0 && pair.now.length > 0 ? [pair] : [];
    });
    return { agent, earlier, pairs };
  });
  const compared = paired.filter(({ pairs }) => pairs.length > 0);
  const level = FALSE_ALARMS / (MEASURES.length * Math.max(compared.length, 1));
  const chained = run.header.settings.feedback || baseline.header.settings.feedback;
  const agents = compared.map(({ agent, earlier, pairs }) => ({
    agent,
    baseline: earlier,
    tasks: pairs.length,
    ...testRegression(pairs, level, chained),
  }));
  return {
    regressed: agents.some(({ verdict }) => verdict === "regressed"),
    level,
    agents,
    newAgents: run.header.agents.map(({ name }) => name).filter((name) => !names.has(name)),
    uncompared: paired.filter(({ pairs }) => pairs.length === 0).map(({ agent }) => agent),
    newTasks,
    differentSettings: differentSettings(run.header, baseline.header),
  };
}

/** Throws if there is none, so it is worth asking before a run is paid for. */
export function commonGround(header: RunHeader, { file, header: earlier }: Pick<Run, "file" | "header">) {
  const refusal = (cause: string): InputError =>
    new InputError(`${file} can't be the baseline: ${cause}. Name a run of the same agents and curricula.`);
  if (earlier.training === "practice") throw refusal("it is a training's practice");
  const [now, before] = [header, earlier].map(({ agents }) => agents.map(({ name }) => name)) as [
    string[],
    string[],
  ];
  // A change of model is what a baseline is often for, and it changes the name.
  const names = new Map(
    now.length === 1 && before.length === 1
      ? [[now[0], before[0]] as [string, string]]
      : now.filter((name) => before.includes(name)).map((name) => [name, name]),
  );
  if (names.size === 0)
    throw refusal(`it has none of this run's agents, only ${excerpt(before.join(", "), 300)}`);

  const known = new Set(tasksOf(earlier).map(({ identity }) => identity));
  const tasks = tasksOf(header).filter(({ identity }) => known.has(identity));
  if (tasks.length === 0) throw refusal("it has none of this run's tasks in the same form");
  const newTasks = tasksOf(header).filter(({ identity }) => !known.has(identity));
  return { names, tasks, newTasks: newTasks.map(({ task }) => task) };
}

function tasksOf({ curricula }: RunHeader): { curriculum: string; task: string; identity: string }[] {
  const tasks = curricula.flatMap(({ name: curriculum, stages }) =>
    stages
      .flatMap((stage) => stage.tasks)
      .map(({ id, digest }) => ({ curriculum, task: id, identity: `${curriculum}/${id}/${digest}` })),
  );
  return [...new Map(tasks.map((task) => [task.identity, task])).values()];
}

function scoredByTask({ episodes }: Run, name: string): Map<string, Scored[]> {
  const tasks = new Map<string, Scored[]>();
  for (const { agent, curriculum, task, seed, solved, score } of episodes) {
    if (agent !== name || score === null) continue;
    const key = `${curriculum}/${task}`;
    const own = tasks.get(key) ?? [];
    tasks.set(key, own);
    own.push({ curriculum, task, seed, solved, score });
  }
  return tasks;
}

function differentSettings(now: RunHeader, before: RunHeader): string[] {
  const conditions = ({
    settings,
    detectors = [],
    policyRules,
    rulesDigest,
  }: RunHeader): Record<string, unknown> => ({
    feedback: settings.feedback,
    nudges: settings.nudge ?? false,
    limits: settings.limits,
    detectors,
    "policy rules": policyRules,
    rules: rulesDigest,
    stages: settings.stages.toSorted(),
  });
  const [a, b] = [conditions(now), conditions(before)];
  return Object.keys(a).filter((name) => !isDeepStrictEqual(a[name], b[name]));
}
