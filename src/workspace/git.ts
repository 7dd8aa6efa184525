import type { SpawnSyncReturns } from "node:child_process";
import { type ProcessOutput, runProcess, type Variables } from "./process.js";

/** A repository's settings can name any program as its file monitor. */
const SETTINGS = ["--no-optional-locks", "-c", "core.fsmonitor=false"];
/** Callers read git's messages. Unlike `LC_ALL`, `LANGUAGE` leaves a hook's encoding alone. */
const UNATTENDED = { GIT_TERMINAL_PROMPT: "0", LANGUAGE: "en" };
/** Hooks may run a whole test suite. */
const RUN_SECONDS = 900;

export const NO_HOOKS = ["-c", "core.hooksPath=/dev/null"];

interface ReadOptions {
  /** Added to Forge's own. */
  env?: Variables;
  input?: string;
  seconds?: number;
  maxBytes?: number;
}

/** For reading, which must change nothing and reach nowhere: no index refresh, and no fetch of missing objects. */
export function readGit(
  folder: string,
  args: readonly string[],
  { env, input, seconds = 5, maxBytes = 32 * 1024 * 1024 }: ReadOptions = {},
): SpawnSyncReturns<Buffer> {
  // Most of the guard's calls never ask git, and loading this would slow every start of its hook.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  return spawnSync("git", [...SETTINGS, ...args], {
    cwd: folder,
    env: { ...process.env, ...UNATTENDED, GIT_NO_LAZY_FETCH: "1", ...env },
    input,
    timeout: seconds * 1000,
    maxBuffer: maxBytes,
  });
}

/** What git prints, or `undefined` where it says no. */
export function askGit(folder: string, args: readonly string[], env?: Variables): string | undefined {
  const { status, stdout } = readGit(folder, args, { env });
  return status === 0 ? stdout.toString() : undefined;
}

/** For work that may change the repository or reach a remote. `env` is all that git and its hooks get. */
export function runGit(
  folder: string,
  args: readonly string[],
  { env, ...options }: { env: Variables; input?: string; signal?: AbortSignal },
): Promise<ProcessOutput> {
  const command = { argv: ["git", ...SETTINGS, ...args], cwd: folder, env: { ...env, ...UNATTENDED } };
  return runProcess({ ...command, gentle: true }, { ...options, seconds: RUN_SECONDS });
}
