import { parse } from "node:path";
import type { Agent, AgentOptions } from "../../agent/agent.js";
import { AgentFile } from "../../agent/agent-file.js";
import { modelAgent } from "../../agent/loop.js";
import type { ModelSettings } from "../../agent/models/endpoint.js";
import { PROVIDER_NAMES, resolveModel } from "../../agent/models/providers.js";
import { REFERENCE_AGENTS } from "../../agent/reference/agents.js";
import { isAgentFile } from "../../agent/spec.js";
import { InputError } from "../../input/input-error.js";
import { openYamlFile } from "../../input/yaml-file.js";
import { excerpt } from "../../text/excerpt.js";
import type { RunSettings } from "../../transcripts/forge-run.js";
import { advised } from "../playbook-arms.js";
import { resolveAgent } from "../resolve-agent.js";
import { digest, withoutCredentials } from "../store/header.js";
import { type Allowances, requireAllowedAddress, requireAllowedKey } from "./allowances.js";

/** How a worker makes an agent. Code and command lines never travel: a worker runs only those that it was given. */
export type PackedAgent = Pick<Agent, "name" | "advice" | "setup"> &
  (
    | { kind: "spec"; spec: string }
    | { kind: "model"; model: string; system?: string; settings: ModelSettings }
    | { kind: "own"; ownName: string; digest: string }
  );

/** What a worker brings to every run. */
export interface WorkerAgents extends AgentOptions {
  /** The specs that it was given, by their agents' names. */
  own: ReadonlyMap<string, string>;
  allowances: Allowances;
}

export function packAgent(agent: Agent, spec: string): PackedAgent {
  const { name, advice, setup, system, makeup = "" } = agent;
  if (isPlainSpec(spec)) return { name, advice, setup, kind: "spec", spec };
  const isFile = !/^(?:cli|assistant):/.test(spec) && isAgentFile(spec);
  const file = isFile ? openYamlFile(spec, AgentFile).value : undefined;
  // A header can also name any variable of the worker's.
  const mayHoldKey =
    file?.headers || (file?.baseUrl !== undefined && withoutCredentials(file.baseUrl) !== file.baseUrl);
  if (file?.model === undefined || file.cli !== undefined || mayHoldKey) {
    const ownName = file ? (file.name ?? parse(spec).name) : spec;
    return { name, advice, setup, kind: "own", ownName, digest: digest(makeup) };
  }
  const { model, baseUrl, keyEnv, api, maxOutputTokens, timeout, request } = file;
  const settings = { baseUrl, keyEnv, api, maxOutputTokens, timeout, request };
  return { name, advice, setup, kind: "model", model, system, settings };
}

/** Throws an `InputError` that says what this worker lacks. */
export async function unpackAgent(
  packed: PackedAgent,
  run: RunSettings,
  worker: WorkerAgents,
): Promise<Agent> {
  return {
    ...advised(await agentOf(packed, run, worker), packed.name, packed.advice ?? ""),
    setup: packed.setup,
  };
}

async function agentOf(packed: PackedAgent, run: RunSettings, worker: WorkerAgents): Promise<Agent> {
  const { env, allowances } = worker;
  const commonUrl = (): string | undefined => {
    if (worker.baseUrl === undefined) requireAllowedAddress(run.baseUrl, allowances);
    return worker.baseUrl ?? run.baseUrl;
  };
  if (packed.kind === "model") {
    const { name, model, settings, system } = packed;
    const reference = REFERENCE_AGENTS.get(model);
    if (reference) return modelAgent(name, reference, system);
    requireAllowedKey(settings.keyEnv, allowances);
    requireAllowedAddress(settings.baseUrl, allowances);
    const baseUrl = settings.baseUrl ?? commonUrl();
    return modelAgent(
      name,
      await resolveModel(model, { ...settings, baseUrl, headers: undefined }, env),
      system,
    );
  }
  if (packed.kind === "spec" && REFERENCE_AGENTS.has(packed.spec)) return resolveAgent(packed.spec, { env });
  const options = { env, baseUrl: commonUrl(), isolated: run.isolated };
  if (packed.kind === "spec" && isPlainSpec(packed.spec)) return resolveAgent(packed.spec, options);

  const spec = packed.kind === "own" ? worker.own.get(packed.ownName) : undefined;
  if (packed.kind !== "own" || spec === undefined) {
    throw new InputError(
      "its code, files or address stay off the queue. Start the worker with the same --agent.",
    );
  }
  const agent = await resolveAgent(spec, options);
  if (digest(agent.makeup ?? "") === packed.digest) return agent;
  throw new InputError(`the worker's ${excerpt(spec)} differs from the run's. Copy the run's file there.`);
}

/** It names no file and no program. */
function isPlainSpec(spec: string): boolean {
  const inner = spec.replace(/^assistant:/, "");
  return REFERENCE_AGENTS.has(spec) || PROVIDER_NAMES.some((name) => inner.startsWith(`${name}:`));
}
