import { excerpt } from "../text/excerpt.js";
import { plural } from "../text/plural.js";
import { type AgentResult, type EpisodeResult, episodesOf, type RunResult } from "../training/result.js";
import { findingWords, outcomeMark, outcomeWords, tokenWords } from "./episode-words.js";
import { cellOf } from "./section-view.js";
import { stageFigure } from "./summary/run.js";
import { heading, percent, type Terminal, wrap } from "./terminal.js";

/** A line for each episode, numbered as `forge show` takes them, with its findings under it. */
export function* renderEpisodeLines({ agents }: RunResult, terminal: Terminal): Generator<string> {
  const { colors, width } = terminal;
  const all = agents.flatMap(episodesOf);
  const severalSeeds = all.some(({ seed }) => seed !== all[0]?.seed);
  const label = ({ task, seed }: EpisodeResult): string =>
    excerpt(task) + (severalSeeds ? ` (seed ${seed})` : "");
  const labelWidth = all.reduce((widest, episode) => Math.max(widest, label(episode).length), 0);
  const numberWidth = String(all.length).length + 2;
  const indent = " ".repeat(numberWidth + 3);

  let number = 0;
  for (const agent of agents) {
    if (agent !== agents[0]) yield "";
    yield heading(excerpt(agent.agent), terminal);
    for (const stage of agent.stages) {
      const { text, paint } = cellOf(stageFigure(stage), colors);
      const title = colors.bold(`${excerpt(stage.curriculum)} / ${excerpt(stage.stage)}`);
      yield `${title}  ${paint(text)} ${colors.dim(`(needs ${percent(stage.pass)})`)}`;
      for (const episode of stage.episodes) {
        const mark = outcomeMark(episode, colors);
        const start = `${colors.dim(String(++number).padStart(numberWidth))} ${mark.paint(mark.text)} `;
        const words = outcomeWords(episode);
        if (indent.length + labelWidth + 2 + words.length > width)
          yield* [start + label(episode), ...wrap(words, width, indent)];
        else yield `${start}${label(episode).padEnd(labelWidth)}  ${words}`;
        const notes = episode.findings.map(findingWords);
        const [reason, ...more] = episode.failedChecks ?? [];
        if (reason)
          notes.push(
            `Not solved: ${excerpt(reason, 400)}${more.length > 0 ? ` (and ${more.length} more)` : ""}`,
          );
        // An outage has one cause for all, which is told once.
        const isOwn = episode.score !== null || episode.stop === "setup-failed";
        if (isOwn && episode.detail !== undefined) notes.push(excerpt(episode.detail, 300));
        yield* notes.flatMap((note) => wrap(note, width, `${indent}· `)).map((line) => colors.yellow(line));
      }
    }
    yield* wrap(totalWords(agent), width).map((line) => colors.bold(line));
  }
}

function totalWords(agent: AgentResult): string {
  const { score, stages, tokens } = agent;
  if (score === null) return "Overall: unscored.";
  const scored = episodesOf(agent).filter((episode) => episode.score !== null);
  const parts = [
    `${stages.filter(({ passed }) => passed).length} of ${plural(stages.length, "stage")} passed`,
    `${scored.filter(({ solved }) => solved).length} of ${plural(scored.length, "task")} solved`,
    plural(scored.filter(({ luckyPass }) => luckyPass).length, "lucky pass", "lucky passes"),
  ];
  const unscored = episodesOf(agent).length - scored.length;
  if (unscored > 0) parts.push(`${plural(unscored, "more episode")} unscored`);
  if (tokens.input + tokens.output > 0) parts.push(tokenWords(tokens));
  return `Overall ${percent(score)}: ${parts.join(", ")}.`;
}
