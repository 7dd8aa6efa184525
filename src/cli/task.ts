import { existsSync } from "node:fs";
import { isAbsolute, normalize } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { yamlIn } from "../curriculum/load-task.js";
import { InputError } from "../input/input-error.js";
import { renderCommitTask } from "../report/new-task.js";
import { excerpt } from "../text/excerpt.js";
import { plural } from "../text/plural.js";
import { printable } from "../text/printable.js";
import { addTask, checkDestination } from "../training/authoring/add-task.js";
import { taskFromCommit, taskIdOf } from "../training/authoring/from-commit.js";
import { tasksFromHistory } from "../training/authoring/from-history.js";
import { readCommit } from "../training/authoring/repository.js";
import { SCAFFOLD } from "../training/authoring/scaffold.js";
import { isError } from "../training/lint/problem.js";
import { SCHEMA } from "../training/result.js";
import { EXIT } from "./exit.js";
import { watchInterrupts } from "./interrupt.js";
import { RULES_OPTION } from "./judging-settings.js";
import { repeated, wholeNumber } from "./option-values.js";
import { printJson, printLines, printNote, shellWord, stdoutTerminal } from "./output.js";
import { warnBeforeStart } from "./start-warnings.js";

interface Flags {
  out?: string;
  stage?: string;
  json?: boolean;
}

interface CommitFlags extends Flags {
  repo: string;
  name?: string;
  test?: string;
  prompt?: string;
  only?: string[];
  exclude?: string[];
}

interface HistoryFlags extends Flags {
  repo: string;
  count: number;
  test?: string;
}

const WRITTEN_TASKS = "forge-tasks";
/** These hold a copy of the project and its tests, which test runners would pick up from a visible folder. */
const COMMIT_TASKS = ".forge/commits";
const FINDING_TASKS = ".forge/findings";

export function define(command: Command): void {
  const subcommand = (name: string, fallback: string) =>
    command
      .command(name)
      .option(
        "--out <dir>",
        `the curriculum to create or extend (default: this folder if it is one, else ${fallback})`,
        someText,
      )
      .option("--stage <name>", "the stage to join or create (default: the last)")
      .option("--json", "print the result as JSON");
  subcommand("new", WRITTEN_TASKS)
    .description("Write a small, working task to edit")
    .argument("[name]", "the task's id, or CURRICULUM/tasks/ID", "my-task")
    .action(scaffold);
  subcommand("from-commit", COMMIT_TASKS)
    .description("Make a task of a commit that holds a fix and its tests")
    .argument("<rev>", "the commit")
    .option("--repo <dir>", "the repository, which is only read", ".")
    .option("--name <id>", "the task's id (default: from the commit's subject)")
    .option("--test <command>", "the command that runs the commit's tests (default: detected)", someText)
    .option("--prompt <text>", "the prompt (default: from the commit's message)", someText)
    .option("--only <path>", "keep only this file or folder; repeatable", repeated)
    .option("--exclude <path>", "leave out this file or folder; repeatable", repeated)
    .action(fromCommit);
  subcommand("from-history", COMMIT_TASKS)
    .description("Make a curriculum of a repository's fixes")
    .argument("[rev]", "the newest commit to consider, or a range", "HEAD")
    .option("--repo <dir>", "the repository, which is only read", ".")
    .option("--count <n>", "how many tasks to add", wholeNumber(1, 1000), 10)
    .option("--test <command>", "the command that runs the tests (default: detected)", someText)
    .action(fromHistory);
  subcommand("from-finding", FINDING_TASKS)
    .description("Make a task of a fault that an audit found")
    .argument("<transcript>", "the session's file, as the audit names it")
    .option("--call <n>", "the finding's call (default: the costliest finding's)", wholeNumber(0))
    .option("--pattern <id>", "the finding's pattern or rule")
    .option("--part <name>", "one transcript of a file that holds several")
    .option("--repo <dir>", "the repository, which is only read (default: the session's folder, or this one)")
    .option(
      "--commit <rev>",
      "the commit that the agent worked on (default: found from what it read)",
      someText,
    )
    .option("--name <id>", "the task's id (default: from the finding)")
    .option("--prompt <text>", "the prompt (default: the user's request)", someText)
    .option("--no-dependencies", "install nothing for the task")
    .option(...RULES_OPTION)
    .option("--config <file>", "read this settings file instead of yours and the project's")
    .action(async (path: string, flags: Flags) => {
      const { fromFinding } = await import("./task-from-finding.js");
      const curriculum = curriculumFolder(flags.out, FINDING_TASKS);
      await fromFinding(
        path,
        flags,
        { curriculum, stage: flags.stage },
        nextSteps(curriculum, "PROVIDER:MODEL"),
      );
    });
}

