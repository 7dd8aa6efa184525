import { ADVICE_HEADING, adviceOf, type PlaybookLesson } from "../../agent/playbook/playbook.js";
import { direction, pairedDifference } from "../differences.js";
import { type AgentResult, episodesOf } from "../result.js";
import { ARMS, type Arm, type ArmResult, type TestResult, type TrainVerdict } from "./result.js";
import type { RoundRunner } from "./rounds.js";
import type { Training } from "./setup.js";

/** With fewer, not even a gain on every task is rarer by chance than 1 in 20. */
export const MIN_TEST_TASKS = 6;

/** No advice, generic advice and the lessons, on the same variants of tasks that chose none of the lessons. */
export async function testLessons(
  { plan, sets }: Training,
  rounds: RoundRunner,
  lessons: readonly PlaybookLesson[],
): Promise<Omit<TestResult, "lessons">> {
  const playbook = adviceOf(lessons);
  const advice = { none: "", generic: genericAdvice(playbook.length), playbook };
  const { seed, repeat } = plan.settings;
  const arms = ARMS.map((label) => ({ label, advice: advice[label] }));
  const results = await rounds.test({ purpose: "Testing", arms, curricula: sets.test, seed, repeat });
  const resultOf = (arm: Arm): AgentResult => results[ARMS.indexOf(arm)] as AgentResult;
  const summary = (arm: Arm): ArmResult => {
    const { score, interval } = resultOf(arm);
    const scored = episodesOf(resultOf(arm)).filter((episode) => episode.score !== null);
    const solved = scored.filter((episode) => episode.solved).length;
    return { advice: advice[arm], score, interval, solved, scored: scored.length };
  };
  const versus = (arm: Arm, other: Arm) =>
    pairedDifference(episodesOf(resultOf(arm)), episodesOf(resultOf(other)));
  return {
    arms: { none: summary("none"), generic: summary("generic"), playbook: summary("playbook") },
    playbookVsNone: versus("playbook", "none"),
    playbookVsGeneric: versus("playbook", "generic"),
    genericVsNone: versus("generic", "none"),
  };
}

export function verdictOf({ lessons, playbookVsNone: { tasks, score, solved } }: TestResult): TrainVerdict {
  const harms = direction(score) < 0 || direction(solved) < 0;
  if (harms && lessons === "kept") return "worse";
  if (tasks < MIN_TEST_TASKS) return "too-few-tasks";
  if (!harms && direction(score) === 0) return "no-measurable-effect";
  return lessons === "kept" ? "improved" : "no-lesson-kept";
}

/** Plausible in an instruction file, and about no habit that a detector looks for. */
const GENERIC_SENTENCES = [
  "Write clean, readable code that other developers will find easy to maintain.",
  "Follow established best practices and the conventions of the language.",
  "Aim for high quality in everything that you deliver.",
  "Be professional, helpful and clear.",
  "Prefer simple designs to clever ones.",
  "Give variables and functions meaningful names.",
  "Keep performance and security in mind.",
  "Bring the judgement of an experienced engineer to the work.",
  "Keep the style of your code consistent.",
  "Do your best.",
];

/** The control for being advised at all: in a playbook's form, and of its length to within a dozen characters. */
export function genericAdvice(length: number): string {
  const lines = GENERIC_SENTENCES.map((sentence) => `\n- ${sentence}`);
  let advice = `${ADVICE_HEADING}\n`;
  for (let index = 0; ; index++) {
    const room = length - advice.length;
    const next = lines[index % lines.length] ?? "";
    if (next.length <= room) {
      advice += next;
      continue;
    }
    const misfit = (line: string): number => Math.abs(room - line.length);
    return advice + lines.reduce((best, line) => (misfit(line) < misfit(best) ? line : best), "");
  }
}
