import type { StopReason } from "../../trace/events.js";
import { type CallResult, refusal } from "../call-result.js";
import { contentText, type Fields, fields, isFields, items, number, string } from "../fields.js";
import { documentFormat, type Format } from "../format.js";
import { type TraceWriter, usableId } from "../trace-writer.js";
import { type Tokens, tokenCount } from "../usage.js";

const ERROR_STOPS = new Map<unknown, StopReason>([
  ["MessageAbortedError", "interrupted"],
  ["MessageOutputLengthError", "token-limit"],
  ["ContextOverflowError", "token-limit"],
]);
const ATTACHING = /^Called the Read tool with the following input: \{"filePath":"([^"]+)"/;

/** `opencode export`, and each session of its database. */
export const opencode = documentFormat(
  "opencode",
  ({ info, messages }) =>
    isFields(info) && Array.isArray(messages) && ("directory" in info || "parts" in fields(messages[0])),
  (document, trace) => {
    const session = fields(document.info);
    const parts = new PartReader(trace);
    trace.session({ id: session.id, cwd: session.directory });
    for (const message of items(document.messages)) {
      const info = fields(message.info);
      if (trace.isRepeat(info.id)) continue;
      trace.at(fields(info.time).created);
      if (info.role === "user") request(trace, items(message.parts));
      else if (info.summary === true) {
        trace.context(contentText(message.parts));
        trace.used(opencodeTokens(info.tokens), usableId(info.id), info.modelID);
      } else {
        trace.session({ cwd: fields(info.path).cwd, model: info.modelID });
        parts.beginStep();
        for (const part of items(message.parts)) parts.read(part);
        // A message's own count is that of its last step only.
        if (!items(message.parts).some((part) => part.type === "step-finish" && part.tokens))
          trace.used(opencodeTokens(info.tokens), usableId(info.id));
        if (info.error) fail(trace, info.error);
      }
    }
  },
);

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
  const { name, data } = fields(error);
  trace.stop(ERROR_STOPS.get(name) ?? "outage", string(fields(data).message));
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
      if (!trace.isRepeat(id)) this.responding().call(id, part.tool, state.input);
      if (state.status === "completed" || state.status === "error")
        trace.result(id, opencodeResult(part.tool, state));
    }
  }

  private responding(): TraceWriter {
    this.trace.respond(String(this.step));
    return this.trace;
  }
}

export function opencodeResult(tool: unknown, state: Fields): CallResult {
  if (state.status === "error") {
    const output = contentText(state.error);
    return { output, isError: true, ...refusal(output.replace(/^Error: /, "")) };
  }
  const output = contentText(state.output);
  const metadata = fields(state.metadata);
  // A call that names no known tool, or has bad arguments, is rewritten into a call of `invalid`.
  if (tool === "invalid") return { output, isError: true, invalid: true };
  const ending = tool === "bash" || tool === "shell" ? output.slice(-400) : "";
  if (/terminated command after exceeding timeout|\(Command timed out after/.test(ending))
    return { output, status: "infra" };
  if (/User aborted the command|\(Command was aborted\)/.test(ending)) return { output, status: "unknown" };
  const exitCode = number(metadata.exit);
  return {
    output,
    exitCode,
    isError: exitCode !== undefined && exitCode !== 0,
    // For a read the flag only says that the file goes on, and some streams put a stock phrase for its text.
    truncated: (tool === "read" ? output === "Read file" : metadata.truncated === true) || undefined,
    existed: typeof metadata.exists === "boolean" ? metadata.exists : undefined,
  };
}