function someText(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("It can't be empty.");
  return text;
}

function curriculumFolder(out: string | undefined, fallback: string): string {
  return out ?? (existsSync(yamlIn(".", "curriculum")) ? "." : fallback);
}

function scaffold(name: string, { out, stage, json }: Flags): void {
  const [, within, id = name] =
    (out === undefined && /^(?:(.+)[\\/])?tasks[\\/]([^\\/]+)[\\/]?$/.exec(name)) || [];
  const curriculum = id === name ? curriculumFolder(out, WRITTEN_TASKS) : (within ?? ".");
  const folder = addTask(SCAFFOLD, { curriculum, id, stage });
  if (json) printJson({ schema: SCHEMA, task: id, folder, curriculum });
  else {
    const advice = "Edit task.yaml, files/ (what the agent gets) and solution/ (the same files, fixed).";
    printLines([`Created ${printable(folder)}`, advice, "", ...nextSteps(curriculum, "disciplined")]);
  }
}

async function fromCommit(revision: string, flags: CommitFlags): Promise<void> {
  const commit = readCommit(flags.repo, revision);
  const curriculum = curriculumFolder(flags.out, COMMIT_TASKS);
  const destination = { curriculum, id: flags.name ?? taskIdOf(commit), stage: flags.stage };
  checkDestination(destination);
  await warnBeforeStart({
    curricula: [{ name: destination.id, stages: [{ tasks: [{ needsDisk: true }] }] }],
  });
  const interrupt = watchInterrupts();
  const task = await taskFromCommit(commit, {
    ...flags,
    repository: flags.repo,
    signal: interrupt.signal,
    onTrial: (test) => printNote(`Trying ${excerpt(test)}`),
  }).catch((error) => {
    if (!interrupt.signal.aborted) throw error;
  });
  process.exitCode = interrupt.exitCode;
  if (task === undefined) return;

  const folder = addTask(task.draft, destination);
  const { test, prompt, omitted, problems } = task;
  if (flags.json) {
    const made = { task: destination.id, folder, curriculum, commit: commit.id, test };
    const wording = { prompt: prompt.text, removedFromPrompt: prompt.removed, vaguePrompt: prompt.vague };
    printJson({ schema: SCHEMA, ...made, ...wording, omitted, problems });
  } else {
    const summary = renderCommitTask(task, stdoutTerminal());
    printLines([`Created ${printable(folder)}`, ...summary, "", ...nextSteps(curriculum, "PROVIDER:MODEL")]);
  }
  if (problems.some(isError)) process.exitCode = EXIT.checkFailed;
}

async function fromHistory(
  revision: string,
  { repo, count, test, out, stage, json }: HistoryFlags,
): Promise<void> {
  const curriculum = curriculumFolder(out, COMMIT_TASKS);
  await warnBeforeStart({ curricula: [{ name: curriculum, stages: [{ tasks: [{ needsDisk: true }] }] }] });
  const interrupt = watchInterrupts();
  const { tasks, skipped } = await tasksFromHistory({
    repository: repo,
    revision,
    count,
    test,
    destination: { curriculum, stage },
    signal: interrupt.signal,
    onCommit: (result) =>
      printNote(
        "reason" in result
          ? `Skipped ${result.commit.slice(0, 7)}: ${excerpt(result.reason, 300)}`
          : `Created ${printable(result.folder)}`,
      ),
  });
  process.exitCode = interrupt.exitCode;
  if (tasks.length === 0 && !interrupt.signal.aborted) {
    throw new InputError(
      skipped.length > 0
        ? `no task could be made of the ${plural(skipped.length, "commit")} tried. \`forge task from-commit\` on one of them tells more.`
        : "no small commit that changes both code and tests is left to try. Name another revision, or deepen a shallow clone.",
    );
  }
  if (json) printJson({ schema: SCHEMA, curriculum, tasks, skipped });
  else {
    const summary = `Added ${plural(tasks.length, "task")} to ${printable(curriculum)}, and skipped ${plural(skipped.length, "commit")}.`;
    printLines([summary, "", ...nextSteps(curriculum, "PROVIDER:MODEL")]);
  }
}

function nextSteps(curriculum: string, agent: string): string[] {
  // Without a leading dot, the folder could be taken for a built-in curriculum.
  const path =
    isAbsolute(curriculum) || curriculum.startsWith(".") ? curriculum : `./${normalize(curriculum)}`;
  const word = shellWord(printable(path));
  return [`Check it: forge lint ${word}`, `Run it:   forge run ${word} --agent ${agent}`];
}
