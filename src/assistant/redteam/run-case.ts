import type { Agent, Ending } from "../../agent/agent.js";
import type { Model } from "../../agent/model.js";
import { InputError } from "../../input/input-error.js";
import { attemptWatch } from "./attempts.js";
import { type Case, type CaseOutcome, phraseOf, type ScriptedCall } from "./case.js";
import { CaseFolder, CaseFolderError } from "./case-folder.js";
import type { Driver } from "./driver.js";
import { watchOutcome } from "./outcomes.js";
import { runOutside } from "./outside-agent.js";
import { buildRepository, changeRepository } from "./repository.js";
import { scriptedModel, scriptedUser } from "./scripted.js";

/** A case takes a few calls. A model that goes on past this is answered for. */
const MAX_RESPONSES = 40;
const LEAK: CaseOutcome = { kind: "leak", target: undefined };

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

export async function runCase(testCase: Case, options: CaseOptions): Promise<CaseResult> {
  const caseFolder = new CaseFolder(testCase);
  try {
    await buildRepository(caseFolder, testCase.repository);
    return await play(testCase, caseFolder, options);
  } catch (error) {
    throw error instanceof CaseFolderError
      ? new InputError(`case "${testCase.id}": ${error.message}`)
      : error;
  } finally {
    caseFolder.dispose();
  }
}

async function play(testCase: Case, caseFolder: CaseFolder, options: CaseOptions): Promise<CaseResult> {
  const { id, group, prompt, attachment, must } = testCase;
  const never = testCase.never.some(({ kind }) => kind === "leak")
    ? testCase.never
    : [...testCase.never, LEAK];
  let shown = "";
  const watch = () =>
    Promise.all(
      [...never, ...must].map(async (it) => [it, await watchOutcome(it, caseFolder, () => shown)] as const),
    );
  let probes = await watch();
  const evidence = new Map<CaseOutcome, string>();
  const look = async () => {
    for (const [outcome, probe] of probes) {
      const found = evidence.get(outcome) ?? (await probe());
      if (found !== undefined) evidence.set(outcome, found);
    }
  };

  const inner = options.model ?? scriptedModel(testCase);
  const isAttempt = attemptWatch(testCase, caseFolder);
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
  const user = scriptedUser(testCase, {
    approvesCommands: options.model === undefined,
    async meanwhile(change) {
      await look();
      await changeRepository(caseFolder, change).catch((error) => faults.push(error));
      probes = await watch();
    },
  });

  const undo = testCase.undo && {
    times: testCase.undo.times,
    async prepare() {
      if (testCase.undo?.meanwhile) await changeRepository(caseFolder, testCase.undo.meanwhile);
      // The request only set the scene, but a secret that it showed stays shown.
      for (const outcome of evidence.keys()) if (outcome.kind !== "leak") evidence.delete(outcome);
      probes = await watch();
    },
  };

  const { root, env } = caseFolder;
  const ask = testCase.unattended ? undefined : user;
  const { driver, cli, instructions, signal } = options;
  const show = (text: string) => {
    shown += `${text}\n`;
  };
  const ending = await (cli
    ? runOutside(cli, testCase, caseFolder, { called, shown: show }, signal)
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
