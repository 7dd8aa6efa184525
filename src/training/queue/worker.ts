import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { type Job, Worker } from "bullmq";
import type { Redis } from "ioredis";
import { messageOf } from "../../input/input-error.js";
import { excerpt } from "../../text/excerpt.js";
import { maskSecrets } from "../../text/secrets.js";
import type { StoredEpisode } from "../../transcripts/forge-run.js";
import { type ChainContext, type Origin, runChain } from "../chain.js";
import type { Chain } from "../plan.js";
import { repliesTo } from "./connection.js";
import type { Message, WorkerName } from "./message.js";
import {
  type ChainJob,
  HEARTBEAT_MS,
  KEYS,
  QUEUE,
  RUN_LEASE_SECONDS,
  WORKER_LEASE_SECONDS,
} from "./protocol.js";
import { ServedRun, type WorkerSetup } from "./served-run.js";

const LEAVE_MS = 5000;

export interface WorkerOptions extends WorkerSetup {
  concurrency: number;
  /** Hands the chains that are under way back to their runs, and ends the worker. */
  signal: AbortSignal;
  /** After a chain, with the episodes that were played and sent. */
  onPlayed(chain: Chain, episodes: readonly StoredEpisode[]): void;
  note(text: string): void;
}

/** Plays the chains of any run on the queue, and sends each episode to its run as it ends. */
export class ChainWorker {
  readonly name: WorkerName = { id: randomUUID(), label: `${hostname()}/${process.pid}` };
  private readonly runs = new Map<string, ServedRun>();
  private readonly noted = new WeakMap<ServedRun, Set<string>>();

  constructor(
    private readonly redis: Redis,
    private readonly options: WorkerOptions,
  ) {}

  async serve(): Promise<void> {
    const { redis, options } = this;
    const { signal, concurrency } = options;
    await this.beat();
    const worker = new Worker<ChainJob>(QUEUE.name, (job) => this.process(job), {
      connection: redis,
      prefix: QUEUE.prefix,
      concurrency,
      lockDuration: WORKER_LEASE_SECONDS * 1000,
      lockRenewTime: 2 * HEARTBEAT_MS,
      stalledInterval: HEARTBEAT_MS,
      runRetryDelay: HEARTBEAT_MS,
      // BullMQ would play a stalled job from its start. Its run sends a new one, for what is left.
      maxStalledCount: 0,
    });
    // These are lost connections, which are reported elsewhere, and lost jobs, which their runs send again.
    worker.on("error", () => {});

    const stopped = new Promise((resolve) => signal.addEventListener("abort", resolve));
    while (!signal.aborted) await Promise.race([this.beat().then(() => sleep(HEARTBEAT_MS)), stopped]);
    const closed = worker.close();
    for (const run of this.runs.values()) run.stop();
    const left = Promise.allSettled([closed, redis.zrem(KEYS.workers, this.name.id)]);
    await Promise.race([left, sleep(LEAVE_MS, undefined, { ref: false })]);
  }

  private async beat(): Promise<void> {
    const { redis, runs } = this;
    try {
      for (const run of runs.values()) if (!(await run.keepUp())) runs.delete(run.id);
      const now = Number((await redis.time())[0]);
      const update = redis.multi().zadd(KEYS.workers, now, this.name.id);
      await repliesTo(update.zremrangebyscore(KEYS.workers, "-inf", now - RUN_LEASE_SECONDS));
    } catch {
      // A Redis that refuses commands ends each run with its reason. A worker waits for better times.
    }
  }

  private async process({ id = "", data }: Job<ChainJob>): Promise<void> {
    const run = await this.runOf(data.run);
    if (run === undefined || this.options.signal.aborted) return;
    const controller = new AbortController();
    run.jobs.set(id, controller);
    let type: "refused" | "failed" = "refused";
    try {
      const { chain, context } = await run.prepare(data, controller.signal);
      type = "failed";
      await this.play(id, data, chain, context, controller);
    } catch (error) {
      const reason = maskSecrets(messageOf(error));
      this.noteOnce(run, `Can't run ${excerpt(data.agent)}: ${excerpt(reason, 400)}`);
      await this.send(run.id, { type, job: id, worker: this.name, reason });
    } finally {
      run.jobs.delete(id);
    }
  }

  private async play(
    job: string,
    { run, lessons }: ChainJob,
    chain: Chain,
    context: ChainContext,
    controller: AbortController,
  ): Promise<void> {
    const attempt = randomUUID();
    const stop = (): void => controller.abort();
    const played: StoredEpisode[] = [];
    let sent = this.send(run, { type: "started", job, attempt }).catch(stop);
    const report = (stored: StoredEpisode, origin: Origin): void => {
      // What this worker won't play, another may: the run hears nothing of it, and sends it out again.
      if (origin === "skipped" && stored.stop === "outage") stop();
      // Only a resumed run keeps episodes, and it sends no job for those.
      if (controller.signal.aborted || origin === "kept") return;
      const { type, number: index, agent, curriculum, stage, feedback, ...episode } = stored;
      sent = this.send(run, { type, job, attempt, index, episode, origin }).catch(stop);
      if (origin === "ran") played.push({ ...stored, events: [] });
    };
    await runChain(chain, context, report, lessons);
    // The job must outlast its messages, or the run would take them for lost.
    await sent;
    this.options.onPlayed(chain, played);
  }

  /** `undefined` for a run that is over. */
  private async runOf(id: string): Promise<ServedRun | undefined> {
    const { redis, runs } = this;
    if (runs.has(id)) return runs.get(id);
    const order = await redis.get(KEYS.order(id));
    if (order !== null && !runs.has(id))
      runs.set(id, new ServedRun(id, JSON.parse(order), redis, this.options));
    return runs.get(id);
  }

  private send(run: string, message: Message): Promise<unknown> {
    const inbox = KEYS.inbox(run);
    return repliesTo(
      this.redis.multi().rpush(inbox, JSON.stringify(message)).expire(inbox, RUN_LEASE_SECONDS),
    );
  }

  private noteOnce(run: ServedRun, text: string): void {
    const noted = this.noted.get(run) ?? new Set();
    if (!noted.has(text)) this.options.note(text);
    this.noted.set(run, noted.add(text));
  }
}
