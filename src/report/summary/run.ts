import { basename } from "node:path";
import { plural } from "../../text/plural.js";
import { direction } from "../../training/differences.js";
import {
  type AgentDifference,
  type AgentResult,
  episodesOf,
  type RunResult,
  type StageResult,
} from "../../training/result.js";
import type { Difference } from "../../training/statistics.js";
import type { RecordedRun } from "../../training/store/recorded-run.js";
import type { TaskRate } from "../../training/task-rates.js";
import { detectableWords, figure, points } from "../numbers.js";
import { percent } from "../terminal.js";
import { entriesOf, examples, faultRates, learningCurves, phaseFilter } from "./episodes.js";
import { countFigure, scoreFigure } from "./figures.js";
import type { Card, Figure, Filter, Report, Row, Section, SectionOf } from "./model.js";
import { setupSections } from "./setup-verdicts.js";

export const LUCKY_PASS = "A lucky pass is a task solved by changing lines that the agent had not read.";

/** `first` goes above all else. */
export function runReport(run: RecordedRun, result: RunResult, first: Section[] = []): Report {
  const { agents, curricula, settings } = run.header;
  const names = (all: readonly { name: string }[], noun: string, nouns?: string): string =>
    all.length > 2 ? plural(all.length, noun, nouns) : all.map(({ name }) => name).join(" and ");
  const scope = phaseFilter(run);
  const seeds = settings.repeat > 1 ? plural(settings.repeat, "seed") : `seed ${settings.seed}`;
  return {
    title: `${names(agents, "agent")} on ${names(curricula, "curriculum", "curricula")}`,
    subtitle: [plural(run.episodes.length, "episode"), seeds, startedWords(run), basename(run.file)].join(
      " · ",
    ),
    noun: "episode",
    tabs: [
      {
        title: "Overview",
        sections: [
          ...first,
          ...setupSections(result),
          agentCards(result, scope),
          stageMatrix(result, scope),
          faultRates(run),
          ...learningCurves(run),
          ...differences(result.differences, scope),
          ...examples(run),
        ],
      },
      { title: "Tasks", sections: [taskMatrix(result, scope)] },
    ],
    entries: entriesOf(run),
  };
}

export function startedWords({ header }: RecordedRun): string {
  return `${header.started.slice(0, 16).replace("T", " ")} UTC`;
}

export function agentCards({ agents }: RunResult, scope: Filter = {}): SectionOf<"cards"> {
  const anyUnscored = agents.some((each) => episodesOf(each).some(({ score }) => score === null));
  const cards = agents.map((result): Card => {
    const { agent, score, interval, stages, tokens } = result;
    const own = { ...scope, agent };
    const episodes = episodesOf(result);
    const scored = episodes.filter((episode) => episode.score !== null);
    const count = (key: "solved" | "luckyPass"): number => scored.filter((episode) => episode[key]).length;
    const outcome = count("solved") > 0 ? "solved" : "unsolved";
    const facts: Card["facts"] = [
      ["Stages passed", countFigure(stages.filter(({ passed }) => passed).length, own, stages.length)],
      ["Tasks solved", countFigure(count("solved"), { ...own, outcome }, scored.length)],
      ["Lucky passes", countFigure(count("luckyPass"), { ...own, outcome: "lucky" })],
    ];
    if (anyUnscored)
      facts.push([
        "Unscored episodes",
        countFigure(episodes.length - scored.length, { ...own, outcome: "unscored" }),
      ]);
    if (agents.some((each) => each.tokens.input + each.tokens.output > 0))
      facts.push(["Tokens", { text: figure(tokens.input + tokens.output) }]);
    const overall = scoreFigure(score, interval, own);
    if (score !== null && scored.length < episodes.length) overall.text = `? ${overall.text}`;
    return { name: agent, score: overall, facts };
  });
  const caption = `The mean score, with its 95% interval. ${LUCKY_PASS}`;
  return { kind: "cards", title: "Behaviour", caption, cards };
}

export function stageMatrix({ agents }: RunResult, scope: Filter = {}): SectionOf<"table"> {
  const rows = (agents[0]?.stages ?? []).map(({ curriculum, stage, pass }, index): Row => {
    const place = { ...scope, curriculum, stage };
    return {
      group: curriculum,
      label: { text: stage, detail: `needs ${percent(pass)}`, link: { entries: place } },
      cells: agents.map(({ agent, stages }) =>
        stageFigure(stages[index] as StageResult, { ...place, agent }),
      ),
    };
  });
  const unscored = rows.some(({ cells }) => cells.some(({ text }) => text.startsWith("?")));
  const caption = `✓ every task solved, and behaviour at the stage's pass mark. The percentage scores behaviour.${unscored ? " ? some episodes are unscored, so the stage can't pass." : ""}`;
  return { kind: "table", title: "Stages", caption, columns: titles("Stage", agents), rows };
}

