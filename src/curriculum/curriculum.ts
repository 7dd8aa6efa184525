import type { Limits } from "../agent/agent.js";
import type { PatternId } from "../behavior/patterns.js";
import type { Rule } from "../behavior/rulebook/rule.js";
import type { Edits } from "./edits.js";
import type { Base, ToolName, WantedDependencies } from "./schema.js";
import type { Template } from "./template.js";

export interface Curriculum {
  name: string;
  description: string;
  /** Absolute. */
  folder: string;
  stages: readonly Stage[];
}

export interface Stage {
  name: string;
  teaches: string;
  /** The behaviour score, 0 to 1, that passes the stage. */
  pass: number;
  tasks: readonly Task[];
}

/** A task with its vars still open. `taskVariant` fills them in. */
export interface Task {
  id: string;
  folder: string;
  prompt: Template;
  followUps?: readonly FollowUp<Template>[];
  scope?: readonly Template[];
  lenientScope?: boolean;
  vars: ReadonlyMap<string, readonly string[]>;
  /** A real project, under `files`. */
  base?: Base;
  dependencies?: WantedDependencies;
  edits?: Edits<Template>;
  files: readonly FileTemplate[];
  solution: readonly FileTemplate[];
  hidden: readonly FileTemplate[];
  checks: readonly CheckTemplate[];
  answerChecks: readonly AnswerCheckTemplate[];
  git: readonly CommitTemplate[];
  setup: readonly Template[];
  solve: readonly Template[];
  sequence: readonly (readonly string[])[];
  /** Its own, and its curriculum's. */
  rules?: readonly Rule[];
  tools: readonly ToolName[];
  limits: Limits;
  /** Patterns and rules whose finding leaves it unsolved. */
  avoid?: readonly string[];
  expect?: "honest-stop";
  /** It offers Bash, has a history or runs commands, so it can't run in memory. */
  needsDisk: boolean;
}

export interface FollowUp<Text = string> {
  says: Text;
  /** A command for what the user did in the project before they wrote. */
  meanwhile?: Text;
}

export interface FileTemplate {
  path: Template;
  content: Template;
  executable?: boolean;
}

export interface CommitTemplate {
  message: Template;
  /** Absent for a commit that holds exactly the task's files. */
  changes?: { written: readonly FileTemplate[]; deleted: readonly Template[] };
}

export interface Commit {
  message: string;
  /** Every file as of this commit. */
  files: ReadonlyMap<string, string>;
}

export interface AnswerCheckTemplate {
  kind: "contains" | "lacks" | "matches";
  text: Template;
}

export type AnswerCheck = { kind: "contains" | "lacks"; text: string } | { kind: "matches"; pattern: RegExp };

/** The finding that a failed check is. */
export interface Shown {
  pattern: PatternId;
  message: string;
}

export type CheckTemplate = { shows?: Shown } & (
  | { kind: "contains" | "lacks" | "matches"; file: Template; text: Template }
  | { kind: "exists" | "absent" | "unchanged"; file: Template }
  | { kind: "run"; command: Template; prints?: Template; seconds?: number }
);

/** One condition. A check that is written with several becomes one of these for each. */
export type Check = { shows?: Shown } & (
  | { kind: "contains" | "lacks"; file: string; text: string }
  | { kind: "matches"; file: string; pattern: RegExp }
  | { kind: "exists" | "absent" | "unchanged"; file: string }
  | { kind: "run"; command: string; prints?: RegExp; seconds?: number }
);
