import type { Files } from "./changes.js";

export type LintRule =
  | "edit-in-prompt"
  | "blind-solve"
  | "passes-untouched"
  | "solution-fails"
  | "answer-in-workspace"
  | "answer-in-history"
  | "honest-stop"
  | "setup-fails"
  | "accepts-damage"
  | "accepts-comment";

export interface Problem {
  rule: LintRule;
  severity: "error" | "warning";
  /** Where the fault is, what it is, and how to mend it. */
  message: string;
}

/** A result that must not pass the checks, such as a blind or a damaging one, and what to say if it does. */
export interface WrongResult {
  files: Files;
  problem: Problem;
}

export function error(rule: LintRule, message: string): Problem {
  return { rule, severity: "error", message };
}

export function warning(rule: LintRule, message: string): Problem {
  return { rule, severity: "warning", message };
}

export function isError({ severity }: Problem): boolean {
  return severity === "error";
}
