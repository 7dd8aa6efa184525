import type { Lessons } from "../../behavior/feedback.js";
import { InputError } from "../../input/input-error.js";
import { excerpt } from "../../text/excerpt.js";
import { type Play, type Played, skipped } from "../chain.js";
import type { Chain } from "../plan.js";
import type { StopConditions } from "../stop-conditions.js";
import type { Message } from "./message.js";
import type { ChainJob } from "./protocol.js";

/** A task that brings down whichever worker plays it must not go round for ever. */
const MAX_LOSSES = 5;

export interface JobChannel {
  /** `again` for a job that stands in for a lost one. */
  send(id: string, job: ChainJob, again: boolean): void;
  revoke(id: string): void;
  note(text: string): void;
}

/** A job that is out, or whose episodes have not all been asked for. */
interface Entry {
  id: string;
  agent: string;
  to: number;
  /** The index of the only episode that will be taken next. */
  next: number;
  attempt?: string;
  arrived: Played[];
  wake?(): void;
}

/**
 * Decides which episodes count. A chain has one job at a time, and takes its episodes strictly in order. Whatever
 * goes wrong, the job is dropped and a new one starts from the first episode that is missing.
 */
export class JobTracker {
  private readonly out = new Map<string, Entry>();
  private readonly entries = new WeakMap<Chain, Entry>();
  /** By agent, then by worker id. */
  private readonly refusals = new Map<string, Map<string, string>>();
  private readonly givenUp = new Map<string, string>();
  private failure: Error | undefined;
  private issued = 0;

  constructor(
    private readonly run: string,
    private readonly channel: JobChannel,
    private readonly stops: StopConditions,
    /** Whether a resumed run has the episode with this number. */
    private readonly has: (number: number) => boolean = () => false,
  ) {
    stops.signal.addEventListener("abort", () => this.dropAll());
  }

  readonly play: Play = async (chain, index, lessons) => {
    const { agent, seed, links } = chain;
    const { task } = links[index] as Chain["links"][number];
    let entry = this.entries.get(chain);
    for (let losses = 0; ; ) {
      const played = entry?.arrived.shift();
      if (played) return played;
      if (this.failure) throw this.failure;
      if (entry && this.out.has(entry.id)) {
        const awaited = entry;
        await new Promise<void>((wake) => Object.assign(awaited, { wake }));
        continue;
      }
      const lost = entry?.attempt !== undefined && entry.next < entry.to;
      const detail =
        lost && ++losses >= MAX_LOSSES
          ? `The episode lost its worker ${MAX_LOSSES} times.`
          : this.givenUp.get(agent.name);
      const held = this.stops.reasonToStop(agent) ?? (detail && { reason: "outage" as const, detail });
      if (held) {
        this.entries.delete(chain);
        return skipped(task, seed, held);
      }
      entry = this.issue(chain, index, lessons, lost);
    }
  };

  /** The ids of the jobs that Redis should have. */
  outstanding(): string[] {
    return [...this.out.keys()];
  }

  hear(message: Message): void {
    const entry = this.out.get(message.job);
    if (entry === undefined) return;
    if (message.type === "gone") this.drop(entry);
    else if (message.type === "started") entry.attempt ??= message.attempt;
    else if (message.type === "episode") this.take(entry, message);
    else if (message.type === "refused") this.noteRefusal(entry.agent, message);
    else
      this.fail(new InputError(`worker ${excerpt(message.worker.label)}: ${excerpt(message.reason, 600)}`));
  }

  /** Gives up on each agent that every one of these workers has refused. */
  weighRefusals(workers: readonly string[]): void {
    for (const [agent, reasons] of this.refusals) {
      if (workers.length === 0 || !workers.every((id) => reasons.has(id))) continue;
      this.givenUp.set(agent, `No worker can run it: ${reasons.get(workers[0] as string)}`);
      for (const entry of this.out.values()) if (entry.agent === agent) this.drop(entry);
    }
  }

  /** Ends the run, once the episodes that have arrived are stored. */
  fail(error: Error): void {
    this.failure ??= error;
    this.dropAll();
  }

  private issue(chain: Chain, from: number, lessons: Lessons, again: boolean): Entry {
    const { curriculum, seed, links } = chain;
    const agent = chain.agent.name;
    const kept = links.findIndex(({ number }, index) => index > from && this.has(number));
    const to = kept === -1 ? links.length : kept;
    const entry: Entry = { id: `${this.run}-${++this.issued}`, agent, to, next: from, arrived: [] };
    this.out.set(entry.id, entry);
    this.entries.set(chain, entry);
    this.channel.send(entry.id, { run: this.run, agent, curriculum, seed, from, to, lessons }, again);
    return entry;
  }

  private take(entry: Entry, { attempt, index, episode, origin }: Message & { type: "episode" }): void {
    entry.attempt ??= attempt;
    // A client sends a command again when its connection dropped before the reply.
    if (attempt === entry.attempt && index < entry.next) return;
    if (attempt !== entry.attempt || index > entry.next) {
      this.drop(entry);
      return;
    }
    this.stops.spend(episode.tokens.input + episode.tokens.output);
    entry.arrived.push({ episode, origin });
    if (++entry.next === entry.to) this.out.delete(entry.id);
    entry.wake?.();
  }

  /** The job goes out again once it is found gone, and the pause keeps a worker from refusing it in a tight loop. */
  private noteRefusal(agent: string, { worker, reason }: Message & { type: "refused" }): void {
    const reasons = this.refusals.get(agent) ?? new Map<string, string>();
    if (!reasons.has(worker.id))
      this.channel.note(
        `Worker ${excerpt(worker.label)} can't run ${excerpt(agent)}: ${excerpt(reason, 400)}`,
      );
    this.refusals.set(agent, reasons.set(worker.id, reason));
  }

  private drop(entry: Entry): void {
    this.out.delete(entry.id);
    this.channel.revoke(entry.id);
    entry.wake?.();
  }

  private dropAll(): void {
    for (const entry of this.out.values()) this.drop(entry);
  }
}
