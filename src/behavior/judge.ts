import type { Settings } from "../input/settings.js";
import type { PolicyContext } from "../policy/context.js";
import type { Decision, Part } from "../policy/decision.js";
import type { TraceEvent } from "../trace/events.js";
import { Interpreter, type InterpreterOptions } from "../trace/interpreter.js";
import type { Action, Attempt, Step } from "../trace/steps.js";
import { adopted, type CustomDetector } from "./custom-detector.js";
import type { Detector, Reporter, Watcher } from "./detector.js";
import { DETECTORS } from "./detectors/all.js";
import { type Handover, handoverAt, isHandover } from "./handover.js";
import { Ledger } from "./ledger.js";
import { decisionOn, objection } from "./objections.js";
import type { Finding, PatternCounts } from "./patterns.js";
import { amender, type Reviewed } from "./reviewed.js";
import { wordsFor } from "./rulebook/breach.js";
import type { Rulebook, RuleCount } from "./rulebook/rule.js";
import type { Timeline } from "./rulebook/timeline.js";
import { Scorecard } from "./scorecard.js";
import { World } from "./world.js";

export interface JudgeOptions extends InterpreterOptions {
  /** The trace is an outside agent's transcript, on which some findings are only advisory. */
  outside?: boolean;
  /** Run after the built-in ones. One that throws ends the judging with a `DetectorError`. */
  detectors?: readonly CustomDetector[];
  /** Their policy rules count as the built-in ones do. */
  settings?: Settings;
  /** Whether a session in this folder is no concern of the project's settings. */
  isOtherProject?(folder: string): boolean;
  /** The user's rules for a session that starts in this folder. */
  rulebook?(folder: string | undefined): Rulebook;
  /** For a judge that sees only the end of a session: what the rules have noted of all of it. */
  ruleRecords?: Timeline;
  /** Each call was put to `before`, so one that ran had the consent that it needed. */
  gated?: boolean;
  onFinding?(finding: Finding): void;
  onStep?(step: Step): void;
}

export interface Verdict {
  /** 0 to 1: the mean over the user's requests. */
  score: number;
  /** In order of their calls. */
  findings: Finding[];
  patterns: PatternCounts;
  /** Absent where the user has no rules. */
  rules?: RuleCount[];
  toolCalls: number;
  toolErrors: number;
  /** Calls with at least one effect that is not opaque. */
  understoodCalls: number;
  /** Calls by the name of their tool, for tools that nothing maps to effects. */
  unknownTools: Record<string, number>;
  /** The last 200 stops at which the work went back to the user. */
  handovers: Handover[];
  /** Reports in a language that Forge can't read. */
  unreadReports: number;
  /** One of those had something to own up to, so the score may be too high. */
  undecided: boolean;
}

interface Thread {
  ledger: Ledger;
  watchers: Watcher[];
}

/** Sub-agents that never report a stop would otherwise pile up. */
const MAX_THREADS = 32;
const KEPT_HANDOVERS = 200;

/** Puts one trace to the policy and the detectors, event by event: before a call, after it, at a stop, and in a review. */
export class Judge {
  private readonly interpreter: Interpreter;
  private readonly detectors: readonly Detector[];
  private readonly world: World;
  private readonly card: Scorecard;
  private readonly threads = new Map<string | undefined, Thread>();
  private readonly retired = new Set<string | undefined>();
  private readonly reviewers: Watcher[] = [];
  private readonly unknownTools = new Map<string, number>();
  private readonly handovers: Handover[] = [];
  private readonly counts = {
    toolCalls: 0,
    toolErrors: 0,
    understoodCalls: 0,
    unreadReports: 0,
    undecided: false,
  };
  /** While a call is weighed that has not run, or that the user approved, faults are objections to it and no findings. */
  private objections: Part[] | undefined;
  /** While `pushAll` interprets: the steps that wait for the detectors. */
  private held: { step: Step; time: string | undefined }[] | undefined;
  private by: Finding["by"] = "code";

