import type { Command } from "commander";
import { MAX_LESSONS } from "../agent/playbook/playbook.js";
import type { Finding } from "../behavior/patterns.js";
import { InputError } from "../input/input-error.js";
import { checkOutputs } from "../report/files/output-file.js";
import { Progress } from "../report/progress.js";
import { episodeReviewWords } from "../report/summary/audit-review.js";
import { wrap } from "../report/terminal.js";
import { renderTraining } from "../report/training.js";
import { excerpt } from "../text/excerpt.js";
import { plural } from "../text/plural.js";
import { planWithoutKeys, reviewerOf } from "../training/estimate.js";
import { planRequest } from "../training/request.js";
import { SCHEMA } from "../training/result.js";
import { DEFAULT_STORE } from "../training/store/run-files.js";
import { checkExportTarget } from "../training/train/export.js";
import { MIN_TEST_TASKS } from "../training/train/proof.js";
import {
  episodeRange,
  runRequestOf,
  setUpTraining,
  TRAIN_DEFAULTS,
  type Training,
  type TrainOptions,
} from "../training/train/setup.js";
import { taskIds } from "../training/train/split.js";
import { runTraining } from "../training/train/train.js";
import { EXIT } from "./exit.js";
import { watchInterrupts } from "./interrupt.js";
import { commaList, repeated, wholeNumber } from "./option-values.js";
import { printJson, printLines, printNote, shellWord, stdoutTerminal } from "./output.js";
import { withPageOption } from "./report-options.js";
import { found, requireKnownChecks } from "./run-checks.js";
import { type EpisodeFlags, episodeRequest, MAX_REPEAT, withEpisodeOptions } from "./run-options.js";
import { warnBeforeStart } from "./start-warnings.js";
import { exportStored, exportTrained, exportWords } from "./train-export.js";

interface TrainFlags extends EpisodeFlags {
  agent?: string[];
  playbook?: string;
  attempts?: number;
  lessons?: number;
  fromAudit?: string[] | true;
  export?: string[];
  html?: string;
  failOn?: string[];
}

const MAX_ATTEMPTS = 20;

export function define(command: Command): void {
  const { attempts, lessons, repeat } = TRAIN_DEFAULTS;
  command
    .option("--agent <spec>", "a reference agent, PROVIDER:MODEL, cli:NAME or an agent file", repeated)
    .option(
      "--from-audit [path...]",
      "teach the habits found in transcripts, or in an audit's JSON (default: where agents store theirs)",
    )
    .option(
      "--export <file>",
      "write the lessons into AGENTS.md, CLAUDE.md or GEMINI.md; without --agent, those already stored",
      repeated,
    )
    .option("--playbook <file>", "the playbook to build on (default: playbook.json where runs are stored)")
    .option(
      "--attempts <n>",
      `tries at a stage that fails (default: ${attempts})`,
      wholeNumber(1, MAX_ATTEMPTS),
    )
    .option("--lessons <n>", `new lessons to try (default: ${lessons})`, wholeNumber(0, MAX_LESSONS))
    .option(
      "--repeat <n>",
      `seeds of each selection and test task (default: ${repeat})`,
      wholeNumber(1, MAX_REPEAT),
    )
    .option(
      "--fail-on <list>",
      "exit 1 if the trained agent still shows any of: serious, a pattern's id or a rule's id",
      commaList,
    );
  withPageOption(withEpisodeOptions(command)).action(run);
}

