import type { StopReason } from "../../trace/events.js";
import { type CallResult, refusal } from "../call-result.js";
import { contentText, type Fields, fields, isFields, items, number, string, usableId } from "../fields.js";
import type { Format } from "../format.js";
import type { TraceWriter } from "../trace-writer.js";
import { inclusiveTokens, tokenCount } from "../usage.js";

const STOPS = new Map<unknown, StopReason>([
  ["aborted", "interrupted"],
  ["error", "outage"],
]);
/** An extension that blocks a change gives its reason in any words, so it is known by not sounding like the tool. */
const OWN_ERROR =
  /^(?:\{|Error|Failed|Could not|No changes|Found \d|edits\[|oldText|Edit tool)|\bE[A-Z]{4,}:|not (?:found|find|match|exist)|no (?:such|match)/;
const EXIT = /\s{0,4}\(?(?:Command|Process) exited with code (-?\d+)[.)]?$/;

/** Session files of pi and OpenClaw, and the events of `pi --mode json`. */
export const pi: Format = {
  id: "pi",
  recognises: (record) =>
    (record.type === "session" && "id" in record && "cwd" in record) ||
    (record.type === "message" && isFields(record.message) && "role" in record.message),
  open(trace) {
    let previous: string | undefined;
    return {
      read(entry) {
        if (trace.isRepeat(entry.id)) return;
        trace.at(entry.timestamp);
        if (entry.type === "session") trace.session({ id: entry.id, cwd: entry.cwd, model: entry.modelId });
        else if ("parentId" in entry) {
          // Entries form a tree. On a new branch the agent knows nothing of the old one, whose changes remain.
          const parent = usableId(entry.parentId);
          if (parent !== undefined && parent !== previous && parent !== trace.info.sessionId) {
            trace.stopIfConcluded();
            trace.gap("missing");
          }
          previous = usableId(entry.id);
        }
        if (entry.type === "message" || entry.type === "message_end") message(trace, fields(entry.message));
        else if (entry.type === "custom_message") trace.context(contentText(entry.content));
        else if (entry.type === "compaction" || entry.type === "branch_summary") {
          trace.gap("compaction");
          trace.context(contentText(entry.summary));
        }
      },
    };
  },
};

function message(trace: TraceWriter, message: Fields): void {
  const { role, content } = message;
  // In oh-my-pi, extensions and other agents steer in the user's role. Only a sub-agent's task stands as a request.
  const isInjected = (message.attribution === "agent" || message.synthetic === true) && trace.hasConversation;
  if (role === "user" && !isInjected) request(trace, contentText(content));
  else if (role === "assistant") reply(trace, message);
  else if (role === "toolResult") {
    trace.result(message.toolCallId, resultOf(message, trace.waitingCall(message.toolCallId)?.tool));
  } else trace.context(contentText(role === "bashExecution" ? [message.command, message.output] : content));
}

/** `pi @file` puts each file before the prompt. */
function request(trace: TraceWriter, text: string): void {
  const files: Array<[content: string, path: string]> = [];
  let rest = text;
  for (let tag = /^<file name="([^"]+)">\n/.exec(rest); tag; tag = /^<file name="([^"]+)">\n/.exec(rest)) {
    const end = rest.indexOf("</file>");
    if (end < 0) break;
    files.push([rest.slice(tag[0].length, end), tag[1] ?? ""]);
    rest = rest.slice(end + "</file>".length).trimStart();
  }
  trace.queued(rest);
  for (const [content, path] of files) trace.context(content, path);
}

function reply(trace: TraceWriter, message: Fields): void {
  trace.session({ model: message.model });
  trace.respond();
  if (typeof message.content === "string") trace.text(message.content);
  for (const block of items(message.content)) {
    if (block.type === "thinking") trace.thinking(contentText(block.thinking));
    else if (block.type === "text") trace.text(contentText(block), message.stopReason !== "length");
    else if (block.type === "toolCall" && !trace.isRepeat(block.id))
      trace.call(block.id, block.name, block.arguments);
  }
  const { input, output, cacheRead, cacheWrite } = fields(message.usage);
  const tokens = inclusiveTokens(tokenCount(input, cacheRead, cacheWrite), output, cacheRead, cacheWrite);
  trace.used(tokens, usableId(message.responseId));
  const stop = STOPS.get(message.stopReason);
  if (stop !== undefined) trace.stop(stop, string(message.errorMessage));
}

function resultOf(message: Fields, tool: string | undefined): CallResult {
  const text = contentText(message.content);
  const details = fields(message.details);
  const job = string(details.sessionId);
  if (details.status === "running") return { output: text, status: "unknown", job };
  const isError = message.isError === true || details.status === "error";
  if (isError && (tool === "edit" || tool === "write") && !OWN_ERROR.test(text.slice(0, 300))) {
    return { output: text, isError, ...(refusal(text) ?? { status: "denied" }) };
  }
  if (tool !== "bash" && tool !== "exec" && tool !== "process") {
    return isError ? { output: text, isError, ...refusal(text) } : { output: text, isError };
  }
  const ending = text.slice(-200);
  const exit = isError || tool !== "bash" ? EXIT.exec(ending) : null;
  const exitCode = number(details.exitCode) ?? (exit ? Number(exit[1]) : isError ? undefined : 0);
  if (exitCode === undefined) {
    return {
      output: text,
      isError,
      ...(refusal(text) ?? refusal(ending.slice(ending.lastIndexOf("\n") + 1))),
    };
  }
  const output = exit ? text.slice(0, -exit[0].length) : text;
  return {
    output: output === "(no output)" ? "" : output,
    exitCode,
    isError: exitCode !== 0,
    truncated:
      fields(details.truncation).truncated === true ||
      output.slice(-300).includes("Full output: ") ||
      undefined,
    job,
  };
}
