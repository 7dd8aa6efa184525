import { type Fields, fields, string } from "../../transcripts/fields.js";
import { copilotResult } from "../../transcripts/formats/copilot-cli.js";
import { type HookedCli, TRANSCRIPT_TAIL_BYTES } from "../hook.js";
import { lastRecords } from "../state/folder.js";
import { answerFields, claudeCode } from "./claude-code.js";

/** Under Claude Code's names for its events, it sends payloads much like Claude Code's, with its own arguments. */
export const copilot: HookedCli = {
  name: "copilot",
  title: "Copilot CLI",
  events: claudeCode.events,
  shellTool: "Bash",
  canAsk: true,
  sentThroughClaudeCodes: (payload) => process.env.COPILOT_CLI !== undefined && "timestamp" in payload,

  usualFields({ hook_event_name: event, source, transcript_path: transcript }) {
    const lines =
      event === "Stop" ? lastRecords<Fields>(string(transcript) ?? "", TRANSCRIPT_TAIL_BYTES) : [];
    const last = lines.findLast(({ type }) => type === "assistant.message" || type === "user.message");
    return {
      source: source === "new" ? "startup" : source,
      last_assistant_message: last?.type === "assistant.message" ? fields(last.data).content : undefined,
    };
  },

  call(call) {
    // `Bash` stands for its PowerShell tool too, and `Edit` for every tool that edits.
    if (call.tool === "Bash") return { ...call, tool: "shell" };
    const { command, path } = fields(call.input);
    if (call.tool !== "Edit" || (path !== undefined && command === undefined)) return call;
    return { ...call, tool: path === undefined ? "apply_patch" : "str_replace_editor" };
  },

  outcome({ error, tool_result: result }, tool) {
    const data = {
      success: error === undefined,
      error,
      result: { content: fields(result).text_result_for_llm },
    };
    return copilotResult(data, { tool: tool === "shell" ? "bash" : tool });
  },

  encode: answerFields,
};
