import type { ToolCall } from "../../agent/model.js";
import { messageOf } from "../../input/input-error.js";
import type { ConsentAnswerEvent } from "../../trace/events.js";
import { ToolError, type ToolResult } from "../../workspace/tool.js";
import { type Draft, hashOf } from "../consent/draft.js";
import { isYes } from "../consent/typed-yes.js";
import type { Answer, Question, User } from "../consent/user.js";
import type { Log } from "../conversation/log.js";
import { type ActionResult, type Proposal, Refusal, refuseIfOff } from "./proposal.js";

export type Consent = Pick<ConsentAnswerEvent, "answer" | "words">;

/** Works an action out from the state of things as they are now. */
export type Propose = () => Promise<Proposal>;

type OnApproved = () => Promise<void>;

export const NOT_RUN = {
  declined: "The user declined, so this was not run. Don't send it again unless they ask.",
  cancelled: "The question was closed with no answer, so this was not run.",
  unasked:
    "There is nobody to ask, so this draft was shown and not run. Nothing has changed. Don't send it again.",
};

/** How often a lone "y" at tier 3 gets the question again, before it counts as a no. */
const MAX_REPEATS = 2;

/** The only way from a model's call to an action of tier 2 or 3. */
export class Gate {
  /** Each approval is spent by one run. */
  private readonly consents = new WeakMap<Draft, Consent>();
  /** Commands that the user has allowed, word for word. Nothing on the disk can add to them, so a restart ends them. */
  private readonly allowed = new Set<string>();

  constructor(
    private readonly log: Log,
    private readonly user: User | undefined,
  ) {}

  /** Drafts one action, asks, and takes it if the answer is yes. `first` is the action, if it was just worked out. */
  async pass(call: ToolCall, propose: Propose, signal: AbortSignal, first?: Proposal): Promise<ToolResult> {
    const draft = draftOf(call, first ?? (await propose()));
    await this.ask([draft], signal);
    return this.carryOut(draft, propose, signal);
  }

  /**
   * Tier 2 drafts that follow each other make one question. A tier 3 draft is always alone. `onApproved` hears of
   * approvals that come while other drafts still wait, so that a stop there doesn't cost them.
   */
  async ask(drafts: readonly Draft[], signal: AbortSignal, onApproved?: OnApproved): Promise<void> {
    const questions: { tier: 2 | 3; drafts: Draft[] }[] = [];
    for (const draft of drafts) {
      const last = questions.at(-1);
      if (this.wasDeclined(draft)) this.consents.set(draft, { answer: "declined" });
      else if (this.allowed.has(allowanceFor(draft) ?? "")) {
        this.log.emit({ type: "draft", draft });
        this.record(draft, { answer: "approved" }, "allowed");
      } else if (last?.tier === 2 && draft.tier === 2) last.drafts.push(draft);
      else questions.push({ tier: draft.tier, drafts: [draft] });
    }
    for (const [at, question] of questions.entries()) {
      if (at > 0 && !signal.aborted) await onApproved?.();
      if (!signal.aborted) await this.put(question, signal, onApproved);
    }
  }

  get gathersEdits(): boolean {
    return this.user?.reviewsTurns === true;
  }

  isApproved(draft: Draft): boolean {
    return this.consents.get(draft)?.answer === "approved";
  }

  /** False for a draft that must always be asked about. */
  allow(draft: Draft): boolean {
    const allowance = allowanceFor(draft);
    if (allowance !== undefined) this.allowed.add(allowance);
    return allowance !== undefined;
  }

  /** The action is worked out a second time, and runs only if it is still the one that was approved. `why` it may not be. */
  async carryOut(
    draft: Draft,
    propose: Propose,
    signal: AbortSignal,
    why = `${STALE[draft.kind]} changed after it was drafted`,
  ): Promise<ToolResult> {
    const { answer, words } = this.consents.get(draft) ?? { answer: "cancelled" };
    this.consents.delete(draft);
    if (answer !== "approved") return denied(NOT_RUN[answer] + quoted(words));
    const fresh = await propose().catch((error) => {
      if (error instanceof ToolError || error instanceof Refusal) return undefined;
      throw error;
    });
    if (signal.aborted) return denied("The user stopped the turn before this ran.");
    const { hash, title } = draft;
    if (fresh === undefined || proposalHash(fresh) !== hash) {
      const detail = `"${title}" was not run: ${why}.`;
      this.log.emit({ type: "lapsed", hash, detail });
      return denied(`${detail} Look at how things stand now, and draft it again.`);
    }
    const { result, done, applied, failure } = await fresh.run(signal).catch((error): ActionResult => {
      const failure = `"${title}" failed: ${messageOf(error)}`;
      return { result: { output: failure, isError: true }, failure };
    });
    if (done)
      this.log.emit({
        type: "executed",
        draft: { ...draft, ...applied },
        ...done,
        ...(failure && { failed: true }),
      });
    if (failure) this.log.emit({ type: "failed", hash, detail: failure });
    return { ...result, output: result.output + quoted(words) };
  }

