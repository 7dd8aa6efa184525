import manifest from "../../../package.json" with { type: "json" };
import type { Lessons } from "../../behavior/feedback.js";
import type { Rule } from "../../behavior/rulebook/rule.js";
import type { RunHeader, RunSettings } from "../../transcripts/forge-run.js";
import type { PackedAgent } from "./packed-agent.js";
import type { PackedCurriculum } from "./packed-curriculum.js";

/**
 * The run's file is the only record. Redis holds nothing that the run can't put there again, so it needs no
 * persistence. Every version must keep `KEYS`, a job's `run`, an order's `version` and `forge`, and the `refused`
 * message as they are: they let one version turn down another by name.
 */
export const QUEUE_VERSION = 2;
export const FORGE_VERSION: string = manifest.version;

/** The events stream is BullMQ's, and nothing here reads it. */
export const QUEUE = { name: "chains", prefix: "forge", streams: { events: { maxLen: 100 } } } as const;

export const KEYS = {
  /** Worker ids, scored by the second of Redis's clock at which each was last heard. */
  workers: "forge:workers",
  pace: (model: string) => `forge:pace:${model}`,
  /** An `Order`. Once it is gone, workers drop the run's jobs. */
  order: (run: string) => `forge:run:${run}:order`,
  /** A list of `Message`s for the run. */
  inbox: (run: string) => `forge:run:${run}:inbox`,
  /** A set of the jobs whose episodes the run no longer takes. */
  revoked: (run: string) => `forge:run:${run}:revoked`,
  spent: (run: string) => `forge:run:${run}:spent`,
} as const;

export const HEARTBEAT_MS = 1000;
/** A worker that has been silent for this long has lost its jobs. */
export const WORKER_LEASE_SECONDS = 8;
/** So long do a run's keys outlive a process that was killed. */
export const RUN_LEASE_SECONDS = 30;

/** All that a worker needs to play any chain of a run. It holds no key. */
export interface Order {
  version: number;
  forge: string;
  agents: PackedAgent[];
  curricula: PackedCurriculum[];
  settings: RunSettings;
  detectors?: RunHeader["detectors"];
  policyRules?: RunHeader["policyRules"];
  rules?: readonly Rule[];
}

/** One chain, or what is left of it: the links from `from` up to, and without, `to`. */
export interface ChainJob {
  run: string;
  agent: string;
  curriculum: string;
  seed: number;
  from: number;
  to: number;
  lessons: Lessons;
}
