import { statSync } from "node:fs";
import { open } from "node:fs/promises";
import { InputError } from "../../input/input-error.js";
import { excerpt } from "../../text/excerpt.js";
import type { RunHeader } from "../../transcripts/forge-run.js";
import { replaceFileFrom } from "../../workspace/replace-file.js";
import type { Plan } from "../plan.js";
import type { RunRequest } from "../request.js";
import { armsOf } from "../result.js";
import { conflictBetween } from "./conflicts.js";
import { digest, headerOf, MASKED } from "./header.js";
import { numberedLines, type RunFile, readRun } from "./run-reader.js";
import { storageError } from "./run-writer.js";

export interface UnfinishedRun extends RunFile {
  file: string;
  /** When the file was last written, before it was read. */
  modified?: number;
  tokens: number;
  /** How many episodes have a score. */
  scored: number;
  /** Those episodes by number: the line as `LineIndex` counts them, and a digest of the feedback that each was given. */
  kept: ReadonlyMap<number, { line: number; given: string }>;
}

export async function readUnfinished(file: string): Promise<UnfinishedRun> {
  const modified = statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  const kept = new Map<number, { line: number; given: string }>();
  let tokens = 0;
  let line = 0;
  const run = await readRun(file, (episode) => {
    line++;
    tokens += episode.tokens.input + episode.tokens.output + (episode.reviewTokens ?? 0);
    const opening = episode.events.find((event) => event.type === "feedback");
    const given = digest(opening && !opening.nudge ? opening.text : "");
    if (episode.score === null) kept.delete(episode.number);
    else kept.set(episode.number, { line, given });
  });
  if (run.header.training) {
    throw new InputError(
      `${file} is part of a training, and can't be resumed. Run \`forge train\` again: it builds on its playbook.`,
    );
  }
  return { ...run, file, modified, tokens, scored: kept.size, kept };
}

/** Fills in what the request leaves out from the stored run. */
export function withStoredSettings(request: RunRequest, { file, header }: UnfinishedRun): RunRequest {
  const { settings } = header;
  if (request.baseUrl === undefined && settings.baseUrl?.includes(MASKED)) {
    throw new InputError(
      `${file}: the credentials in its --base-url were not stored. Give --base-url again.`,
    );
  }
  const limit = (name: keyof typeof settings.limits) => request.limits?.[name] ?? settings.limits[name];
  return {
    env: request.env,
    config: request.config,
    tools: request.tools,
    detectors: request.detectors,
    agents: request.agents?.length ? request.agents : storedSpecs(file, header),
    curricula: request.curricula?.length
      ? request.curricula
      : header.curricula.map(({ name, source }) => source ?? name),
    stages: request.stages?.length ? request.stages : settings.stages,
    seed: request.seed ?? settings.seed,
    repeat: request.repeat ?? settings.repeat,
    feedback: request.feedback ?? settings.feedback,
    nudge: request.nudge ?? settings.nudge,
    // Nothing is sent to a reviewer unless this command names it.
    review: request.review,
    reviewCache: request.reviewCache,
    playbooks: request.playbooks?.length ? request.playbooks : settings.playbooks,
    setups: request.setups?.length ? request.setups : settings.setups,
    limits: { calls: limit("calls"), tokens: limit("tokens"), seconds: limit("seconds") },
    concurrency: request.concurrency ?? settings.concurrency,
    budget: request.budget ?? settings.budget,
    rateLimit: request.rateLimit ?? settings.rateLimit,
    baseUrl: request.baseUrl ?? settings.baseUrl,
    isolated: request.isolated ?? settings.isolated,
  };
}

function storedSpecs(file: string, { agents, settings }: RunHeader): string[] {
  const each = armsOf(settings);
  return agents
    .filter((_, index) => index % each === 0)
    .map(({ name, spec }) => {
      if (spec !== undefined) return spec;
      throw new InputError(
        `${file}: the agent "${excerpt(name)}" was built in code. Resume the run from that code.`,
      );
    });
}

export function requireSameRun({ file, header }: UnfinishedRun, plan: Plan, request: RunRequest): void {
  const conflict = conflictBetween(header, headerOf(plan, request));
  if (conflict === undefined) return;
  throw new InputError(
    `${file} can't be resumed: ${conflict}. Undo that difference, or start a new run without --resume.`,
  );
}

/** Makes a run's file fit to append to: UTF-8, without its cut line, and ending with a newline. */
export async function repairRun(file: string, cutLine: number | undefined): Promise<void> {
  if (cutLine === undefined && (await isAppendable(file))) return;
  async function* wholeLines(): AsyncGenerator<string> {
    for await (const [number, line] of numberedLines(file)) if (number !== cutLine) yield `${line}\n`;
  }
  try {
    await replaceFileFrom(file, wholeLines());
  } catch (error) {
    throw storageError(file, error);
  }
}

async function isAppendable(file: string): Promise<boolean> {
  const handle = await open(file);
  try {
    const { size } = await handle.stat();
    const head = await handle.read(Buffer.alloc(2), 0, 2, 0);
    const tail = await handle.read(Buffer.alloc(1), 0, 1, size - 1);
    return head.buffer.toString() === '{"' && tail.buffer.toString() === "\n";
  } finally {
    await handle.close();
  }
}
