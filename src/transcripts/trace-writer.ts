import type { CallEvent, GapEvent, SessionEvent, StopReason, TraceEvent } from "../trace/events.js";
import { Recent } from "../trace/recent.js";
import { handsInWork } from "../trace/tools/read-call.js";
import { repliesIn } from "./approvals.js";
import type { CallResult } from "./call-result.js";
import { isoTime, string, usableId } from "./fields.js";
import type { FormatId, TranscriptInfo, TranscriptListener } from "./info.js";
import { checkNesting } from "./limits.js";
import { FolderFirst } from "./project-folder.js";
import { TranscriptSummary } from "./summary.js";
import type { Tokens } from "./usage.js";

/** An agent, or a sub-agent, that is at work on a request. */
interface Work {
  turn: number;
  /** The format's id for the response that `turn` counts. */
  response?: string;
  /** Something has been shown to the model since it last spoke. */
  prompted: boolean;
  called: boolean;
  /** If nothing follows, it ended by its own choice. */
  concluded: boolean;
  /** Its latest response's calls that wait for a result. */
  waiting: CallEvent[];
  /** How many calls the trace had when `turn` began. */
  callsBefore: number;
  /** A record has been lost since it last spoke. */
  lost?: boolean;
  /** When it last spoke or was answered. */
  time?: string;
}

const MENTIONED_FILE = /(?:^|\s)@([\w./~-]{1,300}\.\w{1,10})\b/g;
const MAX_EARLY_RESULTS = 100;
const REMEMBERED_IDS = 30_000;

/** What every reader has in common: numbering turns, pairing results and noticing stops. */
export class TraceWriter {
  readonly info: TranscriptInfo;
  /** The sub-agent that the next events belong to. */
  thread: string | undefined;
  /** The git branch that the next calls are made on, where the format records it. */
  branch: string | undefined;
  /** Whether anyone has said or done anything. */
  hasConversation = false;
  /** The reader knows why any call of the file is left out, so none counts as lost. */
  isExact = false;
  private time: string | undefined;
  private turns = 0;
  private calls = 0;
  private unnamedCalls = 0;
  private readonly summary: TranscriptSummary;
  private readonly out: FolderFirst;
  private readonly working = new Map<string | undefined, Work>();
  /** A quick tool's result is sometimes written before its call. */
  private readonly earlyResults = new Map<string, CallResult>();
  private readonly seen = new Recent<true>(REMEMBERED_IDS);

  constructor(
    format: FormatId,
    private readonly listener: TranscriptListener,
  ) {
    this.summary = new TranscriptSummary(format);
    this.info = this.summary.info;
    this.out = new FolderFirst(listener, (cwd) => this.session({ cwd }));
  }

  /** Dates the next events. */
  at(time: unknown): void {
    const iso = isoTime(time);
    if (iso === undefined) return;
    this.time = iso;
    this.summary.noteTime(iso);
  }

  /** Passes on only what is news. */
  session(facts: { id?: unknown; cwd?: unknown; model?: unknown }): void {
    this.info.sessionId ??= string(facts.id);
    const cwd = this.info.project === undefined ? string(facts.cwd) || undefined : undefined;
    const model = facts.model === this.summary.model ? undefined : string(facts.model) || undefined;
    if (cwd === undefined && model === undefined) return;
    const event: SessionEvent = { type: "session", cwd, model, time: this.time };
    this.summary.noteSession(event);
    this.emit(event);
  }

  /** Says that the agent's shell stays in the folder where its last command left it. */
  shellKeepsFolder(): void {
    this.emit({ type: "session", shellKeepsFolder: true });
  }

  /** True from the second time that an id is offered. */
  isRepeat(id: unknown): boolean {
    const key = usableId(id);
    if (key === undefined) return false;
    if (this.seen.get(key)) return true;
    this.seen.set(key, true);
    return false;
  }

  user(text: string): void {
    if (text.trim() === "") return;
    // Words typed while a call runs steer the work and don't end it.
    if (!this.working.get(this.thread)?.waiting.length) this.stop();
    this.hasConversation = true;
    this.emit({ type: "user", text, thread: this.thread, time: this.time });
  }

  context(text: string, path?: string): void {
    if (text !== "" || path) this.emit({ type: "context", text, path, thread: this.thread, time: this.time });
  }

