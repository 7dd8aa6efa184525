import { contentText, type Fields, fields, items, number, string, usableId } from "../fields.js";
import type { Format, RecordReader } from "../format.js";
import type { TraceWriter } from "../trace-writer.js";
import { inclusiveTokens, tokenCount } from "../usage.js";
import { geminiResult } from "./gemini-results.js";

const ATTACHMENTS = "--- Content from referenced files ---";
/** The calls of one response are recorded at one moment, and the next response takes longer than this. */
const SAME_BATCH_MILLISECONDS = 200;

const isHeader = (record: Fields): boolean => "sessionId" in record && "projectHash" in record;

export const geminiCli: Format = {
  id: "gemini-cli",
  recognises: (record) => isHeader(record) || record.type === "gemini",
  begins: (record) => isHeader(record) && "messages" in record,
  open: (trace) => new GeminiReader(trace),
};

/** Reads saved chats: one document, or a header and then a line for each message or update. */
class GeminiReader implements RecordReader {
  /** The latest message, which the next line may replace. */
  private latest: Fields | undefined;

  constructor(private readonly trace: TraceWriter) {}

  read(record: Fields): void {
    if (isHeader(record)) {
      this.trace.session({ id: record.sessionId });
      this.trace.at(record.startTime);
    }
    if ("$rewindTo" in record) {
      // What was rewound did happen, but the agent no longer knows it and the files may have been put back.
      this.end();
      this.trace.stopIfConcluded();
      this.trace.gap("missing");
    } else if ("type" in record) this.hold(record);
    else for (const message of items(record.messages ?? fields(record.$set).messages)) this.hold(message);
  }

  end(): void {
    if (this.latest !== undefined) this.message(this.latest);
    this.latest = undefined;
  }

  private hold(message: Fields): void {
    if (usableId(message.id) === undefined || message.id !== this.latest?.id) this.end();
    this.latest = message;
  }

  private message(message: Fields): void {
    const { trace } = this;
    const isNew = !trace.isRepeat(message.id);
    const text = contentText(message.content);
    trace.at(message.timestamp);
    if (message.type === "gemini") this.reply(message, isNew);
    else if (!isNew) return;
    else if (message.type === "user") geminiRequest(trace, text);
    else if (message.type === "error" && text.includes("API Error")) trace.stop("outage", text);
    else if (message.type === "info" && text.startsWith("Request cancelled")) trace.stop("interrupted");
    else if (message.type === "info" && /\bcompressed\b/.test(text)) trace.gap("compaction");
  }

  private reply(message: Fields, isNew: boolean): void {
    const { trace } = this;
    if (isNew) {
      trace.session({ model: message.model });
      trace.respond();
      const thoughts = items(message.thoughts).map(({ subject, description }) =>
        contentText([subject, description]),
      );
      if (thoughts.length > 0 || number(fields(message.tokens).thoughts)) {
        trace.thinking(thoughts.join("\n"));
      }
      trace.text(contentText(message.content));
    }
    const { input, tool, output, thoughts, cached } = fields(message.tokens);
    const tokens = inclusiveTokens(tokenCount(input, tool), tokenCount(output, thoughts), cached);
    trace.used(tokens, usableId(message.id), message.model);
    for (const batch of batches(items(message.toolCalls).filter((call) => !trace.isRepeat(call.id)))) {
      for (const call of batch) trace.call(call.id, call.name, call.args);
      for (const call of batch) {
        const response = fields(fields(items(call.result)[0]?.functionResponse).response);
        const text = contentText(response.error ?? response.output ?? call.result ?? call.resultDisplay);
        const status = call.status === "success" && response.error ? "error" : call.status;
        const previous = string(fields(call.resultDisplay).originalContent);
        const outcome = geminiResult(string(call.name), status, text);
        trace.result(call.id, outcome.existed ? { ...outcome, previous } : outcome);
      }
    }
  }
}

/** A response with no words of its own has its calls appended to the message before it. */
function batches(calls: Fields[]): Fields[][] {
  const all: Fields[][] = [];
  let previous = Number.NaN;
  for (const call of calls) {
    const time = Date.parse(string(call.timestamp) ?? "");
    if (all.length === 0 || time - previous > SAME_BATCH_MILLISECONDS) all.push([]);
    all.at(-1)?.push(call);
    previous = time;
  }
  return all;
}

export function geminiRequest(trace: TraceWriter, text: string): void {
  if (/^\s*(?:<session_context>|System: |This is the Gemini CLI)/.test(text)) {
    trace.context(text);
    return;
  }
  const [asked = "", attached = ""] = text.split(ATTACHMENTS);
  trace.user(asked);
  trace.mentionedFiles(asked);
  const sections = attached.split(/^Content from @(.+):$/m);
  for (let at = 1; at < sections.length; at += 2) trace.context(sections[at + 1]?.trim() ?? "", sections[at]);
}
