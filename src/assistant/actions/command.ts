import { isTest } from "../../behavior/file-kinds.js";
import { excerpt } from "../../text/excerpt.js";
import { isFileChange } from "../../trace/effects.js";
import { NO_FACTS } from "../../trace/reading.js";
import { readShell } from "../../trace/shell/read-shell.js";
import type { ToolResult } from "../../workspace/tool.js";
import { textChange, versionsOf } from "../changes/content-diff.js";
import type { ContentChange, Observation } from "../changes/watcher.js";
import type { CommandSubject } from "../consent/draft.js";
import type { SideEffectEvent } from "../events.js";
import { listed } from "../report.js";
import { discardsWrites } from "../verify/discarding-run.js";
import { isWeakened, withMovesFollowed } from "../verify/weakened-tests.js";
import { checkGit, ignoredInTheWay } from "./git-command.js";
import { savedVersion } from "./own-changes.js";
import { ownSteps, runsOutside, usesNetwork } from "./placement.js";
import { type Project, raised } from "./project.js";
import type { ActionResult, Proposal } from "./proposal.js";
import { aimsOf, type CommandInput, commits, type ReadCommand, readCommand } from "./read-command.js";
import { isOnly, runShell } from "./shell.js";
import { overwriteWarnings, testWarnings } from "./shell-changes.js";

/** `awaited` are the names that it has a test use ahead of the code. */
export async function proposeCommand(
  project: Project,
  input: CommandInput,
  awaited: readonly string[] = [],
): Promise<Proposal> {
  const read = readCommand(project, input);
  const { command, effects, steps, scripts } = read;
  const { git } = project;
  const buried = await ignoredInTheWay(project, read);
  const action = `let git overwrite the ignored ${listed(buried)}`;
  const overwrite = { rule: "overwrite-work", reason: "Git has no copy of an ignored file.", action };
  const decision = buried.length > 0 ? raised(read.decision, overwrite) : read.decision;
  const dirty = await git.dirtyFiles();
  const outside = read.pieces !== undefined || runsOutside(project, read);
  const warnings = [
    ...(await overwriteWarnings(project, steps)),
    ...(await checkGit(project, read, dirty ?? [])),
    ...testWarnings(project, effects, awaited),
    ...(outside ? [placeWarning(project, read)] : []),
    ...(await project.files.unsavedWarnings()),
  ];
  const paths = [...pathsOf(read), ...buried];
  const gitState = async (): Promise<unknown[]> => [
    dirty?.map(({ path }) => [path, savedVersion(project, path)]),
    await git.ask("for-each-ref"),
    await git.ask("ls-files", "--stage"),
    await git.ask("remote", "-v"),
  ];
  const aims = aimsOf(read);
  const subject: CommandSubject = { kind: "command", command, aims };
  if (outside) subject.outsideSandbox = true;
  // There is no standing yes to a commit or an edit. A script or a formatter may write what it is there to write.
  const edits = readShell(command, { cwd: ".", facts: NO_FACTS }).effects.some(
    (it) => isFileChange(it) && !("via" in it && it.via === "format"),
  );
  if (decision.tier === 2 && !commits(read) && !edits) subject.allowable = true;
  return {
    subject,
    title: `Run ${quoted(command)}`,
    decision: { ...decision, reason: reasonFor({ ...read, decision }, aims) },
    paths,
    warnings,
    basis: [
      scripts,
      paths.map((path) => savedVersion(project, path)),
      await git.branch(),
      await git.commitOf("HEAD"),
      (steps.some((step) => step.git) || decision.tier === 3) && (await gitState()),
    ],
    run: (signal) => runApproved(project, read, paths, signal),
  };
}

/** A tier 1 command. One that can leave changes behind is watched, so that they are reported and can be undone. */
export function runUnasked(project: Project, read: ReadCommand, signal: AbortSignal): Promise<ToolResult> {
  const run = (): Promise<ToolResult> => runShell(project, read, signal);
  if (isOnly(read, "read-only")) return run();
  const harmless = isOnly(read, "read-only", "test") && discardsWrites(project.root, !project.sandboxed);
  return harmless ? run() : withSideEffects(project, read.command, run);
}

