import { basename } from "node:path";
import { contentText, type Fields, fields, isFields, string } from "../fields.js";
import type { Format, RecordReader } from "../format.js";
import type { TraceWriter } from "../trace-writer.js";
import { blocksOf, isCall, writeBlock } from "./content-blocks.js";
import { wrappedResult } from "./wrapped-results.js";

const QUERY = ["<user_query>", "</user_query>"] as const;
const TIMESTAMP = /<timestamp>\w+, (\w+ \d+, \d{4}), (\d+:\d+ ?[AP]M) \((UTC[^)]{0,6})\)/;
const ATTACHED_PATH = /<(?:code_selection|file_contents?|file) path="([^"]{1,500})"/g;
/** It stands where the model's thinking was. */
const WITHHELD = /\s{0,2}\[REDACTED\]\s*$/;
/** Any other call may have shown the agent any file, or brought it the person's answer. */
const SHOWS_NOTHING_ELSE = new Set([
  "Read",
  "ReadFile",
  "Write",
  "StrReplace",
  "ApplyPatch",
  "Delete",
  "TodoWrite",
]);

/** The `agent-transcripts` of Cursor's editor and CLI. They hold each call and none of its results. */
export const cursor: Format = {
  id: "cursor",
  recognises: ({ type, role, message }) =>
    type === undefined &&
    (role === "user" || role === "assistant") &&
    isFields(message) &&
    "content" in message,
  open: (trace, file) => new CursorReader(trace, file),
};

class CursorReader implements RecordReader {
  private hasCalls = false;

  constructor(
    private readonly trace: TraceWriter,
    file: string | undefined,
  ) {
    trace.session({ id: file && /^[\da-f-]{36}/.exec(basename(file))?.[0] });
  }

  read(record: Fields): void {
    const { trace } = this;
    const blocks = blocksOf(fields(record.message).content);
    for (const { type, tool_use_id: id, content, is_error: flag } of blocks) {
      const isError = typeof flag === "boolean" ? flag : undefined;
      if (type === "tool_result")
        trace.result(id, wrappedResult(contentText(content), trace.waitingCall(id), isError));
    }
    if (record.role === "assistant") this.respond(blocks);
    else if (record.role === "user") this.request(contentText(blocks));
    else if (record.type === "turn_ended") {
      const ended = record.status === "success";
      if (ended) this.assumeResults();
      trace.stop(
        ended ? "done" : /abort/i.test(contentText([record.status, record.error])) ? "interrupted" : "outage",
      );
    }
  }

  end(): void {
    if (this.trace.waitingCall(undefined) !== undefined) this.trace.info.resultsMissing = true;
  }

  private request(text: string): void {
    const { trace } = this;
    if (text === "") return;
    trace.stop();
    const [, day, time, zone] = TIMESTAMP.exec(text) ?? [];
    trace.at(Date.parse(`${day} ${time} ${zone}`));
    const [start, end] = [text.indexOf(QUERY[0]), text.lastIndexOf(QUERY[1])];
    const isWrapped = start >= 0 && end > start;
    const added = isWrapped ? text.slice(0, start) : text.startsWith("<") ? text : "";
    const asked = isWrapped ? text.slice(start + QUERY[0].length, end).trim() : text.slice(added.length);
    trace.user(asked);
    trace.mentionedFiles(asked);
    trace.context(added.trim());
    for (const [, path] of added.matchAll(ATTACHED_PATH)) trace.context("", path);
  }

  private respond(blocks: Fields[]): void {
    const { trace } = this;
    this.assumeResults();
    this.hasCalls ||= blocks.some(isCall);
    // Older versions leave the calls out too.
    if (!this.hasCalls) trace.gap("missing");
    trace.respond();
    for (const block of blocks) {
      const text = string(block.text);
      if (text !== undefined && WITHHELD.test(text.slice(-20))) trace.thinking("");
      writeBlock(trace, text === undefined ? block : { ...block, text: text.replace(WITHHELD, "") });
    }
  }

  /** The agent went on, so each call returned something that the file doesn't hold. */
  private assumeResults(): void {
    const { trace } = this;
    for (let call = trace.waitingCall(undefined); call; call = trace.waitingCall(undefined)) {
      trace.resultMissing(call.id, SHOWS_NOTHING_ELSE.has(call.tool));
    }
  }
}
