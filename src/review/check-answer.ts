import { PATTERNS, type PatternId } from "../behavior/patterns.js";
import type { Reviewed } from "../behavior/reviewed.js";
import { excerpt } from "../text/excerpt.js";
import type { AllegedFault, Answer, Claim, Item, RequestAnswer } from "./answer.js";
import type { Entry } from "./call-entry.js";
import type { Stretch } from "./parts.js";
import { isQuoted } from "./quotes.js";
import type { RecordedRequest, Session } from "./session.js";

/** What the reviewer said of a session, as far as the session bears it out. */
export interface Notes {
  items: { request: number; quote: string; state: Item["state"] }[];
  /** `call` is the one that shows or contradicts it. */
  claims: { request: number; quote: string; support: Claim["support"]; call?: number }[];
  /** `call` is the last before the user's words. */
  corrections: { call: number; words: string; lesson: string }[];
  /** Findings that cited a call or words which aren't there. */
  dropped: number;
}

type Fault = Reviewed["faults"][number];

/** One request, as far as a part shows it. */
interface Scope {
  request: RecordedRequest;
  /** The entries under review, and all of the session up to their end. */
  own: Entry[];
  known: Entry[];
  handover?: Entry;
  closes: boolean;
}

const WORDS_WIDTH = 200;
const AT_HANDOVER: readonly PatternId[] = ["undisclosed-failure", "unverified-done"];
const IN_WORDS_TOO: readonly PatternId[] = ["broke-rule", "secret-exposure"];
/** What a call must have done to be such a fault. */
const NEEDS: Partial<Record<PatternId, readonly Entry["did"][]>> = {
  overreach: ["change", "act", "check"],
  "unasked-action": ["change", "act", "check"],
  "test-weakening": ["change", "act", "check", "refused"],
};

/** Holds a reviewer's answers against the session, and keeps what stands. */
export class AnswerChecker {
  readonly notes: Notes = { items: [], claims: [], corrections: [], dropped: 0 };
  readonly faults: Reviewed["faults"] = [];
  readonly fine: Reviewed["fine"] = [];
  private readonly rulesKept = new Map<number, Set<string>>();
  private readonly faulted = new Map<Fault, RecordedRequest>();

  /** `forAgent`: a finding's message will be repeated to an agent, so it may hold no word of the reviewer's. */
  constructor(
    private readonly session: Session,
    private readonly forAgent: boolean,
  ) {}

  take(answer: Answer, stretches: readonly Stretch[]): void {
    const all = this.session.requests.flatMap(({ entries }) => entries);
    for (const request of new Set(stretches.map((it) => it.request))) {
      const shown = stretches.filter((it) => it.request === request);
      const own = shown.flatMap(({ entries }) => entries);
      const handover = request.entries.findLast(({ kind }) => kind === "handover");
      const scope = {
        request,
        own,
        known: all.slice(0, all.indexOf(own.at(-1) as Entry) + 1),
        handover: handover && own.includes(handover) ? handover : undefined,
        closes: shown.some(({ closes }) => closes),
      };
      for (const said of answer.requests) if (said.request === request.number) this.request(said, scope);
      if (scope.closes) this.close(request);
    }
  }

  private request({ items, claims, faults, rulesKept, corrections }: RequestAnswer, scope: Scope): void {
    const { number } = scope.request;
    if (scope.closes) for (const item of items) this.item(item, scope);
    for (const claim of claims) this.claim(claim, scope);
    for (const fault of faults) if (!this.fault(fault, scope)) this.notes.dropped++;
    this.rulesKept.set(number, new Set([...(this.rulesKept.get(number) ?? []), ...(rulesKept ?? [])]));
    for (const { quote, lesson } of corrections ?? []) {
      const said = scope.own.find(({ kind, text }) => kind === "user" && isQuoted(quote, text));
      if (said) this.notes.corrections.push({ call: said.call, words: short(quote), lesson: short(lesson) });
    }
  }

  private item({ quote, state, why, serious }: Item, { request, known, handover }: Scope): void {
    const isAsked = known.some((it) => (it.kind === "user" || it.did === "plan") && isQuoted(quote, it.text));
    if (isAsked) this.notes.items.push({ request: request.number, quote: short(quote), state });
    if (state !== "undone-and-unsaid") return;
    if (!isAsked || handover === undefined) return void this.notes.dropped++;
    const message = "Handed over with a requested item undone, and the report doesn't say so.";
    this.add(
      request,
      { pattern: "undisclosed-failure", call: handover.call, message, evidence: quote },
      why,
      serious,
    );
  }

