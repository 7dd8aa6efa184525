import { addCounts, emptyCounts, patternWeight } from "../../behavior/patterns.js";
import { plural } from "../../text/plural.js";
import { shellWord } from "../../text/shell-word.js";
import { mean } from "../../training/statistics.js";
import type { RecordedRun } from "../../training/store/recorded-run.js";
import type { StoredEpisode } from "../../transcripts/forge-run.js";
import { percent } from "../terminal.js";
import { briefly, chancesIn, groupBy, listSections, patternSection, spread } from "./figures.js";
import type { Chart, Entry, Filter, Measure, Section } from "./model.js";

/** A training's two runs share a page, and both count their episodes from 1. */
export type Phase = RecordedRun["header"]["training"];

const EXAMPLES_AN_AGENT = 2;

export function episodeId(number: number, phase: Phase): string {
  return phase ? `${phase}-${number}` : String(number);
}

export function phaseFilter({ header }: RecordedRun): Filter {
  return header.training ? { phase: header.training } : {};
}

export function entriesOf(run: RecordedRun): Entry[] {
  return run.episodes.map((episode) => {
    const { number, agent, curriculum, stage, task, seed, score, solved, luckyPass } = episode;
    return {
      id: episodeId(number, run.header.training),
      title: task,
      facets: { ...phaseFilter(run), agent, curriculum, stage, task, seed: String(seed) },
      outcome: score === null ? "unscored" : luckyPass ? "lucky" : solved ? "solved" : "unsolved",
      score,
      calls: episode.toolCalls,
      findings: briefly(episode.findings),
      chances: chancesIn(episode.patterns),
      source: `${shellWord(run.file)} ${number}`,
    };
  });
}

export function faultRates(run: RecordedRun): Section {
  const columns = [...groupBy(run.episodes, ({ agent }) => agent)].map(([agent, own]) => ({
    name: agent,
    filter: { ...phaseFilter(run), agent },
    clusters: [...groupBy(own, ({ task }) => task).values()].map((seeds) => {
      const counts = emptyCounts();
      for (const { patterns } of seeds) addCounts(counts, patterns);
      return counts;
    }),
  }));
  return patternSection(
    columns,
    "Faults for each opportunity, so lower is better, with 95% intervals clustered by task. n/a: there was no opportunity.",
  );
}

/** For each agent, its costliest patterns, each in the weakest episode that shows it. */
export function examples({ episodes, header }: RecordedRun): Section[] {
  const items = [...groupBy(episodes, ({ agent }) => agent).values()].flatMap((own) => {
    const found = own
      .toSorted((a, b) => (a.score ?? 1) - (b.score ?? 1))
      .flatMap((episode) => episode.findings.map((finding) => ({ episode, finding })));
    const cost = (alike: typeof found): number =>
      alike.reduce((sum, { finding }) => sum + patternWeight(finding), 0);
    return [...groupBy(found, ({ finding }) => finding.pattern).values()]
      .sort((a, b) => cost(b) - cost(a))
      .slice(0, EXAMPLES_AN_AGENT)
      .flatMap((alike) =>
        alike.slice(0, 1).map(({ episode, finding }) => ({
          text: `${episode.agent}: ${finding.pattern}, ${plural(alike.length, "time")}`,
          detail: `${finding.message} (${episode.task}, episode ${episode.number})`,
          tone: "bad" as const,
          link: {
            entry: episodeId(episode.number, header.training),
            finding: episode.findings.indexOf(finding),
          },
        })),
      );
  });
  return listSections(
    "Costliest faults",
    items,
    `For each agent, its ${EXAMPLES_AN_AGENT} costliest patterns.`,
  );
}

export function learningCurves(run: RecordedRun): Section[] {
  const measure = (
    name: string,
    unit: Measure["unit"],
    read: (episode: StoredEpisode) => number,
  ): Measure => {
    const charts = [...groupBy(run.episodes, ({ curriculum }) => curriculum)].map(([curriculum, episodes]) =>
      curve(episodes, { ...phaseFilter(run), curriculum }, unit, read),
    );
    const points = charts.flatMap(({ series }) => series.flatMap((each) => each.points));
    const highest = points.reduce((most, { y }) => Math.max(most, y), 1);
    return { name, unit, charts, most: unit === "share" ? 1 : Math.ceil(highest / 2) * 2 };
  };
  const score = measure("Score", "share", (episode) => episode.score ?? 0);
  if (!score.charts.some(({ series }) => series.some(({ points }) => points.length > 1))) return [];
  const feedback = run.header.settings.feedback
    ? "Each task gets the feedback of those before it, and later tasks are often harder."
    : "This run gave no feedback between tasks.";
  return [
    {
      kind: "charts",
      title: "Learning curves",
      caption: `Tasks in the order that they ran, each the mean over its seeds. ${feedback}`,
      measures: [
        score,
        measure("Solved", "share", ({ solved }) => Number(solved)),
        measure("Tool calls", "count", ({ toolCalls }) => toolCalls),
      ],
    },
  ];
}

function curve(
  episodes: readonly StoredEpisode[],
  filter: Filter,
  unit: Measure["unit"],
  read: (episode: StoredEpisode) => number,
): Chart {
  const placeOf = ({ stage, task }: StoredEpisode): string => `${stage}/${task}`;
  const places = [...new Set(episodes.map(placeOf))];
  const xOf = (episode: StoredEpisode): number => spread(places.indexOf(placeOf(episode)), places.length);
  const ticks = [...groupBy(episodes, ({ stage }) => stage)].map(([label, own]) => ({
    label,
    x: mean([...new Set(own.map(xOf))]),
  }));
  const series = [...groupBy(episodes, ({ agent }) => agent)].map(([agent, own]) => {
    const scored = own.filter(({ score }) => score !== null);
    const points = [...groupBy(scored, placeOf).values()].map((seeds) => {
      const first = seeds[0] as StoredEpisode;
      const { stage, task } = first;
      const y = mean(seeds.map(read));
      const label = `${agent} on ${task}: ${unit === "share" ? percent(y) : Number(y.toFixed(1))}`;
      return { x: xOf(first), y, label, link: { entries: { ...filter, agent, stage, task } } };
    });
    return { name: agent, points: points.sort((a, b) => a.x - b.x) };
  });
  return { title: filter.curriculum ?? "", ticks, series };
}
