import { fields } from "../../transcripts/fields.js";
import { codexResult } from "../../transcripts/formats/codex-results.js";
import type { HookedCli } from "../hook.js";
import { claudeAnswer } from "./claude-code.js";

export const codex: HookedCli = {
  name: "codex",
  title: "Codex",
  events: {
    SessionStart: "start",
    UserPromptSubmit: "prompt",
    PreToolUse: "before",
    PostToolUse: "after",
    Stop: "stop",
  },
  shellTool: "Bash",
  // It takes `ask` for a failure of the hook, and runs the call.
  canAsk: false,
  encode: claudeAnswer,
  call(call) {
    // Its hooks say `Bash` for PowerShell too.
    if (call.tool === "Bash") return { ...call, tool: "exec_command" };
    return call.tool === "apply_patch" ? { ...call, input: fields(call.input).command ?? call.input } : call;
  },
  outcome: (payload) => codexResult(payload.tool_response, undefined),
};
