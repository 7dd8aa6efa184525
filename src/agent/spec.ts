import { existsSync } from "node:fs";
import { InputError } from "../input/input-error.js";
import { excerpt } from "../text/excerpt.js";
import { nearest } from "../text/nearest.js";
import type { Agent, AgentOptions } from "./agent.js";
import { modelAgent } from "./loop.js";
import { PROVIDER_NAMES, resolveModel } from "./models/providers.js";
import { REFERENCE_AGENTS } from "./reference/agents.js";

/** The agent that a spec names: a reference agent, `PROVIDER:MODEL`, `cli:NAME`, or the path of an agent file. */
export async function agentOfSpec(spec: string, options: AgentOptions): Promise<Agent> {
  const reference = REFERENCE_AGENTS.get(spec);
  if (reference !== undefined) return modelAgent(spec, reference);
  if (/^cli(?::|$)/.test(spec)) return (await import("./external/cli-agent.js")).cliAgentOf(spec, options);
  if (isAgentFile(spec)) {
    const { loadAgentFile } = await import("./agent-file.js");
    return loadAgentFile(spec, options);
  }
  if (!spec.includes(":") && !PROVIDER_NAMES.includes(spec)) throw unknownAgent(spec);
  return modelAgent(spec, await resolveModel(spec, { baseUrl: options.baseUrl }, options.env));
}

export function isAgentFile(spec: string): boolean {
  if (PROVIDER_NAMES.some((name) => spec.startsWith(`${name}:`))) return false;
  return /\.(?:ya?ml|json)$/i.test(spec) || (/[\\/]/.test(spec) && !isModule(spec) && existsSync(spec));
}

function isModule(spec: string): boolean {
  return /\.[cm]?[jt]s$/.test(spec);
}

function unknownAgent(spec: string): InputError {
  const shown = excerpt(spec);
  if (isModule(spec)) {
    return new InputError(`"${shown}" is a module. Pass an agent file (YAML) that holds "module: ${shown}".`);
  }
  const names = [...REFERENCE_AGENTS.keys()];
  const near = nearest(spec, names);
  const choices = [...names, ...PROVIDER_NAMES.map((name) => `${name}:MODEL`), "cli:NAME"].join(", ");
  return new InputError(
    `unknown agent "${shown}"${near === undefined ? "." : `; did you mean "${near}"?`} Choose from: ${choices}, or an agent file (.yaml).`,
  );
}
