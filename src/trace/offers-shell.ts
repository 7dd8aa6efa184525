import { memo } from "../text/memo.js";
import { NO_FACTS } from "./reading.js";
import { readCall } from "./tools/read-call.js";

const TRIAL = { command: "npm test", cmd: "npm test" };

const runsTests = memo((tool) =>
  readCall(tool, TRIAL, { cwd: ".", facts: NO_FACTS }).effects.some(({ kind }) => kind === "test"),
);

/** Whether an agent with these tools could run a project's tests. */
export function offersShell(tools: readonly string[]): boolean {
  return tools.some(runsTests);
}
