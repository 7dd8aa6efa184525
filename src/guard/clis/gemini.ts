import { contentText, fields, isFields, string } from "../../transcripts/fields.js";
import { geminiResult } from "../../transcripts/formats/gemini-results.js";
import type { HookedCli } from "../hook.js";

export const gemini: HookedCli = {
  name: "gemini",
  title: "Gemini CLI",
  events: {
    SessionStart: "start",
    BeforeAgent: "prompt",
    BeforeTool: "before",
    AfterTool: "after",
    AfterAgent: "stop",
  },
  shellTool: "run_shell_command",
  // Its `ask` takes the place of a denial by the user's own policy, and a headless run has nobody to answer.
  canAsk: false,

  encode: ({ kind, text }, hookEventName) =>
    kind === "nudge"
      ? { hookSpecificOutput: { hookEventName, additionalContext: text } }
      : { decision: "deny", reason: text },

  outcome(payload, tool) {
    const { llmContent, error } = fields(payload.tool_response);
    if (!isFields(error)) return geminiResult(tool, "success", contentText(llmContent));
    return geminiResult(tool, "error", string(error.message) ?? contentText(llmContent));
  },
};
