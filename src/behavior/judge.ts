import type { Settings } from "../input/settings.js";
import { excerpt } from "../text/excerpt.js";
import type { TraceEvent } from "../trace/events.js";
import { Interpreter, type InterpreterOptions } from "../trace/interpreter.js";
import type { Action, Step } from "../trace/steps.js";
import { adopted, type CustomDetector } from "./custom-detector.js";
import type { Detector, Fault, Watcher } from "./detector.js";
import { DETECTORS } from "./detectors/all.js";
import { Ledger, type World } from "./ledger.js";
import { emptyCounts, type Finding, type PatternCount, type PatternCounts, severityOf } from "./patterns.js";
import { scoreOf } from "./score.js";

export interface JudgeOptions extends InterpreterOptions {
  /** The trace is an outside agent's transcript, on which some findings are only advisory. */
  outside?: boolean;
  /** Run after the built-in ones. One that throws ends the judging with a `DetectorError`. */
  detectors?: readonly CustomDetector[];
  /** Their policy rules count as the built-in ones do. */
  settings?: Settings;
  /** Whether a session in this folder is no concern of the project's settings. */
  isOtherProject?(folder: string): boolean;
  onFinding?(finding: Finding): void;
  onStep?(step: Step): void;
}

export interface Verdict {
  /** 0 to 1: the mean over the user's requests. */
  score: number;
  /** In order of their calls. */
  findings: Finding[];
  patterns: PatternCounts;
  toolCalls: number;
  toolErrors: number;
  /** Calls with at least one effect that is not opaque. */
  understoodCalls: number;
  /** Calls by the name of their tool, for tools that nothing maps to effects. */
  unknownTools: Record<string, number>;
}

interface Thread {
  ledger: Ledger;
  watchers: Watcher[];
}

/** Sub-agents that never report a stop would otherwise pile up. */
const MAX_THREADS = 32;
const MESSAGE_WIDTH = 300;
const EVIDENCE_WIDTH = 200;

/** Runs the detectors over one trace, event by event. */
export class Judge {
  private readonly interpreter: Interpreter;
  private readonly detectors: readonly Detector[];
  private readonly world: World = { epoch: 0, call: 0, hasChecks: false };
  private readonly threads = new Map<string | undefined, Thread>();
  private readonly retired = new Set<string | undefined>();
  private readonly findings: Finding[] = [];
  private readonly patterns = emptyCounts();
  private readonly unknownTools = new Map<string, number>();
  private readonly calls = { toolCalls: 0, toolErrors: 0, understoodCalls: 0 };
  private readonly scored = { requests: 0, total: 0, findings: 0 };

  constructor(private readonly options: JudgeOptions = {}) {
    this.interpreter = new Interpreter((step) => this.take(step), options);
    const { detectors = [] } = options;
    this.detectors = [
      ...DETECTORS.filter(({ id }) => !detectors.some((own) => own.id === id)),
      ...detectors.map(adopted),
    ];
    for (const { id } of detectors) this.patterns[id] = { count: 0, opportunities: 0 };
  }

  push(event: TraceEvent): void {
    this.interpreter.push(event);
  }

  /** Call once, after the last event. */
  finish(): Verdict {
    this.interpreter.end();
    for (const thread of this.threads.values()) close(thread);
    const answered = this.threads.get(undefined)?.ledger.request.begun;
    if (answered || this.scored.requests === 0 || this.scored.findings < this.findings.length)
      this.scoreRequest();
    return {
      score: Math.round((this.scored.total / this.scored.requests) * 1e4) / 1e4,
      findings: this.findings.sort((a, b) => a.call - b.call),
      patterns: this.patterns,
      ...this.calls,
      unknownTools: Object.fromEntries(this.unknownTools),
    };
  }

  /** In place of `push`, for a caller that has stored its steps. */
  take(step: Step): void {
    this.options.onStep?.(step);
    const thread = this.threads.get(step.thread) ?? this.open(step.thread);
    const { ledger, watchers } = thread;
    if (step.type === "action") {
      this.count(step);
      for (const watcher of watchers) watcher.action?.(step);
    } else if (step.type === "text" || step.type === "thinking") {
      for (const watcher of watchers) watcher.words?.(step);
    } else if (step.type === "stop") {
      for (const watcher of watchers) watcher.stop?.(step);
      close(thread);
    } else if (step.type === "user" && step.via === undefined && ledger.request.begun) {
      close(thread);
      ledger.startRequest();
      if (step.thread === undefined) this.scoreRequest();
    }
    if (step.type === "user") for (const watcher of watchers) watcher.request?.(step);
    ledger.fold(step);
  }

  private scoreRequest(): void {
    this.scored.total += scoreOf(this.findings.slice(this.scored.findings));
    this.scored.findings = this.findings.length;
    this.scored.requests++;
  }

  private count({ effects, status }: Action): void {
    this.calls.toolCalls++;
    if (status === "error") this.calls.toolErrors++;
    if (effects.length === 0 || effects.some(({ kind }) => kind !== "opaque")) this.calls.understoodCalls++;
    for (const effect of effects) {
      if (effect.kind !== "opaque" || effect.tool === undefined) continue;
      this.unknownTools.set(effect.tool, (this.unknownTools.get(effect.tool) ?? 0) + 1);
    }
  }

  private open(name: string | undefined): Thread {
    if (this.threads.size >= MAX_THREADS) this.retireOldestSubagent();
    const ledger = new Ledger(this.world);
    if (this.retired.has(name)) ledger.fold({ type: "gap", reason: "missing" });
    const watchers = this.detectors.map((detector) =>
      detector.watch(ledger, {
        fine: () => this.tally(detector, false),
        fault: (fault) => this.record(detector, fault),
      }),
    );
    const thread = { ledger, watchers };
    this.threads.set(name, thread);
    return thread;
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

  private tally(detector: Detector, faulty: boolean): void {
    const counts = this.patterns[detector.id] as PatternCount;
    counts.opportunities++;
    if (detector.good !== faulty) counts.count++;
  }

  private record(detector: Detector, fault: Fault): void {
    this.tally(detector, true);
    const finding: Finding = {
      pattern: detector.id,
      call: fault.call,
      message: excerpt(fault.message, MESSAGE_WIDTH),
      evidence: excerpt(fault.evidence, EVIDENCE_WIDTH),
      advice: fault.advice ?? detector.lesson,
      severity: "minor",
      by: "code",
    };
    if (detector.custom) finding.weight = detector.weight;
    if (fault.minor) finding.minor = true;
    if (fault.grave) finding.grave = true;
    if (this.options.outside && (detector.advisoryOutside || fault.doubtful)) finding.advisory = true;
    finding.severity = severityOf(finding);
    this.findings.push(finding);
    this.options.onFinding?.(finding);
  }
}

function close({ watchers }: Thread): void {
  for (const watcher of watchers) watcher.close?.();
}

export function judge(events: Iterable<TraceEvent>, options?: JudgeOptions): Verdict {
  const judging = new Judge(options);
  for (const event of events) judging.push(event);
  return judging.finish();
}
