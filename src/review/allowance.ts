export interface Share {
  /** Returns false once the budget is spent. */
  spend(tokens: number): boolean;
  release(): void;
}

/** Keeps reviews that run side by side within one budget, by setting each one's estimate aside before it starts. */
export class Allowance {
  private spent = 0;
  private reserved = 0;
  /** Of the reviews that have ended. */
  private readonly settled = { estimated: 0, spent: 0 };

  constructor(private readonly budget = Number.POSITIVE_INFINITY) {}

  get isSpent(): boolean {
    return this.spent >= this.budget;
  }

  /** In order, passing over any that is too large for what is left. */
  choose<Job extends { estimate: number }>(jobs: readonly Job[]): Job[] {
    let left = this.budget;
    return jobs.filter(({ estimate }) => {
      if (estimate > left) return false;
      left -= estimate;
      return true;
    });
  }

  /** Nothing if it doesn't fit. A model that has used more than was estimated is expected to do so again. */
  reserve(estimate: number): Share | undefined {
    const { settled } = this;
    let held = estimate * Math.max(1, settled.spent / settled.estimated || 1);
    if (this.spent + this.reserved + held > this.budget) return undefined;
    this.reserved += held;
    let used = 0;
    return {
      spend: (tokens) => {
        used += tokens;
        this.spent += tokens;
        this.reserved -= Math.min(held, tokens);
        held -= Math.min(held, tokens);
        return !this.isSpent;
      },
      release: () => {
        this.reserved -= held;
        settled.estimated += estimate;
        settled.spent += used;
      },
    };
  }
}
