import { exportedEvents } from "../atif-export.js";
import { contentText, type Fields, fields, isFields, items, string, unpacked, usableId } from "../fields.js";
import { documentFormat } from "../format.js";
import { checkNesting } from "../limits.js";
import type { TraceWriter } from "../trace-writer.js";
import { chatTokens } from "../usage.js";
import { wrappedResult } from "./wrapped-results.js";

/** Agents whose shell lives from call to call. */
const KEEPS_FOLDER = /claude|terminus|openhands|hermes|^swe-agent/i;
/** Converters put these where a response had no words. */
const NO_WORDS = /^(?:\(no assistant text\)|\(tool use\)|Executed \S+(?: \S+)?)$/;

export const atif = documentFormat(
  "atif",
  (record) => string(record.schema_version)?.startsWith("ATIF-") ?? false,
  (document, trace) => {
    const agent = fields(document.agent);
    trace.session({ id: document.session_id });
    const exported = exportedEvents(document);
    if (exported !== undefined) {
      trace.info.model = string(agent.model_name);
      trace.relayStored(exported);
      return;
    }
    const { cwd, cwds } = fields(agent.extra);
    trace.session({ cwd: cwd ?? (Array.isArray(cwds) ? cwds[0] : undefined), model: agent.model_name });
    if (KEEPS_FOLDER.test(string(agent.name) ?? "")) trace.shellKeepsFolder();
    for (const step of withoutReplayedPrompts(items(document.steps))) readStep(trace, step);
  },
);

/** Exporters that log each request to the model give the system prompt and the task again with each. */
function withoutReplayedPrompts(steps: Fields[]): Fields[] {
  const [system, task] = steps;
  if (system?.source !== "system" || task?.source !== "user") return steps;
  const replays = (at: number): boolean =>
    at > 1 && steps[at]?.message === system.message && steps[at + 1]?.message === task.message;
  return steps.filter((_, at) => !replays(at) && !replays(at - 1));
}

function readStep(trace: TraceWriter, step: Fields): void {
  const message = contentText(step.message);
  const results = items(fields(step.observation).results);
  trace.thread = fields(step.extra).is_sidechain === true ? "sidechain" : undefined;
  trace.at(step.timestamp);
  // A continuation opens with only some of the earlier steps.
  if (step.is_copied_context === true && !trace.hasConversation) trace.gap("missing");
  if (step.source === "user") trace.user(message);
  else if (step.source === "agent" || items(step.tool_calls).length > 0) reply(trace, step, message, results);
  else {
    if (fields(step.extra).context_management || /summariz/i.test(message.slice(0, 60)))
      trace.gap("compaction");
    trace.context(message);
    for (const result of results) answer(trace, result);
  }
}

function reply(trace: TraceWriter, step: Fields, message: string, results: Fields[]): void {
  const listed = items(step.tool_calls);
  const calls = listed.filter((call) => !trace.isRepeat(call.tool_call_id));
  if (calls.length === 0 && listed.length > 0) return;
  trace.session({ model: step.model_name });
  trace.respond();
  trace.used(chatTokens(fields(step.metrics)));
  if (typeof step.reasoning_content === "string") trace.thinking(step.reasoning_content);
  if (!NO_WORDS.test(message)) trace.text(message, calls.length > 0 || results.length === 0);
  for (const call of calls) trace.call(call.tool_call_id, call.function_name, unpacked(call.arguments));
  // Output with no call: the commands are somewhere in the message.
  if (calls.length === 0 && results.length > 0) trace.gap("missing");
  const [only] = results;
  if (calls.length > 1 && results.length === 1 && usableId(only?.source_call_id) === undefined) {
    // One screen shows what several commands printed, and nothing tells which printed what.
    for (const call of calls)
      trace.result(call.tool_call_id, { output: contentText(only?.content), status: "unknown" });
  } else for (const result of results) answer(trace, result);
}

function answer(trace: TraceWriter, result: Fields): void {
  const { source_call_id: id, content } = result;
  checkNesting(content);
  const text = isFields(content) ? JSON.stringify(content) : contentText(content);
  const call = trace.waitingCall(id);
  const flag = fields(result.extra).is_error ?? fields(result.extra).tool_result_is_error;
  if (call === undefined) trace.context(text);
  else trace.result(id, wrappedResult(text, call, typeof flag === "boolean" ? flag : undefined));
}
