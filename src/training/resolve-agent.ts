import type { Agent, AgentOptions } from "../agent/agent.js";
import { agentOfSpec } from "../agent/spec.js";

/** The agent that any `--agent` spec names. The assistant is loaded only when a spec names it. */
export async function resolveAgent(spec: string, options: AgentOptions): Promise<Agent> {
  if (!spec.startsWith("assistant:")) return agentOfSpec(spec, options);
  const { assistantAgent } = await import("../assistant/agent.js");
  const { resolveAssistant } = await import("../assistant/model-spec.js");
  const { model, instructions } = await resolveAssistant(spec, options);
  return assistantAgent(spec, model, instructions);
}
