import type { Assignment, Ending } from "./agent.js";
import type { Pace, Usage } from "./model.js";

/** setTimeout fires at once when given more. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Counts one episode's calls, tokens and time against its limits, for every kind of agent. */
export class EpisodeLimits {
  private readonly controller = new AbortController();
  /** Aborts at the time limit, or when the episode is ended from outside. */
  readonly signal: AbortSignal = this.controller.signal;
  /** The run's pacer, with the clock stopped while the episode waits for its turn. */
  readonly pace: Pace | undefined;
  /** Set once the tokens have run out. The reply that crosses that limit may still be the final one. */
  spent: Ending | undefined;
  private calls = 0;
  private tokens = 0;
  private stoppedMs = 0;
  private deadline: number;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly assignment: Pick<Assignment, "limits" | "signal" | "pacer" | "spend">) {
    const { limits, signal, pacer } = assignment;
    this.deadline = this.now() + limits.seconds * 1000;
    this.extend(0);
    signal?.addEventListener("abort", this.abort);
    this.pace = pacer && {
      now: this.now,
      hold: (model, milliseconds) => pacer.hold(model, milliseconds),
      turn: (model) => {
        const wait = pacer.turn(model, this.signal);
        return wait && this.offTheClock(wait);
      },
    };
  }

  /** The episode's clock, in milliseconds. */
  readonly now = (): number => Date.now() - this.stoppedMs;

  /** Counts a call, and gives the ending if it is one too many. */
  countCall(): Ending | undefined {
    return ++this.calls > this.assignment.limits.calls ? { reason: "call-limit" } : undefined;
  }

  /** All of it goes on the run's budget, and all but `exempt` tokens on the episode's limit. */
  countTokens(usage: Usage, exempt = 0): void {
    this.tokens += usage.inputTokens + usage.outputTokens - exempt;
    if (!this.assignment.spend(usage)) this.spent = { reason: "budget" };
    if (this.tokens >= this.assignment.limits.tokens) this.spent = { reason: "token-limit" };
  }

  /** Why the episode must end at once, if it must. */
  ending(): Ending | undefined {
    if (this.assignment.signal?.aborted) return { reason: "interrupted" };
    return this.signal.aborted ? { reason: "time-limit" } : undefined;
  }

  /** Moves the time limit back. */
  extend(milliseconds: number): void {
    clearTimeout(this.timer);
    this.deadline += milliseconds;
    this.timer = setTimeout(this.abort, Math.min(Math.max(this.deadline - this.now(), 0), MAX_TIMER_MS));
  }

  release(): void {
    clearTimeout(this.timer);
    this.assignment.signal?.removeEventListener("abort", this.abort);
  }

  private readonly abort = (): void => this.controller.abort();

  private async offTheClock(wait: Promise<void>): Promise<void> {
    const stopped = Date.now();
    clearTimeout(this.timer);
    try {
      await wait;
    } finally {
      this.stoppedMs += Date.now() - stopped;
      this.extend(0);
    }
  }
}