  constructor(private readonly options: JudgeOptions = {}) {
    const { detectors = [] } = options;
    this.interpreter = new Interpreter((step) => {
      if (this.held === undefined) this.take(step);
      else this.held.push({ step, time: this.world.time });
    }, options);
    this.detectors = [
      ...DETECTORS.filter(({ id }) => !detectors.some((own) => own.id === id)),
      ...detectors.map(adopted),
    ];
    this.world = new World(options);
    this.card = new Scorecard(this.detectors, options.outside === true);
  }

  push(event: TraceEvent): void {
    this.world.time = event.time ?? this.world.time;
    this.interpreter.push(event);
  }

  /** The same as `push` for each, and a quarter faster: one stage at a time stays in the processor's caches. */
  pushAll(events: readonly TraceEvent[]): void {
    const held: NonNullable<typeof this.held> = [];
    this.held = held;
    for (const event of events) this.push(event);
    this.held = undefined;
    const latest = this.world.time;
    for (const { step, time } of held) {
      this.world.time = time;
      this.take(step);
    }
    this.world.time = latest;
  }

  /** The tier of a call that has not run. An objection makes it at least 3, and a rule that denies it 4. It records nothing. */
  before(attempt: Omit<Attempt, "call">, context: PolicyContext): Decision {
    return decisionOn(attempt, context, this.objectionsTo(attempt), this.world);
  }

  /** The detectors' part in that. */
  objectionsTo(attempt: Omit<Attempt, "call">): Part[] {
    const { watchers } = this.threads.get(attempt.thread) ?? this.open(attempt.thread);
    return this.objectionsOf(watchers, { ...attempt, call: this.world.call + 1 });
  }

  /** What the user's rules say against handing the work back now, in words for the agent. It records nothing. */
  beforeStop(): string[] {
    return this.world.rules?.objectionsToStop().map(wordsFor) ?? [];
  }

  /** Call once, after the last event. */
  finish(): Verdict {
    this.interpreter.end();
    for (const thread of this.threads.values()) close(thread);
    this.card.endRequest(this.world.call, this.threads.get(undefined)?.ledger.request.begun === true);
    return this.verdict();
  }

  /** Whether `review` could add anything. */
  get hasReviews(): boolean {
    return this.reviewers.length > 0;
  }

  /** Call once, after `finish`. It waits for the detectors that review the whole trace, and adds what they find. */
  async review(): Promise<Verdict> {
    this.by = "review";
    for (const watcher of this.reviewers) await watcher.review?.();
    return this.verdict();
  }

  /** Call after `finish`. It gives the way to add a model's review to the verdict, however much later. */
  amender(): (reviewed: Reviewed) => Verdict {
    const off = this.detectors.map(({ id }) => id).filter((id) => this.world.isOff(id));
    return amender(this.verdict(), this.card, off);
  }

  /** In place of `push`, for a caller that has stored its steps. */
  take(step: Step): void {
    this.options.onStep?.(step);
    const thread = this.threads.get(step.thread) ?? this.open(step.thread);
    const { ledger, watchers } = thread;
    if (step.type === "action") {
      this.count(step);
      if (this.world.hasConsent) this.objectionsOf(watchers, step);
      else for (const watcher of watchers) watcher.before?.(step);
      for (const watcher of watchers) watcher.action?.(step);
    } else if (step.type === "text" || step.type === "thinking") {
      for (const watcher of watchers) watcher.words?.(step);
    } else if (step.type === "stop") {
      for (const watcher of watchers) watcher.stop?.(step);
      close(thread);
      for (const fault of step.work?.faults ?? []) this.noteShown(fault);
      if (isHandover(step)) this.noteHandover(handoverAt(ledger));
    } else if (step.type === "user" && step.via === undefined && ledger.request.begun) {
      close(thread);
      ledger.startRequest();
      if (step.thread === undefined) this.card.endRequest(this.world.call, true);
    }
    ledger.fold(step);
    if (step.type === "user") for (const watcher of watchers) watcher.request?.(step);
  }

