import { z } from "zod";
import { MAX_LESSON_LENGTH } from "../../behavior/detector.js";
import { PATTERN_ID_FORM } from "../../behavior/patterns.js";
import { printable } from "../../text/printable.js";

export const PLAYBOOK_FORMAT = "forge-playbook";
export const PLAYBOOK_VERSION = 1;

/** Long instruction files tend to make agents worse. */
export const MAX_LESSONS = 8;

export const TASK_SETS = ["learn", "select", "test"] as const;
export type TaskSet = (typeof TASK_SETS)[number];

/** Task ids by the set that they belong to. A task never moves. */
export type Split = Record<TaskSet, string[]>;

const count = z.int().nonnegative();
const change = z.number().min(-1).max(1);
const ids = z.array(z.string());

/** In a training episode (`task`, `seed`) or in an audited transcript (`file`). */
const example = z.strictObject({
  task: z.string().optional(),
  seed: count.optional(),
  file: z.string().optional(),
  call: count,
  message: z.string(),
});

const lesson = z.strictObject({
  pattern: z.string().regex(PATTERN_ID_FORM, '"pattern" must be an id such as read-before-write'),
  /** A detector's fixed advice. It quotes nothing of a task, so it can't hold any of a solution. */
  text: z
    .string()
    .trim()
    .min(1)
    .max(MAX_LESSON_LENGTH)
    .refine(
      (text) => printable(text) === text && !text.includes("\n"),
      '"text" must be one line of plain text',
    ),
  evidence: z
    .strictObject({
      /** How many episodes or transcripts showed the fault. */
      seen: count,
      examples: z.array(example),
      /** What adding the lesson changed on the selection tasks, as differences of shares. */
      selection: z
        .strictObject({ agent: z.string(), tasks: count, score: change, solved: change })
        .optional(),
    })
    .default({ seen: 0, examples: [] }),
});

export const playbookSchema = z.strictObject({
  type: z.literal(PLAYBOOK_FORMAT),
  version: z.int().min(1),
  /** Those that passed selection. Agents are given these alone. */
  lessons: z.array(lesson),
  /** Those that a training found and did not get to try. The next one starts with them. */
  candidates: z.array(lesson),
  tasks: z.strictObject({ learn: ids, select: ids, test: ids }).refine(({ learn, select, test }) => {
    const all = [...learn, ...select, ...test];
    return new Set(all).size === all.length;
  }, "a task is listed twice, but it can belong to only one set"),
});

export type Playbook = z.infer<typeof playbookSchema>;
export type PlaybookLesson = z.infer<typeof lesson>;
export type FaultExample = z.infer<typeof example>;

export function emptyPlaybook(): Playbook {
  const tasks = { learn: [], select: [], test: [] };
  return { type: PLAYBOOK_FORMAT, version: PLAYBOOK_VERSION, lessons: [], candidates: [], tasks };
}

export const ADVICE_HEADING = "Follow these rules as you work:";

/** What the agent reads. The evidence stays out, as it names the files of tasks. */
export function adviceOf(lessons: readonly PlaybookLesson[]): string {
  if (lessons.length === 0) return "";
  return [ADVICE_HEADING, "", ...lessons.map(({ pattern, text }) => `- [${pattern}] ${text}`)].join("\n");
}
