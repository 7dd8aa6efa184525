import type { Agent, Ending } from "../agent/agent.js";
import type { Episode } from "../transcripts/forge-run.js";

/** Each outage has been through the provider's retries already. */
const MAX_OUTAGES_IN_A_ROW = 3;

/** What stops a run from starting more episodes: an interrupt, a spent budget, an agent that is down. */
export class StopConditions {
  private state = {
    spent: 0,
    outagesInARow: new Map<Agent, number>(),
    down: new Map<Agent, string | undefined>(),
  };

  constructor(
    readonly signal: AbortSignal,
    private readonly budget = Number.POSITIVE_INFINITY,
    private readonly onSpend?: (tokens: number) => void,
  ) {}

  get spent(): number {
    return this.state.spent;
  }

  /** Returns false once the budget is spent. */
  readonly spend = (tokens: number): boolean => {
    this.state.spent += tokens;
    this.onSpend?.(tokens);
    return this.state.spent < this.budget;
  };

  /** Takes in the run's total as another process has counted it. */
  catchUp(spent: number): void {
    this.state.spent = Math.max(this.state.spent, spent);
  }

  /** The same conditions, for chains that have an interrupt of their own. */
  under(signal: AbortSignal): StopConditions {
    const stops = new StopConditions(signal, this.budget, this.onSpend);
    stops.state = this.state;
    return stops;
  }

  note(agent: Agent, { stop, detail, permanent }: Episode): void {
    const { outagesInARow, down } = this.state;
    const outages = stop === "outage" ? (outagesInARow.get(agent) ?? 0) + 1 : 0;
    outagesInARow.set(agent, outages);
    if (permanent || outages >= MAX_OUTAGES_IN_A_ROW) down.set(agent, detail);
  }

  /** Why this agent may not start an episode, if it may not. */
  reasonToStop(agent: Agent): Ending | undefined {
    const { spent, down } = this.state;
    if (down.has(agent)) return { reason: "outage", detail: down.get(agent) };
    if (this.signal.aborted) return { reason: "interrupted" };
    return spent < this.budget ? undefined : { reason: "budget" };
  }
}
