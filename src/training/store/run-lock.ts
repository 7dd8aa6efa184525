import { readdirSync, realpathSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../../input/input-error.js";
import { storageError } from "./run-writer.js";

const TOUCH_MS = 5000;
/** Another machine's process can't be asked whether it lives, so its claim counts while it is being touched. */
const STALE_MS = 60_000;
const ATTEMPTS = 4;

const held = new Set<string>();

/**
 * Makes this process a run's only writer, and returns the function that lets go. Each process leaves a claim of its own
 * and then looks for others, so two can never both take over from one that was killed. Lock libraries that go by age
 * can't promise that, and take a suspended writer's run from it.
 */
export async function lockRun(file: string): Promise<() => void> {
  const prefix = `${realpathSync(file)}.lock-`;
  const host = hostname().replace(/[^\w.-]/g, "_");
  const claim = `${prefix}${process.pid}@${host}`;
  if (held.has(claim)) throw inUse(file, claim);
  held.add(claim);
  try {
    for (let attempt = 1; ; attempt++) {
      writeFileSync(claim, "");
      const rival = liveClaims(prefix, host).find((other) => other !== claim);
      if (rival === undefined) break;
      rmSync(claim);
      if (attempt === ATTEMPTS) throw inUse(file, rival);
      // Two that came at the same moment have both stepped back.
      await sleep(Math.random() * 100);
    }
  } catch (error) {
    held.delete(claim);
    throw error instanceof InputError ? error : storageError(file, error);
  }
  const timer = setInterval(() => touch(claim), TOUCH_MS).unref();
  return () => {
    clearInterval(timer);
    held.delete(claim);
    rmSync(claim, { force: true });
  };
}

/** Removes the dead ones on the way. */
function liveClaims(prefix: string, host: string): string[] {
  const folder = dirname(prefix);
  return readdirSync(folder)
    .filter((name) => name.startsWith(basename(prefix)))
    .map((name) => join(folder, name))
    .filter((claim) => {
      const [pid, owner] = claim.slice(prefix.length).split("@");
      const touched = statSync(claim, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      const live = owner === host ? isRunning(Number(pid)) : Date.now() - touched < STALE_MS;
      if (!live) rmSync(claim, { force: true });
      return live;
    });
}

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

function touch(claim: string): void {
  try {
    utimesSync(claim, new Date(), new Date());
  } catch {
    // Someone removed the claim, which is no reason to end the run.
  }
}

function inUse(file: string, claim: string): InputError {
  const owner = claim.slice(claim.lastIndexOf(".lock-") + ".lock-".length).replace("@", " on ");
  return new InputError(
    `${file} is being written by process ${owner}. Wait for it, or stop it. If that is no Forge process, delete ${claim}.`,
  );
}
