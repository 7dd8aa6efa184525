import type { PlaybookLesson } from "../../agent/playbook/playbook.js";
import { planRequest } from "../request.js";
import { SCHEMA } from "../result.js";
import { Candidates } from "./candidates.js";
import { saveLearned, withPlaybookLock, writePlaybook } from "./playbook-store.js";
import { learnLessons, selectLessons } from "./practice.js";
import { testLessons, verdictOf } from "./proof.js";
import type { JudgedLesson, TestResult, TrainResult } from "./result.js";
import { RoundRunner } from "./rounds.js";
import { runRequestOf, setUpTraining, type Training, type TrainOptions } from "./setup.js";
import { taskIds } from "./split.js";

export interface Trained extends TrainResult {
  /** What was written. Empty without `out` and `playbook`. */
  files: { playbook?: string; practice?: string; test?: string };
}

/** What `forge train --json` prints. */
export async function train(options: TrainOptions): Promise<Trained> {
  return runTraining(setUpTraining(await planRequest(runRequestOf(options)), options), options);
}

export async function runTraining(planned: Training, options: TrainOptions): Promise<Trained> {
  const { file } = planned;
  // Another training may have dealt some of these tasks since, and a task must never be in two sets.
  const training =
    file === undefined
      ? planned
      : await withPlaybookLock(file, () => {
          const settled = setUpTraining(planned.plan, options);
          writePlaybook(file, settled.playbook);
          return settled;
        });
  const rounds = new RoundRunner(training.agent, training.plan, runRequestOf(options));
  try {
    const result = await teach(training, rounds, options);
    return { ...result, files: { playbook: training.file, ...rounds.runs } };
  } finally {
    rounds.close();
  }
}

async function teach(
  training: Training,
  rounds: RoundRunner,
  { observed }: TrainOptions,
): Promise<TrainResult> {
  const { plan, agent, file, playbook, sets, room } = training;
  const candidates = new Candidates(playbook.lessons, playbook.candidates, observed);
  const judged: JudgedLesson[] = [];
  const kept = (): PlaybookLesson[] =>
    judged.filter(({ status }) => status === "kept").map(({ status: _, ...lesson }) => lesson);
  const untried = (): PlaybookLesson[] =>
    candidates
      .best(Number.POSITIVE_INFINITY)
      .filter(({ text }) => !judged.some((lesson) => lesson.text === text));
  // After every step, so that a training which is killed has lost nothing that it learned.
  const save = async (): Promise<void> => {
    if (file !== undefined) await saveLearned(file, { kept: kept(), untried: untried(), tried: judged });
  };

  await save();
  const nothingFound = observed !== undefined && untried().length === 0;
  const stages = nothingFound ? [] : await learnLessons(training, rounds, candidates, save);
  for await (const lesson of selectLessons(training, rounds, candidates.best(room))) {
    judged.push(lesson);
    await save();
  }
  const allKept = [...playbook.lessons, ...kept()];
  const tested = allKept.length > 0 && !nothingFound ? allKept : judged;
  const test: TestResult | null =
    rounds.stopped || tested.length === 0
      ? null
      : { lessons: tested === judged ? "dropped" : "kept", ...(await testLessons(training, rounds, tested)) };

  const { stopped, used } = rounds;
  const faultless = untried().length === 0 && used.unscored === 0;
  return {
    schema: SCHEMA,
    agent: agent.name,
    verdict: stopped ? "incomplete" : test ? verdictOf(test) : faultless ? "nothing-to-teach" : "incomplete",
    stopped: stopped && { reason: stopped.reason, detail: stopped.detail },
    nudge: plan.settings.nudge ?? false,
    tasks: { learn: taskIds(sets.learn), select: taskIds(sets.select), test: taskIds(sets.test) },
    stages,
    lessons: [
      ...playbook.lessons.map((lesson) => ({ ...lesson, status: "earlier" as const })),
      ...judged,
      ...untried().map((lesson) => ({ ...lesson, status: "untried" as const })),
    ],
    test,
    ...used,
  };
}
