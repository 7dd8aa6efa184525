import { Recent } from "../../trace/recent.js";
import type { CallResult } from "../call-result.js";
import { contentText, fields, usableId } from "../fields.js";
import type { TraceWriter } from "../trace-writer.js";
import type { NestedCall } from "./codex-items.js";
import { scriptOutput } from "./codex-results.js";
import { Script, subjectOf } from "./codex-script.js";

const MAX_JOBS = 100;

/**
 * Codex's current models write JavaScript that calls the tools. The trace gets the calls that each script made, in
 * one turn, so that batching them changes no finding.
 */
export class CodeMode {
  /** The rollout has a record of every command that ends. */
  recordsCommands = false;
  cwd: string | undefined;
  private open: Script[] = [];
  /** Scripts of one response that have ended, and wait for its others. */
  private ended: Script[] = [];
  /** The job of each command that outlived its script, by the command and by its terminal session. */
  private readonly jobs = new Recent<string>(MAX_JOBS);
  /** Jobs that ended while a script ran, which may have been polling them. */
  private endedJobs: Array<CallResult & { job: string }> = [];
  private calls = 0;

  constructor(private readonly trace: TraceWriter) {}

  begin(id: unknown, source: string): void {
    this.leaveRunning();
    this.open.push(new Script(id, source));
  }

  /** The agent does something else, or stops, with scripts still running. */
  leaveRunning(all = false): void {
    const left = this.open.filter((script) => all || script.cell !== undefined);
    if (left.length > 0) this.close(left);
  }

  /** Takes the output of a script, or of a wait for one. True if the output was a script's own. */
  output(id: unknown, written: unknown): boolean {
    const waited = usableId(fields(this.trace.waitingCall(id)?.input).cell_id);
    const script = this.open.find(({ id: own, cell }) =>
      cell === undefined ? usableId(own) === usableId(id) : cell === waited,
    );
    if (script === undefined) return false;
    const isOwn = script.cell === undefined;
    const text = contentText(written);
    // Without a header, Codex itself refused or ended the script.
    script.take(
      scriptOutput(written) ?? {
        state: /^aborted/m.test(text) ? "stopped" : "failed",
        blocks: [],
        error: text,
      },
    );
    if (script.cell === undefined) this.close([script]);
    return isOwn;
  }

  /** A call has ended that may be a script's. One that the model made directly has its own output. */
  record({ id, ...call }: NestedCall & { id: unknown }): void {
    const { trace, open } = this;
    const waiting = trace.waitingCall(undefined);
    if (trace.isRepeat(id) || (open.length === 0 && waiting !== undefined && waiting.tool !== "wait")) return;
    const expecting = open.find((script) => script.expects(call));
    const keys = [`process ${call.process}`, ...(expecting ? [] : [`command ${subjectOf(call)}`])];
    const job = keys.map((key) => this.jobs.get(key)).find(Boolean);
    if (call.tool === "exec_command" && open.length > 0) this.recordsCommands = true;
    if (job !== undefined && call.result !== undefined) {
      this.jobs.delete(`command ${subjectOf(call)}`);
      this.endedJobs.push({ ...call.result, job });
      if (open.length === 0) this.reportEndedJobs();
    } else if (open.length > 0) (expecting ?? open.at(-1))?.record(call);
    else if (this.calls > 0 && trace.isWorking()) this.write([call]);
  }

  private close(scripts: Script[]): void {
    this.open = this.open.filter((script) => !scripts.includes(script));
    this.ended.push(...scripts);
    if (this.open.some(({ cell }) => cell === undefined)) return;
    const calls = this.ended.splice(0).flatMap((script) => {
      const made = script.calls(this.recordsCommands);
      return made.map((call) => this.withJob(call, made.length === 1 ? script.cell : undefined));
    });
    this.write(calls);
    this.reportEndedJobs();
  }

  /** Ties a command that is still running to the poll or the record that will tell how it ended. */
  private withJob(call: NestedCall, cell: string | undefined): NestedCall {
    const { result } = call;
    if (result === undefined) return call;
    if (call.tool === "write_stdin") {
      const polled = usableId(fields(call.input).session_id) ?? result.job;
      const at = this.endedJobs.findIndex(
        ({ job }) => polled === undefined || job === this.jobs.get(`process ${polled}`),
      );
      const [ending] = at < 0 ? [] : this.endedJobs.splice(at, 1);
      const goesOn = this.recordsCommands && result.exitCode === undefined && !result.isError;
      return { ...call, result: ending ?? { ...result, job: polled, ...(goesOn && { status: "unknown" }) } };
    }
    const command = call.tool === "apply_patch" ? undefined : subjectOf(call);
    if (result.status !== "unknown" || command === undefined) return call;
    if (result.job === undefined && cell === undefined && !this.recordsCommands) return call;
    const job = result.job ?? (cell === undefined ? `command ${++this.calls}` : `cell ${cell}`);
    this.jobs.set(`command ${command}`, job);
    if (result.job !== undefined) this.jobs.set(`process ${job}`, job);
    return { ...call, result: { ...result, job } };
  }

  private write(calls: NestedCall[]): void {
    const { trace } = this;
    const numbered = calls.map((call) => ({ ...call, id: `nested-${++this.calls}` }));
    for (const { id, tool, input } of numbered) trace.call(id, tool, input, this.cwd);
    for (const { id, result } of numbered) if (result !== undefined) trace.result(id, result);
  }

  private reportEndedJobs(): void {
    for (const { job, exitCode = -1, output } of this.endedJobs.splice(0)) {
      // Codex kills what is left when it exits.
      this.trace.jobEnded(job, exitCode < 0 ? undefined : exitCode, output);
    }
  }
}
