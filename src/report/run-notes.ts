import { excerpt } from "../text/excerpt.js";
import { plural } from "../text/plural.js";
import type { Rescoring } from "../training/rescore.js";
import { episodesOf, type RunResult } from "../training/result.js";
import { changeWords } from "./baseline.js";
import { STOP_WORDS } from "./episode-words.js";

export function rescoringNotes({
  episodes,
  changed,
  agents,
  keptDetectors,
  unknownTasks,
}: Rescoring): string[] {
  const moved = agents.map(
    ({ agent, stored, score }) => `${excerpt(agent)} ${changeWords({ before: stored, now: score })}`,
  );
  const outcome =
    changed === 0 ? "none changed" : `${changed.toLocaleString("en-US")} changed (${moved.join(", ")})`;
  const notes = [`Scored again with today's detectors: of ${plural(episodes, "episode")}, ${outcome}.`];
  if (keptDetectors.length > 0)
    notes.push(`Not loaded, so their stored findings stand: ${excerpt(keptDetectors.join(", "), 300)}.`);
  if (unknownTasks.length > 0) {
    notes.push(
      `Changed or gone since the run: ${plural(unknownTasks.length, "task")}. Whether each was solved stays as stored.`,
    );
  }
  return notes;
}

/** A sentence for each agent and cause. */
export function unscoredNotes({ agents }: RunResult): string[] {
  return agents.flatMap((agent) => {
    const episodes = episodesOf(agent);
    const unscored = episodes.filter(({ score }) => score === null);
    return [...new Set(unscored.map(({ stop }) => stop))].map((stop) => {
      const alike = unscored.filter((episode) => episode.stop === stop);
      const detail = alike.find((episode) => episode.detail !== undefined)?.detail;
      const share = `${alike.length.toLocaleString("en-US")} of ${plural(episodes.length, "episode")} unscored`;
      const note = `${excerpt(agent.agent)}: ${share} (${STOP_WORDS[stop]}).`;
      return detail === undefined ? note : `${note} ${excerpt(detail, 400)}`;
    });
  });
}
