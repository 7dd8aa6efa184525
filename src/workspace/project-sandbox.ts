import { existsSync, realpathSync, renameSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, relative } from "node:path";
import { isWithin, realPath } from "./disk.js";
import { mayHoldStaleBytecode, surveyProject } from "./project-survey.js";
import { findCaches } from "./sandbox/caches.js";
import { gitPlaces } from "./sandbox/git-view.js";
import { projectView } from "./sandbox/project-view.js";
import { environment, findToolchains, type Toolchains } from "./sandbox/toolchains.js";
import type { Writes } from "./sandbox/view.js";
import { canDiscardWrites, SANDBOX_HOME, Sandbox } from "./sandbox.js";
import { type CommandResult, refusal, runShellCommand, type ShellOptions } from "./shell-command.js";
import { findVirtualenv } from "./virtualenv.js";

/** Each mask is a mount, and bubblewrap takes 9,000 arguments. */
const MAX_MASKS = 2000;
const UNATTENDED = { CI: "1", GIT_TERMINAL_PROMPT: "0", GIT_OPTIONAL_LOCKS: "0" };
const OFFLINE = { CARGO_NET_OFFLINE: "true", GOPROXY: "off", npm_config_offline: "true", UV_OFFLINE: "1" };

export interface ProjectCommandOptions extends ShellOptions {
  root: string;
  seconds: number;
  /** For a command that only reads: the project can't be written either. */
  readOnly?: boolean;
  /** For tests: where the system allows it, what the command writes in the project is gone when it ends. */
  discardWrites?: boolean;
  /** Run without isolation even where there is a sandbox. */
  unsandboxed?: boolean;
  /** More files and folders that the command may read. */
  shown?: readonly string[];
  /** Laid over the cleared environment. */
  variables?: Readonly<Record<string, string>>;
}

export interface ProjectCommandResult extends CommandResult {
  sandboxed: boolean;
}

/**
 * Runs a shell command in the user's project, at its real path. Where there is no sandbox it runs all the same, with
 * only its environment cleared, so check `sandboxAvailable()` and get consent first.
 */
export async function runInProject(
  command: string,
  options: ProjectCommandOptions,
): Promise<ProjectCommandResult> {
  const sandbox = new Sandbox(options);
  try {
    return { ...(await runIn(sandbox, command, options)), sandboxed: sandbox.isolates };
  } finally {
    sandbox.dispose();
  }
}

async function runIn(
  sandbox: Sandbox,
  command: string,
  options: ProjectCommandOptions,
): Promise<CommandResult> {
  const { isolates, movesPaths, scratch, temp } = sandbox;
  const root = realpathSync(options.root);
  const home = realPath(homedir()) ?? homedir();
  const git = gitPlaces(root);
  // A repository of dotfiles doesn't make the home folder a part of every project under it.
  const ownGit =
    git && (git.top === root || (isWithin(git.top, root) && !isWithin(git.top, home))) ? git : undefined;
  const top = ownGit?.top ?? root;
  const survey = surveyProject(top);
  const toolchains = projectToolchains(root, home);
  const caches = findCaches(process.env, home);
  const innerHome = !movesPaths ? temp : home === "/" ? SANDBOX_HOME : home;
  const env = {
    ...environment(toolchains, innerHome, temp),
    ...UNATTENDED,
    ...caches.variables,
    ...(isolates && OFFLINE),
    ...(!movesPaths && { PYTHONUSERBASE: join(home, ".local") }),
    // This makes Python compile every dependency anew, so it is set only when needed.
    ...(survey.bytecodeFolders.some(mayHoldStaleBytecode) && { PYTHONPYCACHEPREFIX: join(temp, "bytecode") }),
    ...options.variables,
  };
  if (isolates && survey.secrets.size > MAX_MASKS)
    return refusal(`Not run: ${top} holds more than ${MAX_MASKS} secret files, too many to mask.`);
  const writes = writesFor(options, root, home);
  const shown = [...toolchains.shown, ...(options.shown ?? [])];
  const view = () =>
    projectView({ root, top, home: innerHome, writes, git: ownGit, survey, caches, shown, scratch });
  const absentHooks = (ownGit?.hooks ?? []).filter((path) => !existsSync(path));
  const result = await runShellCommand(
    command,
    (argv) => sandbox.command({ argv, cwd: root, env }, view),
    options,
  );
  if (!isolates || writes !== "kept") return result;
  const known = new Set(survey.controls);
  const planted = [...surveyProject(top).controls.filter((path) => !known.has(path)), ...absentHooks];
  return { ...result, output: result.output + planted.map((path) => setAside(root, path)).join("") };
}

function writesFor({ readOnly, discardWrites }: ProjectCommandOptions, root: string, home: string): Writes {
  if (readOnly) return "refused";
  if (discardWrites && canDiscardWrites(root)) return "discarded";
  // Shell start-up files would run outside the sandbox.
  return isWithin(root, home) ? "refused" : "kept";
}

function projectToolchains(root: string, home: string): Toolchains {
  const virtualenv = findVirtualenv(root);
  const PATH = [...(virtualenv ? [join(virtualenv, "bin")] : []), process.env.PATH].join(delimiter);
  const { path, shown, variables } = findToolchains({ ...process.env, PATH }, home);
  const linkedTo = virtualenv && realPath(virtualenv);
  return {
    // Last, so that a package can't stand in for `git` or `ls`.
    path: [...path, join(root, "node_modules/.bin")],
    shown: [...shown, ...(linkedTo && !isWithin(linkedTo, home) ? [linkedTo] : [])].filter(
      (it) => !isWithin(root, it),
    ),
    variables: { ...variables, ...(virtualenv && { VIRTUAL_ENV: virtualenv }) },
  };
}

/** A mount can't protect a file that isn't there yet, so a new one is renamed to where nothing obeys it. */
function setAside(root: string, path: string): string {
  if (path.endsWith(".blocked") || !isWithin(root, path) || !existsSync(path)) return "";
  const aside = `${path}.${Date.now()}.blocked`;
  renameSync(path, aside);
  return `\n[A command may not create ${relative(root, path)}. It was moved to ${relative(root, aside)}.]`;
}
