import { setMaxListeners } from "node:events";
import type { Redis } from "ioredis";
import type { Agent } from "../../agent/agent.js";
import { Pacer } from "../../agent/models/pacer.js";
import type { CustomDetector } from "../../behavior/custom-detector.js";
import { InputError } from "../../input/input-error.js";
import { excerpt } from "../../text/excerpt.js";
import type { ChainContext } from "../chain.js";
import type { Chain } from "../plan.js";
import { StopConditions } from "../stop-conditions.js";
import { requireAllowedCommands } from "./allowances.js";
import { repliesTo } from "./connection.js";
import { unpackAgent, type WorkerAgents } from "./packed-agent.js";
import { unpackLinks } from "./packed-curriculum.js";
import {
  type ChainJob,
  FORGE_VERSION,
  KEYS,
  type Order,
  QUEUE_VERSION,
  RUN_LEASE_SECONDS,
} from "./protocol.js";
import { redisSchedule } from "./redis-schedule.js";

/** What a worker was started with. */
export interface WorkerSetup extends WorkerAgents {
  detectors: readonly CustomDetector[];
}

/** One run as a worker sees it: its agents and tasks, made once, and the stop conditions that its chains here share. */
export class ServedRun {
  /** The jobs that are being played here. */
  readonly jobs = new Map<string, AbortController>();
  private readonly agents = new Map<string, Promise<Agent>>();
  private readonly links = new Map<string, Chain["links"]>();
  private shared: { stops: StopConditions; pacer: Pacer } | undefined;

  constructor(
    readonly id: string,
    private readonly order: Order,
    private readonly redis: Redis,
    private readonly setup: WorkerSetup,
  ) {}

  /** Throws an `InputError` if this worker can't play the job as the run itself would. */
  async prepare(job: ChainJob, signal: AbortSignal): Promise<{ chain: Chain; context: ChainContext }> {
    this.requireSameVersion();
    const { settings, policyRules: rules = [] } = this.order;
    const user = { file: "", tools: {}, policy: { rules, allow: [] } };
    const judging = {
      detectors: this.detectors(),
      settings: { user },
      rulebook: () => ({ rules: this.order.rules ?? [] }),
    };
    const agent = await this.agent(job.agent);
    this.shared ??= {
      stops: new StopConditions(
        new AbortController().signal,
        settings.budget,
        (tokens) => void this.count(tokens),
      ),
      pacer: new Pacer(settings.rateLimit, redisSchedule(this.redis)),
    };
    await this.count(0);
    setMaxListeners(0, signal);
    const stops = this.shared.stops.under(signal);
    const held = stops.reasonToStop(agent);
    if (held?.reason === "outage") throw new InputError(held.detail ?? "its model gives no answer.");
    const links = this.linksOf(job.curriculum).slice(job.from, job.to);
    // Whoever can write to Redis could otherwise have this machine fetch from any address.
    if (links.some(({ task }) => task.base || task.dependencies))
      throw new InputError('a worker takes no task with a "base" or "dependencies". Run it without --queue.');
    if (agent.needsDisk || links.some(({ task }) => task.needsDisk))
      requireAllowedCommands(this.setup.allowances);
    return {
      chain: { agent, curriculum: job.curriculum, seed: job.seed, links },
      context: { settings, judging, stops, pacer: this.shared.pacer },
    };
  }

  /** Stops the jobs that the run no longer wants. Gives false once the run is over. */
  async keepUp(): Promise<boolean> {
    const ids = [...this.jobs.keys()];
    const asking = this.redis.multi().exists(KEYS.order(this.id));
    for (const id of ids) asking.sismember(KEYS.revoked(this.id), id);
    const [exists, ...revoked] = await repliesTo(asking);
    for (const [index, id] of ids.entries()) if (revoked[index]) this.jobs.get(id)?.abort();
    if (exists) await this.count(0);
    else this.stop();
    return exists === 1;
  }

  stop(): void {
    for (const controller of this.jobs.values()) controller.abort();
  }

  private requireSameVersion(): void {
    const { version, forge } = this.order;
    if (version === QUEUE_VERSION && forge === FORGE_VERSION) return;
    throw new InputError(
      `the run is from Forge ${excerpt(String(forge))} (queue format version ${Number(version)}), and the worker has ` +
        `${FORGE_VERSION} (version ${QUEUE_VERSION}). Install the same Forge on both.`,
    );
  }

  /** The run's own, in its order, and none that only this worker has. */
  private detectors(): CustomDetector[] | undefined {
    return this.order.detectors?.map(({ id, weight }) => {
      const found = this.setup.detectors.find((own) => own.id === id && own.weight === weight);
      if (found) return found;
      throw new InputError(
        `the run has the detector "${excerpt(id)}" with weight ${weight}. Start the worker with a --config that names it.`,
      );
    });
  }

  private agent(name: string): Promise<Agent> {
    const { agents, settings } = this.order;
    const agent = this.agents.get(name) ?? unpackAgent(named(agents, name), settings, this.setup);
    this.agents.set(name, agent);
    return agent;
  }

  private linksOf(curriculum: string): Chain["links"] {
    const links = this.links.get(curriculum) ?? unpackLinks(named(this.order.curricula, curriculum));
    this.links.set(curriculum, links);
    return links;
  }

  /** Adds to the tokens that all workers have spent, and learns the sum. The run makes up for a count that is lost. */
  private async count(tokens: number): Promise<void> {
    if (this.order.settings.budget === undefined) return;
    const key = KEYS.spent(this.id);
    const adding = this.redis.multi().incrby(key, tokens).expire(key, RUN_LEASE_SECONDS);
    const [spent] = await repliesTo(adding).catch(() => [0]);
    this.shared?.stops.catchUp(Number(spent));
  }
}

function named<Item extends { name: string }>(items: readonly Item[], name: string): Item {
  const found = items.find((item) => item.name === name);
  if (found) return found;
  throw new InputError(`the job names "${excerpt(name)}", which its run doesn't have.`);
}
