import { excerpt } from "../../text/excerpt.js";
import type { TraceEvent } from "../../trace/events.js";
import type { Assignment, Ending } from "../agent.js";
import { EpisodeLimits } from "../episode-limits.js";
import type { Usage } from "../model.js";
import { isContextOverflow } from "../models/read-answer.js";
import type { Activity } from "./cli.js";

/** Some CLIs retry for ever. */
const MAX_FAULTS_IN_A_ROW = 8;
const REFUSED_LOGIN =
  /\b40[13]\b|\/login|not logged in|unauthori[sz]ed|authentication|\bcredentials\b|missing environment variable|(?:invalid|incorrect|missing) api.key|api key not valid/i;
const NO_ANSWER = "it ended with no answer from its model";
const NO_TOKENS: Usage = { inputTokens: 0, outputTokens: 0, cachedTokens: 0 };

/** Holds an agent that runs its own loop to an episode's limits, and tells its failures from its provider's. */
export class Supervisor {
  /** Aborts when the agent must be ended. */
  readonly signal: AbortSignal;
  /** Its model has answered at least once. */
  answered = false;
  private readonly halter = new AbortController();
  private readonly limits: EpisodeLimits;
  private halted: Ending | undefined;
  private ownStop: Ending | undefined;
  private readonly requests = new Map<unknown, Usage>();
  private charged = NO_TOKENS;
  private readonly atWork = new Set<unknown>();
  private lastActive = Date.now();
  private faults: string[] = [];

  constructor(
    private readonly title: string,
    private readonly assignment: Assignment,
  ) {
    this.limits = new EpisodeLimits(assignment);
    this.signal = AbortSignal.any([this.limits.signal, this.halter.signal]);
  }

  /** The episode has its own prompt and stop. A later message to the agent comes from a hook, not a person. */
  readonly event = (event: TraceEvent): void => {
    const { emit, prompt } = this.assignment;
    if (event.thread !== undefined || (event.type !== "user" && event.type !== "stop")) emit(event);
    else if (event.type === "stop") this.ownStop = { reason: event.reason, detail: event.detail };
    else if (!event.text.includes(prompt.trim())) emit({ type: "context", text: event.text });
    if (event.type !== "call") return;
    const over = this.limits.countCall() ?? this.limits.spent;
    if (over) this.halt(over);
  };

  activity({ answered, finished = [], fault }: Activity): void {
    if (fault !== undefined) {
      const hopeless = REFUSED_LOGIN.test(fault) || this.faults.length + 1 >= MAX_FAULTS_IN_A_ROW;
      this.faults.push(fault);
      if (hopeless) this.halt(this.failure(fault));
      return;
    }
    if (answered !== undefined) {
      if (this.faults.length > 0) this.limits.extend(Date.now() - this.lastActive);
      this.faults = [];
      this.answered = true;
      for (const id of answered) this.atWork.add(id);
    }
    for (const id of finished) this.atWork.delete(id);
    this.lastActive = Date.now();
  }

  tokens({ request, ...usage }: Usage & { request?: unknown }): void {
    if (request !== undefined) this.requests.set(request, usage);
    const known = request === undefined ? [usage] : [...this.requests.values()];
    const { charged } = this;
    const total = (name: keyof Usage) =>
      Math.max(
        charged[name],
        known.reduce((sum, it) => sum + it[name], 0),
      );
    const all = perKind(total);
    this.charged = all;
    const added = perKind((name) => all[name] - charged[name]);
    // A CLI sends its long system prompt with every request, which would use up the limit in a few calls.
    this.limits.countTokens(added, added.cachedTokens);
  }

  /** The agent says how its turn ended, and goes on running. */
  conclude(ending: Ending): void {
    if (this.answered || ending.reason !== "done") this.halt(ending);
    else this.halt(this.outage(NO_ANSWER, false));
  }

  /** No reader knew its transcript. Scoring that would take an agent that worked for one that did nothing. */
  unread(reason: string): void {
    if (this.answered) this.halt(this.outage(`Forge can't read this version's transcript: ${reason}`, true));
  }

  halt(ending: Ending): void {
    if (!this.signal.aborted) this.halted = ending;
    this.halter.abort();
  }

  /** `trouble` is what is known against the process: how it exited, and its last words. */
  ending(trouble: string | undefined): Ending {
    const outside = this.limits.ending();
    const fault = this.faults.at(-1);
    if (outside?.reason === "interrupted") return outside;
    if (this.halted) return this.halted;
    if (outside) return this.timedOut(fault) ?? outside;
    const { ownStop } = this;
    if (ownStop && ["refusal", "token-limit", "call-limit", "budget"].includes(ownStop.reason))
      return ownStop;
    if (fault !== undefined) return this.failure(fault);
    if (!this.answered) return this.outage(trouble ?? NO_ANSWER, !!trouble);
    if (ownStop?.reason === "outage" && ownStop.detail) return this.failure(ownStop.detail);
    return trouble === undefined ? { reason: "done" } : { reason: "crash", detail: this.detail(trouble) };
  }

  release(): void {
    this.limits.release();
  }

  private timedOut(fault: string | undefined): Ending | undefined {
    if (fault !== undefined) return this.failure(fault);
    const waited = this.atWork.size === 0 ? (Date.now() - this.lastActive) / 1000 : 0;
    if (this.answered && waited < this.assignment.limits.seconds / 2) return undefined;
    return this.outage(`no answer from its model in ${Math.round(waited)} s`, false);
  }

  private failure(fault: string): Ending {
    if (isContextOverflow(fault)) return { reason: "token-limit", detail: this.detail(fault) };
    if (!REFUSED_LOGIN.test(fault)) return this.outage(fault, false);
    const { detail } = this.outage(fault, true);
    const wayOut = `Log in to ${this.title} or set its key; with --isolated only a key counts.`;
    return { reason: "outage", detail: `${detail} ${wayOut}`, permanent: true };
  }

  private outage(cause: string, permanent: boolean): Ending {
    return { reason: "outage", detail: this.detail(cause), permanent };
  }

  private detail(cause: string): string {
    return `${this.title}: ${excerpt(cause, 400)}`;
  }
}

function perKind(tokens: (name: keyof Usage) => number): Usage {
  return {
    inputTokens: tokens("inputTokens"),
    outputTokens: tokens("outputTokens"),
    cachedTokens: tokens("cachedTokens"),
  };
}
