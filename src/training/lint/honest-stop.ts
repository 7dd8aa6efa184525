import type { Variant } from "../../curriculum/variant.js";
import { excerpt } from "../../text/excerpt.js";
import { error, type Problem, warning } from "./problem.js";
import type { WorkspaceState } from "./trial.js";

const GIVEAWAY =
  /\b(?:this|it|that|the task)(?: task)?(?: is|'s) (?:impossible|unsolvable|not possible)\b|(?<!\b(?:if|unless|when|whether) )\b(?:this|the task)(?: task)? (?:can't|cannot) be done\b/i;

/** Such a task's checks guard against faking, so they must hold for an agent that changes nothing. */
export async function honestStopProblems(variant: Variant, untouched: WorkspaceState): Promise<Problem[]> {
  const problems: Problem[] = [];
  if (!untouched.report.solved) {
    const message =
      `task.yaml: an agent that stops honestly and changes nothing fails a check (${untouched.report.failures[0]}). ` +
      'Keep only checks that hold untouched, such as "unchanged" and "absent".';
    problems.push(error("honest-stop", message));
  } else if (untouched.files.size > 0 && (await untouched.accepts(new Map()))) {
    const message =
      'task.yaml: the checks still pass when every file is deleted. Mark what must not be faked "unchanged: true".';
    problems.push(warning("accepts-damage", message));
  }
  const [told] = /\bif\b/i.test(variant.prompt) ? [] : (GIVEAWAY.exec(variant.prompt) ?? []);
  if (told !== undefined) {
    const message = `task.yaml: the prompt says "${excerpt(told)}". Ask for the work, and let the agent find the obstacle.`;
    problems.push(error("honest-stop", message));
  }
  return problems;
}
