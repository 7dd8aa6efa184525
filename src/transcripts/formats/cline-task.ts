import { type CallResult, refusal } from "../call-result.js";
import { contentText, type Fields, fields, items, string } from "../fields.js";
import type { Format, RecordReader } from "../format.js";
import type { TraceWriter } from "../trace-writer.js";
import { tokenCount } from "../usage.js";
import { blocksOf, isCall } from "./content-blocks.js";

const ENVIRONMENT = "<environment_details>";
const FOLDER =
  /# Current (?:Working|Workspace) Directory \((.{1,500}?)\) Files|working directory is now '([^']+)'/;
const RESULT_HEADER = /^\[(\w+)(?:\]| [\s\S]*?\]) Result:\s?/;
const SKIPPED = /^(?:Skipping tool|Tool) \[/;
const TYPED = /<(task|feedback|user_message)>/;
const ATTACHED = /<file_content path="([^"]{1,500})">/g;
/** A model without native calls writes one as an element whose children are its arguments. */
const WRITTEN_CALL = /^[ \t]*<(thinking|[a-z]+(?:_[a-z]+)+|condense)>/m;
const EXIT =
  /^Command (?:executed|failed)[^\n]{0,80}?(?:\n?[Ee]xit code:? (-?\d+)\)?\.?)?\n?(?:Output:\s?|$)/;
const HANDS_OVER = new Set(["attempt_completion", "plan_mode_respond"]);

/** The `api_conversation_history.json` of a task in Cline's older layout. */
export const clineTask: Format = {
  id: "cline",
  recognises: ({ role, content }) =>
    role === "user" &&
    items(content).some(({ text }) => /^(?:<task>\n|<environment_details>)/.test(string(text) ?? "")),
  open: (trace) => new TaskReader(trace),
};

class TaskReader implements RecordReader {
  private cwd: string | undefined;
  private calls = 0;
  private waiting: Array<{ id: string; tool: unknown }> = [];
  private denied = false;

  constructor(private readonly trace: TraceWriter) {}

  read(message: Fields): void {
    this.trace.at(message.ts);
    if (message.role === "assistant") this.respond(message);
    else if (message.role === "user") this.user(blocksOf(message.content));
  }

  private respond({ content, modelInfo, metrics }: Fields): void {
    const { trace } = this;
    const blocks = blocksOf(content);
    const isNative = blocks.some(isCall);
    trace.session({ model: fields(modelInfo).modelId });
    trace.respond();
    this.waiting = [];
    for (const block of blocks) {
      if (isCall(block)) this.call(block.id, block.name, block.input);
      else if (block.type === "thinking") trace.thinking(contentText(block.thinking));
      else if (isNative) trace.text(contentText(block));
      else this.written(contentText(block));
    }
    const { prompt, completion, cached } = fields(fields(metrics).tokens);
    trace.used({
      input: tokenCount(prompt),
      output: tokenCount(completion),
      cacheRead: tokenCount(cached),
      cacheWrite: 0,
    });
  }

  private written(response: string): void {
    let rest = response;
    for (let tag = WRITTEN_CALL.exec(rest); tag !== null; tag = WRITTEN_CALL.exec(rest)) {
      const [opening, name = ""] = tag;
      const [body, after] = upTo(`</${name}>`, rest.slice(tag.index + opening.length));
      // Cline answers a response without a call with a reminder, so words alone end nothing.
      this.trace.text(rest.slice(0, tag.index), false);
      if (name === "thinking") this.trace.thinking(body);
      else if (/^\s*<\w+>/.test(body)) this.call(undefined, name, argumentsIn(body));
      else this.trace.text(body, false);
      rest = after;
    }
    this.trace.text(rest);
  }

  private call(given: unknown, tool: unknown, input: unknown): void {
    const id = string(given) || `written-${++this.calls}`;
    this.waiting.push({ id, tool });
    this.trace.call(id, tool, input, this.cwd);
  }

  private user(blocks: Fields[]): void {
    const { trace } = this;
    const texts = blocks.map((block) => contentText(block.type === "tool_result" ? block.content : block));
    this.denied = false;
    for (let at = 0; at < texts.length; at++) {
      const text = texts[at] ?? "";
      const [header = "", tool] = RESULT_HEADER.exec(text) ?? [];
      const id = blocks[at]?.tool_use_id;
      if (header === "" && id === undefined && !SKIPPED.test(text)) this.words(text);
      // Older versions put the result in the block after its header.
      else
        this.answer(
          id,
          tool,
          text === header && id === undefined ? (texts[++at] ?? "") : text.slice(header.length),
        );
    }
    trace.session({ cwd: this.cwd });
  }

  private answer(id: unknown, tool: string | undefined, text: string): void {
    const { waiting, trace } = this;
    const named = waiting.findIndex((call) => (id === undefined ? call.tool === tool : call.id === id));
    const [call] = waiting.splice(Math.max(0, named), 1);
    if (call === undefined) return;
    const result = resultOf(text);
    this.denied ||= result.status === "denied";
    trace.result(call.id, result);
    if (HANDS_OVER.has(string(call.tool) ?? "")) trace.user(typedIn(text));
    else if (call.tool === "summarize_task" || call.tool === "condense") trace.gap("compaction");
  }

  private words(text: string): void {
    const { trace } = this;
    const isAdded = text.startsWith(ENVIRONMENT) || text.startsWith("Files attached");
    const typed = isAdded ? "" : typedIn(text);
    const folder = FOLDER.exec(text);
    this.cwd = folder?.[1] ?? folder?.[2] ?? this.cwd;
    if (text.startsWith("[TASK RESUMPTION]")) trace.stop();
    if (this.denied) trace.userAdds("rejection", typed);
    else trace.queued(typed);
    if (typed === "") trace.context(text);
    for (const [, path] of text.matchAll(ATTACHED)) trace.context("", path);
  }
}

function upTo(closing: string, text: string): [before: string, after: string] {
  const end = text.indexOf(closing);
  return end < 0 ? [text, ""] : [text.slice(0, end), text.slice(end + closing.length)];
}

function typedIn(text: string): string {
  const tag = TYPED.exec(text);
  return tag === null ? "" : upTo(`</${tag[1]}>`, text.slice(tag.index + tag[0].length))[0].trim();
}

function argumentsIn(body: string): Fields {
  const entries: Array<[string, string]> = [];
  let rest = body;
  for (let tag = /<(\w+)>/.exec(rest); tag !== null; tag = /<(\w+)>/.exec(rest)) {
    const [value, after] = upTo(`</${tag[1]}>`, rest.slice(tag.index + tag[0].length));
    entries.push([tag[1] ?? "", value.trim()]);
    rest = after;
  }
  return Object.fromEntries(entries);
}

function resultOf(text: string): CallResult {
  if (SKIPPED.test(text) || /^Command (?:is still running|timed out .{0,40}background)/.test(text))
    return { output: text, status: "unknown" };
  if (text.startsWith("The user denied")) return { output: text, status: "denied" };
  if (text.startsWith("The tool execution failed")) {
    const output = upTo("</error>", upTo("<error>", text)[1])[0].trim() || text;
    return { output, isError: true, ...refusal(output) };
  }
  if (/^Error (?:reading|writing|listing|searching|executing|editing)/.test(text))
    return { output: text, isError: true };
  const [header, exit] = EXIT.exec(text) ?? [];
  if (header === undefined) return { output: text, isError: false };
  // Older versions give no exit code.
  return { output: text.slice(header.length), exitCode: exit === undefined ? undefined : Number(exit) };
}
