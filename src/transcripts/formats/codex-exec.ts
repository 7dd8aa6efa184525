import type { CallResult } from "../call-result.js";
import { contentText, type Fields, fields, items, number, string } from "../fields.js";
import type { Format } from "../format.js";
import type { TraceWriter } from "../trace-writer.js";

/** The event stream of `codex exec --json`. It has no prompt, and names changed files without the changes. */
export const codexExec: Format = {
  id: "codex",
  recognises: ({ type, item }) =>
    type === "thread.started" || (type === "item.completed" && item !== undefined),
  open(trace) {
    // Item ids start again with each run, and runs may be appended to one file.
    let run = 0;
    return {
      read(record) {
        const item = fields(record.item);
        const id = typeof item.id === "string" ? `${run}:${item.id}` : undefined;
        if (record.type === "thread.started") {
          run++;
          trace.session({ id: record.thread_id });
        } else if (record.type === "turn.completed") trace.stop("done");
        else if (record.type === "turn.failed") trace.stop("outage", string(fields(record.error).message));
        else if (record.type === "item.started") begin(trace, id, item);
        else if (record.type === "item.completed") complete(trace, id, item);
      },
    };
  },
};

function callOf(item: Fields): [tool: string, input: unknown] | undefined {
  switch (item.type ?? item.item_type) {
    case "command_execution":
      return ["shell_command", { command: item.command }];
    case "file_change":
      return ["file_change", { changes: item.changes }];
    case "mcp_tool_call":
      return [`mcp__${string(item.server)}__${string(item.tool)}`, item.arguments];
    case "collab_tool_call":
      return [string(item.tool) ?? "spawn_agent", { prompt: item.prompt }];
    default:
      return undefined;
  }
}

function begin(trace: TraceWriter, id: string | undefined, item: Fields): void {
  if (item.type === "todo_list") {
    if (trace.isRepeat(id)) return;
    trace.call(id, "update_plan", { plan: items(item.items) });
    trace.result(id, { output: "" });
    return;
  }
  const call = callOf(item);
  if (call !== undefined && !trace.isRepeat(id)) trace.call(id, ...call);
}

function complete(trace: TraceWriter, id: string | undefined, item: Fields): void {
  const type = item.type ?? item.item_type;
  if (type === "reasoning" || type === "agent_message" || type === "assistant_message") {
    if (trace.isRepeat(id)) return;
    if (type === "reasoning") trace.thinking(contentText(item.text));
    else trace.text(contentText(item.text));
    return;
  }
  if (id !== undefined || trace.waitingCall(id) === undefined) begin(trace, id, item);
  if (callOf(item) !== undefined) trace.result(id, resultOf(item));
}

function resultOf(item: Fields): CallResult {
  const output = contentText(
    item.aggregated_output ?? fields(item.result).content ?? fields(item.error).message,
  );
  if (item.status === "declined") return { output, status: "denied" };
  if (item.status === "in_progress") return { output, status: "unknown" };
  return { output, exitCode: number(item.exit_code), isError: item.status === "failed" };
}
