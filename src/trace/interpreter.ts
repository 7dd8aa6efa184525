import { amended } from "./amended.js";
import { type Effect, isFileChange, isRun } from "./effects.js";
import type { CallEvent, ContextEvent, ResultEvent, TraceEvent } from "./events.js";
import { normalisePath, resolvePath } from "./paths.js";
import { type Observation, type Reading, type ToolReaders, unconfirmed } from "./reading.js";
import { Recent } from "./recent.js";
import { ReplayFacts } from "./replay-facts.js";
import type { Step } from "./steps.js";
import { readCall } from "./tools/read-call.js";

export interface InterpreterOptions {
  /** Readers for tools that Forge doesn't know, by name. They take precedence over its own. */
  tools?: ToolReaders;
}

interface PendingCall {
  event: CallEvent;
  number: number;
  reading: Reading;
}

/** A command that went on running after its call returned. */
interface Job {
  reading: Reading;
  output: string;
  exitCode?: number;
}

const MAX_JOBS = 50;
/** A runner's verdict is at the end of what it prints. */
const JOB_OUTPUT_CHARS = 50_000;
const LINE_NUMBERS = /^ *\d+[\t→]/gm;

/** Turns a trace's events into steps, one event at a time. */
export class Interpreter {
  private readonly pending = new Map<string, PendingCall>();
  private readonly facts = new ReplayFacts();
  private readonly jobs = new Recent<Job>(MAX_JOBS);
  private root: string | undefined;
  /** Where the main agent's shell is, if it keeps its folder from call to call. */
  private shellFolder: string | undefined;
  private calls = 0;

  constructor(
    private readonly emit: (step: Step) => void,
    private readonly options: InterpreterOptions = {},
  ) {}

  push(event: TraceEvent): void {
    if (event.type === "call") this.begin(event);
    else if (event.type === "result") this.answer(event);
    else if (event.type === "context" && event.job !== undefined)
      this.emit({ ...event, ended: this.endOfJob(event.job, event) });
    else {
      if (event.type === "session" && event.cwd !== undefined) this.root ??= normalisePath(event.cwd);
      if (event.type === "session" && event.shellKeepsFolder) this.shellFolder = ".";
      if (event.type === "stop") this.abandon((call) => call.thread === event.thread);
      this.emit(event);
    }
  }

  /** Reports the calls that never got a result. */
  end(): void {
    this.abandon(() => true);
  }

  private begin(event: CallEvent): void {
    this.abandon((call) => call.id === event.id || (call.thread === event.thread && call.turn < event.turn));
    const { root, facts } = this;
    const carried = event.thread === undefined ? this.shellFolder : undefined;
    const cwd = event.cwd === undefined ? (carried ?? ".") : resolvePath(event.cwd, { root, cwd: "." });
    if (carried !== undefined) this.shellFolder = cwd;
    const reading = readCall(event.tool, event.input, { root, cwd, facts }, this.options.tools);
    this.pending.set(event.id, { event, number: ++this.calls, reading });
  }

  private answer(result: ResultEvent): void {
    const call = this.pending.get(result.id);
    if (call === undefined) return;
    const { reading, event } = call;
    if (this.shellFolder !== undefined && event.thread === undefined && movedShell(result)) {
      this.shellFolder = reading.cwdAfter ?? this.shellFolder;
    }
    this.finish(call, this.observeJob(reading, result) ?? observe(reading, result), result);
  }

  /** The poll that sees a long command end is given that command's outcome. */
  private observeJob(reading: Reading, result: ResultEvent): Observation | undefined {
    const { job: name, output, outputOf } = result;
    if (outputOf !== undefined) return this.observeOutput(outputOf, reading, result);
    if (name === undefined) return undefined;
    if (reading.effects[0]?.kind !== "wait") {
      if (result.status === "unknown") this.jobs.set(name, { reading, output });
      else this.jobs.delete(name);
      return undefined;
    }
    const job = this.jobs.get(name);
    if (job === undefined) return undefined;
    job.output = (job.output + output).slice(-JOB_OUTPUT_CHARS);
    if (result.status !== undefined) return undefined;
    this.jobs.delete(name);
    // An exit by signal means that the agent stopped it.
    const { exitCode = 0 } = result;
    if (exitCode < 0 || exitCode > 128) return undefined;
    const { effects, status } = observe(job.reading, amended(result, { output: job.output }));
    // Its changes were reported when it began, and must not count twice.
    return { effects: [...reading.effects, ...effects.filter((effect) => !isFileChange(effect))], status };
  }

  /** A notice gives the exit code and no output, so the job is kept for a look at its output file. */
  private endOfJob(name: string, { exitCode }: ContextEvent): Effect[] | undefined {
    const job = this.jobs.get(name);
    if (job === undefined || exitCode === undefined) return undefined;
    job.exitCode = exitCode;
    return job.reading.observe({ type: "result", id: "", output: "", exitCode }).effects.filter(isRun);
  }

  /** A runner's summary in a job's output file settles it. */
  private observeOutput(name: string, reading: Reading, result: ResultEvent): Observation | undefined {
    const job = this.jobs.get(name);
    if (job === undefined || result.isError) return undefined;
    const output = result.output.slice(-JOB_OUTPUT_CHARS).replace(LINE_NUMBERS, "");
    const runs = job.reading
      .observe({ type: "result", id: "", output, exitCode: job.exitCode })
      .effects.filter((effect) => isRun(effect) && effect.outcome !== "unknown");
    const { effects, status } = observe(reading, result);
    return { effects: [...effects, ...runs], status };
  }

  private abandon(matches: (call: CallEvent) => boolean): void {
    for (const call of this.pending.values()) {
      if (matches(call.event)) this.finish(call, unconfirmed(call.reading.effects, "unknown"));
    }
  }

  private finish(
    { event, number, reading }: PendingCall,
    { effects, status, parts }: Observation,
    result?: ResultEvent,
  ): void {
    this.pending.delete(event.id);
    this.facts.learn(effects);
    this.emit({
      type: "action",
      thread: event.thread,
      call: number,
      turn: event.turn,
      effects,
      commands: reading.commands,
      parts: parts ?? reading.parts,
      branch: event.branch,
      status,
      input: event.input,
      output: result?.output ?? "",
      truncated: result?.truncated ?? false,
      running: result?.job !== undefined && result.status === "unknown",
    });
  }
}

function movedShell({ isError, status, output }: ResultEvent): boolean {
  return (
    !isError && status === undefined && !/\bcd:.*(?:no such file|not a directory)/i.test(output.slice(0, 300))
  );
}

function observe(reading: Reading, result: ResultEvent): Observation {
  const { status } = result;
  if (result.invalid) return { effects: [{ kind: "invalid-call", reason: result.output }], status: "error" };
  if (status === "denied" || status === "infra" || status === "unknown")
    return unconfirmed(reading.effects, status);
  const observed = reading.observe(result);
  return status === undefined ? observed : amended(observed, { status });
}
