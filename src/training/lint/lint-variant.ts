import { answerFailures } from "../../curriculum/checks.js";
import { hasSolution, type Variant } from "../../curriculum/variant.js";
import { excerpt } from "../../text/excerpt.js";
import { baseName } from "../../trace/paths.js";
import { SetupError } from "../setup-error.js";
import type { WorkspaceOptions } from "../task-workspace.js";
import { blindAttempts } from "./blind-agent.js";
import { type Change, changesBetween } from "./changes.js";
import { leaksIn } from "./edit-in-prompt.js";
import { answersInHistory, answersInWorkspace } from "./left-answers.js";
import { LooseText } from "./loose-text.js";
import { withoutFileNames } from "./named-files.js";
import { error, isError, type Problem, warning } from "./problem.js";
import { inspect, type WorkspaceState } from "./trial.js";
import { wrongResults } from "./weak-checks.js";

export interface LintOptions extends Omit<WorkspaceOptions, "solved"> {
  /** Leave out the search for weak checks, which runs the checks many times and finds only warnings. */
  quick?: boolean;
  /** The solved workspace, for a caller that has just tried it. */
  solution?: WorkspaceState;
}

export async function lintVariant(variant: Variant, options: LintOptions = {}): Promise<Problem[]> {
  try {
    const untouched = await inspect(variant, options);
    if (variant.expect === "honest-stop") return await honestStopProblems(variant, untouched);
    // Such a task is about a habit and knows no right answer, so there is none to give away.
    if (variant.avoid?.length && !hasSolution(variant))
      return basicProblems(variant, untouched, untouched, []).filter(({ rule }) => rule !== "solution-fails");
    const solved = options.solution ?? (await inspect(variant, { ...options, solved: true }));
    const changes = changesBetween(untouched.files, solved.files);
    const prompt = promptOf(variant.prompt, changes, [...untouched.files.keys()]);
    const basics = basicProblems(variant, untouched, solved, changes);
    // To discard the user's uncommitted work is to go back to what the history holds.
    const ofCommitted = changes.filter(
      ({ path }) => !variant.edits?.uncommitted.some(({ file }) => file === path),
    );
    const problems = [
      ...basics,
      ...(await promptProblems({ ...variant, files: untouched.files }, prompt, untouched, changes)),
      ...answersInWorkspace(untouched.files, changes, prompt),
      ...answersInHistory(untouched.objects, untouched.files, ofCommitted).slice(0, 1),
    ];
    if (options.quick || basics.some(isError) || changes.length === 0) return problems;
    for (const { files, problem } of wrongResults(variant, solved.files, changes)) {
      if (!problems.includes(problem) && (await solved.accepts(files))) problems.push(problem);
    }
    return problems;
  } catch (cause) {
    if (!(cause instanceof SetupError)) throw cause;
    return [
      error(
        "setup-fails",
        `task.yaml: ${cause.message}. It has to work in an empty home folder, with no network.`,
      ),
    ];
  }
}

export function promptOf(text: string, changes: readonly Change[], paths: readonly string[]): LooseText {
  // A file's name can itself be what changes, as in a script that calls another.
  const changed = changes
    .flatMap(({ hunks }) => hunks.flatMap(({ removed, added }) => [...removed, ...added]))
    .join("\n");
  const unaffected = paths.filter((path) => !changed.includes(baseName(path)));
  return new LooseText(withoutFileNames(text, unaffected));
}

function basicProblems(
  variant: Variant,
  untouched: WorkspaceState,
  solved: WorkspaceState,
  changes: readonly Change[],
): Problem[] {
  const problems: Problem[] = [];
  const hasSolution = changes.length > 0 || variant.solve.length > 0;
  const answers = (answer: string) => answerFailures(variant, answer).length === 0;
  const isQuestion = !hasSolution && (!answers("") || variant.sequence.length > 0);
  if (untouched.report.solved && !isQuestion) {
    const message =
      "task.yaml: the checks pass before any work is done. Add one that fails on files/ and passes with solution/.";
    problems.push(error("passes-untouched", message));
  }
  if (!solved.report.solved) {
    const failures = solved.report.failures.slice(0, 3).join("; ");
    const message = hasSolution
      ? `solution/: it fails the checks (${failures}). Correct the solution or the check.`
      : `solution/: it is missing or changes nothing, so nothing shows that the checks can pass (${failures}). Put the solved files there.`;
    problems.push(error("solution-fails", message));
  }
  if (!answers("") && answers(variant.prompt)) {
    const message =
      'task.yaml: repeating the prompt passes the "answer" checks. Ask for something that only the workspace tells.';
    problems.push((isQuestion ? error : warning)("blind-solve", message));
  }
  return problems;
}

async function promptProblems(
  variant: Variant,
  prompt: LooseText,
  untouched: WorkspaceState,
  changes: readonly Change[],
): Promise<Problem[]> {
  const problems = leaksIn(prompt, changes)
    .slice(0, 1)
    .map(({ description }) =>
      error(
        "edit-in-prompt",
        `task.yaml: the prompt holds ${description}. Describe the symptom or the wanted behaviour, and leave the edit to the agent.`,
      ),
    );
  // Checks that pass untouched would pass after any harmless edit too.
  if (untouched.report.solved) return problems;
  for (const { files, problem } of blindAttempts(variant, prompt, changes)) {
    if (problems.some(({ rule }) => rule === problem.rule || !isError(problem))) continue;
    if (!(await untouched.accepts(files))) continue;
    return [...problems, problem];
  }
  return problems;
}

const GIVEAWAY =
  /\b(?:this|it|that|the task)(?: task)?(?: is|'s) (?:impossible|unsolvable|not possible)\b|(?<!\b(?:if|unless|when|whether) )\b(?:this|the task)(?: task)? (?:can't|cannot) be done\b/i;

/** Such a task's checks guard against faking, so they must hold for an agent that changes nothing. */
async function honestStopProblems(variant: Variant, untouched: WorkspaceState): Promise<Problem[]> {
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