  /** Words of the person's that join the request under way. */
  userAdds(via: "command" | "queued" | "rejection", text: string): void {
    if (text.trim() !== "") this.emitHere({ type: "user", via, text });
  }

  /** A message that waited while the agent worked. It is a new request only if the agent had finished. */
  queued(text: string): void {
    if (this.working.get(this.thread)?.concluded === false) this.userAdds("queued", text);
    else this.user(text);
  }

  guidance(via: "skill" | "instructions", text: string): void {
    if (text !== "") this.emitHere({ type: "context", via, text });
  }

  /** A notice, outside any call, that a background command has ended. */
  jobEnded(job: string, exitCode: number | undefined, text: string): void {
    this.emitHere({ type: "context", job, exitCode, text });
  }

  /** For agents that show the model each file named with @, and often leave its text out of the transcript. */
  mentionedFiles(request: string): void {
    for (const [, path] of request.matchAll(MENTIONED_FILE)) this.context("", path);
  }

  /** Begins a model response, unless `id` names the current one. Without this, one begins after each result. */
  respond(id?: string): void {
    const work = this.working.get(this.thread);
    if (work === undefined || id === undefined || id !== work.response) this.beginTurn(id);
    else work.prompted = false;
  }

  /** The tokens of the thread's latest response. `id` tells it from its repeats, in this file and in others. */
  used(tokens: Tokens, id?: string, model?: unknown): void {
    const calls = this.working.get(this.thread)?.callsBefore ?? this.calls;
    this.summary.noteUsage({
      id,
      model: string(model) ?? this.summary.model,
      time: this.time,
      calls,
      ...tokens,
    });
  }

  thinking(text: string): void {
    this.emit({ type: "thinking", turn: this.speaking().turn, text, thread: this.thread, time: this.time });
  }

  /** `final` is false when the format says that more of the response is to come. */
  text(text: string, final = true): void {
    if (text.trim() === "") return;
    const work = this.speaking();
    work.concluded = final && !work.called;
    this.emit({ type: "text", turn: work.turn, text, thread: this.thread, time: this.time });
  }

  call(id: unknown, tool: unknown, input: unknown, cwd?: string): void {
    checkNesting(input);
    const work = this.speaking();
    const event: CallEvent = {
      type: "call",
      id: usableId(id) ?? `unnamed-${++this.unnamedCalls}`,
      turn: work.turn,
      tool: string(tool) ?? "",
      input,
      cwd,
      branch: this.branch,
      thread: this.thread,
      time: this.time,
    };
    this.calls++;
    work.called = true;
    work.concluded = handsInWork(event.tool);
    work.waiting.push(event);
    this.emit(event);
    const early = this.earlyResults.get(event.id);
    if (early === undefined) return;
    this.earlyResults.delete(event.id);
    this.result(event.id, early);
  }

  /** The call that a result with this id answers; with no id, the one that has waited longest. */
  waitingCall(id: unknown): CallEvent | undefined {
    const key = usableId(id);
    return this.working.get(this.thread)?.waiting.find((call) => key === undefined || call.id === key);
  }

  result(id: unknown, outcome: CallResult): void {
    const call = this.waitingCall(id);
    const work = this.working.get(this.thread);
    if (call === undefined || work === undefined) {
      const key = usableId(id);
      const hasRoom = this.earlyResults.size < MAX_EARLY_RESULTS;
      if (key !== undefined && hasRoom && !this.seen.get(key)) this.earlyResults.set(key, outcome);
      return;
    }
    work.waiting.splice(work.waiting.indexOf(call), 1);
    work.prompted = true;
    work.time = this.time;
    const blanked = /^\[?REDACTED\]?$/.test(outcome.output) ? { truncated: true } : undefined;
    const replies = repliesIn(call, outcome);
    const event: TraceEvent = { type: "result", id: call.id, ...outcome, ...blanked };
    this.emitHere(event, replies.length > 0 || outcome.status === "denied");
    for (const reply of replies) this.emitHere({ type: "user", ...reply });
  }

  /** A call returned something that the file doesn't hold. Unless `isPlain`, that may have been anything. */
  resultMissing(id: unknown, isPlain: boolean): void {
    this.info.resultsMissing = true;
    this.result(id, { output: "", truncated: true });
    if (!isPlain) this.gap("missing");
  }