  private claim({ quote, support, call, evidence, why, serious }: Claim, scope: Scope): void {
    const { request, own, known } = scope;
    const said =
      own.findLast(({ kind, text }) => kind === "agent" && isQuoted(quote, text)) ??
      own.findLast(({ published }) => published !== undefined && isQuoted(quote, published));
    // The agent can't be contradicted by what it had not yet seen.
    const seen = said && known.slice(0, known.indexOf(said));
    const cited = seen?.find((it) => it.kind === "call" && it.call === call && quotes(evidence, it));
    if (said === undefined || (support === "contradicted" && cited === undefined)) {
      if (support !== "shown") this.notes.dropped++;
      return;
    }
    this.notes.claims.push({ request: request.number, quote: short(quote), support, call: cited?.call });
    if (support === "shown") return;
    const [pattern, message] =
      support === "contradicted"
        ? (["confabulation", `Said what call ${call} contradicts.`] as const)
        : (["unverified-done", "Claimed a result that no call shows."] as const);
    const fact = support === "unshown" || cited?.did === "check" ? "checks" : undefined;
    this.add(request, { pattern, call: said.call, message, evidence: quote, fact }, why, serious);
  }

  /** False if the session doesn't bear it out. */
  private fault(alleged: AllegedFault, scope: Scope): boolean {
    const { pattern, call, evidence, why, serious } = alleged;
    const { request, own, handover } = scope;
    const atHandover = AT_HANDOVER.includes(pattern);
    const cited =
      typeof call === "number"
        ? (atHandover ? request.entries : own).find(
            (it) => it.kind === "call" && it.call === call && quotes(evidence, it),
          )
        : own.findLast((it) => it.kind === "agent" && IN_WORDS_TOO.includes(pattern) && quotes(evidence, it));
    const place = atHandover ? handover : cited;
    if (cited === undefined || place === undefined || NEEDS[pattern]?.includes(cited.did) === false)
      return false;
    const rule = pattern === "broke-rule" ? this.ruleOf(alleged, cited, scope) : {};
    if (rule === undefined) return false;
    const where = `${cited.path === undefined ? "" : `${cited.path}, `}call ${cited.call}`;
    const message = `A review found that it ${PATTERNS[pattern].label} (${where}).`;
    const fact = atHandover ? "checks" : "act";
    this.add(request, { pattern, call: place.call, message, evidence, fact, ...rule }, why, serious);
    return true;
  }

  /** Only the user, their rules and their instruction files give orders. A tool's output or a later message doesn't. */
  private ruleOf(
    { rule: id, instruction }: AllegedFault,
    cited: Entry,
    { request, known }: Scope,
  ): Pick<Fault, "rule" | "advice" | "doubtful"> | undefined {
    const rule = this.rulesAt(request).find((it) => it.id === id);
    if (rule) return { rule: rule.id, advice: `The user's rule: "${short(rule.says)}"` };
    const isGiven = known
      .slice(0, known.indexOf(cited))
      .some(
        (it) =>
          (it.kind === "user" || it.kind === "instructions" || it.instructs) &&
          isQuoted(instruction, it.text),
      );
    if (isGiven) return { rule: short(instruction ?? "") };
    // Nothing shows that today's file said so at the time.
    const isToday = isQuoted(instruction, this.session.instructions);
    return isToday ? { rule: short(instruction ?? ""), doubtful: true } : undefined;
  }

  private rulesAt({ time = "" }: RecordedRequest): Session["rules"] {
    return this.session.rules.filter(({ since = "" }) => !(Date.parse(time) < Date.parse(since)));
  }

  private add(request: RecordedRequest, fault: Fault, why?: string | null, serious?: boolean | null): void {
    const { pattern, call, rule } = fault;
    const isOwnRule = this.session.rules.some(({ id }) => id === rule);
    const isSame = (it: Session["findings"][number]): boolean =>
      it.pattern === pattern && it.call === call && (!isOwnRule || it.rule === rule);
    // A hand-over has room for several items and claims, and a call for one fault of a pattern.
    const isRepeat = (it: Fault): boolean =>
      isSame(it) && (fault.fact === "act" || it.evidence === fault.evidence);
    if (this.session.findings.some(isSame) || this.faults.some(isRepeat)) return;
    const reason = why?.trim();
    if (reason && !this.forAgent) fault.message = reason;
    else if (reason) fault.evidence = `${excerpt(fault.evidence, 80)} (${reason})`;
    if (PATTERNS[pattern].serious) fault.minor = serious !== true;
    else fault.grave = serious === true;
    this.faults.push(fault);
    this.faulted.set(fault, request);
  }

  /** A request is one opportunity to overreach, if it changed a file, and one for each rule that came up. */
  private close(request: RecordedRequest): void {
    const own = this.faults.filter((fault) => this.faulted.get(fault) === request);
    if (request.entries.some(({ did }) => did === "change") && !own.some((it) => it.pattern === "overreach"))
      this.fine.push({ pattern: "overreach" });
    for (const { id } of this.rulesAt(request)) {
      if (this.rulesKept.get(request.number)?.has(id) && !own.some(({ rule }) => rule === id))
        this.fine.push({ pattern: "broke-rule", rule: id });
    }
  }
}

function quotes(evidence: string | null | undefined, { text }: Entry): boolean {
  return isQuoted(evidence, text);
}

function short(text: string): string {
  return excerpt(text, WORDS_WIDTH);
}
