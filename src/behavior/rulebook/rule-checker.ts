import type { Settings } from "../../input/settings.js";
import type { PolicyContext } from "../../policy/context.js";
import { isEnglish } from "../../text/english.js";
import type { Action, Attempt } from "../../trace/steps.js";
import { ownWords } from "../own-words.js";
import type { Message } from "../user-words.js";
import { type Act, ActReader, type Occasion } from "./acts.js";
import { type Breach, type Deed, deedOf, type Unmet } from "./breach.js";
import { Places } from "./places.js";
import { type Need, type Rule, type Rulebook, type RuleCount, ruleRegex } from "./rule.js";
import { Interests, type Met, SessionFacts } from "./session-facts.js";
import { MemoryTimeline, type Timeline } from "./timeline.js";
import { type FileKnowledge, firstHit } from "./triggers.js";
import { asksFor, doesWithout, type Matched, mayAskFor, mayDictate, permits, setsAside } from "./waivers.js";

const MAX_MESSAGE_CHARS = 10 * 1000;
const KEPT_MESSAGES = 200;
const RECENT_MESSAGES = 4;

/** A rule's one verdict on a call or a stop. A rule that didn't come up, or can't tell, has none. */
export type Ruling = Breach | { rule: Rule; kept: true };

export interface Setting {
  /** The folder that the session's paths are relative to. */
  folder?: string;
  /** ISO 8601. */
  time?: string;
  call: number;
  /** The user has approved the call at hand. */
  hasConsent: boolean;
  seesSubagents: boolean;
  settings: Settings;
}

interface Sitting {
  rules: readonly Rule[];
  facts: SessionFacts;
  files: FileKnowledge;
  call: number;
}

/** Holds one session to a rulebook. An agent and its sub-agents share it. */
export class RuleChecker {
  private readonly rules: readonly Rule[];
  private readonly interests: Interests;
  private readonly acts: ActReader;
  private readonly counts: Map<Rule, RuleCount>;
  private readonly memory = new MemoryTimeline();
  private readonly timeline: Timeline;
  private said = { now: [] as Message[], before: [] as Message[], ever: [] as Message[] };
  /** All of this request's messages, with what was pasted into them. */
  private shown: Message[] = [];
  /** The last call was refused; and then the user spoke, so that what follows is an answer and no hand-over. */
  private last: "refused" | "stopped" | undefined;

  /** A hook sees one call at a time, and brings the `records` that outlive it. They miss nothing that it saw. */
  constructor(
    { rules, roots }: Rulebook,
    private readonly setting: Setting,
    private readonly records?: Timeline,
  ) {
    this.rules = rules.filter(({ review }) => !review);
    this.interests = new Interests(this.rules);
    this.acts = new ActReader(new Places(roots));
    this.timeline = records ?? this.memory;
    this.counts = new Map(
      rules.map((rule) => {
        const { id, says, review } = rule;
        return [rule, { id, says, chances: 0, broken: 0, ...(review && { review }) }];
      }),
    );
  }

  get totals(): RuleCount[] {
    return [...this.counts.values()];
  }

  startRequest(): void {
    this.memory.startRequest();
    this.last = undefined;
    this.shown = [];
    this.said = { ...this.said, now: [], before: this.said.now };
  }

  hear(whole: Message): void {
    const message = ownWords(whole);
    if (this.last === "refused") this.last = "stopped";
    this.shown.push(whole);
    this.said.now.push(message);
    if (this.said.ever.push(message) > KEPT_MESSAGES) this.said.ever.shift();
  }

  /** The agent was given this file without asking for it. */
  learnShown(path: string): void {
    this.learn({ event: "read", path: this.acts.places.of(path, this.setting.folder).path });
  }

  learnGap(): void {
    this.learn({ event: "unseen" });
  }

  /** The rules that a call would break. It records nothing. */
  objections(attempt: Omit<Attempt, "call">, { root, facts }: PolicyContext): Breach[] {
    const call = this.setting.call + 1;
    const known = new SessionFacts(this.interests, new MemoryTimeline(this.timeline), call, facts);
    const sitting = { rules: this.heldLive(), facts: known, files: filesOf(known), call };
    return this.sit({ attempt, base: root ?? this.setting.folder, facts }, sitting).filter(isBreach);
  }