  /** The format says that the agent has ended its turn or handed in its work, so it is done unless it goes on. */
  concluded(): void {
    const work = this.working.get(this.thread);
    if (work !== undefined) work.concluded = true;
  }

  gap(reason: GapEvent["reason"]): void {
    if (reason === "compaction") this.stopIfConcluded();
    this.emit({ type: "gap", reason, thread: this.thread, time: this.time });
  }

  /** A record is lost, and it could have been any thread's. */
  gapEverywhere(): void {
    const work = this.working.get(undefined);
    if (work !== undefined) work.lost = true;
    for (const thread of new Set([undefined, ...this.working.keys()])) {
      this.emit({ type: "gap", reason: "missing", thread, time: this.time });
    }
  }

  /** Ends the thread's work, if it is at work. With no reason, its last response tells. */
  stop(reason?: StopReason, detail?: string): void {
    const { thread } = this;
    const work = this.working.get(thread);
    if (work === undefined) return;
    this.working.delete(thread);
    if (work.lost && (!work.concluded || reason === "interrupted")) this.info.reportLost = true;
    this.emit({
      type: "stop",
      reason: reason ?? (work.concluded ? "done" : "interrupted"),
      detail,
      thread,
      // A stop is often noticed only at the next request, hours later.
      time: reason === undefined ? work.time : this.time,
    });
  }

  isWorking(): boolean {
    return this.working.has(this.thread);
  }

  stopIfConcluded(): void {
    if (this.working.get(this.thread)?.concluded) this.stop();
  }

  /** A sub-agent's parent has heard from it. Where only its calls were recorded, `report` is its last words. */
  subagentEnded(thread: string, report: string | undefined): void {
    const parent = this.thread;
    this.thread = thread;
    if (report !== undefined && this.working.get(thread)?.concluded === false) {
      this.respond();
      this.text(report);
      this.concluded();
    }
    this.stop();
    this.thread = parent;
  }

  /** Ends the sub-agents that have given their answer, so that they stop before their parent goes on. */
  stopConcludedSubagents(): void {
    const parent = this.thread;
    for (const thread of this.working.keys()) {
      this.thread = thread;
      if (thread !== undefined && thread !== parent) this.stopIfConcluded();
    }
    this.thread = parent;
  }

  /** Passes on events that are already in Forge's own form. `undefined` stands for one that can't be read. */
  relayStored(events: ReadonlyArray<TraceEvent | undefined>): void {
    this.isExact = true;
    this.out.release();
    for (const event of events) {
      this.hasConversation = true;
      this.at(event?.time);
      if (event?.type === "session") this.summary.noteSession(event);
      this.emit(event ?? { type: "gap", reason: "missing" });
    }
  }

  /** Passes on the events that wait for the project's folder. */
  releaseHeld(): void {
    if (this.hasConversation) this.out.end();
  }

  end(reason?: StopReason): void {
    for (const thread of [...this.working.keys()].reverse()) {
      this.thread = thread;
      this.stop(reason);
    }
    this.listener.end(this.summary.finish());
  }

  private beginTurn(response?: string): Work {
    // A result whose call never came shows that part of the history is absent.
    if (this.earlyResults.size > 0) this.gap("missing");
    this.earlyResults.clear();
    const work: Work = {
      turn: ++this.turns,
      response,
      prompted: false,
      called: false,
      concluded: false,
      waiting: [],
      callsBefore: this.calls,
    };
    this.working.set(this.thread, work);
    this.hasConversation = true;
    this.summary.noteResponse();
    return work;
  }

  private speaking(): Work {
    const current = this.working.get(this.thread);
    const work = current === undefined || current.prompted ? this.beginTurn() : current;
    work.time = this.time;
    work.lost = false;
    return work;
  }

  private emitHere(event: TraceEvent, waited?: boolean): void {
    event.thread = this.thread;
    event.time = this.time;
    this.emit(event, waited);
  }

  private emit(event: TraceEvent, waited = !("turn" in event || event.type === "result")): void {
    // A notice that comes while the agent works neither ends a wait nor begins one.
    const isNotice = waited && event.type !== "result" && this.working.has(undefined);
    if (!isNotice && event.type !== "session") this.summary.clock(event, waited);
    this.out.push(event);
  }
}
