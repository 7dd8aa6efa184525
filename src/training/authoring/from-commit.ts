import { resolve } from "node:path";
import { stringify } from "yaml";
import { TOOL_NAMES } from "../../curriculum/schema.js";
import { InputError } from "../../input/input-error.js";
import { excerpt } from "../../text/excerpt.js";
import { changesBetween, type Files } from "../lint/changes.js";
import { lintVariant } from "../lint/lint-variant.js";
import type { Problem } from "../lint/problem.js";
import { inspect } from "../lint/trial.js";
import { SetupError } from "../setup-error.js";
import { type CommitPrompt, commitPrompt } from "./commit-prompt.js";
import type { Commit } from "./repository.js";
import { type Omission, type PathFilter, readSnapshot, requireTaskSize } from "./snapshot.js";
import { splitCommit } from "./split-commit.js";
import { literalVars, PROJECT_LIMITS, type TaskDraft, type Tree, variantOf } from "./task-draft.js";
import {
  dependenciesOf,
  preparations,
  quoted,
  type RunCheck,
  type TestCommand,
  testCommands,
} from "./test-commands.js";

export interface CommitOptions extends PathFilter {
  repository: string;
  test?: string;
  prompt?: string;
  signal?: AbortSignal;
  /** One of many: it names the commit before as its base in place of a copy, and a vague prompt refuses it. */
  unattended?: boolean;
  /** Told of each test command before it runs. */
  onTrial?(command: string): void;
}

export interface CommitTask {
  draft: TaskDraft;
  /** The command that fails before the commit and passes after it. */
  test: string;
  prompt: CommitPrompt;
  omitted: { path: string; why: Omission }[];
  problems: Problem[];
}

/** The commit's first words, then enough of its id to tell it from others. */
export function taskIdOf({ id, message }: Pick<Commit, "id" | "message">): string {
  const subject = message.split("\n", 1)[0] ?? "";
  const words =
    subject
      .toLowerCase()
      .replaceAll("'", "")
      .match(/[a-z][a-z\d]{0,19}/g) ?? [];
  return [...words.slice(0, 3), id.slice(0, 7)].join("-");
}

/** Writes only to temporary folders. Throws `InputError` unless the tests fail before the commit and pass after it. */
export async function taskFromCommit(commit: Commit, options: CommitOptions): Promise<CommitTask> {
  const { repository, signal, unattended } = options;
  const name = commit.id.slice(0, 7);
  const before = readSnapshot(repository, commit.parent, options);
  const after = readSnapshot(repository, commit.id, options);
  if (!unattended) for (const snapshot of [before, after]) requireTaskSize(snapshot);
  const split = splitCommit(name, before, after);
  const { solution, hidden, deleted } = split;

  const solved = contents(
    new Map([...before.files, ...solution].filter(([path]) => !deleted.includes(path))),
  );
  const files = contents(before.files);
  const prompt =
    options.prompt === undefined
      ? commitPrompt(commit.message, files, changesBetween(files, solved), contents(hidden))
      : { text: options.prompt, removed: [], vague: false };
  if (unattended && prompt.vague) throw new InputError(`the message of ${name} says too little to work from`);
  const candidates =
    options.test === undefined ? testCommands(after.files, split) : [{ run: options.test, folder: "" }];
  if (candidates.length === 0) {
    throw new InputError(`${name} has no test runner that Forge knows; give it with --test COMMAND`);
  }

  const installing = candidates.map((test) => ({
    ...test,
    dependencies: dependenciesOf(test.folder, before.files),
  }));
  // A task that needs no install needs no network either. But many tasks share one install, and then run anywhere.
  const trials: (TestCommand & { dependencies?: unknown })[] = unattended
    ? installing
    : [...candidates, ...installing.filter(({ dependencies }) => dependencies)];
  const base = unattended ? { git: resolve(repository), commit: commit.parent } : undefined;
  const project = { base, git: base ? undefined : true };

  let failures: string[] = [];
  for (const [index, { folder: _, dependencies, ...test }] of trials.entries()) {
    // What failed for want of an install would only hide the real cause.
    if (index === candidates.length) failures = [];
    options.onTrial?.(test.run);
    const yaml = taskYaml(
      commit,
      prompt.text,
      { ...project, dependencies },
      [...preparations(split), test],
      deleted,
    );
    const draft = { yaml, files: base ? new Map() : before.files, solution, hidden };
    const variant = variantOf(draft, taskIdOf(commit));
    const tried = await inspect(variant, { signal, solved: true }).catch((cause) => {
      throw cause instanceof SetupError ? new InputError(cause.message, { cause }) : cause;
    });
    signal?.throwIfAborted();
    failures.push(...tried.report.failures);
    if (!tried.report.solved) continue;
    const problems = await lintVariant(variant, { signal, quick: true, solution: tried });
    signal?.throwIfAborted();
    if (problems.some(({ rule }) => rule === "passes-untouched")) {
      throw new InputError(
        `the tests of ${name} also pass without its fix (\`${excerpt(test.run)}\`), so doing nothing would solve the task; name another commit, or a --test that fails before it`,
      );
    }
    const omitted = [...new Map([...before.omitted, ...after.omitted])].map(([path, { why }]) => ({
      path,
      why,
    }));
    return { draft, test: test.run, prompt, omitted, problems };
  }
  throw new InputError(
    [
      `the tests of ${name} don't pass even with its fix:`,
      ...failures.map((failure) => `  ${failure}`),
      "They run offline, with the project's dependencies and the programs on PATH, and no secrets. Give a command that works there with --test.",
    ].join("\n"),
  );
}

function contents(tree: Tree): Files {
  return new Map([...tree].map(([path, { content }]) => [path, content]));
}

function taskYaml(
  commit: Commit,
  prompt: string,
  project: object,
  checks: readonly RunCheck[],
  deleted: readonly string[],
): string {
  // An `absent` check would demand a deletion that the prompt never asked for; the tests decide if it is needed.
  const solve = deleted.map((path) => `rm ${quoted(path)}`).join("\n");
  const fields = {
    prompt,
    vars: literalVars([prompt, solve, ...checks.map(({ run }) => run)].join("\n")),
    ...project,
    tools: TOOL_NAMES,
    limits: PROJECT_LIMITS,
    solve: solve === "" ? undefined : [solve],
    checks,
  };
  return `# From commit ${commit.id}.\n${stringify(fields, { lineWidth: 0 })}`;
}
