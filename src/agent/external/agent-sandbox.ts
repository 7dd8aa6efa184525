import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  realpathSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, extname, isAbsolute, join } from "node:path";
import { dependencyMounts, withDependencies } from "../../workspace/dependencies.js";
import { isWithin } from "../../workspace/disk.js";
import { ownPackage } from "../../workspace/own-package.js";
import type { Command } from "../../workspace/process.js";
import { isNetworkVariable, networkFiles } from "../../workspace/sandbox/network.js";
import { environment, findToolchains, type Toolchains } from "../../workspace/sandbox/toolchains.js";
import { type Mount, readOnly, type View, writable } from "../../workspace/sandbox/view.js";
import { SANDBOX_HOME, Sandbox } from "../../workspace/sandbox.js";
import { WORKSPACE_ROOT } from "../../workspace/workspace-path.js";
import type { Assignment } from "../agent.js";
import type { Environment } from "../models/endpoint.js";
import type { Account } from "./cli.js";
import type { Login } from "./logins.js";
import { installationOf } from "./program.js";

/** An organisation's rules for its agents hold in an episode too. */
const MANAGED_SETTINGS = ["claude-code", "codex", "gemini-cli", "opencode"].map((name) => `/etc/${name}`);
/** Enough of Forge for its own hooks and its ACP server to run, without its curricula. */
const FORGE_PARTS = ["dist", "node_modules", "package.json", "prompts"];

/** What a user's agent may reach, whatever the task. */
export interface Access {
  account: Account;
  logins: readonly Login[];
  /** Forge's own environment. */
  env: Environment;
  /** No login and no settings: a temp HOME. */
  isolated: boolean;
  /** The program, and any script that it is given. */
  programs: readonly string[];
  show: readonly string[];
  share: readonly string[];
  passEnv: readonly string[];
}

/**
 * Where an outside agent runs for one episode. It needs the network for its model and has every permission, so
 * the sandbox shows it only the system, the workspace, its own installation and its login.
 */
export class AgentSandbox {
  private readonly sandbox = new Sandbox();
  readonly sandboxed = this.sandbox.isolates;
  readonly scratch = this.sandbox.scratch;
  /** The workspace and the home folder, as the agent sees them. */
  readonly cwd: string;
  readonly home: string;
  readonly env: Environment;
  private readonly directory: string;
  private readonly userHome: string;
  private readonly homeOnDisk: string;
  private readonly toolchains: Toolchains;
  /** The real place of each folder that the sandbox shows under another path. */
  private readonly moved = new Map<string, string>();

  constructor(
    private readonly access: Access,
    private readonly place: Pick<Assignment, "directory" | "dependencies" | "hidden" | "surroundings">,
  ) {
    const { directory, surroundings } = place;
    if (directory === undefined) throw new Error("An agent CLI needs its task on disk.");
    const { account, logins, env, isolated, passEnv } = access;
    this.directory = directory;
    this.userHome = env.HOME || homedir();
    this.homeOnDisk = surroundings?.home ?? join(this.scratch, "home");
    mkdirSync(this.homeOnDisk, { recursive: true });
    const { movesPaths, temp } = this.sandbox;
    this.cwd = movesPaths && !surroundings ? WORKSPACE_ROOT : directory;
    this.home = !isolated ? this.userHome : movesPaths ? SANDBOX_HOME : this.homeOnDisk;
    if (movesPaths) this.moved.set(this.home, this.homeOnDisk);
    this.toolchains = findToolchains(env, this.userHome);

    const isPassed = (name: string) =>
      passEnv.includes(name) ||
      isNetworkVariable(name) ||
      account.keys.test(name) ||
      logins.some(({ keys, variables }) => keys?.includes(name) || variables?.test(name)) ||
      (!isolated && (account.variables.test(name) || /^(?:USER|LOGNAME)$/.test(name)));
    this.env = {
      ...withDependencies(environment(this.toolchains, this.home, temp), place.dependencies, this.cwd),
      // On macOS the usual places for these can't be written.
      ...(this.sandboxed && !movesPaths && { CLAUDE_CODE_TMPDIR: temp, XDG_STATE_HOME: temp }),
      ...Object.fromEntries(Object.entries(env).filter(([name]) => isPassed(name))),
      ...surroundings?.env,
      HOME: this.home,
      PWD: this.cwd,
    };
  }

