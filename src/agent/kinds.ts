import type { Agent, AgentOptions } from "./agent.js";

/** Resolvers of `KIND:…` specs whose agents live in folders that this one may not import. */
export const AGENT_KINDS = new Map<string, (spec: string, options: AgentOptions) => Promise<Agent>>();
