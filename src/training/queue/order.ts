import type { Plan } from "../plan.js";
import { type RunRequest, requestedAgents } from "../request.js";
import { headerOf } from "../store/header.js";
import { packAgent } from "./packed-agent.js";
import { packCurriculum } from "./packed-curriculum.js";
import { FORGE_VERSION, type Order, QUEUE_VERSION } from "./protocol.js";

/** The request's agents must be specs: one that was built in code can't travel. */
export function orderOf(plan: Plan, request: RunRequest): Order {
  const specs = requestedAgents(request) as readonly string[];
  const armsEach = plan.agents.length / specs.length;
  const { settings, detectors, policyRules } = headerOf(plan, request);
  return {
    version: QUEUE_VERSION,
    forge: FORGE_VERSION,
    agents: plan.agents.map((agent, index) =>
      packAgent(agent, specs[Math.floor(index / armsEach)] as string),
    ),
    curricula: plan.curricula.map(packCurriculum),
    settings,
    detectors,
    policyRules,
    rules: request.rules,
  };
}
