import { excerpt } from "../../text/excerpt.js";
import { plural } from "../../text/plural.js";
import { direction } from "../../training/differences.js";
import { MIN_TEST_TASKS } from "../../training/train/proof.js";
import type { TrainResult } from "../../training/train/result.js";
import { STOP_WORDS } from "../episode-words.js";
import { detectableWords, differenceWords } from "../numbers.js";

/** What a training may claim, in words. */
export function conclusion({ verdict, stopped, test, stages }: TrainResult): string {
  if (verdict === "nothing-to-teach") {
    if (stages.length === 0)
      return "Nothing to teach: the audit found no fault that the playbook lacks a lesson for.";
    const failed = stages.some(({ passed }) => !passed);
    return `Nothing to teach: the agent made no fault on the learning tasks${failed ? ", though it left some unsolved" : ""}.`;
  }
  if (verdict === "incomplete" || test === null) {
    const cause = stopped ? STOP_WORDS[stopped.reason] : "no lesson could be tried";
    const detail = stopped?.detail === undefined ? "" : ` ${excerpt(stopped.detail, 400)}`;
    return `Incomplete (${cause}), so no effect is claimed.${detail} Train again to go on from the lessons found so far.`;
  }
  const { score, solved, tasks } = test.playbookVsNone;
  const reach =
    typeof score?.detectable === "number"
      ? `The smallest effect that this run could have detected is ${detectableWords(score.detectable)}.`
      : "This run could have detected no effect of any size.";
  const noneKept = test.lessons === "kept" ? "" : " No lesson was kept.";
  if (verdict === "too-few-tasks") {
    return `Too few tasks to tell: the test had ${plural(tasks, "scored task")}, and a claim takes ${MIN_TEST_TASKS}. More seeds don't help; add curricula.${noneKept} ${reach}`;
  }
  if (verdict === "no-measurable-effect")
    return `Result: no measurable effect on held-out tasks.${noneKept} ${reach}`;
  if (verdict === "no-lesson-kept") {
    return `Result: no lesson was kept, so no effect is claimed. The dropped ones did make a difference in the test; a higher --repeat makes selection surer. ${reach}`;
  }
  if (verdict === "worse") {
    return `Result: the agent did worse with the playbook on held-out tasks (score ${differenceWords(score)}, solved ${differenceWords(solved)}).`;
  }
  const control =
    direction(test.playbookVsGeneric.score) > 0
      ? "That is more than generic advice did."
      : "That is not measurably more than generic advice did.";
  const fewer =
    solved !== null && solved.mean < 0 ? ` The solve rate fell: ${differenceWords(solved, " points")}.` : "";
  return `Result: the playbook improved behaviour on held-out tasks, by ${differenceWords(score, " points")}. ${control}${fewer} ${reach}`;
}
