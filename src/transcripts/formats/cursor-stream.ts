import type { CallResult } from "../call-result.js";
import { contentText, type Fields, fields, number, string, unpacked } from "../fields.js";
import type { Format } from "../format.js";
import type { TraceWriter } from "../trace-writer.js";
import { tokenCount } from "../usage.js";

/** By the names that its saved transcripts use. */
const TOOLS = new Map([
  ["shell", "Shell"],
  ["read", "Read"],
  ["write", "Write"],
  ["edit", "StrReplace"],
  ["delete", "Delete"],
  ["ls", "LS"],
  ["semSearch", "SemanticSearch"],
  ["updateTodos", "TodoWrite"],
  ["mcp", "CallMcpTool"],
]);
const REFUSED = ["rejected", "permissionDenied", "writePermissionDenied"];

/** `cursor-agent --output-format stream-json`. It opens as Claude Code's stream does, but lists no tools. */
export const cursorStream: Format = {
  id: "cursor",
  recognises: (record) =>
    record.type === "tool_call"
      ? "call_id" in record && "tool_call" in record
      : record.subtype === "init" && "apiKeySource" in record && !("tools" in record),
  open(trace) {
    // With `--stream-partial-output`, words come in pieces and then again whole.
    let pieces = "";
    const flush = (): void => {
      trace.text(pieces);
      pieces = "";
    };
    return {
      end: flush,
      read(record) {
        const { type, subtype } = record;
        const text = contentText(fields(record.message).content);
        if (type === "assistant") {
          pieces = text === pieces ? text : pieces + text;
          return;
        }
        flush();
        trace.at(record.timestamp_ms);
        if (subtype === "init")
          trace.session({ id: record.session_id, cwd: record.cwd, model: record.model });
        else if (type === "user") trace.user(text);
        else if (type === "thinking" && subtype === "completed") trace.thinking("");
        else if (type === "tool_call") toolCall(trace, record);
        else if (type === "result") {
          const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = fields(record.usage);
          const [input, output] = [tokenCount(inputTokens), tokenCount(outputTokens)];
          trace.used({
            input,
            output,
            cacheRead: tokenCount(cacheReadTokens),
            cacheWrite: tokenCount(cacheWriteTokens),
          });
          trace.stop(record.is_error === true ? "outage" : "done");
        }
      },
    };
  },
};

function toolCall(trace: TraceWriter, { call_id: id, subtype, tool_call: envelope }: Fields): void {
  const [key = "", body] =
    Object.entries(fields(envelope)).find(([name]) => /ToolCall$|^function$/.test(name)) ?? [];
  const { name, args, arguments: packed, result } = fields(body);
  const kind = key.replace(/ToolCall$/, "");
  const tool = name ?? TOOLS.get(kind) ?? kind.replace(/^./, (first) => first.toUpperCase());
  const input = fields(args ?? unpacked(packed));
  // Only an edit's result tells what it changed.
  if (kind === "edit" && subtype !== "completed") return;
  const isNew = id === undefined ? subtype === "started" || kind === "edit" : !trace.isRepeat(id);
  const edits = editsIn(string(fields(fields(result).success).diffString));
  if (isNew) trace.call(id, tool, { ...withUsualNames(input), ...(edits && { edits }) });
  if (subtype === "completed") trace.result(id, resultOf(fields(result)));
}

function editsIn(diff: string | undefined): Fields[] | undefined {
  const hunks = diff?.split(/^@@.*\n/m).slice(1) ?? [];
  const marked = (hunk: string, mark: string): string =>
    hunk
      .split("\n")
      .filter((line) => line.startsWith(mark))
      .map((line) => line.slice(1))
      .join("\n");
  const isNewFile = diff?.includes("--- /dev/null") || diff?.includes("@@ -0,0 ");
  // Replacing nothing makes a file, so lines added to an old one have no `old_string`.
  const edits = hunks.map((hunk) => ({
    old_string: marked(hunk, "-") || (isNewFile ? "" : undefined),
    new_string: marked(hunk, "+"),
  }));
  return edits.length > 0 ? edits : undefined;
}

function withUsualNames(args: Fields): Fields {
  const { streamContent, fileText, workingDirectory, globPattern, targetDirectory, ...rest } = args;
  const renamed = {
    contents: fileText,
    new_string: streamContent,
    working_directory: workingDirectory,
    glob_pattern: globPattern,
    target_directory: targetDirectory,
  };
  return {
    ...Object.fromEntries(Object.entries(renamed).filter(([, value]) => value !== undefined)),
    ...rest,
  };
}

/** A result has one key, which says how the call went. */
function resultOf(result: Fields): CallResult {
  const how =
    "success" in result ? "success" : (Object.keys(result).find((key) => key !== "isBackground") ?? "");
  const detail = fields(result[how]);
  const said =
    detail.modelVisibleError ?? detail.errorMessage ?? detail.error ?? detail.reason ?? detail.message;
  if (REFUSED.includes(how)) return { output: contentText(said), status: "denied" };
  if (how === "timeout") return { output: contentText(said), status: "infra" };
  if (how === "" || result.isBackground === true) return { output: "", status: "unknown" };
  const isError = how !== "success";
  if ("exitCode" in detail || "stdout" in detail) {
    const exitCode = number(detail.exitCode) ?? (isError ? undefined : 0);
    return {
      output: contentText([detail.stdout, detail.stderr]),
      exitCode,
      isError: isError || exitCode !== 0,
    };
  }
  if (isError) return { output: contentText(said) || how.replace(/[A-Z]/g, " $&"), isError };
  const output = string(detail.content) ?? string(said);
  // Other results are data, where the model saw text.
  return output === undefined
    ? { output: JSON.stringify(detail), isError, truncated: true }
    : { output, isError, truncated: detail.exceededLimit === true || undefined };
}
