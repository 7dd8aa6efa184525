import type { FaultExample, PlaybookLesson } from "../../agent/playbook/playbook.js";
import { MAX_LESSON_LENGTH } from "../../behavior/detector.js";
import type { Finding } from "../../behavior/patterns.js";
import { patternOf } from "../../behavior/patterns.js";
import { scoreOf } from "../../behavior/score.js";
import { DEFAULT_CURRICULA } from "../../curriculum/load.js";
import { excerpt } from "../../text/excerpt.js";

const MAX_EXAMPLES = 3;

interface Entry {
  lesson: PlaybookLesson;
  /** What its faults took from the scores of the audit, or else of this training's episodes. */
  cost: number;
}

/** The findings of one episode or transcript, and where that is. */
export interface Observed {
  place: Pick<FaultExample, "task" | "seed" | "file">;
  findings: readonly Finding[];
}

/** Lessons that findings suggest, and that have yet to prove themselves. */
export class Candidates {
  private readonly byText = new Map<string, Entry>();
  /** Once an audit has given the lessons, episodes add only evidence. */
  private closed = false;

  constructor(
    private readonly kept: readonly PlaybookLesson[],
    waiting: readonly PlaybookLesson[],
    audited?: readonly Observed[],
  ) {
    for (const source of audited ?? []) this.add(source);
    this.closed = audited !== undefined;
    for (const lesson of this.closed ? [] : structuredClone(waiting))
      if (!this.isKept(lesson.text)) this.byText.set(lesson.text, { lesson, cost: 0 });
  }

  add({ place, findings }: Observed): void {
    const counted = findings.filter(({ advisory }) => !advisory);
    for (const advice of new Set(counted.map((finding) => finding.advice))) {
      const alike = counted.filter((finding) => finding.advice === advice);
      const { pattern, call, message } = alike[0] as Finding;
      const text = excerpt(advice, MAX_LESSON_LENGTH);
      if (text === "" || this.isKept(text) || (this.closed && !this.byText.has(text))) continue;
      const entry = this.byText.get(text) ?? {
        lesson: { pattern, text, evidence: { seen: 0, examples: [] } },
        cost: 0,
      };
      this.byText.set(text, entry);
      if (!this.closed) entry.cost += 1 - scoreOf(alike);
      const { evidence } = entry.lesson;
      evidence.seen++;
      const isNewPlace = !evidence.examples.some(
        ({ task, file }) => task === place.task && file === place.file,
      );
      if (isNewPlace && evidence.examples.length < MAX_EXAMPLES)
        evidence.examples.push({ ...place, call, message });
    }
  }

  /** Those whose faults cost the most come first. */
  best(count: number): PlaybookLesson[] {
    const ranked = [...this.byText.values()].sort((a, b) => b.cost - a.cost);
    return ranked.slice(0, count).map(({ lesson }) => lesson);
  }

  private isKept(text: string): boolean {
    return this.kept.some((lesson) => lesson.text === text);
  }
}

const MAX_HABITS = 3;

/** The patterns that take most from the scores. Advisory findings take nothing. */
export function costliestHabits(observed: readonly Observed[]): string[] {
  const costs = new Map<string, number>();
  for (const { findings } of observed) {
    for (const id of new Set(findings.map(({ pattern }) => pattern)))
      costs.set(id, (costs.get(id) ?? 0) + 1 - scoreOf(findings.filter(({ pattern }) => pattern === id)));
  }
  const ranked = [...costs].filter(([, cost]) => cost > 0).sort(([, a], [, b]) => b - a);
  return ranked.slice(0, MAX_HABITS).map(([id]) => id);
}

export function curriculaFor(habits: readonly string[]): readonly string[] {
  const picked = habits.flatMap((id) => patternOf(id)?.curricula ?? []);
  return picked.length > 0 ? [...new Set(picked)] : DEFAULT_CURRICULA;
}
