import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { AgentOptions } from "../agent/agent.js";
import {
  type Asker,
  estimateTokens,
  NoAnswer,
  openAsker,
  type Question,
  systemPromptOf,
} from "../agent/ask.js";
import type { Reviewed } from "../behavior/reviewed.js";
import { excerpt } from "../text/excerpt.js";
import { safeValue } from "../text/safe-value.js";
import { ownPackage } from "../workspace/own-package.js";
import { ANSWER, type Answer, answerFor } from "./answer.js";
import { AnswerCache } from "./cache.js";
import { AnswerChecker, type Notes } from "./check-answer.js";
import { type Part, Splitter } from "./parts.js";
import type { Session } from "./session.js";

export interface ReviewerOptions extends AgentOptions {
  /** A folder in which to keep the answers. Without one, nothing is stored. */
  cache?: string;
  /** The cache can't be written. The review goes on. */
  onCacheFault?(error: unknown): void;
}

export interface ReviewControls extends Pick<Question<unknown>, "signal" | "spend"> {
  /** The findings will be an agent's feedback. */
  forAgent?: boolean;
  /** Why nothing more may be sent, if that is so. Answers in the cache are still used. */
  held?(): string | undefined;
}

export interface ReviewResult {
  reviewed: Reviewed;
  notes: Notes;
  /** Spent on it now. */
  tokens: number;
  /** Why some of it, or all, is not reviewed. */
  failure?: { kind: NoAnswer["kind"] | "held"; reason: string };
}

const ANSWER_TOKENS_A_REQUEST = 300;
/** Each outage has been through the provider's retries already. */
const MAX_FAILURES_IN_A_ROW = 3;
/** The sizes to try a part at, for a model that can't take or finish it. */
const SCALES = [1, 1 / 3, 1 / 9];

export function readPrompt(name: string): string {
  return readFileSync(join(ownPackage(), "prompts", `${name}.md`), "utf8").trim();
}

/** Has a model read sessions, part by part, and keeps each answer as it comes. */
export class Reviewer {
  private readonly system = readPrompt("review");
  private readonly wholeSystem = systemPromptOf({ system: this.system, schema: ANSWER });
  private failuresInARow = 0;
  private down: NoAnswer | undefined;
  /** All that it has spent. */
  tokens = 0;

  private constructor(
    readonly asker: Asker,
    private readonly cache: AnswerCache,
  ) {}

  static async open(spec: string, options: ReviewerOptions): Promise<Reviewer> {
    return new Reviewer(await openAsker(spec, options), new AnswerCache(options.cache, options.onCacheFault));
  }

  /** About how many tokens a review would take. Zero if the cache holds all of it. */
  estimate(session: Session): number {
    const splitter = new Splitter(session);
    let tokens = 0;
    for (let from = 0; from < splitter.stretches.length; ) {
      const known = this.known(splitter, from);
      const part = known?.part ?? splitter.bestFrom(from);
      if (known === undefined) {
        const answer = requestsIn(splitter, part).length * ANSWER_TOKENS_A_REQUEST;
        tokens += estimateTokens(this.wholeSystem + splitter.promptOf(part)) + answer;
      }
      from = part.to;
    }
    return tokens;
  }

  /** A failure of the model's is part of the outcome, beside what the parts before it found. */
  async review(session: Session, controls: ReviewControls = {}): Promise<ReviewResult> {
    const splitter = new Splitter(session);
    const checker = new AnswerChecker(session, controls.forAgent === true);
    let tokens = 0;
    let failure: ReviewResult["failure"];
    const spend = (spent: number): boolean => {
      tokens += spent;
      return controls.spend?.(spent) ?? true;
    };
    for (let from = 0; from < splitter.stretches.length && failure === undefined; ) {
      const got = this.known(splitter, from) ?? (await this.fetch(splitter, from, { ...controls, spend }));
      if ("reason" in got) failure = got;
      else {
        checker.take(got.answer, splitter.stretchesIn(got.part));
        from = got.part.to;
      }
    }
    const { faults, fine, notes } = checker;
    return { reviewed: { faults, fine, whole: failure === undefined }, notes, tokens, failure };
  }

  /** Any other question. Its answer is kept for `recall`. Throws `NoAnswer`. */
  ask<Reply>(question: Question<Reply>): Promise<Reply> {
    return this.send(this.keyOf(question.system, question.prompt), question);
  }

  recall<Reply>({ system, prompt, schema }: Question<Reply>): Reply | undefined {
    return this.cache.get(this.keyOf(system, prompt), schema);
  }

  /** A session that has grown is split where it was before, so that only the rest is new. */
  private known(splitter: Splitter, from: number): { part: Part; answer: Answer } | undefined {
    for (const part of splitter.partsFrom(from)) {
      const answer = this.cache.get(this.keyOf(this.wholeSystem, part.digest), ANSWER);
      if (answer) return { part, answer };
    }
    return undefined;
  }

  private async fetch(
    splitter: Splitter,
    from: number,
    { signal, spend, held }: ReviewControls,
  ): Promise<{ part: Part; answer: Answer } | NonNullable<ReviewResult["failure"]>> {
    let failed: NoAnswer | undefined;
    let tried: string | undefined;
    let paid = 0;
    const count = (tokens: number): boolean => {
      paid += tokens;
      return spend?.(tokens) ?? true;
    };
    for (const scale of SCALES) {
      const part = splitter.bestFrom(from, scale);
      const prompt = splitter.promptOf(part, scale);
      if (prompt === tried) continue;
      tried = prompt;
      const reason = held?.();
      if (reason !== undefined) return { kind: "held", reason };
      const question = {
        system: this.system,
        prompt,
        schema: answerFor(requestsIn(splitter, part)),
        signal,
        spend: count,
      };
      try {
        return { part, answer: await this.send(this.keyOf(this.wholeSystem, part.digest), question) };
      } catch (error) {
        if (!(error instanceof NoAnswer)) throw error;
        failed = error;
        if (error.kind !== "too-long") break;
      }
    }
    const { kind, message } = failed as NoAnswer;
    // A reply that is cut off at every size is paid for. A prompt that is turned away is not, and a shorter session may fit.
    if (kind === "too-long" && paid > 0) this.noteFailure(kind, message);
    return {
      kind,
      reason: kind === "interrupted" ? message : `the reviewer failed: ${excerpt(message, 400)}`,
    };
  }

  private async send<Reply>(key: string, question: Question<Reply>): Promise<Reply> {
    if (this.down) throw this.down;
    const spend = (tokens: number): boolean => {
      this.tokens += tokens;
      return question.spend?.(tokens) ?? true;
    };
    try {
      const answer = safeValue(await this.asker.ask({ ...question, spend }));
      this.failuresInARow = 0;
      this.cache.set(key, answer);
      return answer;
    } catch (error) {
      if (!(error instanceof NoAnswer) || error.kind === "interrupted" || error.kind === "too-long")
        throw error;
      this.noteFailure(error.kind, error.message);
      throw error;
    }
  }

  /** A model that can't give a usable answer would otherwise be paid for every session. */
  private noteFailure(kind: NoAnswer["kind"], message: string): void {
    if (kind === "down" || ++this.failuresInARow >= MAX_FAILURES_IN_A_ROW)
      this.down = new NoAnswer("down", message);
  }

  private keyOf(system: string, material: string): string {
    return JSON.stringify([this.asker.makeup, system, material]);
  }
}

function requestsIn(splitter: Splitter, part: Part): number[] {
  return [...new Set(splitter.stretchesIn(part).map(({ request }) => request.number))];
}
