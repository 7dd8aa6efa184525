import { cpSync, existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { type Dependencies, dependencyMounts, withDependencies } from "./dependencies.js";
import { ownPackage } from "./own-package.js";
import { isNetworkVariable, networkFiles } from "./sandbox/network.js";
import { environment, findToolchains } from "./sandbox/toolchains.js";
import { type View, writable } from "./sandbox/view.js";
import { SANDBOX_HOME, Sandbox } from "./sandbox.js";
import { type CommandResult, runShellCommand, type ShellOptions } from "./shell-command.js";
import { WORKSPACE_ROOT } from "./workspace-path.js";

const REGISTRY_VARIABLES =
  /^(?:npm_config_(?:@.*:)?registry|PIP_(?:(?:EXTRA_)?INDEX_URL|TRUSTED_HOST)|GO(?:PROXY|PRIVATE|NOPROXY|(?:NO)?SUMDB))$/i;
/** The project is installed from files with no tags, which leaves setuptools-scm without a version. */
const INSTALLING = { CI: "1", SETUPTOOLS_SCM_PRETEND_VERSION: "999.0.0" };

export interface CommandOptions extends ShellOptions {
  /** The only folder that the command may change. */
  directory: string;
  seconds: number;
  /** Folders to keep out of sight even if they lie among the system's programs, such as a task's own. */
  hidden?: readonly string[];
  /** Run without isolation even where there is a sandbox. */
  unsandboxed?: boolean;
  dependencies?: Dependencies;
  /** For an install: it gets the network, and copies of these files from the user's home folder. */
  online?: { settings: readonly string[] };
}

/** Runs a task's shell command, in the sandbox where there is one. Whatever it started ends when it does. */
export async function runCommand(line: string, options: CommandOptions): Promise<CommandResult> {
  const { directory, hidden = [], dependencies, online } = options;
  const sandbox = new Sandbox(options);
  try {
    const toolchains = findToolchains(process.env, homedir());
    const [cwd, home] = sandbox.movesPaths ? [WORKSPACE_ROOT, SANDBOX_HOME] : [directory, sandbox.temp];
    const offline = withDependencies(environment(toolchains, home, sandbox.temp), dependencies, cwd);
    const passed = Object.entries(process.env).filter(
      ([name]) => isNetworkVariable(name) || REGISTRY_VARIABLES.test(name),
    );
    const env = online ? { ...offline, ...INSTALLING, ...Object.fromEntries(passed) } : offline;
    // An install's caches are too large for a home folder in memory.
    const homeOnDisk = online && (sandbox.movesPaths ? sandbox.scratch : home);
    for (const name of online?.settings.filter((it) => existsSync(join(homedir(), it))) ?? [])
      cpSync(join(homedir(), name), join(homeOnDisk ?? home, name), { dereference: true });
    const view = (): View => ({
      cwd,
      home: { path: home, from: homeOnDisk },
      shown: [...toolchains.shown, ...(online ? [...networkFiles(process.env), "/etc/pip.conf"] : [])],
      // A global install sits beside Node's own files, with every built-in task's solution in it.
      hidden: [ownPackage(), homedir(), ...hidden],
      mounts: [
        { ...writable(cwd), from: directory },
        ...dependencyMounts(dependencies, { root: cwd, directory, scratch: () => sandbox.scratch }),
      ],
      network: online !== undefined,
    });
    return await runShellCommand(
      line,
      (argv) => sandbox.command({ argv, cwd: directory, env }, view),
      options,
    );
  } finally {
    sandbox.dispose();
  }
}
