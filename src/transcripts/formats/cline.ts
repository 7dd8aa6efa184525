import { type CallResult, refusal } from "../call-result.js";
import { contentText, type Fields, fields, items, string, unpacked, usableId } from "../fields.js";
import { documentFormat } from "../format.js";
import { companionFile } from "../json/companion-file.js";
import { parseJson } from "../json/scan.js";
import type { TraceWriter } from "../trace-writer.js";
import { inclusiveTokens } from "../usage.js";
import { blocksOf, isCall, writeBlock } from "./content-blocks.js";

/** Tools that take a list, with the names that it goes by and what each of its entries is. */
const BATCHES = new Map([
  ["run_commands", { lists: ["commands", "command"], entry: "command" }],
  ["read_files", { lists: ["files", "file_paths", "paths"], entry: "path" }],
  ["search_codebase", { lists: ["queries"], entry: "query" }],
]);
const TYPED = /^<user_(?:input|command)\b[^>]*>([\s\S]*)<\/user_(?:input|command)>\s*$/;
const EXITED = /^\[?Command exited with code (-?\d+)\]?\n*/;

/** The `ID.messages.json` that Cline's CLI and extension have written since they moved to its SDK. */
export const cline = documentFormat(
  "cline",
  (record) => "sessionId" in record && "updated_at" in record && Array.isArray(record.messages),
  (document, trace, file) => {
    const cwd =
      companionFile(file, /\.messages\.json$/, ".json").cwd ??
      /Working Directory: (.+)/.exec(string(document.system_prompt) ?? "")?.[1];
    trace.session({ id: document.sessionId, cwd });
    /** How many calls each batch became. */
    const batches = new Map<unknown, number>();
    for (const message of items(document.messages)) {
      trace.at(message.ts);
      if (message.role === "assistant") respond(trace, message, batches);
      else for (const block of blocksOf(message.content)) userBlock(trace, block, batches);
    }
  },
);

function respond(trace: TraceWriter, message: Fields, batches: Map<unknown, number>): void {
  trace.session({ model: fields(message.modelInfo).id });
  trace.respond();
  for (const block of blocksOf(message.content)) {
    const entries = isCall(block) ? entriesOf(block) : [];
    if (entries.length === 0) writeBlock(trace, block);
    else batches.set(block.id, entries.length);
    for (const [place, input] of entries.entries()) trace.call(entryId(block.id, place), block.name, input);
  }
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = fields(message.metrics);
  trace.used(
    inclusiveTokens(inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens),
    usableId(message.id),
  );
}

/** Each entry of a batch has its own result, so it is a call of its own. */
function entriesOf({ name, input }: Fields): Fields[] {
  const batch = BATCHES.get(string(name) ?? "");
  if (batch === undefined) return [];
  const listed = batch.lists.map((list) => fields(input)[list]).find(Boolean) ?? input;
  return [listed].flat().map((entry) => {
    if (typeof entry === "string") return { [batch.entry]: entry };
    const { command, args } = fields(entry);
    return Array.isArray(args) && args.length > 0 ? { command: [command, ...args] } : fields(entry);
  });
}

function entryId(id: unknown, place: number): unknown {
  return place === 0 ? id : `${usableId(id)}.${place}`;
}

function userBlock(trace: TraceWriter, block: Fields, batches: Map<unknown, number>): void {
  const text = contentText(block);
  if (block.type === "tool_result") {
    const { tool_use_id: id, content } = block;
    const parsed =
      typeof content === "string" && content.startsWith("[{") ? parseJson(content) : unpacked(content);
    const answers = [parsed ?? content].flat();
    const count = batches.get(id) ?? 1;
    batches.delete(id);
    for (let place = 0; place < count; place++) {
      const tool = trace.waitingCall(entryId(id, place))?.tool;
      const own = answers.length === count ? [answers[place]] : answers;
      trace.result(entryId(id, place), resultOf(own, tool, block.is_error === true));
    }
  } else if (block.type === "file") trace.context(contentText(block.content), string(block.path));
  else if (text.startsWith("[SYSTEM]")) trace.context(text);
  else {
    const typed = TYPED.exec(text)?.[1] ?? text;
    trace.user(typed);
    trace.mentionedFiles(typed);
  }
}

function resultOf(answers: unknown[], tool: string | undefined, flagged: boolean): CallResult {
  const errors = answers.flatMap((answer) => string(fields(answer).error) ?? []);
  const output = contentText(answers.flatMap((answer) => fields(answer).result ?? answer));
  const isError = flagged || answers.some((answer) => fields(answer).success === false);
  const exit = EXITED.exec(errors[0] ?? "")?.[1];
  if (exit !== undefined)
    return { output: output.replace(EXITED, ""), exitCode: Number(exit), isError: true };
  if (isError)
    return { output: contentText([...errors, output]).trim(), isError, ...refusal(errors[0] ?? output) };
  const existed = tool === "editor" && output.startsWith("File created") ? false : undefined;
  return { output, isError, existed, exitCode: tool === "run_commands" ? 0 : undefined };
}
