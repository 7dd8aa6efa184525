import { allText } from "../../trace/tools/arguments.js";
import { contentText, type Fields, fields, items, number, string } from "../../transcripts/fields.js";
import { parseJson } from "../../transcripts/json/scan.js";
import { type HookedCli, TRANSCRIPT_TAIL_BYTES } from "../hook.js";
import { lastRecords } from "../state/folder.js";

export const cursor: HookedCli = {
  name: "cursor",
  title: "Cursor",
  events: {
    sessionStart: "start",
    beforeSubmitPrompt: "prompt",
    preToolUse: "before",
    postToolUse: "after",
    postToolUseFailure: "after",
    stop: "stop",
  },
  shellTool: "Shell",
  // It accepts `ask` before a call, and runs the call.
  canAsk: false,
  // They get no text of a read or a search, and don't fire for a glob.
  hooksMissSteps: true,
  sentThroughClaudeCodes: (payload) =>
    "cursor_version" in payload || Object.hasOwn(cursor.events, String(payload.hook_event_name)),

  usualFields(payload) {
    const [workspace] = [payload.workspace_roots].flat();
    const stopped = payload.hook_event_name === "stop" && payload.status === "completed";
    return {
      session_id: payload.conversation_id ?? payload.session_id,
      // On Windows a workspace is given as `/c:/…`.
      cwd: string(payload.cwd) || string(workspace)?.replace(/^\/(?=[a-z]:)/i, ""),
      last_assistant_message: stopped ? lastWords(payload) : undefined,
      stop_hook_active: Number(payload.loop_count) > 0,
    };
  },

  // Its hooks say `Write` for an edit too.
  call: (call) =>
    call.tool === "Write" && "old_string" in fields(call.input) ? { ...call, tool: "Edit" } : call,

  outcome(payload) {
    if (payload.hook_event_name === "postToolUseFailure") {
      const output = string(payload.error_message) ?? "";
      if (payload.failure_type === "permission_denied") return { output, status: "denied" };
      if (payload.failure_type === "timeout") return { output, status: "infra" };
      return payload.is_interrupt === true ? { output, status: "unknown" } : { output, isError: true };
    }
    if (payload.tool_name !== "Shell") return { output: "", isError: false, truncated: true };
    const result = fields(parseJson(string(payload.tool_output) ?? ""));
    const exitCode = number(result.exitCode);
    const output = allText([result.output, result.stdout, result.stderr]);
    return exitCode === undefined
      ? { output, status: "unknown" }
      : { output, exitCode, isError: exitCode !== 0 };
  },

  encode({ kind, text }) {
    if (kind === "push-back") return { followup_message: text };
    // The editor gives the model one of these messages, and the CLI the other.
    return kind === "nudge"
      ? { additional_context: text }
      : { permission: "deny", user_message: text, agent_message: text };
  },
};

/** The transcript may lag, and then ends in a call or a prompt. */
function lastWords(payload: Fields): string | undefined {
  const lines = lastRecords<Fields>(string(payload.transcript_path) ?? "", TRANSCRIPT_TAIL_BYTES);
  const last = lines.findLast((line) => "role" in line);
  const { content } = fields(last?.message);
  const isReport = last?.role === "assistant" && items(content).every(({ type }) => type === "text");
  return isReport ? contentText(content) : undefined;
}
