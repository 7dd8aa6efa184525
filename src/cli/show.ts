import { type Command, Option } from "commander";
import { renderEpisode, renderEpisodeList } from "../report/episode-view.js";
import { wrap } from "../report/terminal.js";
import { judgeOptions } from "../rules/judge-setup.js";
import { plural } from "../text/plural.js";
import { safeValue } from "../text/safe-value.js";
import { SCHEMA } from "../training/result.js";
import { listEpisodes, readEpisode, type Selection, weakest } from "../training/store/pick-episodes.js";
import { DEFAULT_STORE, findRun } from "../training/store/run-files.js";
import { readHeader } from "../training/store/run-reader.js";
import { toAtif } from "../transcripts/atif-export.js";
import { judgingSettings, RULES_OPTION } from "./judging-settings.js";
import { wholeNumber } from "./option-values.js";
import { printJson, printLines, stdoutTerminal } from "./output.js";
import { ReviewCommand, withReviewOptions } from "./review-options.js";
import { checkCall, isTranscript, showTranscript, type TranscriptFlags } from "./show-transcript.js";

interface ShowFlags extends Selection, TranscriptFlags {
  out?: string;
}

export function define(command: Command): void {
  withReviewOptions(command)
    .argument("[file]", "a transcript, or a stored run's file or folder (default: the latest run)")
    .argument("[episode]", "its number (default: the lowest-scoring episode that matches)")
    .option("--agent <name>", "only this agent's episodes")
    .option("--curriculum <name>", "only this curriculum's")
    .option("--stage <name>", "only this stage's")
    .option("--task <id>", "only this task's")
    .option("--seed <n>", "only this seed's", wholeNumber(0))
    .option("--part <name>", "this transcript, of a file that holds several")
    .option("--call <n>", "only the steps around this call", wholeNumber(0))
    .addOption(
      new Option("--list", "list the episodes that match, or a file's transcripts").conflicts("review"),
    )
    .option("--full", "show long results, diffs and thoughts whole")
    .option("--out <dir>", `where runs are stored (default: ${DEFAULT_STORE})`)
    .option("--config <file>", "read this settings file instead of yours and the project's")
    .option(...RULES_OPTION)
    .option("--no-cache", "review it anew, and store nothing")
    .option("--json", "print JSON")
    .addOption(new Option("--atif", "print it as an ATIF trajectory").conflicts(["list", "call"]))
    .action(async (first: string | undefined, second: string | undefined, flags: ShowFlags) => {
      if (first !== undefined && (await isTranscript(first, flags))) {
        const { agent, curriculum, stage, task, seed } = flags;
        if ((second ?? agent ?? curriculum ?? stage ?? task ?? seed) !== undefined)
          command.error(
            "error: only a stored run has episodes to pick. For a transcript, use --part or --call.",
          );
        return showTranscript(first, flags);
      }
      const isNumber = (text = ""): boolean => /^\d+$/.test(text);
      if (second !== undefined && !isNumber(second))
        command.error(`error: "${second}" is not an episode's number.`);
      const [run, number] = second === undefined && isNumber(first) ? [undefined, first] : [first, second];
      return show(findRun(run, flags.out ?? DEFAULT_STORE), {
        ...flags,
        number: number === undefined ? undefined : Number(number),
      });
    });
}

async function show(file: string, flags: ShowFlags): Promise<void> {
  const { list, full, json } = flags;
  const terminal = stdoutTerminal();
  const review = ReviewCommand.of(flags);
  const episodes = await listEpisodes(file, flags);
  if (list)
    return json ? printJson({ schema: SCHEMA, episodes }) : printLines(renderEpisodeList(episodes, terminal));

  let episode = await readEpisode(file, weakest(episodes).number);
  if (review) {
    checkCall(flags.call, episode.toolCalls);
    const judging = await judgeOptions({ config: await judgingSettings(flags.config) });
    const { reviewRuns } = await import("./review-episodes.js");
    const { plan, outcomes, conclude } = await reviewRuns(review, [file], judging, episode.number);
    if (flags.dryRun) return review.printDryRun(plan);
    conclude();
    const { Rescorer } = await import("../training/rescore.js");
    episode = new Rescorer(await readHeader(file), judging, outcomes.get(file)).revise(episode);
  }
  const { type: _, ...fields } = episode;
  if (flags.atif)
    return printJson(toAtif(safeValue(episode.events), { format: "forge", model: episode.agent }));
  if (json) return printJson({ schema: SCHEMA, episode: safeValue(fields) });
  checkCall(flags.call, episode.toolCalls);
  const lines = renderEpisode(
    { ...episode, events: safeValue(episode.events) },
    { ...terminal, full, around: flags.call },
  );
  if (episodes.length > 1) {
    const note = `This is the weakest of ${plural(episodes.length, "episode")} in ${file}. Add --list to see them all, or a number to pick one.`;
    lines.push("", ...wrap(note, terminal.width).map((line) => terminal.colors.dim(line)));
  }
  printLines(lines);
}
