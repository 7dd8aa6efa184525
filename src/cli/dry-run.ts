import { episodeReviewWords } from "../report/summary/audit-review.js";
import { wrap } from "../report/terminal.js";
import { excerpt } from "../text/excerpt.js";
import { plural } from "../text/plural.js";
import { estimateRun } from "../training/estimate.js";
import type { RunRequest } from "../training/request.js";
import { SCHEMA } from "../training/result.js";
import type { UnfinishedRun } from "../training/store/resume.js";
import { printJson, printLines, stdoutTerminal } from "./output.js";

export async function dryRun(
  request: RunRequest,
  earlier: UnfinishedRun | undefined,
  json = false,
): Promise<void> {
  const estimate = await estimateRun(request, earlier);
  if (json) return printJson({ schema: SCHEMA, dryRun: estimate });
  const { agents, curricula, episodes, chains, review, missingKeys } = estimate;
  const lines = [
    earlier
      ? `${plural(episodes, "episode")} of ${earlier.file} would still run.`
      : `${plural(episodes, "episode")} would run, in ${plural(chains, "feedback chain")}.`,
    `Agents: ${agents.map((name) => excerpt(name)).join(", ")}`,
    `Curricula: ${curricula.map((name) => excerpt(name)).join(", ")}`,
    ...(review ? [episodeReviewWords(review)] : []),
    ...(missingKeys.length > 0 ? [`Set ${missingKeys.join(" and ")} before the real run.`] : []),
  ];
  printLines(lines.flatMap((line) => wrap(line, stdoutTerminal().width)));
}
