import type { StopReason } from "../../trace/events.js";
import { contentText, type Fields, fields, isFields, items, number, string, unpacked } from "../fields.js";
import type { Format, RecordReader } from "../format.js";
import type { TraceWriter } from "../trace-writer.js";
import { inclusiveTokens, tokenCount } from "../usage.js";
import { CodeMode } from "./codex-code-mode.js";
import { ParentHistory } from "./codex-fork.js";
import { mcpName, recordedCall } from "./codex-items.js";
import { codexResult } from "./codex-results.js";

/** A request that happens to look like this is not lost, since an `event_msg` repeats it. */
const INJECTED =
  /^\s*(?:# AGENTS\.md|Warning: |<(?:[a-z]+_[a-z_]+|INSTRUCTIONS|permissions|skill|\/?image)\b)/;

export const codex: Format = {
  id: "codex",
  recognises: (record) =>
    isFields(record.payload)
      ? ["session_meta", "response_item", "turn_context", "event_msg"].includes(string(record.type) ?? "")
      : record.record_type === "state" ||
        ("instructions" in record && "id" in record && "timestamp" in record),
  open: (trace, file) => new CodexReader(trace, file),
};

/** Reads rollout files: `{timestamp, type, payload}` lines, or the older bare items. */
class CodexReader implements RecordReader {
  private readonly codeMode: CodeMode;
  /** A turn has begun and not ended, so what the person types steers it. */
  private midTurn = false;
  private opened = false;
  /** `event_msg` repeats what the person typed, before or after the item that holds it. */
  private lastRequest: string | undefined;

  private forkedFrom: string | undefined;
  private parentHistory: ParentHistory | undefined;
  private totalTokens = 0;
  private lastTotal: Fields = {};

  constructor(
    private readonly trace: TraceWriter,
    private readonly file: string | undefined,
  ) {
    this.codeMode = new CodeMode(trace);
  }

  read(record: Fields): void {
    const { trace } = this;
    const payload = fields(record.payload);
    if (this.parentHistory?.holds(record)) {
      this.inherit(record.type, payload);
      return;
    }
    this.parentHistory = undefined;
    trace.at(record.timestamp);
    if (record.type === "session_meta" || "instructions" in record)
      this.begin(isFields(record.payload) ? payload : record);
    else if (record.type === "turn_context") {
      this.codeMode.cwd = string(payload.cwd) ?? this.codeMode.cwd;
      trace.session({ cwd: payload.cwd, model: payload.model });
    } else if (record.type === "event_msg") this.event(payload, record);
    else if (record.type === "compacted") {
      trace.gap("compaction");
      trace.context(contentText(payload.message));
    } else if (record.type === "response_item") this.item(payload, record);
    else if (!("payload" in record)) this.item(record, record);
  }

  end(): void {
    this.codeMode.leaveRunning(true);
  }

  private begin(meta: Fields): void {
    const { trace, forkedFrom } = this;
    const id = trace.info.sessionId;
    if (id !== undefined && forkedFrom !== undefined && meta.id === forkedFrom && !trace.hasConversation)
      this.parentHistory = new ParentHistory({ id, parent: forkedFrom }, this.file);
    this.codeMode.cwd ??= string(meta.cwd);
    trace.session({ id: meta.id, cwd: meta.cwd });
    trace.branch = string(fields(meta.git).branch);
    trace.info.remote ??= string(fields(meta.git).repository_url);
    if (meta.history_mode === "paginated") this.codeMode.recordsCommands = true;
    if (!this.opened) this.forkedFrom = string(meta.forked_from_id);
    if (!this.opened && meta.forked_from_id) trace.gap("missing");
    this.opened = true;
  }

  /** The parent's calls and tokens are the parent's, but its settings carry over. */
  private inherit(type: unknown, payload: Fields): void {
    this.trace.isExact = true;
    if (type === "turn_context") this.trace.session({ model: payload.model });
    const total = fields(fields(payload.info).total_token_usage).total_tokens;
    if (payload.type === "token_count") this.totalTokens = number(total) ?? this.totalTokens;
  }

  /** The event is written again whenever the rate limits change, with the same running total. */
  private countTokens(info: Fields): void {
    const { trace } = this;
    const total = fields(info.total_token_usage);
    const sum = number(total.total_tokens) ?? tokenCount(total.input_tokens, total.output_tokens);
    if (sum === 0 || sum === this.totalTokens) return;
    const last = isFields(info.last_token_usage) ? info.last_token_usage : growth(this.lastTotal, total);
    this.totalTokens = sum;
    this.lastTotal = total;
    trace.used(
      inclusiveTokens(
        last.input_tokens,
        last.output_tokens,
        last.cached_input_tokens,
        last.cache_write_input_tokens,
      ),
      `${trace.info.sessionId} ${sum}`,
    );
  }

  private event(event: Fields, record: Fields): void {
    const ended = recordedCall(event);
    if (ended !== undefined) this.codeMode.record(ended);
    else if (event.type === "user_message") this.request(contentText(event.message), record);
    else if (event.type === "token_count") this.countTokens(fields(event.info));
    else if (event.type === "task_started") {
      // The turn before it may have been cut off by a crash.
      this.stop();
      this.midTurn = true;
    } else if (event.type === "task_complete")
      this.stop(event.error ? "outage" : "done", string(fields(event.error).message));
    else if (event.type === "turn_aborted") this.stop("interrupted");
    else if (event.type === "error") this.stop("outage", string(event.message));
  }

  private stop(reason?: StopReason, detail?: string): void {
    this.codeMode.leaveRunning(true);
    this.trace.stop(reason, detail);
    this.midTurn = false;
  }

  private item(item: Fields, record: Fields): void {
    const { trace } = this;
    if (!this.opened && item.type !== undefined) {
      // A file without its header is an excerpt, unless it still opens with the request.
      if (item.type !== "message" || item.role === "assistant") trace.gap("missing");
      this.opened = true;
    }
    switch (item.type) {
      case "message":
        this.message(item, record);
        break;
      case "reasoning": {
        const text = contentText([...items(item.summary), ...items(item.content)]);
        if (!this.isRepeat(record, text)) trace.thinking(text);
        break;
      }
      case "agent_message":
        trace.context(contentText(item.content));
        break;
      case "function_call":
        this.call(item, toolName(item), unpacked(item.arguments));
        break;
      case "custom_tool_call":
        this.call(item, item.name, item.input);
        break;
      case "local_shell_call":
        this.call(item, "local_shell", item.action);
        break;
      case "function_call_output":
      case "custom_tool_call_output":
      case "local_shell_call_output":
        if (!this.codeMode.output(item.call_id, item.output))
          trace.result(item.call_id, codexResult(item.output, trace.waitingCall(item.call_id)));
        break;
    }
  }

  private call(item: Fields, tool: unknown, input: unknown): void {
    const id = item.call_id ?? item.id;
    this.lastRequest = undefined;
    if (this.trace.isRepeat(id)) return;
    if (tool === "exec" && typeof input === "string") this.codeMode.begin(id, input);
    else {
      if (tool !== "wait") this.codeMode.leaveRunning();
      this.trace.call(id, tool, input, this.codeMode.cwd);
    }
  }

  private message(message: Fields, record: Fields): void {
    const { trace } = this;
    if (message.role === "assistant") {
      const text = contentText(message.content);
      this.lastRequest = undefined;
      if (message.phase === "final_answer") this.codeMode.leaveRunning();
      if (!this.isRepeat(record, text)) trace.text(text, message.phase !== "commentary");
      return;
    }
    const asked: string[] = [];
    for (const block of Array.isArray(message.content) ? message.content : [message.content]) {
      const text = contentText(block);
      if (message.role === "user" && !INJECTED.test(text)) asked.push(text);
      else if (text.startsWith("<turn_aborted>")) this.stop("interrupted");
      // Codex adds a skill's text itself only when the person names that skill.
      else if (text.startsWith("<skill>")) trace.userAdds("command", text);
      else if (/^\s*(?:# AGENTS\.md|<user_instructions>)/.test(text)) trace.guidance("instructions", text);
      else {
        if (text.startsWith("<environment_context>")) trace.session({ cwd: /<cwd>([^<]+)/.exec(text)?.[1] });
        trace.context(text);
      }
    }
    this.request(asked.join("\n"), record);
  }

  private request(text: string, record: Fields): void {
    const words = text.trim();
    if (words === "" || words === this.lastRequest || this.isRepeat(record, words)) return;
    this.lastRequest = words;
    if (this.midTurn) this.trace.queued(text);
    else this.trace.user(text);
  }

  /** Messages have no id, but a repeated line has the same time and words. */
  private isRepeat({ timestamp }: Fields, text: string): boolean {
    return (
      typeof timestamp === "string" &&
      this.trace.isRepeat(JSON.stringify([timestamp, text.length, text.slice(0, 40)]))
    );
  }
}

function toolName({ name, namespace }: Fields): unknown {
  return typeof namespace === "string" && namespace.startsWith("mcp__") ? mcpName(namespace, name) : name;
}

function growth(before: Fields, after: Fields): Fields {
  const names = Object.keys(after);
  return Object.fromEntries(names.map((name) => [name, tokenCount(after[name]) - tokenCount(before[name])]));
}
