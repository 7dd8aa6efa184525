import type { AgentOptions } from "../agent/agent.js";
import { DEFAULT_SYSTEM_PROMPT } from "../agent/loop.js";
import type { Model } from "../agent/model.js";
import { REFERENCE_AGENTS } from "../agent/reference/agents.js";
import { agentOfSpec } from "../agent/spec.js";
import { InputError } from "../input/input-error.js";
import { excerpt } from "../text/excerpt.js";

/** The model of `PROVIDER:MODEL` or an agent file, with or without `assistant:`, and what the file adds to the prompt. */
export async function resolveAssistant(
  spec: string,
  options: AgentOptions,
): Promise<{ model: Model; modelName: string; instructions: string }> {
  const inner = spec.replace(/^(?:assistant:)+/, "");
  const agent = inner === "" ? undefined : await agentOfSpec(inner, options);
  if (agent?.model !== undefined && ![...REFERENCE_AGENTS.values()].includes(agent.model)) {
    const added = [agent.system?.replace(DEFAULT_SYSTEM_PROMPT, ""), agent.advice];
    return { model: agent.model, modelName: agent.name, instructions: added.join("\n\n").trim() };
  }
  throw new InputError(
    `"${excerpt(spec)}" names no model that can use the assistant's tools. Give PROVIDER:MODEL, or an agent file with such a "model".`,
  );
}
