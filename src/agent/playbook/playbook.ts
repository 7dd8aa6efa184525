export const PLAYBOOK_FORMAT = "forge-playbook";
export const PLAYBOOK_VERSION = 1;

/** Long instruction files tend to make agents worse. */
export const MAX_LESSONS = 8;

export const TASK_SETS = ["learn", "select", "test"] as const;
export type TaskSet = (typeof TASK_SETS)[number];

/** Task ids by the set that they belong to. A task never moves. */
export type Split = Record<TaskSet, string[]>;

export interface Playbook {
  type: typeof PLAYBOOK_FORMAT;
  version: number;
  /** Those that passed selection. Agents are given these alone. */
  lessons: PlaybookLesson[];
  /** Those that a training found and did not get to try. The next one starts with them. */
  candidates: PlaybookLesson[];
  tasks: Split;
}

export interface PlaybookLesson {
  pattern: string;
  /** A detector's fixed advice. It quotes nothing of a task, so it can't hold any of a solution. */
  text: string;
  evidence: Evidence;
}

export interface Evidence {
  /** How many episodes or transcripts showed the fault. */
  seen: number;
  examples: FaultExample[];
  selection?: Selection;
}

/** In a training episode (`task`, `seed`) or in an audited transcript (`file`). */
export interface FaultExample {
  task?: string;
  seed?: number;
  file?: string;
  call: number;
  message: string;
}

/** What adding the lesson changed on the selection tasks, as differences of shares. */
export interface Selection {
  agent: string;
  tasks: number;
  score: number;
  solved: number;
}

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
