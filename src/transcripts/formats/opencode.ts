import type { StopReason } from "../../trace/events.js";
import { type CallResult, refusal } from "../call-result.js";
import { contentText, type Fields, fields, isFields, items, number, string, usableId } from "../fields.js";
import { documentFormat, type Format } from "../format.js";
import type { TraceWriter } from "../trace-writer.js";
import { type Tokens, tokenCount } from "../usage.js";

const ERROR_STOPS = new Map<unknown, StopReason>([
  ["MessageAbortedError", "interrupted"],
  ["aborted", "interrupted"],
  ["MessageOutputLengthError", "token-limit"],
  ["ContextOverflowError", "token-limit"],
]);
const ATTACHING = /^Called the Read tool with the following input: \{"filePath":"([^"]+)"/;

const IDLE_STOPS = new Map<unknown, StopReason>([
  ["succeeded", "done"],
  ["interrupted", "interrupted"],
  ["failed", "outage"],
]);
const FORK_TITLE = /\(fork #\d+\)$/;
/** Any other name with an underscore is a server's name and its tool's. */
const OWN_TOOLS = new Set(["apply_patch", "plan_enter", "plan_exit"]);

/** An export of either major version, and each session of its database. */
export const opencode = documentFormat(
  "opencode",
  ({ info, messages }) =>
    isFields(info) &&
    Array.isArray(messages) &&
    ("directory" in info || "directory" in fields(info.location) || "parts" in fields(messages[0])),
  (document, trace) => {
    const session = fields(document.info);
    const parts = new PartReader(trace);
    trace.session({ id: session.id, cwd: session.directory ?? fields(session.location).directory });
    // A fork opens with copies of its parent's messages, which keep their times.
    const isFork = Boolean(session.fork) || FORK_TITLE.test(string(session.title) ?? "");
    const forkedAt = isFork ? (number(fields(session.time).created) ?? 0) : 0;
    if (isFork) trace.gap("missing");
    trace.isExact = isFork;
    for (const message of items(document.messages)) {
      const { id, time } = fields(message.info ?? message);
      const created = number(fields(time).created);
      if ((created ?? forkedAt) < forkedAt || trace.isRepeat(id)) continue;
      trace.at(fields(time).created);
      if ("info" in message) firstMessage(trace, parts, fields(message.info), items(message.parts));
      else secondMessage(trace, parts, message);
    }
  },
);

function firstMessage(trace: TraceWriter, reader: PartReader, info: Fields, parts: Fields[]): void {
  if (info.role === "user") {
    request(trace, parts);
    return;
  }
  if (info.summary === true) trace.context(contentText(parts));
  else {
    trace.session({ cwd: fields(info.path).cwd, model: info.modelID });
    reader.beginStep();
    for (const part of parts) reader.read(part);
  }
  // A message's own count is that of its last step only.
  if (info.summary === true || !parts.some((part) => part.type === "step-finish" && part.tokens))
    trace.used(opencodeTokens(info.tokens), usableId(info.id), info.modelID);
  if (info.error) fail(trace, info.error);
}

function secondMessage(trace: TraceWriter, reader: PartReader, message: Fields): void {
  const { type, id, tokens } = message;
  const { jobID, exit } = fields(message.metadata);
  if (type === "user") {
    trace.user(contentText(message.text));
    for (const { name, source } of items(message.files))
      trace.context("", string(fields(source).path ?? name));
  } else if (type === "assistant" || items(message.content).some((part) => part.type === "tool")) {
    trace.session({ model: fields(message.model).id });
    reader.beginStep();
    for (const part of items(message.content)) reader.read(part);
    trace.used(opencodeTokens(tokens), usableId(id));
    if (message.error) fail(trace, message.error);
    else if (message.finish === "length") trace.stop("token-limit");
  } else if (type === "idle") trace.stop(IDLE_STOPS.get(message.outcome));
  else if (type === "compaction" && message.status !== "failed") {
    trace.gap("compaction");
    trace.context(contentText(message.summary));
    trace.used(opencodeTokens(tokens), usableId(id), fields(message.model).id);
  } else if (type === "skill") trace.userAdds("command", contentText(message.text));
  else if (typeof jobID === "string") trace.jobEnded(jobID, number(exit), contentText(message.text));
  else trace.context(contentText([message.text, message.command, fields(message.output).output]));
}

/** `opencode run --format json`: a line for each finished part, without the prompt. */
export const opencodeRun: Format = {
  id: "opencode",
  recognises: (record) => "sessionID" in record && isFields(record.part),
  open(trace) {
    const parts = new PartReader(trace);
    return {
      read(record) {
        const part = fields(record.part);
        trace.session({ id: record.sessionID });
        trace.at(record.timestamp);
        if (record.type === "error") fail(trace, record.error);
        else if (part.type === "tool" || !trace.isRepeat(part.id)) parts.read(part);
      },
    };
  },
};

export function opencodeTokens(tokens: unknown): Tokens {
  const { input, output, reasoning, cache } = fields(tokens);
  return {
    input: tokenCount(input),
    output: tokenCount(output, reasoning),
    cacheRead: tokenCount(fields(cache).read),
    cacheWrite: tokenCount(fields(cache).write),
  };
}

function fail(trace: TraceWriter, error: unknown): void {
  const { name, type, data, message = fields(data).message } = fields(error);
  trace.stop(ERROR_STOPS.get(name ?? type) ?? "outage", string(message));
}

function request(trace: TraceWriter, parts: Fields[]): void {
  const typed = parts.filter((part) => part.synthetic !== true && part.ignored !== true);
  trace.user(contentText(typed.map((part) => (part.type === "subtask" ? part.prompt : part.text))));
  let attached: string | undefined;
  for (const part of parts) {
    if (part.type === "compaction") trace.gap("compaction");
    if (part.synthetic !== true) continue;
    const text = contentText(part);
    const announced = ATTACHING.exec(text)?.[1];
    if (announced === undefined) trace.context(text, attached);
    attached = announced;
  }
}

class PartReader {
  private step = 0;

  constructor(private readonly trace: TraceWriter) {}

  beginStep(): void {
    this.step++;
  }

  read(part: Fields): void {
    const { trace } = this;
    if (part.type === "step-start") this.beginStep();
    else if (part.type === "step-finish") {
      trace.used(opencodeTokens(part.tokens), usableId(part.id));
      if (part.reason === "length") trace.stop("token-limit");
    } else if (part.type === "text" && part.synthetic === true) trace.context(contentText(part));
    else if (part.type === "text") this.responding().text(contentText(part));
    else if (part.type === "reasoning") this.responding().thinking(contentText(part));
    else if (part.type === "tool") {
      const state = fields(part.state);
      const id = part.callID ?? part.id;
      const tool = string(part.tool ?? part.name) ?? "";
      if (!trace.isRepeat(id)) this.responding().call(id, toolName(tool), state.input);
      trace.at(fields(part.time).completed ?? fields(state.time).end);
      if (state.status === "completed" || state.status === "error")
        trace.result(id, opencodeResult(tool, state));
    }
  }

  private responding(): TraceWriter {
    this.trace.respond(String(this.step));
    return this.trace;
  }
}

/** opencode 2's `execute` runs JavaScript that can reach MCP servers and the web, and no file. */
function toolName(tool: string): string {
  if (tool === "execute") return "code_mode";
  return tool.includes("_") && !OWN_TOOLS.has(tool) ? `mcp__${tool}` : tool;
}

export function opencodeResult(tool: unknown, state: Fields): CallResult {
  if (state.status === "error") {
    const output = contentText(fields(state.error).message ?? state.error);
    return { output, isError: true, ...refusal(output.replace(/^Error: /, "")) };
  }
  const output = contentText(state.output ?? state.content).replace(/\nExited with code -?\d+$/, "");
  // The stream of opencode 2 nests it once more.
  const streamed = fields(state.metadata).metadata;
  const metadata = fields(streamed ?? state.metadata);
  // The stream never tells how a background command ended, so there it can't be waited for.
  if (metadata.status === "running")
    return { output, status: "unknown", job: streamed ? undefined : string(metadata.shellID) };
  // A call that names no known tool, or has bad arguments, is rewritten into a call of `invalid`.
  if (tool === "invalid") return { output, isError: true, invalid: true };
  const ending = tool === "bash" || tool === "shell" ? output.slice(-400) : "";
  if (
    metadata.timeout === true ||
    /terminated command after exceeding timeout|\(Command timed out after/.test(ending)
  )
    return { output, status: "infra" };
  if (/User aborted the command|\(Command was aborted\)/.test(ending)) return { output, status: "unknown" };
  const exitCode = number(metadata.exit);
  const isNew = tool === "write" && output.startsWith("Created file");
  return {
    output,
    exitCode,
    isError: exitCode !== undefined && exitCode !== 0,
    // For a read the flag only says that the file goes on, and some streams put a stock phrase for its text.
    truncated: (tool === "read" ? output === "Read file" : metadata.truncated === true) || undefined,
    existed: typeof metadata.exists === "boolean" ? metadata.exists : isNew ? false : undefined,
  };
}
