import type { StopReason } from "../../trace/events.js";
import { type CallResult, refusal } from "../call-result.js";
import { contentText, type Fields, fields, isFields, number, string, usableId } from "../fields.js";
import type { Format } from "../format.js";
import { companionFile } from "../json/companion-file.js";
import type { TraceWriter } from "../trace-writer.js";
import { anthropicTokens, tokenCount } from "../usage.js";
import { claudePrompt } from "./claude-prompts.js";
import { blocksOf, writeBlock } from "./content-blocks.js";

const STOPS = new Map<unknown, StopReason>([
  ["completed", "done"],
  ["spec_handoff", "done"],
  ["cancelled", "interrupted"],
]);
const FAILED = /^(?:Error: )?Command failed \(exit code: (-?\d+)\)\n?/;
const EXITED = /\s{0,4}\[Process exited with code (-?\d+)\]\s*$/;
const TOOL_OF_ITS_OWN = "Execute";

/** Factory Droid's saved sessions. */
export const droid: Format = {
  id: "droid",
  recognises: (record) => record.type === "session_start" && "id" in record,
  open: (trace, file) => ({
    read(record) {
      if (record.type !== "session_start" && trace.isRepeat(record.id)) return;
      trace.at(record.timestamp);
      if (record.type === "session_start") trace.session({ id: record.id, cwd: record.cwd });
      else if (record.type === "message") message(trace, record.id, fields(record.message));
      else if (record.type === "agent_turn_outcome") trace.stop(STOPS.get(record.reason) ?? "outage");
      else if (record.type === "compaction_state") {
        trace.gap("compaction");
        trace.context(contentText(record.summaryText));
      }
    },
    end() {
      // Its tokens are kept beside the session, and only as totals.
      const { model, tokenUsage } = companionFile(file, /\.jsonl$/, ".settings.json");
      trace.info.model = string(model);
      if (trace.info.responses === undefined) trace.used(tokensOf(tokenUsage), trace.info.sessionId, model);
    },
  }),
};

/** `droid exec --output-format stream-json`, which opens as Claude Code's stream does. */
export const droidStream: Format = {
  id: "droid",
  recognises: ({ type, tools, toolName }) =>
    (type === "system" && Array.isArray(tools) && tools.includes(TOOL_OF_ITS_OWN)) ||
    (type === "tool_call" && typeof toolName === "string"),
  open: (trace) => ({
    read(record) {
      const { type } = record;
      const id = record.toolCallId ?? record.id;
      trace.at(record.timestamp);
      if (type === "system") trace.session({ id: record.session_id, cwd: record.cwd, model: record.model });
      else if (type === "message" && record.role === "user") claudePrompt(trace, [contentText(record)]);
      else if (type === "message") trace.text(contentText(record));
      else if (type === "reasoning") trace.thinking(contentText(record));
      else if (type === "tool_call" && !trace.isRepeat(id))
        trace.call(id, record.toolName, record.parameters);
      else if (type === "tool_result")
        trace.result(id, droidResult(record.value ?? fields(record.error).message, record.isError));
      else if (type === "error") trace.stop("outage", string(record.message));
      else if (type === "completion") {
        trace.used(anthropicTokens(fields(record.usage)));
        trace.stop("done");
      }
    },
  }),
};

function message(trace: TraceWriter, id: unknown, message: Fields): void {
  const blocks = blocksOf(message.content);
  if (message.visibility === "user_only") return;
  if (message.role === "assistant") {
    trace.session({ model: message.modelId });
    trace.respond();
    for (const block of blocks) writeBlock(trace, block);
    trace.used(anthropicTokens(fields(message.usage)), usableId(id));
    return;
  }
  const results = blocks.filter(({ type }) => type === "tool_result");
  for (const result of results)
    trace.result(result.tool_use_id, droidResult(result.content, result.is_error));
  const all = blocks.flatMap(({ text }) => string(text) ?? []);
  // The files that the person names with @ follow their words.
  const texts = all.filter((text, place) => place === 0 || !text.startsWith("Contents of "));
  for (const attached of all) if (!texts.includes(attached)) trace.context(attached);
  if (texts[0]?.startsWith("Request interrupted by user")) trace.stop("interrupted");
  else if (message.visibility === "llm_only") trace.context(texts.join("\n"));
  else trace.mentionedFiles(claudePrompt(trace, texts, results.length > 0));
}

function droidResult(content: unknown, flag: unknown): CallResult {
  const isError = typeof flag === "boolean" ? flag : undefined;
  if (isFields(content) && "stdout" in content)
    return { output: contentText([content.stdout, content.stderr]), exitCode: number(content.exitCode) };
  const text = isFields(content) ? JSON.stringify(content) : contentText(content);
  const [failed, exited] = [FAILED.exec(text), EXITED.exec(text.slice(-80))];
  const exit = exited?.[1] ?? failed?.[1];
  if (exit !== undefined) {
    const output = text.slice(failed?.[0].length ?? 0, text.length - (exited?.[0].length ?? 0));
    return { output, exitCode: Number(exit), isError: exit !== "0" };
  }
  if (text.startsWith("Background process started")) return { output: text, status: "unknown" };
  // Older versions set no flag.
  if (!(isError ?? text.startsWith("Error: "))) return { output: text, isError };
  return { output: text, isError: true, ...refusal(text.replace(/^Error: /, "")) };
}

function tokensOf(usage: unknown) {
  const { inputTokens, outputTokens, cacheReadTokens, cacheCreationTokens } = fields(usage);
  return {
    input: tokenCount(inputTokens),
    output: tokenCount(outputTokens),
    cacheRead: tokenCount(cacheReadTokens),
    cacheWrite: tokenCount(cacheCreationTokens),
  };
}
