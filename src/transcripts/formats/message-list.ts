import { contentText, type Fields, fields, items, string, unpacked } from "../fields.js";
import type { Format } from "../format.js";
import type { TraceWriter } from "../trace-writer.js";
import { claudePrompt, isClaudeSummary } from "./claude-prompts.js";
import { wrappedResult } from "./wrapped-results.js";

const ROLES = new Set<unknown>(["system", "developer", "user", "assistant", "tool", "function"]);
const ANTHROPIC_BLOCKS = new Set<unknown>(["tool_use", "tool_result", "thinking", "redacted_thinking"]);

const isMessage = (record: Fields): boolean =>
  ROLES.has(record.role) && ("content" in record || "tool_calls" in record);
const holdsMessages = (record: Fields): boolean => items(record.messages ?? record.input).some(isMessage);

/** The messages of OpenAI's or Anthropic's API. The two look alike until a block or field tells them apart. */
export const messageList: Format = {
  id: "openai",
  recognises: (record) => isMessage(record) || holdsMessages(record),
  begins: holdsMessages,
  open: (trace) => ({
    read(record) {
      trace.session({ cwd: record.cwd, model: record.model });
      if (!holdsMessages(record)) {
        readMessage(trace, record);
        return;
      }
      if (record.system !== undefined) trace.info.format = "anthropic";
      trace.context(contentText(record.system ?? record.instructions));
      // OpenHands logs a request with its response. Where it spelled calls out as text, `fncall_*` has them as calls.
      const response = fields(record.fncall_response ?? record.response);
      trace.session({ model: response.model });
      for (const message of items(record.fncall_messages ?? record.messages ?? record.input))
        readMessage(trace, message);
      const [choice] = items(response.choices);
      if (choice) readMessage(trace, fields(choice.message));
    },
  }),
};

function readMessage(trace: TraceWriter, message: Fields): void {
  const { role, type, content } = message;
  const blocks = items(content);
  if (blocks.some((block) => ANTHROPIC_BLOCKS.has(block.type))) trace.info.format = "anthropic";
  trace.at(message.timestamp);
  if (role === "assistant") reply(trace, message);
  else if (role === "tool" || role === "function")
    answer(trace, message.tool_call_id, content, message.is_error);
  else if (role === "user") {
    const results = blocks.filter((block) => block.type === "tool_result");
    for (const result of results) answer(trace, result.tool_use_id, result.content, result.is_error ?? false);
    // Words beside a result come from the program that ran the tool.
    if (results.length > 0) trace.context(contentText(content));
    else request(trace, Array.isArray(content) ? content.map(contentText) : [contentText(content)]);
  } else if (role === "system" || role === "developer") trace.context(contentText(content));
  else if (type === "reasoning") trace.thinking(contentText(message.summary));
  else if (type === "function_call") trace.call(message.call_id, message.name, unpacked(message.arguments));
  else if (type === "custom_tool_call") trace.call(message.call_id, message.name, message.input);
  else if (type === "function_call_output" || type === "custom_tool_call_output") {
    answer(trace, message.call_id, message.output, undefined);
  }
}

/** Many lists are Claude Code's history, with the text that it injects. */
function request(trace: TraceWriter, texts: string[]): void {
  if (texts.some(isClaudeSummary)) {
    trace.gap("compaction");
    trace.context(texts.join("\n"));
  } else claudePrompt(trace, texts);
}

function reply(trace: TraceWriter, message: Fields): void {
  const reasoning = string(message.reasoning_content) ?? string(message.reasoning);
  if (reasoning) trace.thinking(reasoning);
  if (typeof message.content === "string") trace.text(message.content);
  for (const block of items(message.content)) {
    if (block.type === "tool_use") call(trace, block.id, block.name, block.input);
    else if (block.type === "tool_call")
      call(trace, block.tool_call_id ?? block.id, block.name, unpacked(block.arguments));
    else if (ANTHROPIC_BLOCKS.has(block.type)) trace.thinking(contentText(block.thinking));
    else trace.text(contentText(block));
  }
  for (const entry of items(message.function_call ? [message.function_call] : message.tool_calls)) {
    const { name, arguments: input } = fields(entry.function ?? entry);
    call(trace, entry.id, name, unpacked(input));
  }
}

/** Some servers number calls afresh in each response, so an id is a repeat only while its call is waiting. */
function call(trace: TraceWriter, id: unknown, tool: unknown, input: unknown): void {
  const isRepeat = trace.isRepeat(id) && trace.waitingCall(id) !== undefined;
  if (!isRepeat) trace.call(id, tool, input);
}

function answer(trace: TraceWriter, id: unknown, content: unknown, flag: unknown): void {
  const text = contentText(content).replace(/^OBSERVATION:\n/, "");
  trace.result(id, wrappedResult(text, trace.waitingCall(id), typeof flag === "boolean" ? flag : undefined));
}
