import { allText } from "../../trace/tools/arguments.js";
import { fields, string } from "../../transcripts/fields.js";
import { claudeResult } from "../../transcripts/formats/claude-code-results.js";
import type { Answer, HookedCli } from "../hook.js";

/** Copilot CLI reads these as they are. */
export function answerFields({ kind, text }: Answer): object {
  if (kind === "push-back") return { decision: "block", reason: text };
  return kind === "nudge"
    ? { additionalContext: text }
    : { permissionDecision: kind, permissionDecisionReason: text };
}

/** Codex reads the same answers. */
export function claudeAnswer(answer: Answer, hookEventName: string): object {
  const said = answerFields(answer);
  return answer.kind === "push-back" ? said : { hookSpecificOutput: { hookEventName, ...said } };
}

export const claudeCode: HookedCli = {
  name: "claude-code",
  title: "Claude Code",
  events: {
    SessionStart: "start",
    UserPromptSubmit: "prompt",
    PreToolUse: "before",
    PostToolUse: "after",
    PostToolUseFailure: "after",
    Stop: "stop",
  },
  shellTool: "Bash",
  canAsk: true,
  encode: claudeAnswer,

  outcome(payload, tool) {
    if (payload.hook_event_name === "PostToolUseFailure") {
      if (payload.is_interrupt === true) return { output: "", status: "unknown" };
      return claudeResult({ content: payload.error, is_error: true }, undefined, {});
    }
    const response = fields(payload.tool_response);
    if (tool === "Write") {
      const existed = response.type === "create" ? false : response.type === "update" || undefined;
      return { output: "", isError: false, existed, previous: string(response.originalFile) };
    }
    if (tool === "AskUserQuestion")
      return { output: JSON.stringify({ answers: response.answers }), isError: false };
    // The call succeeds once the plan is approved. A sub-agent's is not put to the user.
    const plan = tool === "ExitPlanMode" ? string(response.plan) : undefined;
    if (plan && !response.isAgent && !response.awaitingLeaderApproval && payload.agent_id === undefined)
      return { output: `User has approved your plan.\n## Approved Plan:\n${plan}`, isError: false };
    // The response holds the whole file, which the model is not shown.
    if (/^(?:Multi|Notebook)?Edit$/.test(tool)) return { output: "", isError: false };
    if (tool !== "Bash" && tool !== "PowerShell") {
      const output = string(fields(response.file).content) ?? allText(payload.tool_response);
      return { output, isError: false };
    }
    const output = allText([string(payload.tool_response), response.stdout, response.stderr]);
    const unfinished = response.interrupted === true || response.backgroundTaskId !== undefined;
    const truncated = response.persistedOutputPath !== undefined || undefined;
    return unfinished ? { output, status: "unknown" } : { output, isError: false, truncated };
  },
};
