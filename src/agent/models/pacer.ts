import { setTimeout as sleep } from "node:timers/promises";

/** Knows when each model may next be asked: in this process, or for every worker of a queue. */
export interface Schedule {
  /** Takes a turn and gives 0, or else gives the milliseconds until there is one. The next is `gapMs` later. */
  take(model: string, gapMs: number): number | Promise<number>;
  hold(model: string, milliseconds: number): void;
}

/** Keeps the requests of many episodes within a rate limit, and makes all of them heed a `retry-after` that one got. */
export class Pacer {
  private readonly gapMs: number;
  private readonly lastInLine = new Map<string, Promise<unknown>>();

  constructor(
    requestsAMinute = Number.POSITIVE_INFINITY,
    private readonly schedule: Schedule = localSchedule(),
  ) {
    this.gapMs = 60_000 / requestsAMinute;
  }

  /** Gives nothing to wait for if the request may go at once. */
  turn(model: string, signal: AbortSignal): Promise<void> | undefined {
    if (this.gapMs === 0) {
      const wait = this.schedule.take(model, 0);
      return wait === 0 ? undefined : untilAborted(this.waitOut(model, signal, wait), signal);
    }
    // First come, first served, and only the first in line asks the schedule.
    const before = this.lastInLine.get(model) ?? Promise.resolve();
    const turn = before.then(() => {
      signal.throwIfAborted();
      return this.waitOut(model, signal, this.schedule.take(model, this.gapMs));
    });
    this.lastInLine.set(
      model,
      turn.catch(() => {}),
    );
    return untilAborted(turn, signal);
  }

  hold(model: string, milliseconds: number): void {
    this.schedule.hold(model, milliseconds);
  }

  private async waitOut(model: string, signal: AbortSignal, first: number | Promise<number>): Promise<void> {
    for (let wait = await first; wait > 0; wait = await this.schedule.take(model, this.gapMs)) {
      await sleep(Math.ceil(wait), undefined, { signal });
    }
  }
}

function localSchedule(): Schedule {
  const free = new Map<string, number>();
  return {
    take(model, gapMs) {
      const now = performance.now();
      const wait = Math.max((free.get(model) ?? 0) - now, 0);
      if (wait === 0 && gapMs > 0) free.set(model, now + gapMs);
      return wait;
    },
    hold(model, milliseconds) {
      free.set(model, Math.max(free.get(model) ?? 0, performance.now() + milliseconds));
    },
  };
}

function untilAborted(work: Promise<void>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
