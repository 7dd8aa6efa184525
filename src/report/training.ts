import { excerpt } from "../text/excerpt.js";
import { plural } from "../text/plural.js";
import { ARMS, type TestResult, type TrainResult } from "../training/train/result.js";
import { tokenWords } from "./episode-words.js";
import { intervalWords } from "./numbers.js";
import { renderItems, renderTable } from "./section-view.js";
import { conclusion } from "./summary/conclusion.js";
import { armDifferences, armNames, lessonItem } from "./summary/training.js";
import { type Cell, table } from "./table.js";
import { heading, percent, type Terminal, wrap } from "./terminal.js";

const PROSE_WIDTH = 100;

export function renderTraining(result: TrainResult, terminal: Terminal): string[] {
  const { tasks, lessons, test, episodes, unscored, tokens } = result;
  const width = Math.min(terminal.width, PROSE_WIDTH);
  const section = (title: string, ids: readonly string[], lines: string[]): string[] =>
    lines.length === 0 ? [] : [heading(`${title} ${plural(ids.length, "task")}`, terminal), ...lines, ""];
  const cost = [
    plural(episodes, "episode") + (result.nudge ? " with nudges" : ""),
    ...(unscored > 0 ? [`${unscored} unscored`] : []),
    ...(tokens.input + tokens.output > 0 ? [tokenWords(tokens)] : []),
  ];
  return [
    ...section("Learned on", tasks.learn, stageLines(result, terminal)),
    ...section("Selected on", tasks.select, renderItems(lessons.map(lessonItem), { ...terminal, width })),
    ...section("Tested on", tasks.test, test ? testLines(result.agent, test, terminal) : []),
    ...wrap(conclusion(result), terminal.width).map((line) => terminal.colors.bold(line)),
    `${cost.join(", ")}.`,
  ];
}

function stageLines({ stages }: TrainResult, { colors, width }: Terminal): string[] {
  const rows = stages.map(({ curriculum, stage, passed, attempts }): Cell[] => [
    `${excerpt(curriculum)} / ${excerpt(stage)}`,
    {
      text: `${passed ? "✓" : "✗"} ${attempts.map(({ score }) => (score === null ? "unscored" : percent(score))).join(" → ")}`,
      paint: passed ? colors.green : colors.red,
    },
  ]);
  return table(rows, width);
}

function testLines(agent: string, test: TestResult, terminal: Terminal): string[] {
  const titles = ["Given", "Score", "95% interval", "Solved"].map((text) => ({
    text,
    paint: terminal.colors.bold,
  }));
  const arms = ARMS.map((arm) => {
    const { score, interval, solved, scored } = test.arms[arm];
    return [
      armNames(test)[arm],
      score === null ? "unscored" : percent(score),
      intervalWords(interval, percent) || "n/a",
      `${solved}/${scored}`,
    ];
  });
  return [
    ...table([titles, ...arms], terminal.width),
    "",
    ...armDifferences(agent, test).flatMap((section) => renderTable(section, terminal)),
  ];
}
