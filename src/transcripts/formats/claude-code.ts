import type { StopReason } from "../../trace/events.js";
import { contentText, type Fields, fields, isFields, items, string, usableId } from "../fields.js";
import type { Format, RecordReader } from "../format.js";
import type { TraceWriter } from "../trace-writer.js";
import { anthropicTokens } from "../usage.js";
import { MessageQueue } from "./claude-code-queue.js";
import { claudeResult } from "./claude-code-results.js";
import { skimClaudeLine } from "./claude-code-skim.js";
import { Subagents } from "./claude-code-subagents.js";
import {
  claudePrompt,
  isClaudeCommand,
  isClaudeSummary,
  passedInjected,
  taskEnded,
} from "./claude-prompts.js";
import { blocksOf } from "./content-blocks.js";

const RESULT_STOPS = new Map<unknown, StopReason>([
  ["error_max_turns", "call-limit"],
  ["error_max_budget_usd", "budget"],
  ["error_during_execution", "crash"],
]);
/** Attachments that can tell the agent about the project. The rest list tools, skills and settings. */
const INFORMATIVE = /memory|directory|diagnostics|ide|plan|file|additional_context/;
/** Words that announce a call. Many versions record no stop reason, so only they tell a cut from an ending. */
const LEAD_IN =
  /:\s*$|(?:^|[.!\n] ?)(?:(?:Now|Next|First),? )?(?:[Ll]et me (?!know)|I'll now |Now I)[^\n.!?]*\.{0,3}\s*$/;

export const claudeCode: Format = {
  id: "claude-code",
  recognises(record) {
    const { type } = record;
    if (type === "user" || type === "assistant") return isFields(record.message);
    if (type === "progress") return "parentUuid" in record && isFields(fields(record.data).message);
    if (type === "system") return record.subtype === "init" && "session_id" in record;
    if (type === "queue-operation") return "operation" in record;
    return type === "file-history-snapshot" || (type === "summary" && "leafUuid" in record);
  },
  open: (trace, file) => new ClaudeCodeReader(trace, file),
};

/** Reads project files and `--output-format stream-json`. */
class ClaudeCodeReader implements RecordReader {
  private readonly subagents: Subagents;
  private readonly queue = new MessageQueue();
  /** The main agent's. */
  private lastResponse: Fields | undefined;
  /** The last message was a slash command, so the next may be its expanded text. */
  private expanding = false;
  private chainStarted = false;
  private compacting = false;
  /** Where a stream's shell is known to be for the next call. */
  private shellFolder: string | undefined;

  constructor(
    private readonly trace: TraceWriter,
    file: string | undefined,
  ) {
    this.subagents = new Subagents(trace, file, (record) => this.message(record));
  }

  skim(line: Buffer): unknown {
    return this.chainStarted ? skimClaudeLine(line) : undefined;
  }

  read(record: Fields): void {
    const { trace } = this;
    trace.thread = this.subagents.threadOf(record);
    trace.at(record.timestamp);
    trace.session({ id: record.sessionId ?? record.session_id, cwd: record.cwd });
    if (record.type === "assistant") trace.branch = string(record.gitBranch) || undefined;
    if (!this.chainStarted && "parentUuid" in record) {
      this.chainStarted = true;
      if (usableId(record.parentUuid) !== undefined) trace.gap("missing");
    }
    if (record.type === "assistant" || record.type === "user") this.message(record);
    else if (record.type === "progress") this.subagents.progress(record);
    else if (record.type === "system") this.system(record);
    else if (record.type === "attachment") this.attachment(record, fields(record.attachment));
    else if (record.type === "queue-operation") this.queue.note(record);
    else if (record.type === "result") {
      if (record.subtype === "success") trace.concluded();
      trace.stop(RESULT_STOPS.get(record.subtype) ?? (record.is_error === true ? "outage" : undefined));
    }
  }

  end(): void {
    const { trace } = this;
    trace.thread = undefined;
    // With no stop reason recorded, the record that was cut off may have been a call.
    if (trace.info.cutShort && this.lastResponse?.stop_reason === null) trace.stop("interrupted");
  }

  private message(record: Fields): void {
    if (record.type === "assistant") this.assistant(record, fields(record.message));
    else if (record.type === "user") this.user(record, fields(record.message).content);
  }

  private assistant(record: Fields, message: Fields): void {
    const { trace } = this;
    if (message.model === "<synthetic>" || record.isApiErrorMessage === true) {
      if (record.isApiErrorMessage === true || record.error)
        trace.stop("outage", contentText(message.content));
      return;
    }
    const blocks = this.unseenBlocks(record, message.content);
    if (blocks.length > 0) this.respond(record, message, blocks);
    if (isFields(message.usage))
      trace.used(anthropicTokens(message.usage), this.responseId(record, message), message.model);
    if (message.stop_reason === "refusal") trace.stop("refusal");
  }

  /** Where a publisher blanked both ids, the lines of one response still share their count of its input. */
  private responseId({ requestId }: Fields, { id, usage }: Fields): string {
    const named = usableId(id) ?? usableId(requestId);
    if (named !== undefined) return named;
    const { input, cacheRead, cacheWrite } = anthropicTokens(fields(usage));
    return [this.trace.info.sessionId, this.trace.thread, input, cacheRead, cacheWrite].join(" ");
  }

  private respond(record: Fields, message: Fields, blocks: Fields[]): void {
    const { trace } = this;
    this.compacting = false;
    const isMain = trace.thread === undefined;
    if (isMain) this.beforeMainResponse(message);
    // A session goes by its main agent's model.
    if (isMain || this.lastResponse === undefined) trace.session({ model: message.model });
    const id = usableId(message.id) ?? usableId(record.requestId);
    if (id !== undefined) trace.respond(id);
    for (const block of blocks) {
      if (block.type === "text") trace.text(contentText(block), mayEndTurn(message, contentText(block)));
      else if (block.type === "tool_use") {
        trace.call(block.id, block.name, block.input, string(record.cwd) ?? this.shellFolder);
        this.shellFolder = undefined;
      } else if (block.type === "thinking" || block.type === "redacted_thinking") {
        trace.thinking(string(block.thinking) ?? "");
      }
    }
    if (message.stop_reason === "end_turn" && blocks.every(({ type }) => type !== "tool_use"))
      trace.concluded();
  }

  private beforeMainResponse(message: Fields): void {
    const unrecorded = message.id === this.lastResponse?.id ? [] : this.queue.takeUnrecorded();
    for (const text of unrecorded) claudePrompt(this.trace, [text], true);
    this.lastResponse = message;
    this.expanding = false;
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
    const text = texts.join("\n");
    const { expanding } = this;
    this.expanding = texts.some(isClaudeCommand);
    // The person may press Escape while the hooks run, after the agent has handed back.
    if (this.lastResponse?.stop_reason === "end_turn" && text.startsWith("[Request interrupted"))
      trace.stopIfConcluded();
    this.queue.delivered(text);
    if (record.isCompactSummary === true || texts.some(isClaudeSummary)) {
      this.compact();
      trace.context(text);
    } else if (record.isMeta !== true && record.isSynthetic !== true) {
      trace.mentionedFiles(claudePrompt(trace, texts));
    } else if (passedInjected(trace, text)) return;
    else if (expanding) trace.userAdds("command", text);
    else if ("sourceToolUseID" in record || text.startsWith("Base directory for this skill"))
      trace.guidance("skill", text);
    else trace.context(text);
  }

  private result(block: Fields, detail: Fields): void {
    const { trace } = this;
    const call = trace.waitingCall(block.tool_use_id);
    const result = claudeResult(block, call, detail);
    if (call !== undefined) this.subagents.returned(call, result);
    if (call?.tool === "Bash")
      this.shellFolder = /Shell cwd was reset to (.+)$/.exec(result.output.slice(-400))?.[1];
    trace.result(block.tool_use_id, result);
  }

  private system(record: Fields): void {
    const { trace } = this;
    if (record.subtype === "init") {
      trace.session({ model: record.model });
      trace.shellKeepsFolder();
    } else if (record.subtype === "task_notification") {
      const { task_id: job, tool_use_id: thread, status, summary } = record;
      trace.stopIfConcluded();
      taskEnded(trace, {
        job: string(job),
        thread: string(thread),
        status: string(status),
        summary: contentText(summary),
      });
    } else if (record.subtype === "turn_duration" || record.subtype === "stop_hook_summary") {
      if (trace.waitingCall(undefined) || trace.isRepeat(record.uuid)) return;
      trace.concluded();
    } else if (record.subtype === "compact_boundary" && !trace.isRepeat(record.uuid)) this.compact();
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
      const text = contentText(attachment.prompt);
      this.queue.delivered(text);
      trace.mentionedFiles(claudePrompt(trace, [text], true));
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
      if (type === "nested_memory") trace.guidance("instructions", contentText(shown.flat()));
      else trace.context(contentText(shown.flat()));
    }
  }
}

function mayEndTurn({ stop_reason: reason }: Fields, words: string): boolean {
  return reason === null
    ? !LEAD_IN.test(words.slice(-300))
    : reason !== "tool_use" && reason !== "max_tokens";
}
