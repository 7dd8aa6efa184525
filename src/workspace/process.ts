import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { constants } from "node:os";
import { entriesOf } from "./disk.js";

/** How long a program has to end once it is asked to, and its pipes to close once it has ended. */
const GRACE_MILLISECONDS = 2000;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

export type Variables = Readonly<Record<string, string | undefined>>;

export interface Command {
  argv: readonly string[];
  cwd: string;
  env: Variables;
  /** It has a process namespace of its own, which ends with it. */
  contained?: boolean;
  /**
   * It works on the user's own things, as git does. So it is asked to end before it is killed, which lets it take its
   * locks away, and a daemon that it starts may stay.
   */
  gentle?: boolean;
}

export interface ProcessLimits {
  seconds?: number;
  signal?: AbortSignal;
}

export interface Exit {
  /** As a shell gives it: 128 plus the number of a signal, and 127 for a program that didn't start. */
  code: number;
  killedBy?: NodeJS.Signals;
  startError?: Error;
  /** Forge ended it. */
  stopped: boolean;
  timedOut: boolean;
}

export interface ProcessOutput extends Exit {
  stdout: Buffer;
  stderr: string;
}

export interface RunningProcess {
  child: ChildProcessWithoutNullStreams;
  /** Settles once the program and what it started have ended. */
  ended: Promise<Exit>;
  stop(): void;
}

const running = new Set<() => void>();
const stopAll = (): void => {
  for (const stop of running) stop();
};

/** Starts a program with no terminal. It ends at its limits, and at the latest when Forge does. */
export function startProcess(command: Command, { seconds, signal }: ProcessLimits = {}): RunningProcess {
  const { argv, cwd, env, contained, gentle } = command;
  const [program = "", ...args] = argv;
  const mark = `FORGE_PROCESS_${randomBytes(8).toString("hex")}`;
  const child = spawn(program, args, {
    cwd,
    env: contained ? env : { ...env, [mark]: "1" },
    detached: process.platform !== "win32",
  });
  // Most programs end without reading their input.
  child.stdin.on("error", () => {});

  const timers: NodeJS.Timeout[] = [];
  const state = { stopped: false, timedOut: false };
  const killAll = (): void => signalGroup(child, "SIGKILL", contained ? [] : strays(child, mark));
  const stop = (): void => {
    if (state.stopped || !running.has(stop)) return;
    state.stopped = true;
    if (gentle) {
      signalGroup(child, "SIGTERM", []);
      timers.push(setTimeout(killAll, GRACE_MILLISECONDS));
    } else killAll();
  };
  const timeOut = (): void => {
    state.timedOut = !state.stopped && isAlive(child);
    if (state.timedOut) stop();
  };
  if (running.size === 0) process.on("exit", stopAll);
  running.add(stop);
  if (seconds !== undefined) timers.push(setTimeout(timeOut, seconds * 1000));
  signal?.addEventListener("abort", stop);
  if (signal?.aborted) stop();

  const ended = new Promise<Exit>((resolve) => {
    const settle = (exit: Omit<Exit, keyof typeof state>): void => {
      for (const timer of timers) clearTimeout(timer);
      signal?.removeEventListener("abort", stop);
      running.delete(stop);
      if (running.size === 0) process.off("exit", stopAll);
      resolve({ ...exit, ...state });
    };
    const closePipes = (): void => {
      child.stdout.destroy();
      child.stderr.destroy();
    };
    child.on("error", (startError) => settle({ code: 127, startError }));
    child.on("exit", () => {
      if (!gentle) killAll();
      // Whatever is left may hold the pipes open.
      timers.push(setTimeout(closePipes, GRACE_MILLISECONDS));
    });
    child.on("close", (code, killedBy) => {
      if (gentle && state.stopped) killAll();
      settle(killedBy ? { code: 128 + constants.signals[killedBy], killedBy } : { code: code ?? 1 });
    });
  });
  return { child, ended, stop };
}

/** Runs a program to its end, and keeps what it prints. One that prints over 64 MB is stopped. */
export async function runProcess(
  command: Command,
  options: ProcessLimits & { input?: string } = {},
): Promise<ProcessOutput> {
  const { child, ended, stop } = startProcess(command, options);
  const stdout: Buffer[] = [];
  const stderr: Buffer[] = [];
  let bytes = 0;
  const keepIn = (chunks: Buffer[]) => (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes > MAX_OUTPUT_BYTES) stop();
    else chunks.push(chunk);
  };
  child.stdout.on("data", keepIn(stdout));
  child.stderr.on("data", keepIn(stderr));
  child.stdin.end(options.input);
  const exit = await ended;
  const failure = exit.startError && `${command.argv[0]} can't be started: ${exit.startError.message}`;
  return { ...exit, stdout: Buffer.concat(stdout), stderr: failure ?? Buffer.concat(stderr).toString() };
}

function isAlive(child: ChildProcess): boolean {
  return child.exitCode === null && child.signalCode === null;
}

function signalGroup(child: ChildProcess, signal: NodeJS.Signals, others: number[]): void {
  if (child.pid === undefined) return;
  // Windows has no process groups.
  if (process.platform === "win32") child.kill(signal);
  for (const target of [-child.pid, ...others]) {
    try {
      process.kill(target, signal);
    } catch {
      // It has ended already.
    }
  }
}

/** What has left the program's process group, as each command of an agent CLI does. */
function strays(child: ChildProcess, mark: string): number[] {
  return [...(child.pid !== undefined && isAlive(child) ? descendantsOf(child.pid) : []), ...marked(mark)];
}

function descendantsOf(root: number): number[] {
  const table = spawnSync("ps", ["-A", "-o", "pid=,ppid="], { encoding: "utf8" }).stdout ?? "";
  const rows = [...table.matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => [Number(pid), Number(parent)]);
  const found = new Set([root]);
  for (const ancestor of found)
    for (const [pid = root, parent] of rows) if (parent === ancestor) found.add(pid);
  return [...found].slice(1);
}

/** A process whose parent has ended is no descendant any more, but on Linux its environment still tells. */
function marked(variable: string): number[] {
  const pids = entriesOf("/proc").map(({ name }) => Number(name));
  return pids.filter((pid) => {
    try {
      return pid > 0 && readFileSync(`/proc/${pid}/environ`).includes(variable);
    } catch {
      return false;
    }
  });
}