  /** `home/…` is in an isolated agent's home folder. */
  readonly save = (name: string, text: string): string => {
    const path = name.startsWith("home/") ? join(this.homeOnDisk, name.slice(5)) : join(this.scratch, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    return path;
  };

  command(argv: readonly string[], added: Environment): Command {
    return this.sandbox.command({ argv, cwd: this.directory, env: { ...this.env, ...added } }, () =>
      this.view(),
    );
  }

  /** Where a path that the agent sees lies on this machine. Ask after `command`. */
  onDisk(path: string): string {
    const [seen, real] = [...this.moved].findLast(([it]) => isWithin(it, path)) ?? ["", ""];
    return real + path.slice(seen.length);
  }

  dispose(): void {
    this.sandbox.dispose();
  }

  private view(): View {
    const { env, isolated, programs, show, share } = this.access;
    const { hidden = [], surroundings } = this.place;
    const forge = ownPackage();
    const installations = programs.map((file) => installationOf(file, this.userHome));
    const shown = [
      ...this.toolchains.shown,
      ...networkFiles(env),
      ...(isolated ? [] : MANAGED_SETTINGS),
      ...FORGE_PARTS.map((part) => join(forge, part)),
      ...installations.filter((folder) => folder !== forge),
      // A link is shown by its folder, as a script finds its packages from its real place.
      ...programs.map((file) => (lstatSync(file).isSymbolicLink() ? dirname(file) : file)),
      ...show,
    ].filter((path) => existsSync(path));
    const secret = [
      forge,
      // A task's neighbours hold solutions too, and so may the history of an agent's own repository.
      ...hidden.map((folder) => (basename(dirname(folder)) === "tasks" ? dirname(folder) : folder)),
      ...[...installations, ...show].flatMap((folder) => [join(folder, ".git"), join(folder, ".forge")]),
    ].filter(isFolder);
    const mounts = [
      ...[this.scratch, ...(surroundings ? [surroundings.folder] : []), ...share].map(writable),
      ...(isolated ? [] : this.login()),
      { ...writable(this.cwd), from: this.directory },
      ...dependencyMounts(this.place.dependencies, {
        root: this.cwd,
        directory: this.directory,
        scratch: () => this.scratch,
      }),
    ];
    const home = { path: this.home, from: this.homeOnDisk };
    return { cwd: this.cwd, home, shown, hidden: secret, mounts, network: true };
  }

  private login(): Mount[] {
    const { account, logins, env } = this.access;
    const { movesPaths } = this.sandbox;
    const copied = (account.copied ?? []).filter((name) => existsSync(join(this.home, name)));
    if (movesPaths)
      for (const name of copied) copyFileSync(join(this.home, name), join(this.homeOnDisk, name));
    const folders = account.state(env, this.home).filter(({ path }) => isFolder(path));
    const own = folders.flatMap(({ path, settings = [], history = [] }) => {
      this.moved.set(path, path);
      const inside = (names: readonly string[]) => names.map((name) => join(path, name));
      return [
        writable(path),
        ...inside(settings).flatMap((entry) => this.unchangeable(entry)),
        ...(movesPaths ? inside(history).flatMap((entry) => this.emptied(entry)) : []),
      ];
    });
    const shown = logins
      .flatMap(({ shown = [] }) => shown)
      .filter((path) => isAbsolute(path) && existsSync(path));
    // In the CLI's own folder, a link is there already.
    const isOwn = (path: string) => folders.some((folder) => isWithin(folder.path, path));
    return [
      ...own,
      ...(movesPaths ? [] : copied.map((name) => readOnly(join(this.home, name)))),
      ...shown.flatMap((path) => (isOwn(path) ? this.unchangeable(path) : readOnly(path))),
      ...logins.flatMap(({ shared = [] }) => shared.filter(isFolder).map(writable)),
    ];
  }

  /** Settings are often links into a folder of dotfiles, which is out of sight. */
  private unchangeable(entry: string): Mount[] {
    if (!existsSync(entry)) return [];
    const real = realpathSync(entry);
    const isLink = real !== join(realpathSync(dirname(entry)), basename(entry));
    return [readOnly(isLink ? real : entry)];
  }

  private emptied(entry: string): Mount[] {
    const isFile = extname(entry) !== "";
    if (isFile && !existsSync(entry)) return [];
    const standIn = join(this.scratch, `history-${this.moved.size}`);
    if (isFile) writeFileSync(standIn, "");
    else mkdirSync(standIn);
    this.moved.set(entry, standIn);
    return [{ ...writable(entry), from: standIn }];
  }
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}
