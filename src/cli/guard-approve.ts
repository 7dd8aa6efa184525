import { isYes } from "../assistant/consent/typed-yes.js";
import { APPROVAL_MINUTES, approve, waitingRequests } from "../guard/state/approvals.js";
import { stateFolder } from "../guard/state/location.js";
import { addToLog } from "../guard/state/log.js";
import { InputError } from "../input/input-error.js";
import { renderRequest } from "../report/guard.js";
import { askLine, hasTerminal } from "./ask-line.js";
import { EXIT } from "./exit.js";
import { printLines, stdoutTerminal } from "./output.js";

/** The CLIs set these for the commands that they run, some of which get a terminal. */
const AGENT_MARKS = [
  "CLAUDECODE",
  "CODEX_THREAD_ID",
  "CODEX_SANDBOX",
  "GEMINI_CLI",
  "OPENCODE",
  "CURSOR_AGENT",
  "COPILOT_CLI",
];

export async function approveOne(): Promise<void> {
  const mark = AGENT_MARKS.find((name) => process.env[name]);
  if (mark !== undefined)
    throw new InputError(
      `${mark} is set, so an agent started this shell. Approve from a terminal of your own.`,
    );
  const state = stateFolder();
  const waiting = waitingRequests(state);
  if (waiting.length === 0) return printLines(["No call is waiting for approval."]);
  if (!hasTerminal())
    throw new InputError("only a person can approve a call. Run this in your own terminal.");
  for (const [at, request] of waiting.entries()) {
    printLines([...(at > 0 ? [""] : []), ...renderRequest(request, stdoutTerminal())]);
    if (!isYes(await askLine('Type "yes" to allow it once: '), { tier: 3, kind: "command" })) continue;
    approve(state, request);
    addToLog(state, {
      cli: request.cli,
      folder: request.folder,
      action: "approved",
      what: request.restatement,
    });
    return printLines([`Approved. Tell the agent to repeat the call within ${APPROVAL_MINUTES} minutes.`]);
  }
  printLines(["Nothing was approved."]);
  process.exitCode = EXIT.checkFailed;
}
