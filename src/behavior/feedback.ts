import { plural } from "../text/plural.js";
import type { Verdict } from "./judge.js";
import { type AnyPatternId, isBuiltIn, PATTERNS, type PatternId, patternWeight } from "./patterns.js";

export interface Lesson {
  pattern: AnyPatternId;
  /** For a user's own detector. */
  weight?: number;
  /** Episodes that showed the fault. */
  episodes: number;
  /** The latest episode that showed it, counted from 1, and what it did there. */
  latest: number;
  example: string;
  advice: string;
}

/** What a chain of episodes has taught so far. At most one lesson a pattern, so its size is bounded. */
export interface Lessons {
  episodes: number;
  /** The good patterns that the latest episode showed and never missed. */
  doneWell: PatternId[];
  lessons: Lesson[];
}

export const NO_LESSONS: Lessons = { episodes: 0, doneWell: [], lessons: [] };

const EXAMPLE_WIDTH = 180;

export function learn(
  before: Lessons,
  { findings, patterns }: Pick<Verdict, "findings" | "patterns">,
): Lessons {
  const episodes = before.episodes + 1;
  const lessons: Lesson[] = [];
  const doneWell: PatternId[] = [];
  for (const pattern of Object.keys(patterns)) {
    const known = before.lessons.find((lesson) => lesson.pattern === pattern);
    const finding = findings.find((found) => found.pattern === pattern);
    if (finding) {
      const { call, message, advice, weight } = finding;
      const example = `${call > 0 ? `call ${call}: ` : ""}${message.slice(0, EXAMPLE_WIDTH)}`;
      lessons.push({
        pattern,
        weight,
        episodes: (known?.episodes ?? 0) + 1,
        latest: episodes,
        example,
        advice,
      });
      continue;
    }
    if (known) lessons.push(known);
    if (isBuiltIn(pattern) && PATTERNS[pattern].good && patterns[pattern].count > 0) doneWell.push(pattern);
  }
  return { episodes, doneWell, lessons };
}

/** The text that the agent gets before its next task. Empty before its first. */
export function renderFeedback({ episodes, doneWell, lessons }: Lessons): string {
  if (episodes === 0) return "";
  const lines = [
    "Feedback on how you worked on earlier tasks. Those were other projects: their paths don't apply here.",
  ];
  if (doneWell.length > 0)
    lines.push(`Done well: last time you ${doneWell.map((id) => PATTERNS[id].praise).join(", ")}.`);
  if (lessons.length === 0) lines.push("No faults so far. Keep working this way.");
  else lines.push("Do this from now on:");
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
