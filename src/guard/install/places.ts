import { homedir } from "node:os";
import { join } from "node:path";
import { findProgram } from "../../agent/external/program.js";
import type { HookedCli } from "../hook.js";

export const SCOPES = ["project", "user"] as const;
export type Scope = (typeof SCOPES)[number];

export interface InstallContext {
  /** The project's folder. */
  root: string;
  env: NodeJS.ProcessEnv;
}

/** Where a CLI is, and where it keeps its hooks. The guard is installed in the first of a list of files. */
interface CliFiles {
  programs: string[];
  install: string;
  userFolder(env: NodeJS.ProcessEnv, home: string): string;
  userFile: string;
  /** The hook holds paths of this machine, so a file that isn't shared comes first. */
  projectFiles: [string, ...string[]];
}

const PLACES: Record<HookedCli["name"], CliFiles> = {
  "claude-code": {
    programs: ["claude"],
    install: "npm install -g @anthropic-ai/claude-code",
    userFolder: (env, home) => env.CLAUDE_CONFIG_DIR || join(home, ".claude"),
    userFile: "settings.json",
    projectFiles: [".claude/settings.local.json", ".claude/settings.json"],
  },
  codex: {
    programs: ["codex"],
    install: "npm install -g @openai/codex",
    userFolder: (env, home) => env.CODEX_HOME || join(home, ".codex"),
    userFile: "hooks.json",
    projectFiles: [".codex/hooks.json"],
  },
  gemini: {
    programs: ["gemini"],
    install: "npm install -g @google/gemini-cli",
    userFolder: (env, home) => join(env.GEMINI_CLI_HOME || home, ".gemini"),
    userFile: "settings.json",
    projectFiles: [".gemini/settings.json"],
  },
  opencode: {
    programs: ["opencode"],
    install: "npm install -g opencode-ai",
    userFolder: (env, home) => join(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode"),
    userFile: "plugins/forge-guard.js",
    projectFiles: [".opencode/plugins/forge-guard.js"],
  },
  cursor: {
    programs: ["cursor", "cursor-agent"],
    install: "the download at https://cursor.com",
    userFolder: (_, home) => join(home, ".cursor"),
    userFile: "hooks.json",
    projectFiles: [".cursor/hooks.json"],
  },
  copilot: {
    programs: ["copilot"],
    install: "npm install -g @github/copilot",
    userFolder: (env, home) => env.COPILOT_HOME || join(home, ".copilot"),
    userFile: "settings.json",
    projectFiles: [".github/copilot/settings.local.json", ".github/copilot/settings.json"],
  },
};

export function userFolder({ name }: HookedCli, env: NodeJS.ProcessEnv): string {
  // Git Bash sets HOME, and the CLIs don't heed it there.
  return PLACES[name].userFolder(env, (process.platform !== "win32" && env.HOME) || homedir());
}

/** Where the hook may be. It is installed in the first. */
export function hookFiles(cli: HookedCli, scope: Scope, { root, env }: InstallContext): string[] {
  const { userFile, projectFiles } = PLACES[cli.name];
  return scope === "user"
    ? [join(userFolder(cli, env), userFile)]
    : projectFiles.map((file) => join(root, file));
}

export function programOf({ name }: HookedCli, { root, env }: InstallContext): string | undefined {
  const endings = process.platform === "win32" ? [".exe", ".cmd"] : [""];
  const files = PLACES[name].programs.flatMap((program) => endings.map((ending) => program + ending));
  return files.map((file) => findProgram(file, env, root)).find(Boolean);
}

/** Only Windows' own shell can start a `.cmd` file. */
export function starting(program: string, ...args: string[]): string[] {
  return [...(program.endsWith(".cmd") ? ["cmd.exe", "/d", "/c"] : []), program, ...args];
}

export function installCommand({ name }: HookedCli): string {
  return PLACES[name].install;
}
