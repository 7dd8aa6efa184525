import { unescape as unescapePercents } from "node:querystring";
import type { CallResult } from "../call-result.js";
import { contentText, type Fields, fields, number, string } from "../fields.js";
import { commandEnded } from "./codex-results.js";

/** A call that a script made, and how it went if that is known. */
export interface NestedCall {
  tool: string;
  input: unknown;
  result?: CallResult;
  /** The terminal session of a command. */
  process?: string;
}

/** The call that a rollout's `event_msg` says has ended, under its old name or as a completed item. */
export function recordedCall(event: Fields): (NestedCall & { id: unknown }) | undefined {
  const item = event.type === "item_completed" ? fields(event.item) : event;
  const call = callOf(item);
  return call && { ...call, id: item.call_id ?? item.id };
}

function callOf(item: Fields): NestedCall | undefined {
  switch (item.type) {
    case "CommandExecution":
    case "exec_command_end":
      return item.source === "user_shell" || item.source === "unified_exec_interaction"
        ? undefined
        : command(item);
    case "FileChange":
    case "patch_apply_end": {
      const isError = item.status === "failed" || item.success === false;
      const result = { output: contentText([item.stdout, item.stderr]).trim(), isError, ...declined(item) };
      return { tool: "apply_patch", input: patchOf(fields(item.changes)), result };
    }
    case "McpToolCall":
    case "mcp_tool_call_end": {
      const { server, tool, arguments: input } = fields(item.invocation ?? item);
      const { Ok: answer = item.result, Err: error = fields(item.error).message } = fields(item.result);
      const isError = error !== undefined || fields(answer).isError === true || item.status === "failed";
      const output = contentText(error ?? fields(answer).content);
      return { tool: mcpName(`mcp__${string(server)}`, tool), input, result: { output, isError } };
    }
    default:
      return undefined;
  }
}

/** As a script spells it. */
export function mcpName(namespace: string, tool: unknown): string {
  return `${namespace.replace(/__$/, "")}__${(string(tool) ?? "").replace(/^_/, "")}`.replace(/\W/g, "_");
}

function command(item: Fields): NestedCall {
  const argv = [item.command].flat().map(contentText);
  const isScript = argv.length === 1 || /^(?:-l?c|-Command|\/c)$/i.test(argv.at(-2) ?? "");
  const output = contentText(item.aggregated_output ?? [item.stdout, item.stderr]);
  return {
    tool: "exec_command",
    input: { cmd: isScript ? argv.at(-1) : argv, workdir: folderOf(string(item.cwd)) },
    result: { ...commandEnded(output, number(item.exit_code)), ...declined(item) },
    process: string(item.process_id),
  };
}

function declined({ status }: Fields): Pick<CallResult, "status"> | undefined {
  return status === "declined" ? { status: "denied" } : undefined;
}

/** Not Node's `fileURLToPath`, which goes by this machine's system and not the transcript's. */
function folderOf(cwd: string | undefined): string | undefined {
  if (!cwd?.startsWith("file://")) return cwd;
  return unescapePercents(cwd.slice("file://".length)).replace(/^\/(?=[a-z]:)/i, "");
}

function patchOf(changes: Fields): string {
  const sections = Object.entries(changes).flatMap(([path, change]) => {
    const { type, content, unified_diff: diff, move_path: moved } = fields(change);
    if (type === "delete") return [`*** Delete File: ${path}`];
    if (type === "add")
      return [`*** Add File: ${path}`, contentText(content).replace(/\n$/, "").replace(/^/gm, "+")];
    // The diff's context is Codex's own, and the agent need not have seen those lines.
    const changed = contentText(diff)
      .replace(/^(?: |@@).*/gm, "@@")
      .trimEnd();
    return [`*** Update File: ${path}`, ...(moved ? [`*** Move to: ${moved}`] : []), changed];
  });
  return ["*** Begin Patch", ...sections, "*** End Patch"].join("\n");
}
