import { excerpt } from "../text/excerpt.js";
import type { RunResult } from "../training/result.js";
import type { BeforeAndAfter, SetupVerdict } from "../training/setup-verdict.js";
import { detectableWords, differenceWords, figure } from "./numbers.js";
import { table } from "./table.js";
import { heading, percent, type Terminal, wrap } from "./terminal.js";

const VERDICT_WORDS: Readonly<Record<SetupVerdict["verdict"], string>> = {
  better: "the change helped",
  worse: "the change did harm",
  mixed: "the change helped one of score and solved, and harmed the other",
  "no-measurable-effect": "no measurable effect",
  "too-few-tasks": "too few tasks to tell",
};

/** For each agent and each setup but the first, what the change did. */
export function renderSetupVerdicts({ differences }: RunResult, terminal: Terminal): string[] {
  return differences.flatMap(({ agent, baseline, score, solved, setup }) => {
    if (setup === undefined) return [];
    const { verdict, means, faults } = setup;
    const row = (
      label: string,
      { before, after }: BeforeAndAfter,
      words: (value: number) => string,
      note = "",
    ) => [label, words(before), words(after), note];
    const rows = means && [
      ["", "Before", "After", "Points (95% interval)"],
      row("Solved", means.solved, percent, differenceWords(solved)),
      row("Score", means.score, percent, differenceWords(score)),
      row("Findings an episode", means.findings, (count) => count.toFixed(2)),
      ...Object.entries(faults).map(([id, counts]) => row(`  ${id}, in all`, counts, figure)),
      row("Tokens an episode", means.tokens, (count) => figure(Math.round(count))),
      row("Seconds an episode", means.seconds, (time) => time.toFixed(1)),
    ];
    const reach =
      verdict === "no-measurable-effect" && score?.detectable
        ? ` The smallest effect that this run could have detected is ${detectableWords(score.detectable)}.`
        : "";
    return [
      "",
      heading(`${excerpt(baseline)} → ${excerpt(agent)}`, terminal),
      ...table(rows ?? [], terminal.width),
      "",
      ...wrap(`Result: ${VERDICT_WORDS[verdict]}.${reach}`, terminal.width),
    ];
  });
}
