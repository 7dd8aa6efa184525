import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { InputError, messageOf } from "../../input/input-error.js";
import { excerpt } from "../../text/excerpt.js";
import { plural } from "../../text/plural.js";
import type { Play } from "../chain.js";
import type { EarlierWork, RemoteRunner } from "../run.js";
import type { StopConditions } from "../stop-conditions.js";
import { type Connection, repliesTo } from "./connection.js";
import { type JobChannel, JobTracker } from "./job-tracker.js";
import { type Message, readMessage } from "./message.js";
import {
  type ChainJob,
  HEARTBEAT_MS,
  KEYS,
  type Order,
  QUEUE,
  RUN_LEASE_SECONDS,
  WORKER_LEASE_SECONDS,
} from "./protocol.js";

const PATIENCE_SECONDS = 60;
const MESSAGES_A_READ = 200;
const RAISE = `if (tonumber(redis.call("GET", KEYS[1])) or 0) < tonumber(ARGV[1]) then redis.call("SET", KEYS[1], ARGV[1]) end`;

/** A run's side of the queue: it sends the jobs of its `JobTracker`, and tells the tracker what became of them. */
export class Dispatcher implements RemoteRunner, JobChannel {
  private readonly run = randomUUID();
  private readonly redis: Redis;
  /** Its reads block, so it has a connection to itself. */
  private readonly reader: Redis;
  private readonly queue: Queue<ChainJob>;
  private readonly order: string;
  private readonly unsent = new Set<string>();
  private revoked: string[] = [];
  private published: Promise<unknown> = Promise.resolve();
  private workers: number | undefined;
  private trouble = "no answer";
  private patience: NodeJS.Timeout | undefined;
  private closed = false;

  constructor(
    private readonly connection: Connection,
    order: Order,
    readonly chainsAtOnce: number,
    readonly note: (text: string) => void,
  ) {
    this.redis = connection.redis;
    this.reader = this.redis.duplicate().on("error", () => {});
    this.queue = new Queue<ChainJob>(QUEUE.name, { ...QUEUE, connection: this.redis });
    this.queue.on("error", () => {});
    this.order = JSON.stringify(order);
  }

  begin(stops: StopConditions, earlier?: EarlierWork): Play {
    const tracker = new JobTracker(this.run, this, stops, earlier?.has);
    this.patience = setTimeout(() => tracker.fail(this.lostRedis()), PATIENCE_SECONDS * 1000);
    this.published = this.publish(stops).catch(() => {});
    void this.repeat(() => this.read(tracker), 0);
    void this.repeat(() => this.beat(tracker, stops), HEARTBEAT_MS);
    return tracker.play;
  }

  /** A job that can't be added is soon found gone, and sent again. */
  send(id: string, job: ChainJob, again: boolean): void {
    const options = { jobId: id, lifo: again, removeOnComplete: true, removeOnFail: true };
    this.unsent.add(id);
    this.published
      .then(() => (this.closed ? undefined : this.queue.add("chain", job, options)))
      .catch(() => {})
      .finally(() => this.unsent.delete(id));
  }

  revoke(id: string): void {
    this.revoked.push(id);
  }

  /** Workers stop the run's chains within a heartbeat. If Redis is away, its keys expire instead. */
  async close(): Promise<void> {
    const { redis, run } = this;
    this.closed = true;
    clearTimeout(this.patience);
    this.reader.disconnect();
    const cleared = Promise.allSettled([
      redis.del(KEYS.order(run), KEYS.inbox(run), KEYS.revoked(run), KEYS.spent(run)),
      ...this.revoked.map((id) => this.queue.remove(id)),
    ]);
    await Promise.race([cleared, sleep(HEARTBEAT_MS, undefined, { ref: false })]);
    redis.disconnect();
  }

  private async repeat(step: () => Promise<void>, pauseMs: number): Promise<void> {
    while (!this.closed) {
      try {
        await step();
        if (pauseMs > 0) await sleep(pauseMs);
      } catch (error) {
        this.trouble = messageOf(error);
        await sleep(HEARTBEAT_MS);
      }
    }
  }

  private async read(tracker: JobTracker): Promise<void> {
    const inbox = KEYS.inbox(this.run);
    const texts =
      (await this.reader.lpop(inbox, MESSAGES_A_READ)) ?? (await this.reader.blpop(inbox, 5))?.slice(1);
    for (const message of (texts ?? []).map(readMessage)) if (message) tracker.hear(message);
  }

  /** Puts back whatever Redis has lost. */
  private async publish(stops: StopConditions): Promise<void> {
    const { redis, run } = this;
    const revoked = this.revoked.splice(0);
    const update = redis.multi().eval(RAISE, 1, KEYS.spent(run), stops.spent);
    if (revoked.length > 0) update.sadd(KEYS.revoked(run), revoked);
    for (const key of [KEYS.spent, KEYS.revoked, KEYS.order]) update.expire(key(run), RUN_LEASE_SECONDS);
    const hasOrder = (await repliesTo(update)).at(-1) === 1;
    if (!hasOrder && !this.closed) await redis.set(KEYS.order(run), this.order, "EX", RUN_LEASE_SECONDS);
  }

  private async beat(tracker: JobTracker, stops: StopConditions): Promise<void> {
    const { redis, run } = this;
    await this.published;
    await this.publish(stops);
    const sent = tracker.outstanding().filter((id) => !this.unsent.has(id));
    const known = new Set(await this.queue.getRanges(["waiting", "active"], 0, -1));
    const gone = sent.filter((id) => !known.has(id)).map((job): Message => ({ type: "gone", job }));
    const [now] = await redis.time();
    // The first command is a write, so that a Redis which is full or read-only counts as trouble.
    const update = redis.multi().incrby(KEYS.spent(run), 0);
    if (gone.length > 0) update.rpush(KEYS.inbox(run), ...gone.map((message) => JSON.stringify(message)));
    update.expire(KEYS.inbox(run), RUN_LEASE_SECONDS);
    update.zrangebyscore(KEYS.workers, Number(now) - WORKER_LEASE_SECONDS, "+inf");
    const workers = (await repliesTo(update)).at(-1) as string[];
    if (this.closed) return;
    this.patience?.refresh();
    this.trouble = "no answer";
    tracker.weighRefusals(workers);
    this.announce(workers.length);
  }

  private announce(workers: number): void {
    if (workers === this.workers) return;
    this.workers = workers;
    const { address } = this.connection;
    this.note(
      workers === 0
        ? `Waiting for a worker. Start one with: forge worker --queue ${address}`
        : `${plural(workers, "worker")} at ${address}.`,
    );
  }

  private lostRedis(): InputError {
    return new InputError(
      `Redis at ${this.connection.address} has been of no use for ${PATIENCE_SECONDS} s (${excerpt(this.trouble, 200)}). ` +
        "Stored episodes are intact: use --resume, with or without --queue.",
    );
  }
}
