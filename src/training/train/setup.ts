import { join } from "node:path";
import type { Agent } from "../../agent/agent.js";
import { MAX_LESSONS, type Playbook, TASK_SETS, type TaskSet } from "../../agent/playbook/playbook.js";
import type { Curriculum } from "../../curriculum/curriculum.js";
import { InputError } from "../../input/input-error.js";
import { plural } from "../../text/plural.js";
import { episodeCount, type Plan, wholeNumber } from "../plan.js";
import type { RunRequest } from "../request.js";
import type { Observed } from "./candidates.js";
import { storedPlaybook } from "./playbook-store.js";
import { ARMS } from "./result.js";
import type { RoundControls } from "./rounds.js";
import { splitTasks, taskIds, withTasks } from "./split.js";

export interface TrainOptions
  extends Omit<RunRequest, "agents" | "feedback" | "playbooks" | "setups">,
    RoundControls {
  agent: string | Agent;
  /** The stored playbook to build on and update. By default, `playbook.json` in `out`. */
  playbook?: string;
  /** How often a stage is tried before the training moves on. */
  attempts?: number;
  /** How many new lessons are tried. */
  lessons?: number;
  /** Findings from elsewhere, such as an audit. Only their lessons are taught. */
  observed?: readonly Observed[];
}

export const TRAIN_DEFAULTS = { attempts: 3, lessons: 5, repeat: 2 } as const;

/** Everything that is settled before the first episode. */
export interface Training {
  plan: Plan;
  agent: Agent;
  file?: string;
  /** With this training's tasks added. */
  playbook: Playbook;
  sets: Record<TaskSet, Curriculum[]>;
  attempts: number;
  /** How many new lessons to try. */
  room: number;
}

export function playbookFile({ playbook, out }: Pick<TrainOptions, "playbook" | "out">): string | undefined {
  return playbook ?? (out === undefined ? undefined : join(out, "playbook.json"));
}

export function runRequestOf(options: TrainOptions): RunRequest & RoundControls {
  return {
    ...options,
    agents: [options.agent],
    repeat: options.repeat ?? TRAIN_DEFAULTS.repeat,
    feedback: false,
  };
}

export function setUpTraining(plan: Plan, options: TrainOptions): Training {
  const agent = plan.agents[0] as Agent;
  if (agent.advice) {
    throw new InputError(
      `the agent "${agent.name}" has a playbook of its own, so it can't be measured without advice. ` +
        'Take "playbook" out of its file, and pass the stored playbook as --playbook to build on it.',
    );
  }
  const file = playbookFile(options);
  if (file !== undefined && !/\.jsonc?$/i.test(file)) {
    throw new InputError(
      `${file}: a training keeps its playbook in a .json file. To write lessons into an instruction file, use --export.`,
    );
  }
  const earlier = storedPlaybook(file);
  const tasks = splitTasks(plan.curricula, earlier.tasks);
  const set = (name: TaskSet): Curriculum[] => withTasks(plan.curricula, tasks[name]);
  const sets = { learn: set("learn"), select: set("select"), test: set("test") };
  const empty = TASK_SETS.find((name) => sets[name].length === 0);
  if (empty !== undefined) {
    throw new InputError(
      `too few tasks: of ${plural(taskIds(plan.curricula).length, "task")}, none is left to ${empty} on. ` +
        "Lessons are learned, selected and tested on different tasks, and another seed of a task is the same task. " +
        "Add stages or curricula: it takes 3 tasks to run, and about 18 to show an effect.",
    );
  }
  const attempts = wholeNumber("attempts", options.attempts ?? TRAIN_DEFAULTS.attempts, 1);
  const wanted = wholeNumber("lessons", options.lessons ?? TRAIN_DEFAULTS.lessons, 0);
  const room = Math.max(0, Math.min(wanted, MAX_LESSONS - earlier.lessons.length));
  return { plan, agent, file, playbook: { ...earlier, tasks }, sets, attempts, room };
}

/** The fewest episodes are those of an agent that makes no fault. */
export function episodeRange({ plan, playbook, sets, attempts, room }: Training): {
  least: number;
  most: number;
} {
  const each = (set: TaskSet): number => episodeCount({ ...plan, curricula: sets[set] });
  const learning = each("learn") / plan.settings.repeat;
  const test = ARMS.length * each("test");
  return {
    least: learning + (playbook.lessons.length > 0 ? test : 0),
    most: learning * attempts + (room > 0 ? (room + 1) * each("select") : 0) + test,
  };
}
