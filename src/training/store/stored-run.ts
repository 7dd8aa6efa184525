import { statSync } from "node:fs";
import type { Plan } from "../plan.js";
import { planRequest, type RunRequest } from "../request.js";
import type { RunResult } from "../result.js";
import { type EarlierWork, type RunControls, runPlan } from "../run.js";
import { digest, headerOf } from "./header.js";
import { LeanEpisode, LineIndex } from "./line-index.js";
import {
  readUnfinished,
  repairRun,
  requireSameRun,
  type UnfinishedRun,
  withStoredSettings,
} from "./resume.js";
import { lockRun } from "./run-lock.js";
import { RunWriter } from "./run-writer.js";

export interface FinishControls extends Omit<RunControls, "earlier" | "keep"> {
  /** Leave findings and feedback in the file, which then stays open until the process ends. */
  lean?: boolean;
}

/** A run whose file is open and locked, and that has not begun. */
export interface OpenRun {
  plan: Plan;
  file: string;
  /** Runs what is left, storing each episode as it ends. */
  finish(controls?: FinishControls): Promise<RunResult>;
}

type Planner = (request: RunRequest) => Promise<Plan>;

export async function startRun(
  request: RunRequest,
  store: string,
  planner: Planner = planRequest,
): Promise<OpenRun> {
  const plan = await planner(request);
  const writer = RunWriter.create(store, headerOf(plan, request));
  return openRun(plan, writer, await lockRun(writer.file));
}

export async function resumeRun(
  given: RunRequest,
  found: UnfinishedRun,
  planner: Planner = planRequest,
): Promise<OpenRun> {
  const { file } = found;
  const request = withStoredSettings(given, found);
  const plan = await planner(request);
  requireSameRun(found, plan, request);
  const unlock = await lockRun(file);
  try {
    // Whoever held the lock may have written more since the file was read.
    const earlier = statSync(file).mtimeMs === found.modified ? found : await readUnfinished(file);
    await repairRun(file, earlier.cutLine);
    return await openRun(plan, RunWriter.reopen(file), unlock, earlier);
  } catch (error) {
    unlock();
    throw error;
  }
}

async function openRun(
  plan: Plan,
  writer: RunWriter,
  unlock: () => void,
  earlier?: UnfinishedRun,
): Promise<OpenRun> {
  const lines = await LineIndex.open(writer.file);
  return {
    plan,
    file: writer.file,
    async finish({ lean, ...controls } = {}) {
      try {
        return await runPlan(plan, {
          ...controls,
          earlier: earlier && earlierWork(earlier, lines),
          keep(episode, origin) {
            if (origin === "skipped") return undefined;
            const line =
              origin === "ran" ? lines.add(writer.append(episode)) : earlier?.kept.get(episode.number)?.line;
            return lean && line !== undefined ? new LeanEpisode(episode, lines, line) : undefined;
          },
        });
      } finally {
        writer.close();
        if (!lean) lines.close();
        unlock();
      }
    },
  };
}

function earlierWork({ tokens, kept }: UnfinishedRun, lines: LineIndex): EarlierWork {
  return {
    tokens,
    has: (number) => kept.has(number),
    recall(number, feedback) {
      // One that ran after an outage lacked that episode's feedback, so an unbroken run would not have had it.
      const found = kept.get(number);
      return found?.given === digest(feedback) ? lines.episodeAt(found.line) : undefined;
    },
  };
}
