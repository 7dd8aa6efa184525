import type { StopReason } from "../../trace/events.js";
import { contentText, type Fields, fields, items, string, unpacked, usableId } from "../fields.js";
import type { Format } from "../format.js";
import type { TraceWriter } from "../trace-writer.js";
import { openhandsResult } from "./openhands-results.js";

const KINDS = /^(?:Action|Observation|Message|SystemPrompt|AgentError|ConversationStateUpdate)Event$/;
const ERROR_STOPS = new Map<unknown, StopReason>([["MaxIterationsReached", "call-limit"]]);

export const openhandsSdk: Format = {
  id: "openhands",
  recognises: (record) => KINDS.test(string(record.kind) ?? "") || isPage(record),
  open(trace) {
    let opened = false;
    const read = (event: Fields): void => {
      if (trace.isRepeat(event.id)) return;
      trace.at(event.timestamp);
      if (event.kind === "ActionEvent" && !opened) trace.gap("missing");
      opened ||= ["ActionEvent", "MessageEvent", "SystemPromptEvent"].some((kind) => kind === event.kind);
      readEvent(trace, event);
    };
    trace.shellKeepsFolder();
    return {
      read(record) {
        for (const event of isPage(record)
          ? items(record.events ?? record.items ?? record.history)
          : [record])
          read(event);
      },
    };
  },
};

/** The server's API, and evaluation output, wrap the events in an object. */
function isPage(record: Fields): boolean {
  const events = record.events ?? record.items ?? record.history;
  return Array.isArray(events) && KINDS.test(string(fields(events[0]).kind) ?? "");
}

function readEvent(trace: TraceWriter, event: Fields): void {
  const id = event.tool_call_id;
  switch (event.kind) {
    case "SystemPromptEvent":
      trace.context(contentText(event.system_prompt));
      break;
    case "MessageEvent":
      message(trace, event);
      break;
    case "ActionEvent":
      if (!trace.isRepeat(id)) action(trace, event);
      break;
    case "ObservationEvent": {
      const seen = fields(event.observation);
      const printed = [seen.stdout, seen.stderr].filter(Boolean);
      const viewed = seen.command === "view" ? seen.new_content : undefined;
      const output = contentText(seen.content ?? seen.output ?? viewed ?? printed) || contentText(seen.error);
      const isError = typeof seen.is_error === "boolean" ? seen.is_error : Boolean(seen.error) || undefined;
      trace.result(id, openhandsResult(output, seen, isError));
      break;
    }
    case "AgentErrorEvent":
      trace.result(id, openhandsResult(contentText(event.error), {}, true));
      break;
    case "UserRejectObservation":
      trace.result(id, { output: contentText(event.rejection_reason), status: "denied" });
      break;
    case "Condensation":
      trace.gap("compaction");
      trace.context(contentText(event.summary));
      break;
    case "PauseEvent":
      trace.stop();
      break;
    case "ConversationErrorEvent":
      trace.stop(ERROR_STOPS.get(event.code) ?? "outage", string(event.detail));
      break;
    case "ConversationStateUpdateEvent": {
      const state = fields(event.value);
      const usage = fields(fields(state.usage_to_metrics).agent ?? fields(state.usage_to_metrics).default);
      trace.session({ cwd: fields(state.workspace).working_dir, model: usage.model_name });
      break;
    }
  }
}

function message(trace: TraceWriter, event: Fields): void {
  const { role, content, tool_calls: calls } = fields(event.llm_message);
  if (event.source === "user") {
    trace.user(contentText(content));
    trace.context(contentText(event.extended_content));
  } else if (event.source === "agent") trace.text(contentText(content), items(calls).length === 0);
  else if (role !== "tool") trace.context(contentText(content));
}

function action(trace: TraceWriter, event: Fields): void {
  const response = usableId(event.llm_response_id);
  if (response !== undefined) trace.respond(response);
  const reasoning = string(event.reasoning_content);
  if (reasoning || event.responses_reasoning_item || items(event.thinking_blocks).length > 0)
    trace.thinking(reasoning ?? "");
  const thought = contentText(event.thought);
  // Some models repeat their reasoning inside the words.
  trace.text(thought.startsWith("<think>") ? (thought.split("</think>")[1] ?? "") : thought);
  // An action that failed validation is null, and only the raw call is left.
  const raw = fields(event.tool_call);
  trace.call(
    event.tool_call_id,
    event.tool_name,
    event.action ?? unpacked(raw.arguments ?? fields(raw.function).arguments),
  );
}
