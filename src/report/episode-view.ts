import { excerpt } from "../text/excerpt.js";
import type { EpisodeEntry } from "../training/store/pick-episodes.js";
import type { StoredEpisode } from "../transcripts/forge-run.js";
import { outcomeMark, outcomeWords, tokenWords } from "./episode-words.js";
import { passage, renderSteps, type TraceView } from "./steps.js";
import { fits, table } from "./table.js";
import { heading, percent, type Terminal, wrap } from "./terminal.js";

export function renderEpisode(episode: StoredEpisode, view: TraceView): string[] {
  const { number, agent, curriculum, stage, task, seed, tokens, failedChecks, feedback } = episode;
  const { colors, width } = view;
  const mark = outcomeMark(episode, colors);
  const section = (title: string, text: string): string[] =>
    text === "" ? [] : ["", ...passage(title, text, view)];
  return [
    heading(`Episode ${number}: ${excerpt(agent)}`, view),
    ...wrap(excerpt(`${curriculum} / ${stage} / ${task}, seed ${seed}`, 300), width),
    mark.paint(`${mark.text} ${outcomeWords(episode)}`),
    ...(tokens.input + tokens.output > 0 ? wrap(tokenWords(tokens), width) : []),
    "",
    ...renderSteps(episode.events, episode.findings, view),
    ...section("Failed checks", failedChecks.map((failure) => `✗ ${failure}`).join("\n")),
    ...section("Feedback for the next episode", feedback),
  ];
}

export function renderEpisodeList(episodes: readonly EpisodeEntry[], { colors, width }: Terminal): string[] {
  const severalSeeds = episodes.some(({ seed }) => seed !== episodes[0]?.seed);
  const titles = ["#", "Agent", "Stage", "Task", "Result"].map((text) => ({ text, paint: colors.bold }));
  const rows = episodes.map((episode) => {
    const { number, agent, stage, task, seed, score, luckyPass } = episode;
    const { text: mark, paint } = outcomeMark(episode, colors);
    const text = `${mark} ${score === null ? "unscored" : percent(score)}${luckyPass ? " lucky" : ""}`;
    return [
      String(number),
      excerpt(agent),
      excerpt(stage),
      excerpt(task) + (severalSeeds ? ` (seed ${seed})` : ""),
      { text, paint },
    ];
  });
  const all = [titles, ...rows];
  // A long list is hard to follow with its columns far apart, so it gives up the stage and keeps its rows whole.
  return table(fits(all, width) ? all : all.map((row) => row.toSpliced(2, 1)), Number.POSITIVE_INFINITY);
}