  /** Asking again after a plain no would wear the user down. */
  wasDeclined({ hash }: Draft): boolean {
    return this.log.request.some(
      (event) =>
        event.type === "consent-answer" &&
        event.draft === hash &&
        event.answer === "declined" &&
        /^(?:no?)?[.!]?$/i.test(event.words ?? ""),
    );
  }

  private async put(question: Question, signal: AbortSignal, onApproved?: OnApproved): Promise<void> {
    const { log, user } = this;
    const { tier, drafts } = question;
    for (const draft of drafts) log.emit({ type: "draft", draft });
    log.emit({ type: "consent-request", tier, drafts: drafts.map(({ hash }) => hash) });
    const open = new Set(drafts);
    let applying: Promise<unknown> = Promise.resolve();
    const answerOne: Question["answerOne"] = async (hash, { approved, words }) => {
      const draft = [...open].find((it) => it.hash === hash);
      if (draft === undefined) return;
      open.delete(draft);
      this.record(draft, consentTo(draft, { approved: approved ? [hash] : [], words }));
      if (approved) applying = applying.then(() => onApproved?.());
      await applying;
    };
    const answer =
      user && (await this.answerTo(tier === 2 ? { ...question, answerOne } : question, user, signal));
    for (const draft of open) {
      open.delete(draft);
      const consent: Consent = user ? consentTo(draft, answer) : { answer: "unasked" };
      this.record(draft, consent);
      if (consent.answer === "approved" && answer && "allow" in answer && answer.allow && this.allow(draft))
        log.emit({ type: "notice", text: "That command is allowed for the rest of this conversation." });
    }
    await applying;
  }

  private async answerTo(question: Question, user: User, signal: AbortSignal): Promise<Answer | undefined> {
    let answer = await answerOf(user, question, signal);
    for (let repeats = 0; repeats < MAX_REPEATS && question.tier === 3; repeats++) {
      if (!answer || !("typed" in answer) || answer.typed.trim().toLowerCase() !== "y") break;
      this.log.emit({
        type: "notice",
        text: 'A "y" is not enough for this. Type the whole word "yes", or "no".',
      });
      answer = await answerOf(user, { ...question, again: true }, signal);
    }
    return answer;
  }

  private record(draft: Draft, consent: Consent, channel = this.user?.channel ?? "none"): void {
    this.consents.set(draft, consent);
    this.log.emit({ type: "consent-answer", draft: draft.hash, tier: draft.tier, channel, ...consent });
  }
}

const STALE: Record<Draft["kind"], string> = {
  edit: "the file or the branch",
  delete: "the file or the branch",
  commit: "the files or the branch",
  push: "the branch, its commits or the remote",
  command: "the files or the branch",
  move: "the files or the branch",
  undo: "the files or the branch",
};

/** The same words may come to run outside the sandbox, as when a script changes. That is then a new question. */
function allowanceFor(draft: Draft): string | undefined {
  if (draft.kind !== "command" || !draft.allowable || draft.tier !== 2) return undefined;
  return hashOf([draft.command, draft.outsideSandbox]);
}

export function draftOf(call: ToolCall, proposal: Proposal): Draft {
  const { subject, title, paths, warnings } = proposal;
  const decision = refuseIfOff(proposal.decision);
  const tier = decision.tier === 3 ? 3 : 2;
  return {
    ...subject,
    hash: proposalHash(proposal),
    call: call.id,
    tool: call.tool,
    tier,
    title,
    reason: decision.reason,
    restatement: tier === 3 ? (proposal.restatement ?? decision.restatement) : undefined,
    paths,
    warnings,
  };
}

function proposalHash({ subject, basis, decision }: Proposal): string {
  return hashOf([subject, basis, decision.tier, decision.restatement]);
}

export function denied(output: string): ToolResult {
  return { output, isError: true, status: "denied" };
}

function quoted(words: string | undefined): string {
  return words ? `\nThe user's answer: ${JSON.stringify(words)}` : "";
}

/** A front end that hangs or breaks can't keep the turn from stopping. */
function answerOf(user: User, question: Question, signal: AbortSignal): Promise<Answer | undefined> {
  return new Promise((resolve) => {
    const close = (answer?: Answer): void => {
      signal.removeEventListener("abort", abort);
      resolve(answer);
    };
    const abort = (): void => close();
    if (signal.aborted) return abort();
    signal.addEventListener("abort", abort);
    (async () => user.ask(question, signal))().then(close, abort);
  });
}

function consentTo(draft: Draft, answer: Answer | undefined): Consent {
  if (!answer) return { answer: "cancelled" };
  const typed = "typed" in answer;
  const approved = typed
    ? isYes(answer.typed, draft)
    : draft.tier === 2 && answer.approved.includes(draft.hash);
  const words = (typed ? answer.typed : answer.words)?.trim() || undefined;
  return { answer: approved ? "approved" : "declined", words };
}
