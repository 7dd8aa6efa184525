import { excerpt } from "../../text/excerpt.js";
import type { RunResult } from "../../training/result.js";
import type { BeforeAndAfter, SetupVerdict } from "../../training/setup-verdict.js";
import { detectableWords, differenceWords, figure } from "../numbers.js";
import { percent } from "../terminal.js";
import type { Row, Section } from "./model.js";

const VERDICT_WORDS: Readonly<Record<SetupVerdict["verdict"], string>> = {
  better: "the change helped",
  worse: "the change did harm",
  mixed: "the change helped one of score and solved, and harmed the other",
  "no-measurable-effect": "no measurable effect",
  "too-few-tasks": "too few tasks to tell",
};

/** For each agent and each setup but the first, what the change did. */
export function setupSections({ differences }: RunResult): Section[] {
  return differences.flatMap(({ agent, baseline, score, solved, setup }): Section[] => {
    if (setup === undefined) return [];
    const { verdict, means, faults } = setup;
    const row = (
      label: string,
      { before, after }: BeforeAndAfter,
      words: (value: number) => string,
      note = "",
    ): Row => ({
      label: { text: label },
      cells: [words(before), words(after), note].map((text) => ({ text })),
    });
    const rows = means && [
      row("Solved", means.solved, percent, differenceWords(solved)),
      row("Score", means.score, percent, differenceWords(score)),
      row("Findings an episode", means.findings, (count) => count.toFixed(2)),
      ...Object.entries(faults).map(([id, counts]) => row(`${id}, in all`, counts, figure)),
      row("Tokens an episode", means.tokens, (count) => figure(Math.round(count))),
      row("Seconds an episode", means.seconds, (time) => time.toFixed(1)),
    ];
    const reach =
      verdict === "no-measurable-effect" && score?.detectable
        ? ` The smallest effect that this run could have detected is ${detectableWords(score.detectable)}.`
        : "";
    const title = `${excerpt(baseline)} → ${excerpt(agent)}`;
    const text = `Result: ${VERDICT_WORDS[verdict]}.${reach}`;
    const columns = ["", "Before", "After", "Points (95% interval)"];
    return [
      rows
        ? { kind: "table", title, columns, rows, caption: text }
        : { kind: "verdict", title, tone: "quiet", text },
    ];
  });
}