export function stageFigure({ score, passed, tasks }: StageResult, entries: Filter = {}): Figure {
  if (score === null) return { text: "unscored", tone: "quiet", link: { entries } };
  const total = (key: "episodes" | "scored" | "solved"): number =>
    tasks.reduce((sum, task) => sum + task[key], 0);
  const whole = total("scored") === total("episodes");
  return {
    text: `${passed ? "✓" : whole ? "✗" : "?"} ${percent(score)}`,
    detail: `${figure(total("solved"))}/${figure(total("scored"))} solved`,
    tone: passed ? "good" : whole ? "bad" : "fair",
    link: { entries },
  };
}

export function taskMatrix({ agents }: RunResult, scope: Filter = {}): SectionOf<"table"> {
  const several = agents.length > 1;
  const rows = (agents[0]?.stages ?? []).flatMap(({ curriculum, stage, tasks }, index) =>
    tasks.map(({ task }, position): Row => {
      const place = { ...scope, curriculum, stage, task };
      return {
        group: `${curriculum} / ${stage}`,
        label: { text: task, link: several ? { sideBySide: place } : { entries: place } },
        cells: agents.map(({ agent, stages }) =>
          taskFigure(stages[index]?.tasks[position] as TaskRate, { ...place, agent }),
        ),
      };
    }),
  );
  const always = agents.map(({ agent, stages }) => {
    const rates = stages.flatMap(({ tasks }) => tasks);
    return countFigure(
      rates.filter((rate) => rate.passedEveryTime).length,
      { ...scope, agent },
      rates.length,
    );
  });
  rows.push({ group: "all stages", label: { text: "Passed every time" }, cells: always });
  return {
    kind: "table",
    title: "Pass rate by task",
    caption:
      "The share of seeds on which the task was solved. ✓ every time, ~ sometimes, ✗ never, ? some episodes are unscored.",
    columns: titles("Task", agents),
    rows,
  };
}

function taskFigure(rate: TaskRate, entries: Filter): Figure {
  const { passRate, score, solved, scored } = rate;
  if (passRate === null || score === null) return { text: "unscored", tone: "quiet", link: { entries } };
  const mark = rate.passedEveryTime ? "✓" : scored < rate.episodes ? "?" : solved > 0 ? "~" : "✗";
  return {
    text: `${mark} ${percent(passRate)} ${figure(solved)}/${figure(scored)}`,
    detail: `score ${percent(score)}`,
    tone: mark === "✓" ? "good" : mark === "✗" ? "bad" : "fair",
    link: { entries },
  };
}

/** `named` gives the name to show for an agent. */
export function differences(
  all: readonly AgentDifference[],
  scope: Filter = {},
  named: (agent: string) => string = String,
): SectionOf<"table">[] {
  if (all.length === 0) return [];
  const rows = all.map(({ agent, baseline, score, solved, pairs, dropped }): Row => {
    const reach = score?.detectable
      ? `${detectableWords(score.detectable)} would show`
      : "too few tasks to show one";
    const notes = [
      dropped > 0 && `${plural(dropped, "unscored pair")} dropped.`,
      score && direction(score) === 0 && `No measurable difference in score; ${reach}.`,
    ];
    return {
      label: { text: `${named(agent)} − ${named(baseline)}`, detail: plural(pairs, "pair") },
      cells: [score, solved].map((difference) => differenceFigure(difference, { ...scope, agent })),
      note: notes.filter(Boolean).join(" "),
    };
  });
  const caption =
    "In points, on the same tasks and seeds, with 95% intervals. One whose interval holds zero is no measurable difference.";
  return [
    {
      kind: "table",
      title: "Differences",
      caption,
      columns: ["Points (95% interval)", "Score", "Solved"],
      rows,
    },
  ];
}

function differenceFigure(difference: Difference | null, entries: Filter): Figure {
  if (difference === null) return { text: "n/a", tone: "quiet" };
  const { mean, interval } = difference;
  return {
    text: points(mean),
    detail: interval ? `${points(interval.low)} to ${points(interval.high)}` : "no interval",
    tone: (["bad", "quiet", "good"] as const)[direction(difference) + 1],
    link: { entries },
  };
}

function titles(first: string, agents: readonly AgentResult[]): string[] {
  return [first, ...agents.map(({ agent }) => agent)];
}
