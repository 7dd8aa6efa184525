import { homedir } from "node:os";
import { ownPackage } from "./own-package.js";
import { environment, findToolchains } from "./sandbox/toolchains.js";
import { type View, writable } from "./sandbox/view.js";
import { SANDBOX_HOME, Sandbox } from "./sandbox.js";
import { type CommandResult, runShellCommand } from "./shell-command.js";
import { WORKSPACE_ROOT } from "./workspace-path.js";

export interface CommandOptions {
  /** The only folder that the command may change. */
  directory: string;
  seconds: number;
  signal?: AbortSignal;
  /** Folders to keep out of sight even if they lie among the system's programs, such as a task's own. */
  hidden?: readonly string[];
  /** Run without isolation even where there is a sandbox. */
  unsandboxed?: boolean;
}

/** Runs a task's shell command, in the sandbox where there is one. Whatever it started ends when it does. */
export async function runCommand(line: string, options: CommandOptions): Promise<CommandResult> {
  const { directory, hidden = [] } = options;
  const sandbox = new Sandbox(options);
  try {
    const toolchains = findToolchains(process.env, homedir());
    const [cwd, home] = sandbox.movesPaths ? [WORKSPACE_ROOT, SANDBOX_HOME] : [directory, sandbox.temp];
    const env = environment(toolchains, home, sandbox.temp);
    const view = (): View => ({
      cwd,
      home: { path: home },
      shown: toolchains.shown,
      // A global install sits beside Node's own files, with every built-in task's solution in it.
      hidden: [ownPackage(), homedir(), ...hidden],
      mounts: [{ ...writable(cwd), from: directory }],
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
