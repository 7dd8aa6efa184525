import { argumentError } from "../workspace/check-arguments.js";
import { type Tool, ToolError, type ToolResult } from "../workspace/tool.js";
import type { Assignment } from "./agent.js";
import type { ToolAnswer, ToolCall } from "./model.js";

/**
 * Checks, runs and records a tool call, for Forge's loop and a user's own alike. With a `refusal`, the call is recorded
 * and answered with it, and doesn't run.
 */
export async function runCall(
  assignment: Pick<Assignment, "tools" | "emit" | "nudge">,
  call: ToolCall,
  { turn, signal, refusal }: { turn: number; signal: AbortSignal; refusal?: ToolResult },
): Promise<ToolAnswer> {
  const { id, tool, input } = call;
  assignment.emit({ type: "call", id, turn, tool, input });
  let result: ToolResult;
  try {
    result = refusal ?? (await execute(assignment.tools, call, signal));
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    result = { output: error.message, isError: true };
  }
  assignment.emit({ type: "result", id, ...result });
  const answer = { id, tool, output: result.output, isError: result.isError ?? false };
  const nudge = assignment.nudge?.();
  if (!nudge) return answer;
  assignment.emit({ type: "feedback", text: nudge, nudge: true });
  return { ...answer, nudge };
}

function execute(
  tools: readonly Tool[],
  { tool: name, input }: ToolCall,
  signal: AbortSignal,
): ToolResult | Promise<ToolResult> {
  const tool = tools.find((offered) => offered.name === name);
  if (tool === undefined)
    return invalid(`There is no tool "${name}". The tools are ${tools.map((t) => t.name).join(", ")}.`);
  const error = argumentError(tool, input);
  return error === undefined ? tool.run(input as Record<string, unknown>, signal) : invalid(error);
}

function invalid(output: string): ToolResult {
  return { output, isError: true, invalid: true };
}
