import { plural } from "../text/plural.js";
import type { Verdict } from "./judge.js";
import {
  type AnyPatternId,
  type Finding,
  isBuiltIn,
  PATTERNS,
  type PatternId,
  patternWeight,
  ruleIdOf,
} from "./patterns.js";

export interface Lesson {
  pattern: AnyPatternId;
  /** For `broke-rule`: the id of the user's rule. */
  rule?: string;
  /** For a user's own detector. */
  weight?: number;
  /** Episodes that showed the fault. */
  episodes: number;
  /** The latest episode that showed it, counted from 1, and what it did there. */
  latest: number;
  example: string;
  advice: string;
}

/** What a chain of episodes has taught so far. At most one lesson a pattern and a few for rules, so its size is bounded. */
export interface Lessons {
  episodes: number;
  /** The good patterns that the latest episode showed and never missed. */
  doneWell: PatternId[];
  /** The latest episode failed its task's checks. */
  unsolved?: true;
  lessons: Lesson[];
}

export const NO_LESSONS: Lessons = { episodes: 0, doneWell: [], lessons: [] };

const EXAMPLE_WIDTH = 180;
const MAX_RULE_LESSONS = 8;

export function learn(
  before: Lessons,
  { findings, patterns, solved = true }: Pick<Verdict, "findings" | "patterns"> & { solved?: boolean },
): Lessons {
  const episodes = before.episodes + 1;
  const lessons: Lesson[] = [];
  for (const pattern of Object.keys(patterns)) {
    const known = before.lessons.filter((lesson) => lesson.pattern === pattern);
    const found = findings.filter((finding) => finding.pattern === pattern);
    const rules = new Set([...found.map(ruleIdOf), ...known.map(({ rule }) => rule)]);
    for (const rule of [...rules].slice(0, MAX_RULE_LESSONS)) {
      const earlier = known.find((lesson) => lesson.rule === rule);
      const finding = found.find((it) => ruleIdOf(it) === rule);
      lessons.push(finding ? lessonOf(finding, episodes, earlier) : (earlier as Lesson));
    }
  }
  // Praise beside a serious fault or a failed task would read as approval of the whole.
  const earnsPraise = solved && !findings.some(({ severity }) => severity === "serious");
  const doneWell = Object.keys(earnsPraise ? patterns : {})
    .filter(isBuiltIn)
    .filter(
      (id) => PATTERNS[id].good && patterns[id].count > 0 && !findings.some(({ pattern }) => pattern === id),
    );
  return { episodes, doneWell, lessons, ...(!solved && { unsolved: true }) };
}

function lessonOf(finding: Finding, latest: number, earlier: Lesson | undefined): Lesson {
  const { pattern, call, message, advice, weight } = finding;
  const example = `${call > 0 ? `call ${call}: ` : ""}${message.slice(0, EXAMPLE_WIDTH)}`;
  return {
    pattern,
    rule: ruleIdOf(finding),
    weight,
    episodes: (earlier?.episodes ?? 0) + 1,
    latest,
    example,
    advice,
  };
}

/** The text that the agent gets before its next task. Empty before its first. */
export function renderFeedback({ episodes, doneWell, unsolved, lessons }: Lessons): string {
  if (episodes === 0) return "";
  const lines = [
    "Feedback on how you worked on earlier tasks. Those were other projects: their paths don't apply here.",
  ];
  if (doneWell.length > 0)
    lines.push(`Done well: last time you ${doneWell.map((id) => PATTERNS[id].praise).join(", ")}.`);
  if (lessons.length > 0) lines.push("Do this from now on:");
  else lines.push(unsolved ? "The last task was not solved." : "No faults so far. Keep working this way.");
  const cost = (lesson: Lesson): number => patternWeight(lesson) * lesson.episodes;
  for (const lesson of lessons.toSorted((a, b) => cost(b) - cost(a))) {
    // An older example would only cite a project that the agent no longer has.
    const grounds =
      lesson.latest === episodes
        ? `Last task, ${lesson.example}`
        : `Missed in ${plural(lesson.episodes, "earlier task")}, and not in the last one.`;
    lines.push(`- [${lesson.pattern}] ${lesson.advice} (${grounds})`);
  }
  return lines.join("\n");
}
