import { basename } from "node:path";
import { excerpt } from "../../text/excerpt.js";
import { plural } from "../../text/plural.js";
import { mean } from "../../training/statistics.js";
import { type RecordedRun, resultOf } from "../../training/store/recorded-run.js";
import type { Arm, JudgedLesson, TestResult, TrainResult } from "../../training/train/result.js";
import { points } from "../numbers.js";
import { percent } from "../terminal.js";
import { conclusion } from "./conclusion.js";
import { entriesOf, examples, faultRates } from "./episodes.js";
import { groupBy, spread } from "./figures.js";
import type { Figure, Report, Section, SectionOf } from "./model.js";
import { agentCards, differences, stageMatrix, startedWords, taskMatrix } from "./run.js";

const LESSON_WORDS: Readonly<Record<JudgedLesson["status"], string>> = {
  earlier: "Kept by an earlier training",
  kept: "Kept",
  "no-gain": "Dropped, as behaviour did not improve",
  "solves-fewer": "Dropped, as fewer tasks were solved",
  untried: "Not tried yet",
};

const TEST = { phase: "test" };

export interface TrainingRuns {
  practice?: RecordedRun;
  test?: RecordedRun;
}

export function trainingReport(result: TrainResult, { practice, test }: TrainingRuns): Report {
  const { agent, verdict, lessons } = result;
  const tone = verdict === "improved" ? "good" : verdict === "worse" ? "bad" : "quiet";
  const sentence = conclusion(result).replace(/^Result: /, "");
  const tested = test && { run: test, result: resultOf(test) };
  const overview: Section[] = [
    { kind: "verdict", title: "Result", tone, text: sentence.charAt(0).toUpperCase() + sentence.slice(1) },
    ...(tested ? [{ ...agentCards(tested.result, TEST), title: "On held-out tasks" }] : []),
    ...(result.test ? armDifferences(agent, result.test) : []),
    ...(lessons.length > 0
      ? [{ kind: "list" as const, title: "Lessons", items: lessons.map(lessonItem) }]
      : []),
    ...(result.stages.length > 0 ? [attemptCurve(result)] : []),
    ...(tested ? [stageMatrix(tested.result, TEST), faultRates(tested.run)] : []),
  ];
  return {
    title: `Training ${agent}`,
    subtitle: [plural(result.episodes, "episode"), ...(practice ? [startedWords(practice)] : [])].join(" · "),
    noun: "episode",
    tabs: [
      { title: "Overview", sections: overview },
      ...(tested ? [{ title: "Tasks", sections: [taskMatrix(tested.result, TEST)] }] : []),
    ],
    entries: [practice, test].flatMap((run) => (run ? entriesOf(run) : [])),
  };
}

/** For the stored practice alone, which doesn't record what was concluded from it. */
export function practiceReport(run: RecordedRun, first: Section[]): Report {
  return {
    title: "A training's practice",
    subtitle: [plural(run.episodes.length, "episode"), startedWords(run), basename(run.file)].join(" · "),
    noun: "episode",
    tabs: [{ title: "Overview", sections: [...first, faultRates(run), ...examples(run)] }],
    entries: entriesOf(run),
  };
}

export function armNames({ lessons }: TestResult): Record<Arm, string> {
  return {
    none: "no advice",
    generic: "generic advice",
    playbook: lessons === "kept" ? "playbook" : "dropped lessons",
  };
}

export function armDifferences(agent: string, test: TestResult): SectionOf<"table">[] {
  const pairs = [
    ["playbook", "none", test.playbookVsNone],
    ["playbook", "generic", test.playbookVsGeneric],
    ["generic", "none", test.genericVsNone],
  ] as const;
  const all = pairs.map(([arm, other, paired]) => ({
    agent: `${agent}+${arm}`,
    baseline: `${agent}+${other}`,
    ...paired,
  }));
  const named = (name: string): string => armNames(test)[name.slice(agent.length + 1) as Arm];
  return differences(all, TEST, named);
}

export function lessonItem({ pattern, text, status, evidence }: JudgedLesson): Figure {
  const { seen, examples, selection } = evidence;
  const [example] = examples;
  const sighting = example
    ? ` Seen ${seen === 1 ? "once," : `${plural(seen, "time")}, as`} in ${excerpt(example.task ?? example.file ?? "")}, call ${example.call}: ${excerpt(example.message, 200)}`
    : "";
  const effect = selection ? `: score ${points(selection.score)}, solved ${points(selection.solved)}` : "";
  const practised = status !== "earlier" && examples.some(({ task }) => task !== undefined);
  return {
    text,
    detail: `${pattern}. ${LESSON_WORDS[status]}${effect}.${sighting}`,
    tone: status === "kept" || status === "earlier" ? "good" : "quiet",
    link: practised ? { entries: { phase: "practice", pattern } } : undefined,
  };
}

function attemptCurve({ agent, stages }: TrainResult): Section {
  const attempts = stages.flatMap(({ curriculum, stage, attempts }) =>
    attempts.map((attempt, index) => ({ curriculum, stage, nth: index + 1, ...attempt })),
  );
  const placed = attempts.map((attempt, index) => ({ ...attempt, x: spread(index, attempts.length) }));
  const ticks = [...groupBy(placed, ({ curriculum }) => curriculum)].map(([label, own]) => ({
    label,
    x: mean(own.map(({ x }) => x)),
  }));
  const line = (name: string, read: (attempt: (typeof placed)[number]) => number) => ({
    name,
    points: placed
      .filter(({ score }) => score !== null)
      .map((attempt) => {
        const { curriculum, stage, seed, nth, x } = attempt;
        const entries = { agent: `${agent}+learning`, curriculum, stage, seed: String(seed) };
        const y = read(attempt);
        return { x, y, label: `${stage}, try ${nth}: ${name} ${percent(y)}`, link: { entries } };
      }),
  });
  const series = [
    line("score", ({ score }) => score ?? 0),
    line("solved", ({ solved, tasks }) => solved / tasks),
  ];
  return {
    kind: "charts",
    title: "Learning curve",
    caption:
      "Each try at a stage, in order, with the lessons found so far. A stage that fails is tried again on other variants.",
    measures: [{ name: "Score", most: 1, unit: "share", charts: [{ title: "Practice", ticks, series }] }],
  };
}
