import { estimateTokens, NoAnswer, systemPromptOf } from "../agent/ask.js";
import { withoutKeys } from "../agent/models/key.js";
import { excerpt } from "../text/excerpt.js";
import { safeLine } from "../text/safe-line.js";
import { Allowance } from "./allowance.js";
import { checkedGroups, type Group, groupingQuestion, type Said } from "./corrections.js";
import { Reviewer, type ReviewerOptions, type ReviewResult } from "./reviewer.js";
import type { Session } from "./session.js";

export interface ReviewOptions extends Partial<ReviewerOptions> {
  /** An agent spec. */
  agent: string;
  /** The most tokens to spend. */
  budget?: number;
  /** How many sessions are with the reviewer at once. */
  concurrency?: number;
  /** Make the plan, and send nothing. It needs no key. */
  dryRun?: boolean;
  /** Ends the review. What is finished stands. */
  signal?: AbortSignal;
  /** Told before any session is sent. */
  onPlan?(plan: ReviewPlan): void;
  onProgress?(done: number, total: number): void;
  /** Told before the corrections that were found are sent to be grouped. */
  onGrouping?(corrections: number, tokens: number): void;
}

/** What a review is about to send, and where. */
export interface ReviewPlan {
  reviewer: string;
  destination: string;
  sessions: number;
  /** An estimate, with the answers. */
  tokens: number;
  /** Sessions that the cache holds all of. */
  cached: number;
  overBudget: number;
  /** Those that will be sent, in order. */
  files: string[];
  /** What else the user should know, such as who pays. */
  notices: string[];
  /** For a dry run: the variables that the real run needs and that are not set. */
  missingKeys: string[];
}

export interface Job {
  /** Safe to print. */
  file: string;
  session: Session;
  forAgent?: boolean;
  /** Called once, also when nothing was sent. */
  done(outcome: ReviewResult): void;
}

type Estimated = Job & { estimate: number };

const CONCURRENCY = 4;
const OVER_BUDGET = "it did not fit the budget";

/** Reviews many sessions under one plan and one budget. */
export class ReviewBatch {
  private readonly allowance: Allowance;

  private constructor(
    private readonly reviewer: Reviewer,
    private readonly options: ReviewOptions,
    private readonly missingKeys: string[],
  ) {
    this.allowance = new Allowance(options.budget);
  }

  /** Throws for a mistake in the spec, so call it before any long work. */
  static async open(options: ReviewOptions): Promise<ReviewBatch> {
    const { agent, env = process.env, dryRun } = options;
    const open = (keys: typeof env) => Reviewer.open(agent, { ...options, env: keys });
    const missing: string[] = [];
    return new ReviewBatch(await (dryRun ? withoutKeys(env, missing, open) : open(env)), options, missing);
  }

  get tokens(): number {
    return this.reviewer.tokens;
  }

  /** The jobs are taken in their order. */
  async run(jobs: readonly Job[]): Promise<ReviewPlan> {
    const { reviewer, options } = this;
    const all = jobs.map((job) => ({ ...job, estimate: reviewer.estimate(job.session) }));
    const fresh = all.filter(({ estimate }) => estimate > 0);
    const chosen = this.allowance.choose(fresh);
    const { name, destination, notices } = reviewer.asker;
    const plan: ReviewPlan = {
      reviewer: safeLine(name),
      destination: safeLine(destination),
      sessions: chosen.length,
      tokens: chosen.reduce((sum, { estimate }) => sum + estimate, 0),
      cached: all.length - fresh.length,
      overBudget: fresh.length - chosen.length,
      files: chosen.map(({ file }) => file),
      notices: [...notices],
      missingKeys: this.missingKeys,
    };
    options.onPlan?.(plan);

    const sent = new Set(options.dryRun ? [] : chosen);
    const held = (): string => (options.dryRun ? "this is a dry run" : OVER_BUDGET);
    for (const job of all)
      if (!sent.has(job)) job.done(await reviewer.review(job.session, { forAgent: job.forAgent, held }));
    await this.send([...sent]);
    return plan;
  }

  /** What the user has had to say more than once, or why that can't be told. */
  async group<Correction extends Said>(
    corrections: readonly Correction[],
  ): Promise<Group<Correction>[] | string> {
    const { reviewer, options } = this;
    if (corrections.length < 2 || options.dryRun) return [];
    const question = groupingQuestion(corrections);
    const known = reviewer.recall(question);
    if (known) return checkedGroups(known, corrections);
    if (options.signal?.aborted) return "interrupted";
    const estimate = estimateTokens(systemPromptOf(question) + question.prompt);
    const share = this.allowance.reserve(estimate);
    if (share === undefined) return OVER_BUDGET;
    options.onGrouping?.(corrections.length, estimate);
    try {
      const answer = await reviewer.ask({ ...question, signal: options.signal, spend: share.spend });
      return checkedGroups(answer, corrections);
    } catch (error) {
      if (!(error instanceof NoAnswer)) throw error;
      return excerpt(error.message, 400);
    }
  }

  private async send(jobs: Estimated[]): Promise<void> {
    const { reviewer, allowance } = this;
    const { signal, concurrency = CONCURRENCY, budget, onProgress } = this.options;
    let finished = 0;
    const review = async ({ session, forAgent, estimate, done }: Estimated): Promise<void> => {
      const share = allowance.reserve(estimate);
      const held = () => (share === undefined || allowance.isSpent ? OVER_BUDGET : undefined);
      done(await reviewer.review(session, { signal, forAgent, spend: share?.spend, held }));
      share?.release();
      onProgress?.(++finished, jobs.length);
    };
    const queue = jobs.values();
    // The first shows how far this model's count is from the estimate, before several are under way.
    if (budget !== undefined && jobs.length > 0) await review(queue.next().value as Estimated);
    const work = async (): Promise<void> => {
      for (const job of queue) await review(job);
    };
    await Promise.all(Array.from({ length: concurrency }, work));
  }
}
