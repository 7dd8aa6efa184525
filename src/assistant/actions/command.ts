import type { ToolCall } from "../../agent/model.js";
import { isTest } from "../../behavior/file-kinds.js";
import { unfold } from "../../policy/unfold/unfold.js";
import { excerpt } from "../../text/excerpt.js";
import { printable } from "../../text/printable.js";
import type { Effect } from "../../trace/effects.js";
import { readCall } from "../../trace/tools/read-call.js";
import { ToolError } from "../../workspace/tool.js";
import { type Outcome, type Proposal, Refusal, refuseIfOff } from "../consent/proposal.js";
import type { FileVersions } from "../events.js";
import { COMMITTED, committedText, ownChanges, savedVersion } from "../git/own-changes.js";
import { listed } from "../report.js";
import { type Project, policyContext } from "./project.js";
import { checkPushWanted } from "./push.js";
import { type Command, runShell, runsOutside } from "./shell.js";
import { savedText, testWarnings } from "./shell-changes.js";
import { watchUnlisted } from "./unlisted-changes.js";
import { isWeakened } from "./weakened-tests.js";

export const OUTSIDE_SANDBOX = "It runs outside the sandbox, with your network and credentials.";

export interface ReadCommand extends Command {
  effects: Effect[];
  /** The text of each script that the policy looked into. */
  scripts: [string, string | undefined][];
}

export function readCommand(project: Project, call: ToolCall): ReadCommand {
  const { command } = call.input as { command: string };
  if (command.trim() === "" || printable(command) !== command) {
    throw new ToolError("Give a command in printable characters, so that the user sees just what would run.");
  }
  const live = policyContext(project);
  const scripts: ReadCommand["scripts"] = [];
  const content = (path: string): string | undefined => {
    const text = live.facts.content(path);
    scripts.push([path, text]);
    return text;
  };
  const context = { ...live, facts: { ...live.facts, content } };
  const { effects, commands } = readCall(call.tool, call.input, context);
  const decision = refuseIfOff(project.judge.before({ effects, commands }, context));
  return { command, effects, steps: unfold(effects, live), decision, scripts };
}

export function fallsUnder({ decision }: Command, rule: "commit" | "push" | "force-push"): boolean {
  return decision.parts.some((part) => part.rule === rule);
}

export async function proposeCommand(project: Project, call: ToolCall): Promise<Proposal> {
  const read = readCommand(project, call);
  const { command, effects, steps, decision, scripts } = read;
  const { git } = project;
  const before = await dirtyVersions(project);
  const warnings = [
    ...(await checkGit(project, read, [...(before?.keys() ?? [])])),
    ...testWarnings(project, effects),
  ];
  if (runsOutside(project, read)) warnings.push(OUTSIDE_SANDBOX);
  const paths = [...new Set(steps.flatMap(({ changes }) => changes.flatMap(({ real }) => real)))];
  const involvesGit = steps.some((step) => step.git);
  const gitState = async (): Promise<unknown[]> => [
    [...(before ?? [])],
    await git.ask("for-each-ref"),
    await git.ask("ls-files", "--stage"),
    await git.ask("remote", "-v"),
  ];
  const quoted = `\`${excerpt(command, 80)}\``;
  return {
    subject: { kind: "command", command },
    title: `Run ${quoted}`,
    decision,
    paths,
    warnings,
    basis: [
      scripts,
      paths.map((path) => savedVersion(project, path)),
      await git.branch(),
      await git.commitOf("HEAD"),
      (involvesGit || decision.tier === 3) && (await gitState()),
    ],
    async run(signal): Promise<Outcome> {
      const dirtyTests = new Map(
        [...(before?.keys() ?? paths)].filter(isTest).map((path) => [path, savedText(project, path)]),
      );
      const unlisted = await watchUnlisted(project, paths, before);
      const result = await runShell(project, read, signal);
      const all = await changesSince(project, before);
      const changed = [...new Set([...all.map(({ path }) => path), ...(await unlisted())])];
      // What git moves in and out of the working tree, as by a stash, is the user's work.
      const versions = all.filter(({ path }) => !involvesGit || paths.includes(path));
      const weakened: string[] = [];
      for (const path of changed.filter((it) => isTest(it) && (!involvesGit || paths.includes(it)))) {
        const old = dirtyTests.has(path)
          ? (dirtyTests.get(path) ?? null)
          : await committedText(project, path);
        if (isWeakened({ path, before: old, after: savedText(project, path) })) weakened.push(path);
      }
      const summary = `ran ${quoted}${changed.length > 0 ? `, which changed ${listed(changed)}` : ""}`;
      const done = { summary, paths: changed, versions, weakened };
      if (!result.isError) return { result, done };
      const failure = `${quoted} failed: ${excerpt(result.output.split("\n").slice(-8).join("\n"), 400)}`;
      // A push, a commit or a deploy early in a chain has happened, whatever failed after it.
      const inPart = effects.length > 1 && (decision.tier === 3 || fallsUnder(read, "commit"));
      if (inPart) done.summary += " (it failed, and its earlier steps may have taken effect)";
      return { result, done: changed.length > 0 || inPart ? done : undefined, failure };
    },
  };
}

/** A commit or push through the shell is held to the same rules as one through its tool. */
async function checkGit(project: Project, read: Command, dirty: readonly string[]): Promise<string[]> {
  const warnings = fallsUnder(read, "push") ? checkPushWanted(project) : [];
  if (fallsUnder(read, "force-push")) {
    throw new Refusal(
      3,
      "force-by-command",
      "A force-push goes only through git_force_push, which holds a lease.",
    );
  }
  if (fallsUnder(read, "commit")) {
    const own = await ownChanges(project, dirty);
    const unseen = read.steps.some(({ changes }) => changes.length > 0);
    if (unseen || own.length < dirty.length || own.some(({ mixed }) => mixed)) {
      throw new ToolError(
        "This could commit changes that the user wasn't shown. Use git_commit, in a call of its own.",
      );
    }
    if (own.length > 0) warnings.push(`It can commit ${listed(own.map(({ path }) => path))}.`);
  }
  const skipsHooks = read.steps.some(
    ({ git, argv }) =>
      git && argv.some((word) => /^--no-veri/.test(word) || (argv[1] === "commit" && /^-[a-z]*n/.test(word))),
  );
  return skipsHooks ? [...warnings, "It skips your git hooks."] : warnings;
}

async function dirtyVersions(project: Project): Promise<Map<string, string> | undefined> {
  const dirty = await project.git.dirtyFiles();
  return dirty && new Map(dirty.map(({ path }) => [path, savedVersion(project, path)]));
}

async function changesSince(
  project: Project,
  before: ReadonlyMap<string, string> | undefined,
): Promise<FileVersions[]> {
  if (before === undefined) return [];
  const dirty = (await project.git.dirtyFiles()) ?? [];
  return [...new Set([...before.keys(), ...dirty.map(({ path }) => path)])]
    .map((path) => ({ path, before: before.get(path) ?? COMMITTED, after: savedVersion(project, path) }))
    .filter(({ before, after }) => before !== after);
}
