import type { CallEvent } from "../../trace/events.js";
import { type CallResult, refusal } from "../call-result.js";
import {
  contentText,
  type Fields,
  fields,
  isFields,
  items,
  number,
  string,
  unpacked,
  usableId,
} from "../fields.js";
import type { Format, RecordReader } from "../format.js";
import type { TraceWriter } from "../trace-writer.js";
import { inclusiveTokens, type Tokens } from "../usage.js";

const EVENT = /^(?:session\.start|user\.message|assistant\.(?:message|turn_start)|tool\.execution_start)$/;
const SHELL_TOOL = /(?:^|_)(?:bash|powershell)$/;
const EXITED = /\n?<(?:shellId: (\S+) completed|exited) with exit code (-?\d+)>\s*$/;
const RUNNING = /<command (?:with \w+: (\S+) is still running|started in [\w ]{1,30} with \w+: ([^\s>]+))/;
const STOPPED = /^<command with id: (\S+) stopped>/;
const SET_ASIDE = /^Output too large|\[Output truncated/;
const KILLED = 137;

/** GitHub Copilot CLI's `events.jsonl`, and its `--output-format json`, which has the same events. */
export const copilotCli: Format = {
  id: "copilot-cli",
  recognises: ({ type, data }) => isFields(data) && EVENT.test(string(type) ?? ""),
  open: (trace) => new CopilotReader(trace),
};

class CopilotReader implements RecordReader {
  /** Newer versions record each response's tokens, just before it. The others give totals when they exit. */
  private readonly usage = new Map<string | undefined, Fields>();
  private recordsUsage = false;

  constructor(private readonly trace: TraceWriter) {}

  read(record: Fields): void {
    const { trace } = this;
    const data = fields(record.data);
    if (trace.isRepeat(record.id)) return;
    trace.thread = usableId(record.agentId) ?? usableId(data.parentToolCallId);
    trace.at(record.timestamp);
    switch (record.type) {
      case "session.start":
      case "session.resume":
        trace.stop();
        trace.session({ id: data.sessionId, cwd: fields(data.context).cwd, model: data.selectedModel });
        break;
      case "session.model_change":
        if (trace.thread === undefined) trace.session({ model: data.newModel });
        break;
      case "user.message":
        this.request(data);
        break;
      case "assistant.message":
        this.respond(data);
        break;
      case "tool.execution_start":
        // A command that the person ran is no call of the agent's.
        if (data.isUserRequested !== true) this.call({ ...data, name: data.toolName });
        break;
      case "tool.user_requested":
        trace.isRepeat(data.toolCallId);
        break;
      case "tool.execution_complete":
        this.complete(data);
        break;
      case "system.notification":
        this.notice(contentText(data.content), fields(data.kind));
        break;
      case "subagent.completed":
      case "subagent.failed":
        trace.subagentEnded(trace.thread ?? usableId(data.toolCallId) ?? "", undefined);
        break;
      default:
        this.sessionEvent(record.type, data);
    }
  }

  private sessionEvent(type: unknown, data: Fields): void {
    const { trace } = this;
    if (type === "abort") trace.stop("interrupted");
    else if (type === "session.error") trace.stop("outage", string(data.message));
    else if (type === "system.message") trace.context(contentText(data.content));
    else if (type === "session.snapshot_rewind") trace.gap("missing");
    else if (
      type === "session.truncation" ||
      (type === "session.compaction_complete" && data.success !== false)
    ) {
      trace.gap("compaction");
      trace.context(contentText(data.summaryContent));
    } else if (type === "session.usage_record") {
      this.recordsUsage = true;
      this.countWaitingUsage();
      this.usage.set(trace.thread, fields(data.usage));
    } else if (type === "session.shutdown" && !this.recordsUsage) {
      for (const [model, metrics] of Object.entries(fields(data.modelMetrics))) {
        const id = [trace.info.sessionId, number(data.sessionStartTime), model].join(" ");
        trace.used(tokensOf(fields(fields(metrics).usage)), id, model);
      }
    }
  }

  private request({ content, source, delivery, attachments }: Fields): void {
    const { trace } = this;
    const text = contentText(content);
    const sender = string(source) ?? "user";
    if (sender.startsWith("skill")) trace.guidance("skill", text);
    else if (sender !== "user" && !(sender.startsWith("agent") && trace.thread)) trace.context(text);
    else if (delivery === "steering") trace.queued(text);
    else trace.user(text);
    for (const { path } of items(attachments)) trace.context("", string(path));
  }

  private respond({ content, reasoningText, reasoningOpaque, toolRequests, model, phase }: Fields): void {
    const { trace } = this;
    if (trace.thread === undefined) trace.session({ model });
    // One response can be several messages, so only a result begins the next.
    if (reasoningText || reasoningOpaque) trace.thinking(contentText(reasoningText));
    trace.text(contentText(content), phase !== "commentary");
    for (const request of items(toolRequests)) this.call(request);
    this.countWaitingUsage();
  }

  private call({
    toolCallId,
    name,
    arguments: input,
    mcpServerName: server,
    mcpToolName: tool,
  }: Fields): void {
    const { trace } = this;
    const isRequested = usableId(toolCallId) === undefined && trace.waitingCall(undefined)?.tool === name;
    if (trace.isRepeat(toolCallId) || isRequested) return;
    trace.call(
      toolCallId,
      server && tool ? `mcp__${string(server)}__${string(tool)}` : name,
      unpacked(input),
    );
  }

  private complete(data: Fields): void {
    const { trace } = this;
    const call = trace.waitingCall(data.toolCallId);
    if (call?.tool === "task") trace.stopConcludedSubagents();
    // Copilot in VS Code writes the same events, without what the tools returned.
    if (call !== undefined && data.success === true && !("result" in data))
      trace.resultMissing(call.id, false);
    else trace.result(data.toolCallId, copilotResult(data, call));
  }

  private notice(text: string, { type, shellId, exitCode }: Fields): void {
    const { trace } = this;
    trace.stopIfConcluded();
    if (string(type)?.startsWith("shell_") && typeof shellId === "string")
      trace.jobEnded(shellId, number(exitCode), text);
    else trace.context(text);
  }

  private countWaitingUsage(): void {
    const { trace } = this;
    const usage = this.usage.get(trace.thread);
    this.usage.delete(trace.thread);
    if (usage) trace.used(tokensOf(usage), usableId(fields(usage.accounting).usageId), usage.model);
  }
}

function tokensOf({ inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens }: Fields): Tokens {
  return inclusiveTokens(inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens);
}

/** A command that fails is still a `success`. Its last line tells how it ended. */
export function copilotResult(data: Fields, call: Pick<CallEvent, "tool"> | undefined): CallResult {
  if (data.success === false) {
    const { code, message = data.error } = fields(data.error);
    const output = contentText(message ?? fields(data.result).content);
    const isDenied = code === "denied" || code === "rejected";
    return { output, isError: true, ...(isDenied ? { status: "denied" } : refusal(output)) };
  }
  const text = contentText(fields(data.result).content ?? data.result);
  const truncated = SET_ASIDE.test(text) || undefined;
  if (!SHELL_TOOL.test(call?.tool ?? "")) return { output: text, isError: false, truncated };
  const ending = text.slice(-500);
  const [trailer, job, exit] = EXITED.exec(ending) ?? [];
  if (trailer !== undefined)
    return {
      output: text.slice(0, -trailer.length),
      exitCode: Number(exit),
      isError: exit !== "0",
      job,
      truncated,
    };
  const running = RUNNING.exec(ending);
  if (running !== null) return { output: text, status: "unknown", job: running[1] ?? running[2] };
  const stopped = STOPPED.exec(text)?.[1];
  if (stopped !== undefined) return { output: text, job: stopped, exitCode: KILLED };
  return { output: text, exitCode: number(fields(data.shellExecution).exitCode), truncated };
}