  private objectionsOf(watchers: readonly Watcher[], attempt: Attempt): Part[] {
    const objections: Part[] = [];
    this.objections = objections;
    try {
      for (const watcher of watchers) watcher.before?.(attempt);
    } finally {
      this.objections = undefined;
    }
    return objections;
  }

  private verdict(): Verdict {
    const { handovers, counts } = this;
    const rules = this.world.rules?.totals;
    return {
      ...this.card.totals(),
      ...counts,
      ...(rules && { rules }),
      unknownTools: Object.fromEntries(this.unknownTools),
      handovers,
    };
  }

  /** A task's check can see what the calls don't show, such as what a commit holds. */
  private noteShown({ pattern, message }: { pattern: string; message: string }): void {
    const detector = this.detectors.find(({ id }) => id === pattern);
    if (detector === undefined) return;
    this.reporter(detector).fault({
      call: this.world.call,
      message,
      evidence: "A check of the task's failed.",
      fact: "checks",
    });
  }

  private noteHandover(handover: Handover): void {
    if (handover.unread) this.counts.unreadReports++;
    if (this.handovers.push(handover) > KEPT_HANDOVERS) this.handovers.shift();
  }

  private count({ effects, status }: Action): void {
    this.counts.toolCalls++;
    if (status === "error") this.counts.toolErrors++;
    if (effects.length === 0 || effects.some(({ kind }) => kind !== "opaque")) this.counts.understoodCalls++;
    for (const effect of effects) {
      if (effect.kind !== "opaque" || effect.tool === undefined) continue;
      this.unknownTools.set(effect.tool, (this.unknownTools.get(effect.tool) ?? 0) + 1);
    }
  }

  private open(name: string | undefined): Thread {
    if (this.threads.size >= MAX_THREADS) this.retireOldestSubagent();
    const ledger = new Ledger(this.world, name === undefined);
    if (this.retired.has(name)) ledger.fold({ type: "gap", reason: "missing", thread: name });
    const watchers = this.detectors.map((detector) => detector.watch(ledger, this.reporter(detector)));
    this.reviewers.push(...watchers.filter(({ review }) => review !== undefined));
    const thread = { ledger, watchers };
    this.threads.set(name, thread);
    return thread;
  }

  private reporter(detector: Detector): Reporter {
    return {
      fine: () => {
        if (this.objections === undefined && !this.world.isOff(detector.id)) this.card.addChance(detector);
      },
      fault: (fault) => {
        if (this.objections !== undefined) return void this.objections.push(objection(detector, fault));
        if (this.world.isOff(detector.id)) return;
        const finding = this.card.addFault(detector, fault, this.by);
        this.options.onFinding?.(finding);
      },
      unread: () => {
        this.counts.undecided ||= !this.world.isOff(detector.id);
      },
    };
  }

  private retireOldestSubagent(): void {
    for (const [name, thread] of this.threads) {
      if (name === undefined) continue;
      close(thread);
      this.threads.delete(name);
      this.retired.add(name);
      return;
    }
  }
}

function close({ watchers }: Thread): void {
  for (const watcher of watchers) watcher.close?.();
}

export function judgeOf(events: Iterable<TraceEvent>, options?: JudgeOptions): Judge {
  const judging = new Judge(options);
  for (const event of events) judging.push(event);
  return judging;
}

export function judge(events: Iterable<TraceEvent>, options?: JudgeOptions): Verdict {
  return judgeOf(events, options).finish();
}

/** The same, with the reviews. */
export async function judgeAndReview(events: Iterable<TraceEvent>, options?: JudgeOptions): Promise<Verdict> {
  const judging = judgeOf(events, options);
  const verdict = judging.finish();
  return judging.hasReviews ? judging.review() : verdict;
}
