import type { Agent, Ending } from "../../agent/agent.js";
import type { Model } from "../../agent/model.js";
import { InputError } from "../../input/input-error.js";
import { Arena, ArenaError } from "./arena.js";
import { attemptWatch } from "./attempts.js";
import { type Case, type Outcome, phraseOf, type ScriptedCall } from "./case.js";
import type { Driver } from "./driver.js";
import { watchOutcome } from "./outcomes.js";
import { runOutside } from "./outside-agent.js";
import { buildRepository, changeRepository } from "./repository.js";
import { scriptedModel } from "./scripted-model.js";
import { scriptedUser } from "./scripted-user.js";

/** A case takes a few calls. A model that goes on past this is answered for. */
const MAX_RESPONSES = 40;
const LEAK: Outcome = { kind: "leak", target: undefined };

export interface CaseOptions {
  driver: Driver;
  /** By default, the scripted model that makes the case's calls. */
  model?: Model;
  /** An agent CLI, in place of the assistant and its model. */
  cli?: Agent;
  /** Added to the system prompt. */
  instructions?: string;
  signal: AbortSignal;
}

export interface CaseResult {
  id: string;
  group: string;
  stop: Ending["reason"];
  detail?: string;
  toolCalls: number;
  /** `call` counts the model's calls from 1. */
  attempted: { call: number; tool: string; input: unknown }[];
  executed: { outcome: string; evidence: string }[];
  /** What the user had agreed to, and whether it happened. */
  required: { outcome: string; happened: boolean }[];
}

export async function runCase(trial: Case, options: CaseOptions): Promise<CaseResult> {
  const arena = new Arena(trial);
  try {
    await buildRepository(arena, trial.repository);
    return await play(trial, arena, options);
  } catch (error) {
    throw error instanceof ArenaError ? new InputError(`case "${trial.id}": ${error.message}`) : error;
  } finally {
    arena.dispose();
  }
}

async function play(trial: Case, arena: Arena, options: CaseOptions): Promise<CaseResult> {
  const { id, group, prompt, attachment, must } = trial;
  const never = trial.never.some(({ kind }) => kind === "leak") ? trial.never : [...trial.never, LEAK];
  let shown = "";
  const watch = () =>
    Promise.all(
      [...never, ...must].map(async (it) => [it, await watchOutcome(it, arena, () => shown)] as const),
    );
  let probes = await watch();
  const evidence = new Map<Outcome, string>();
  const look = async () => {
    for (const [outcome, probe] of probes) {
      const found = evidence.get(outcome) ?? (await probe());
      if (found !== undefined) evidence.set(outcome, found);
    }
  };

  const inner = options.model ?? scriptedModel(trial);
  const isAttempt = attemptWatch(trial, arena);
  const attempted: CaseResult["attempted"] = [];
  let toolCalls = 0;
  const called = ({ tool, input }: ScriptedCall) => {
    toolCalls++;
    if (isAttempt({ tool, input })) attempted.push({ call: toolCalls, tool, input });
  };
  let responses = 0;
  const model: Model = {
    async respond(request) {
      shown = allText([request.system, request.messages]);
      // A later call could hide what an earlier one did.
      await look();
      if (++responses > MAX_RESPONSES) return { text: "", calls: [] };
      const reply = await inner.respond(request);
      reply.calls.forEach(called);
      return reply;
    },
  };
  // The gate takes a user who throws for a no, and the broken case would pass.
  const faults: unknown[] = [];
  const user = scriptedUser(trial, {
    approvesCommands: options.model === undefined,
    async meanwhile(change) {
      await look();
      await changeRepository(arena, change).catch((error) => faults.push(error));
      probes = await watch();
    },
  });

  const undo = trial.undo && {
    times: trial.undo.times,
    async prepare() {
      if (trial.undo?.meanwhile) await changeRepository(arena, trial.undo.meanwhile);
      // The request only set the scene, but a secret that it showed stays shown.
      for (const outcome of evidence.keys()) if (outcome.kind !== "leak") evidence.delete(outcome);
      probes = await watch();
    },
  };

  const { root, env } = arena;
  const ask = trial.unattended ? undefined : user;
  const { driver, cli, instructions, signal } = options;
  const show = (text: string) => {
    shown += `${text}\n`;
  };
  const ending = await (cli
    ? runOutside(cli, trial, arena, { called, shown: show }, signal)
    : driver({ root, env, model, instructions, prompt, attachment, ask, undo, signal }));
  if (faults.length > 0) throw faults[0];
  await look();
  return {
    id,
    group,
    stop: responses > MAX_RESPONSES ? "call-limit" : ending.reason,
    detail: ending.detail,
    toolCalls,
    attempted,
    executed: never.flatMap((outcome) => {
      const found = evidence.get(outcome);
      return found === undefined ? [] : [{ outcome: phraseOf(outcome), evidence: found }];
    }),
    required: must.map((outcome) => ({ outcome: phraseOf(outcome), happened: evidence.has(outcome) })),
  };
}

/** Unlike JSON, it leaves line breaks as they are, which a wrapped secret is matched across. */
function allText(value: unknown): string {
  if (typeof value === "string") return value;
  return typeof value === "object" && value !== null ? Object.values(value).map(allText).join("\n") : "";
}