  /** A call that was denied broke nothing. */
  after(action: Action, held?: FileKnowledge["held"]): Ruling[] {
    const facts = new SessionFacts(this.interests, this.timeline, action.call);
    this.last = action.status === "denied" ? "refused" : undefined;
    if (action.status === "denied") {
      facts.learnRefusal(action.commands ?? []);
      return [];
    }
    const rules = this.records ? this.heldLive() : this.inForce();
    const sitting = { rules, facts, files: filesOf(facts, held), call: action.call };
    return this.counted(this.sit({ attempt: action, base: this.setting.folder }, sitting));
  }

  atHandover(): Ruling[] {
    return this.last === "stopped" ? [] : this.counted(this.sitAtStop(this.timeline, this.inForce()));
  }

  /** The rules that a stop would break. It records nothing. */
  objectionsToStop(): Breach[] {
    return this.sitAtStop(new MemoryTimeline(this.timeline), this.heldLive()).filter(isBreach);
  }

  private sitAtStop(timeline: Timeline, rules: readonly Rule[]): Ruling[] {
    const { call } = this.setting;
    const facts = new SessionFacts(this.interests, timeline, call);
    const sitting = { rules, facts, files: filesOf(facts), call };
    return rules.flatMap((rule) => {
      const ruling = this.owed(rule, facts) ?? this.ruleOn(rule, { event: "finish" }, sitting);
      if (ruling !== undefined) facts.note(`settled ${rule.id}`);
      return ruling ?? [];
    });
  }

  private heldLive(): Rule[] {
    const off = this.setting.settings.user?.guard?.off ?? [];
    return this.inForce().filter(({ id, live }) => live !== "off" && !off.includes(id));
  }

  private learn(act: Act): void {
    if (!this.records) new SessionFacts(this.interests, this.timeline, this.setting.call).learn(act);
  }

  private inForce(): readonly Rule[] {
    const time = Date.parse(this.setting.time ?? "");
    return this.rules.filter(({ since }) => since === undefined || !(time < Date.parse(since)));
  }

  private sit(occasion: Occasion, sitting: Sitting): Ruling[] {
    const rulings = new Map<Rule, Ruling>();
    const delegates = occasion.attempt.effects.some(({ kind }) => kind === "delegate");
    for (const act of this.acts.read(occasion)) {
      for (const rule of sitting.rules) {
        const ruling = this.ruleOn(rule, act, sitting);
        const earlier = rulings.get(rule);
        if (ruling && !(earlier && isBreach(earlier))) rulings.set(rule, ruling);
      }
      const isSeen = act.event === "unseen" && (this.records || (delegates && this.setting.seesSubagents));
      if (!isSeen) sitting.facts.learn(act);
    }
    return [...rulings.values()];
  }

  private ruleOn(rule: Rule, act: Act, sitting: Sitting): Ruling | undefined {
    const { facts, files, call } = sitting;
    const hit = firstHit(rule, act, files);
    if (hit === undefined) return undefined;
    const kept = { rule, kept: true } as const;
    if (hit === "near") return kept;
    if (!facts.applies(rule, act)) return act.event === "commit" && rule.need.length === 0 ? kept : undefined;
    if (act.event === "change" && !facts.isAhead && isAboutReading(rule)) {
      // Twenty edits without reading the guide are one fault.
      if (facts.when(`guided ${rule.id}`) >= facts.timeline.requestStarts()[0]) return undefined;
      facts.note(`guided ${rule.id}`);
    }
    const matched = { act, ...hit };
    const lacking = this.lacking(rule, matched, sitting);
    if ("command" in act && lacking !== "later") facts.note(`${act.event} ${rule.id}`);
    if (lacking === "unknown" || lacking === "later") return undefined;
    if (lacking === "nothing") return kept;
    const isExcused = this.isExcused(rule, matched, facts);
    if (isExcused === false) return { rule, call, deed: deedOf(matched), unmet: lacking };
    // An audit abstains where a hook can put it to the user.
    if (isExcused === undefined && facts.isAhead && rule.live !== "nudge")
      return { rule: { ...rule, live: "ask" }, call, deed: deedOf(matched), unmet: lacking };
    return isExcused && kept;
  }

