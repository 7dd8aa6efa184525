import type { StopReason } from "../../trace/events.js";
import { Recent } from "../../trace/recent.js";
import { contentText, type Fields, fields, isFields, items, string } from "../fields.js";
import type { Format, RecordReader } from "../format.js";
import { type TraceWriter, usableId } from "../trace-writer.js";
import { claudeResult } from "./claude-code-results.js";
import { skimClaudeLine } from "./claude-code-skim.js";
import { claudePrompt, isClaudeSummary } from "./claude-prompts.js";

const RESULT_STOPS = new Map<unknown, StopReason>([
  ["error_max_turns", "call-limit"],
  ["error_max_budget_usd", "budget"],
  ["error_during_execution", "crash"],
]);
/** Attachments that can tell the agent about the project. The rest list tools, skills and settings. */
const INFORMATIVE = /memory|directory|diagnostics|ide|plan|file|additional_context/;

export const claudeCode: Format = {
  id: "claude-code",
  recognises(record) {
    const { type } = record;
    if (type === "user" || type === "assistant") return isFields(record.message);
    if (type === "system") return record.subtype === "init" && "session_id" in record;
    return type === "file-history-snapshot" || (type === "summary" && "leafUuid" in record);
  },
  open: (trace) => new ClaudeCodeReader(trace),
};

/** Reads project files and `--output-format stream-json`. */
class ClaudeCodeReader implements RecordReader {
  /** Early versions tell inline sub-agents apart only by the chain of `parentUuid`. */
  private readonly sidechains = new Recent<string>(5000);
  private chainStarted = false;
  private compacting = false;
  /** Where a stream's shell is known to be for the next call. */
  private shellFolder: string | undefined;

  constructor(private readonly trace: TraceWriter) {}

  skim(line: Buffer): unknown {
    return this.chainStarted ? skimClaudeLine(line) : undefined;
  }

  read(record: Fields): void {
    const { trace } = this;
    trace.thread = this.threadOf(record);
    trace.at(record.timestamp);
    trace.session({ id: record.sessionId ?? record.session_id, cwd: record.cwd });
    if (!this.chainStarted && "parentUuid" in record) {
      this.chainStarted = true;
      if (usableId(record.parentUuid) !== undefined) trace.gap("missing");
    }
    if (record.type === "assistant") this.assistant(record, fields(record.message));
    else if (record.type === "user") this.user(record, fields(record.message).content);
    else if (record.type === "system") this.system(record);
    else if (record.type === "attachment") this.attachment(record, fields(record.attachment));
    else if (record.type === "result") {
      trace.stop(RESULT_STOPS.get(record.subtype) ?? (record.is_error === true ? "outage" : undefined));
    }
  }

  private threadOf(record: Fields): string | undefined {
    if (record.isSidechain !== true) return string(record.parent_tool_use_id);
    const named = string(record.agentId);
    if (named !== undefined) return named;
    const uuid = usableId(record.uuid);
    const parent = usableId(record.parentUuid);
    const thread = (parent && this.sidechains.get(parent)) ?? uuid ?? "sidechain";
    if (uuid !== undefined) this.sidechains.set(uuid, thread);
    return thread;
  }

  private assistant(record: Fields, message: Fields): void {
    const { trace } = this;
    if (message.model === "<synthetic>" || record.isApiErrorMessage === true) {
      if (record.isApiErrorMessage === true || record.error)
        trace.stop("outage", contentText(message.content));
      return;
    }
    const blocks = this.unseenBlocks(record, message.content);
    if (blocks.length === 0) return;
    this.compacting = false;
    trace.session({ model: message.model });
    const id = usableId(message.id) ?? usableId(record.requestId);
    if (id !== undefined) trace.respond(id);
    const final = message.stop_reason !== "tool_use" && message.stop_reason !== "max_tokens";
    for (const block of blocks) {
      if (block.type === "text") trace.text(string(block.text) ?? "", final);
      else if (block.type === "tool_use") {
        trace.call(block.id, block.name, block.input, string(record.cwd) ?? this.shellFolder);
        this.shellFolder = undefined;
      } else if (block.type === "thinking" || block.type === "redacted_thinking") {
        trace.thinking(string(block.thinking) ?? "");
      }
    }
    if (message.stop_reason === "refusal") trace.stop("refusal");
  }

  /** A resumed session writes its history again, sometimes under new line ids. */
  private unseenBlocks(record: Fields, content: unknown): Fields[] {
    const blocks = blocksOf(content);
    const calls = blocks.filter((block) => block.type === "tool_use" && usableId(block.id) !== undefined);
    if (calls.length === 0) return this.trace.isRepeat(record.uuid) ? [] : blocks;
    const repeated = calls.filter((call) => this.trace.isRepeat(call.id));
    return repeated.length === 0 ? blocks : calls.filter((call) => !repeated.includes(call));
  }

  private user(record: Fields, content: unknown): void {
    const { trace } = this;
    const texts: string[] = [];
    for (const block of blocksOf(content)) {
      if (block.type === "tool_result")
        this.result(block, fields(record.toolUseResult ?? record.tool_use_result));
      else if (typeof block.text === "string") texts.push(block.text);
    }
    if (texts.length === 0 || trace.isRepeat(record.uuid)) return;
    const isSummary = record.isCompactSummary === true || texts.some(isClaudeSummary);
    if (isSummary) this.compact();
    if (isSummary || record.isMeta === true || record.isSynthetic === true) trace.context(texts.join("\n"));
    else trace.mentionedFiles(claudePrompt(trace, texts));
  }

  private result(block: Fields, detail: Fields): void {
    const { trace } = this;
    const call = trace.waitingCall(block.tool_use_id);
    if (call?.tool === "Task" || call?.tool === "Agent") trace.stopConcludedSubagents();
    const outcome = claudeResult(block, call, detail);
    if (call?.tool === "Bash")
      this.shellFolder = /Shell cwd was reset to (.+)$/.exec(outcome.output.slice(-400))?.[1];
    trace.result(block.tool_use_id, outcome);
  }

  private system(record: Fields): void {
    if (record.subtype === "init") {
      this.trace.session({ model: record.model });
      this.trace.shellKeepsFolder();
    } else if (record.subtype === "compact_boundary" && !this.trace.isRepeat(record.uuid)) this.compact();
  }

  private compact(): void {
    if (!this.compacting) this.trace.gap("compaction");
    this.compacting = true;
  }

  private attachment(record: Fields, attachment: Fields): void {
    const { trace } = this;
    const type = string(attachment.type) ?? "";
    if (trace.isRepeat(record.uuid)) return;
    if (type === "queued_command") {
      trace.mentionedFiles(claudePrompt(trace, [contentText(attachment.prompt)]));
    } else if (type === "file" || type === "already_read_file") {
      trace.context(
        contentText(fields(fields(attachment.content).file).content),
        string(attachment.filename),
      );
    } else if (INFORMATIVE.test(type)) {
      const { filename, path, snippet, content, files } = attachment;
      const shown = [
        filename,
        path,
        snippet,
        fields(content).content ?? content,
        ...items(files).map(({ uri }) => uri),
      ];
      trace.context(contentText(shown.flat()));
    }
  }
}

function blocksOf(content: unknown): Fields[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : items(content);
}
