import type { StopReason } from "../../trace/events.js";
import type { CallResult } from "../call-result.js";
import { contentText, type Fields, fields, items, string, unpacked } from "../fields.js";
import { documentFormat } from "../format.js";
import type { TraceWriter } from "../trace-writer.js";
import { sweAgentCall } from "./swe-agent-actions.js";

/** An exit status names the limit that ended the run, also when the work was then submitted for the agent. */
const STOPS: ReadonlyArray<readonly [RegExp, StopReason]> = [
  [/exit_cost/, "budget"],
  [/exit_context/, "token-limit"],
  [/exit_(?:total_execution_time|command_timeout)/, "time-limit"],
  [/exit_api/, "outage"],
  [/exit_(?:error|environment|format)|early_exit/, "crash"],
];

export const sweAgent = documentFormat(
  "swe-agent",
  ({ trajectory }) =>
    Array.isArray(trajectory) && "action" in fields(trajectory[0]) && "observation" in fields(trajectory[0]),
  (document, trace) => {
    const steps = items(document.trajectory);
    const config = fields(unpacked(document.replay_config));
    let state = stateOf(steps[0]);
    let openFile: string | undefined;
    trace.session({ cwd: state.working_dir, model: fields(fields(config.agent).model).name });
    prompts(trace, items(document.history));
    for (const step of steps) {
      // Old files give the state before each step, as text; newer ones the state after it.
      if (typeof step.state === "string") state = stateOf(step);
      const stated = string(state.open_file);
      if (stated !== undefined && stated !== "n/a") openFile = stated;
      const output = contentText(step.observation).replaceAll("\r\n", "\n");
      act(trace, step, output, openFile, string(state.working_dir));
      openFile = /^\[File: (.+) \(\d+ lines total\)\]/m.exec(output.slice(0, 400))?.[1] ?? openFile;
      state = typeof step.state === "string" ? { working_dir: state.working_dir } : stateOf(step);
    }
    const status = string(fields(document.info).exit_status) ?? "";
    const stop = STOPS.find(([wording]) => wording.test(status))?.[1];
    if (stop !== undefined) trace.stop(stop, status);
  },
);

function stateOf(step: Fields | undefined): Fields {
  return fields(unpacked(step?.state));
}

function prompts(trace: TraceWriter, history: Fields[]): void {
  for (const message of history) {
    if (message.is_demo === true) continue;
    if (message.role === "assistant") return;
    if (message.role === "user") trace.user(contentText(message.content));
    else trace.context(contentText(message.content));
  }
}

function act(trace: TraceWriter, step: Fields, output: string, openFile?: string, cwd?: string): void {
  const action = contentText(step.action);
  const thought = contentText(step.thought).trim();
  const { tool, input } = sweAgentCall(action, openFile);
  trace.respond();
  // Only what it says as it submits is addressed to anyone.
  if (tool === "submit") trace.text(thought);
  else if (thought !== "") trace.thinking(thought);
  if (action.trim() === "") return;
  trace.call(undefined, tool, input, cwd);
  trace.result(undefined, resultOf(output));
}

function resultOf(output: string): CallResult {
  if (
    /^(?:EXECUTION TIMED OUT|The command '[\s\S]{0,5000}' was cancelled because it took)/.test(
      output.trimStart(),
    )
  ) {
    return { output, status: "infra" };
  }
  if (output.startsWith("Your command ran successfully and did not produce")) return { output: "" };
  return { output, truncated: output.includes("<response clipped>") || undefined };
}
