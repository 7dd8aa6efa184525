import type { CallEvent } from "../../trace/events.js";
import { type CallResult, refusal } from "../call-result.js";
import { contentText, type Fields, fields, string } from "../fields.js";

const REMINDER = "<system-reminder>";
const CUT = /\.\.\. \[\d+ (?:lines|characters) truncated\] \.\.\./;
const BACKGROUND =
  /^Command (?:running in|was manually backgrounded|.{0,80}moved to the) ?.{0,30}\bID: ([\w-]+)/;
const POLLS = new Set(["BashOutput", "TaskOutput"]);
const STOPS = new Set(["KillBash", "KillShell", "TaskStop"]);
/** What a shell reports of a command that was sent SIGKILL. */
const KILLED = 137;
const SHELLS = new Set(["Bash", "PowerShell"]);
const OUTPUT_FILE = /[\\/]tasks[\\/]([\w-]+)\.output\b/;

/** A `tool_result` block as Claude Code words it. `detail` is the line's `toolUseResult`. */
export function claudeResult(block: Fields, call: CallEvent | undefined, detail: Fields): CallResult {
  const result = resultOf(block, call, detail);
  const { file_path, command } = fields(call?.input);
  const outputOf = OUTPUT_FILE.exec(string(file_path) ?? string(command) ?? "")?.[1];
  return outputOf === undefined ? result : Object.assign(result, { outputOf });
}

function resultOf(block: Fields, call: CallEvent | undefined, detail: Fields): CallResult {
  const output = withoutReminders(contentText(block.content));
  if (block.is_error === true) return failure(output);
  if (call === undefined) return { output, isError: false };
  if (POLLS.has(call.tool)) return poll(output, fields(call.input));
  if (STOPS.has(call.tool)) return { output, job: jobIn(fields(call.input)), exitCode: KILLED };
  if (call.tool === "Write") {
    const existed = output.startsWith("File created")
      ? false
      : /^The file .* has been updated/.test(output) || undefined;
    return { output, isError: false, existed, previous: string(detail.originalFile) };
  }
  if (!SHELLS.has(call.tool)) return { output, isError: false, truncated: isSetAside(output) || undefined };
  const job = BACKGROUND.exec(output)?.[1];
  if (job !== undefined) return { output, status: "unknown", job };
  return { output, isError: false, truncated: isSetAside(output) || isCut(output) || undefined };
}

/** Long output goes to a file, and the agent sees a preview. */
function isSetAside(output: string): boolean {
  return output.startsWith("<persisted-output>") || output.startsWith("[Old tool result content cleared]");
}

function isCut(output: string): boolean {
  return output.includes("] ...") && CUT.test(output);
}

function withoutReminders(output: string): string {
  let text = output;
  while (text.trimEnd().endsWith("</system-reminder>") && text.includes(REMINDER)) {
    text = text.slice(0, text.lastIndexOf(REMINDER)).trimEnd();
  }
  return text;
}

function failure(message: string): CallResult {
  const exit = /^(?:Error: )?Exit code (\d+)\n?/.exec(message);
  if (exit === null) {
    const output = message.replace(/^<tool_use_error>|<\/tool_use_error>$/g, "");
    return { output, isError: true, ...(isShellGuard(output) ? { status: "denied" } : refusal(output)) };
  }
  const output = message.slice(exit[0].length);
  const outcome: CallResult = {
    output,
    isError: true,
    exitCode: Number(exit[1]),
    truncated: isCut(output) || undefined,
  };
  if (output.startsWith("Command timed out")) outcome.status = "infra";
  else if (output.startsWith("[Request interrupted")) outcome.status = "unknown";
  return outcome;
}

/** The permission check's reasons for not running a command that it can't vouch for. */
function isShellGuard(message: string): boolean {
  return /^(?:Contains \w|Command contains |This Bash command contains|Unhandled node type|Compound command)/.test(
    message,
  );
}

function jobIn(input: Fields): string | undefined {
  return string(input.bash_id) ?? string(input.task_id) ?? string(input.shell_id);
}

function poll(output: string, input: Fields): CallResult {
  const job = jobIn(input);
  const exit = /<exit_code>(\d+)<\/exit_code>/.exec(output);
  const printed = output.replace(/^<(\w+)>[^<\n]*<\/\1>\n*|<\/?(?:stdout|stderr|output)>\n?/gm, "");
  return exit === null
    ? { output: printed, job, status: "unknown" }
    : { output: printed, job, exitCode: Number(exit[1]) };
}