export async function withSideEffects<T>(
  project: Project,
  command: string,
  run: () => Promise<T>,
): Promise<T> {
  const look = await project.watcher.watchProject();
  const result = await run();
  const observed = await look();
  // Nobody approved these changes, and they may be the user's own, so no commit takes them unasked.
  if (observed.changes.length > 0)
    project.log.emit({ type: "side-effect", ...changeOf(command, observed, () => false) });
  return result;
}

async function runApproved(
  project: Project,
  read: ReadCommand,
  named: readonly string[],
  signal: AbortSignal,
): Promise<ActionResult> {
  const { command, effects, steps, decision } = read;
  const look = await project.watcher.watchProject(named);
  const result = await runShell(project, read, signal).catch(
    (error): ToolResult => ({ output: String(error.message), isError: true }),
  );
  const observed = await look();
  // What git moves in and out of the working tree, as by a stash or a merge, is not the assistant's work.
  const involvesGit = steps.some(
    ({ effect }) => effect.kind === "git" && effect.changesFiles && !/^(?:mv|rm|apply)$/.test(effect.op),
  );
  const done = changeOf(command, observed, ({ path }) => !involvesGit || named.includes(path));
  if (!result.isError) return { result, done };
  const failure = `${quoted(command)} failed: ${excerpt(result.output.split("\n").slice(-8).join("\n"), 400)}`;
  // A push, a commit or a deploy early in a chain has happened, whatever failed after it.
  const inPart = effects.length > 1 && (decision.tier === 3 || commits(read));
  if (inPart) done.summary += " (it failed, and its earlier steps may have taken effect)";
  const { index, git } = observed.checkpoint;
  const changed =
    done.paths.length > 0 || index.length > 0 || JSON.stringify(git?.before) !== JSON.stringify(git?.after);
  return { result, done: changed || inPart ? done : undefined, failure };
}

function changeOf(
  command: string,
  { changes, checkpoint }: Observation,
  isOwn: (change: ContentChange) => boolean = () => true,
): Omit<SideEffectEvent, "type"> {
  const own = changes.filter(isOwn);
  const paths = [...changes.map(({ path }) => path), ...(checkpoint.unfollowed ?? [])];
  const tests = own.filter(({ path }) => isTest(path)).flatMap((it) => textChange(it) ?? []);
  const weakened = withMovesFollowed(tests).filter(isWeakened);
  return {
    summary: `ran ${quoted(command)}${paths.length > 0 ? `, which changed ${listed(paths)}` : ""}`,
    paths,
    versions: versionsOf(own),
    weakened: weakened.map(({ path }) => path),
    checkpoint,
  };
}

function placeWarning({ sandboxed }: Project, read: ReadCommand): string {
  if (!sandboxed) return "There is no sandbox here, so it runs with your network and credentials.";
  const leaving = read.pieces?.filter(({ outside }) => outside).map(({ text }) => quoted(text));
  const what = leaving ? `Only ${listed(leaving)} runs` : "It runs";
  const onlyGit =
    !usesNetwork(read) && read.steps.some(({ git }) => git) && read.decision.rule !== "outside-sandbox";
  return onlyGit
    ? `${what} outside the sandbox, so that git can write to the repository.`
    : `${what} outside the sandbox, with your network and credentials.`;
}

/** The policy's reason for a command that it doesn't know says nothing to someone who does. */
function reasonFor(read: ReadCommand, aims: readonly string[]): string {
  const { decision } = read;
  if (decision.rule !== "unknown") return decision.reason;
  if (aims.includes("install")) return "An install fetches packages, and may run their code.";
  const programs = ownSteps(read).flatMap(({ argv }) => argv.slice(0, 1));
  return programs.length > 0 && programs.every((program) => program === "git")
    ? "It changes the repository."
    : decision.reason;
}

function pathsOf({ steps }: ReadCommand): string[] {
  return [...new Set(steps.flatMap(({ changes }) => changes.flatMap(({ real }) => real)))];
}

function quoted(command: string): string {
  return `\`${excerpt(command, 80)}\``;
}