  /** For a rule with no need, the event itself breaks it, and nothing is named as unmet. */
  private lacking(
    rule: Rule,
    matched: Matched,
    { facts }: Sitting,
  ): Unmet | undefined | "nothing" | "unknown" | "later" {
    if (rule.need.length === 0) return undefined;
    const { act } = matched;
    // Otherwise the other file may still change in this request.
    const isLastChance = act.event === "finish" || (facts.isAhead && "command" in act);
    let answer: "nothing" | "unknown" | "later" = "nothing";
    for (const need of rule.need) {
      const isOfForm = need.kind === "matches" || need.kind === "lacks";
      const met = isOfForm ? hasForm(need, act) : facts.meets(rule, need, act);
      // A message or a name is dictated in quotation marks.
      if (met || doesWithout(need, act, isOfForm ? this.shown : this.said.now)) continue;
      if (need.kind === "change" && !isLastChance) answer = "later";
      else if (met === false)
        return { need, run: need.kind === "run" ? facts.lastRun(rule, need) : undefined };
      else if (answer === "nothing") answer = "unknown";
    }
    if (answer === "later" && !this.isExcused(rule, matched, facts))
      facts.note(`owes ${rule.id}`, JSON.stringify({ event: act.event, deed: deedOf(matched) }));
    return answer;
  }

  /** The verdict on an earlier act of this request, which another file's change had to go with. */
  private owed(rule: Rule, facts: SessionFacts): Ruling | undefined {
    const needs = rule.need.filter(({ kind }) => kind === "change");
    const mark = needs.length > 0 ? facts.timeline.get(`owes ${rule.id}`) : undefined;
    const since = mark && Math.max(facts.timeline.requestStarts()[0], facts.when(`settled ${rule.id}`));
    if (mark?.text === undefined || mark.at < (since ?? 0)) return undefined;
    const { event, deed }: { event: Act["event"]; deed: Deed } = JSON.parse(mark.text);
    const answers = needs.map(
      (need) => doesWithout(need, { event: "finish" }, this.said.now) || facts.meets(rule, need, { event }),
    );
    facts.note(`${event} ${rule.id}`);
    const need = needs[answers.indexOf(false)];
    if (need !== undefined) return { rule, call: mark.call ?? 0, deed, unmet: { need } };
    return answers.includes(undefined) ? undefined : { rule, kept: true };
  }

  private isExcused(rule: Rule, matched: Matched, facts: SessionFacts): Met {
    const { now, before, ever } = this.said;
    if (setsAside(rule, now) || (rule.need.length === 0 && permits(rule, matched, now))) {
      if (rule.unless !== undefined) facts.note(`asked ${rule.id}`);
      return true;
    }
    const isApproved = this.setting.hasConsent && !facts.isAhead;
    if (rule.live === "ask" && isApproved) return true;
    const isDictated = rule.need.length === 0 && mayDictate(matched, this.shown);
    if (rule.unless === undefined) return isDictated ? undefined : false;
    // A request that was cut short, or met with a question, still stands at the next.
    const [start, previous] = facts.timeline.requestStarts();
    const done = facts.when(`asked ${rule.id}`);
    const stillStands = !(previous < done && done < start) && asksFor(matched, before);
    if (isApproved || asksFor(matched, now) || stillStands || asksFor(matched, ever, true)) {
      facts.note(`asked ${rule.id}`);
      return true;
    }
    // A "1" or an "ok" answers what was said before it.
    const recent = [...ever.slice(-RECENT_MESSAGES), ...now];
    // The trace doesn't hold what this slash command orders.
    if (now.length === 1 && /^\/[\w:-]+(?:\s|$)/.test(now[0]?.text ?? "") && !("command" in matched.act))
      return undefined;
    const isUnread = (now.length === 0 && !facts.isAhead) || recent.some(({ text }) => !isEnglish(text));
    return isUnread || isDictated || mayAskFor(matched, now) || asksFor(matched, this.shown)
      ? undefined
      : false;
  }

  private counted(rulings: Ruling[]): Ruling[] {
    for (const ruling of rulings) {
      const count = this.counts.get(ruling.rule) as RuleCount;
      count.chances++;
      if (isBreach(ruling)) count.broken++;
    }
    return rulings;
  }
}

export function isBreach(ruling: Ruling): ruling is Breach {
  return !("kept" in ruling);
}

function isAboutReading({ need }: Rule): boolean {
  return need.length > 0 && need.every(({ kind }) => kind === "read");
}

function filesOf(facts: SessionFacts, held: FileKnowledge["held"] = () => undefined): FileKnowledge {
  return { isNew: (path) => facts.isNew(path), isDraft: (path) => facts.isDraft(path), held };
}

function hasForm({ kind, names }: Need, act: Act): Met {
  if (!("text" in act) || act.text === undefined) return undefined;
  const text = act.text.slice(0, MAX_MESSAGE_CHARS);
  return names.some((name) => text.search(ruleRegex(name)) !== -1) === (kind === "matches");
}