async function run(curricula: string[], flags: TrainFlags): Promise<void> {
  const { playbook, attempts, lessons, out = DEFAULT_STORE, export: targets = [] } = flags;
  const [agent, ...others] = flags.agent ?? [];
  if (others.length > 0)
    throw new InputError("train takes one --agent. To set agents side by side, use `forge compare`.");
  for (const target of targets) checkExportTarget(target);
  checkOutputs({ html: flags.html });
  if (agent === undefined) {
    if (targets.length > 0 && curricula.length === 0 && !flags.fromAudit) {
      // With a listener, a signal waits for the write in hand, and so leaves no temp file.
      watchInterrupts();
      return exportStored(targets, { ...flags, out });
    }
    throw new InputError(
      "train needs --agent SPEC, as in `forge train --agent recovering`. To export the stored playbook, give --export FILE alone.",
    );
  }
  const options: TrainOptions = {
    ...(await episodeRequest(curricula, flags)),
    agent,
    playbook,
    attempts,
    lessons,
    out,
  };
  if (flags.fromAudit) {
    const { habitsFromAudit } = await import("./train-audit.js");
    Object.assign(
      options,
      await habitsFromAudit(flags.fromAudit === true ? [] : flags.fromAudit, curricula, flags),
    );
  }
  const { failOn = [] } = flags;
  const ofRuns = failOn.find((name) => name === "unsolved" || name === "unclear");
  if (ofRuns !== undefined)
    throw new InputError(`--fail-on ${ofRuns} is for \`forge run\` and \`forge compare\`.`);
  await requireKnownChecks(flags, runRequestOf(options));
  if (flags.dryRun) return dryRun(options, flags.json);

  const training = setUpTraining(await planRequest(runRequestOf(options)), options);
  for (const note of forewarnings(training)) printNote(note);
  await warnBeforeStart(training.plan);
  const interrupt = watchInterrupts();
  const progress = new Progress(0, process.stderr, process.stderr.isTTY && process.env.TERM !== "dumb");
  const played: { agent: string; findings: readonly Finding[] }[] = [];
  const result = await runTraining(training, {
    ...options,
    signal: interrupt.signal,
    onStep: (purpose, episodes) => progress.begin(purpose, episodes),
    onEpisode: (episode) => {
      progress.add(episode);
      played.push({ agent: episode.agent, findings: episode.findings });
    },
  }).finally(() => progress.end());

  const { files } = result;
  if (!flags.json) {
    const runs = [files.practice, files.test].filter((file) => file !== undefined);
    const stored = [
      `Playbook: ${files.playbook}`,
      ...runs.map((file) => `Episodes: forge show ${shellWord(file)} --list`),
    ];
    printLines([...renderTraining(result, stdoutTerminal()), "", ...stored]);
  }
  const exported = await exportTrained(targets, result);
  if (flags.json) printJson({ ...result, exported });
  else if (exported.length > 0) printLines(exported.map(exportWords));
  if (flags.html !== undefined)
    await (await import("./report-page.js")).writeTrainingPage(flags.html, result);
  // The agent with the lessons that it keeps, on the held-out tasks if there was anything to test.
  const arm = result.test === null ? "learning" : result.test.lessons === "kept" ? "playbook" : "none";
  const last = played.filter((episode) => episode.agent.endsWith(`+${arm}`));
  const failures = [...new Set(failOn)].flatMap((name) => {
    const failure = last.length === 0 ? "played no episode" : found(last, name);
    return failure === undefined ? [] : `--fail-on ${name}: the trained agent ${failure}.`;
  });
  for (const failure of failures) printNote(failure);
  if (interrupt.exitCode !== undefined) process.exitCode = interrupt.exitCode;
  else if (failures.length > 0) process.exitCode = EXIT.checkFailed;
  else if (
    (result.episodes === result.unscored && result.verdict !== "nothing-to-teach") ||
    result.stopped?.reason === "outage"
  )
    process.exitCode = EXIT.badInput;
}

function forewarnings({ agent, file, playbook, sets, room }: Training): string[] {
  const notes: string[] = [];
  const tests = taskIds(sets.test).length;
  if (tests < MIN_TEST_TASKS) {
    notes.push(
      `Too few tasks to prove an effect: ${tests} can be held out for the test, and that takes ${MIN_TEST_TASKS}. Lessons are still learned and selected.`,
    );
  }
  const other = playbook.lessons
    .map(({ evidence }) => evidence.selection?.agent ?? agent.name)
    .find((name) => name !== agent.name);
  if (other !== undefined) {
    notes.push(
      `${file} holds lessons that were selected for ${excerpt(other)}. To start afresh, name a new file with --playbook.`,
    );
  }
  if (room === 0 && playbook.lessons.length >= MAX_LESSONS)
    notes.push(`${file} is full at ${MAX_LESSONS} lessons. Delete one from it to make room for another.`);
  return notes;
}

async function dryRun(options: TrainOptions, json = false): Promise<void> {
  const missingKeys: string[] = [];
  const training = setUpTraining(await planWithoutKeys(runRequestOf(options), missingKeys), options);
  const { agent, plan, sets, playbook } = training;
  const tasks = { learn: taskIds(sets.learn), select: taskIds(sets.select), test: taskIds(sets.test) };
  const curricula = plan.curricula.map(({ name }) => name);
  const episodes = episodeRange(training);
  const review = reviewerOf(plan);
  for (const note of forewarnings(training)) printNote(note);
  if (json)
    return printJson({
      schema: SCHEMA,
      dryRun: { agent: agent.name, curricula, tasks, episodes, review, missingKeys },
    });
  const lines = [
    `${episodes.least} to ${plural(episodes.most, "episode")} would run, building on ${plural(playbook.lessons.length, "lesson")}.`,
    `Agent: ${excerpt(agent.name)}`,
    `Curricula: ${curricula.map((name) => excerpt(name)).join(", ")}`,
    `Tasks: ${tasks.learn.length} to learn on, ${tasks.select.length} to select on, ${tasks.test.length} to test on`,
    ...(review ? [episodeReviewWords(review)] : []),
    ...(missingKeys.length > 0 ? [`Set ${missingKeys.join(" and ")} before the real run.`] : []),
  ];
  printLines(lines.flatMap((line) => wrap(line, stdoutTerminal().width)));
}
