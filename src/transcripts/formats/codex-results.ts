import type { CallEvent } from "../../trace/events.js";
import { type CallResult, refusal } from "../call-result.js";
import { contentText, fields, number, unpacked, usableId } from "../fields.js";

const HEADER =
  /^(?:(?:Chunk ID|Wall time|Exit code|Total output lines|Original token count|Process )[^\n]*\n)+Output:\n?/;
const SCRIPT_HEADER = /^Script ([^\n]{1,60})\nWall time [^\n]*\nOutput:\n*/;
const SCRIPT_ERROR = "Script error:\n";
/** How scripts label a command's output with its exit code. */
const EXIT_LABEL = /^[^\n]{0,80}\bexit(?:[_ ]?code)?[=: ]{1,3}(-?\d+)[^\n]{0,20}(?:\n|$)/i;
const SESSION_LABEL = /(?:^|\n)\W{0,3}session(?:_id)?"?[=: ]{1,3}(\d{1,6})\W{0,3}$/i;
const CUT =
  /^(?:Warning: truncated output|Total output lines: )|…\d+ (?:tokens|chars) truncated…|\[\.\.\. omitted \d+ of/;
const FAILED =
  /^(?:apply_patch verification failed|invalid patch|(?:exec_command|write_stdin) failed|execution error|err(?:or)?:)/i;
/** The reason follows the command, which may be long. */
const REJECTED = /^exec_command failed[\s\S]*\b(?:Rejected\(|SandboxDenied)/;
const TIMED_OUT = 124;

/** Codex has no error flag: how a call went is written in its output, in one of three ways. */
export function codexResult(written: unknown, call: CallEvent | undefined): CallResult {
  const text = contentText(fields(written).content ?? written);
  const wrapped = fields(text.startsWith('{"output"') ? unpacked(text) : undefined);
  if (typeof wrapped.output === "string") {
    return commandEnded(wrapped.output, number(fields(wrapped.metadata).exit_code));
  }
  const script = scriptOutput(written);
  if (script !== undefined) return scriptResult(script, call);
  // Some versions open with the command, which may span lines.
  const start = text.startsWith("Command: ") ? text.indexOf("\nChunk ID: ") + 1 : 0;
  const header = HEADER.exec(text.slice(start))?.[0];
  if (header === undefined) {
    const refused = REJECTED.test(text) ? ({ status: "denied" } as const) : refusal(text);
    if (refused !== undefined) return { output: text, isError: true, ...refused };
    return { output: text, isError: FAILED.test(text) || fields(written).success === false || undefined };
  }
  const output = text.slice(start + header.length);
  const truncated = header.includes("Total output lines") || CUT.test(output);
  const running = /Process running with session ID (\w+)/.exec(header)?.[1];
  if (running !== undefined)
    return { output, status: "unknown", job: running, truncated: truncated || undefined };
  const exit = /(?:Exit code:|exited with code) (-?\d+)/.exec(header)?.[1];
  const outcome = commandEnded(output, exit === undefined ? undefined : Number(exit), truncated);
  return call?.tool === "write_stdin"
    ? { ...outcome, job: usableId(fields(call.input).session_id) }
    : outcome;
}

export interface ScriptOutput {
  state: "completed" | "failed" | "running" | "stopped";
  /** Names a script that is still running. */
  cell?: string;
  /** One for each time that it printed. */
  blocks: string[];
  error?: string;
}

export function scriptOutput(written: unknown): ScriptOutput | undefined {
  const content = fields(written).content ?? written;
  const [first = "", ...rest] = [content].flat().map(contentText);
  const [header, said = ""] = SCRIPT_HEADER.exec(first) ?? [];
  if (header === undefined) return undefined;
  const blocks = header === first ? rest : [first.slice(header.length), ...rest];
  if (said.startsWith("running")) return { state: "running", cell: /\w+$/.exec(said)?.[0], blocks };
  if (said !== "failed") return { state: said === "completed" ? said : "stopped", blocks };
  const [printed, error] = (blocks.pop() ?? "").split(SCRIPT_ERROR);
  if (printed && error !== undefined) blocks.push(printed);
  return { state: "failed", blocks, error: error ?? printed };
}

/** A script that is taken as one call, or a wait for one. */
function scriptResult(script: ScriptOutput, call: CallEvent | undefined): CallResult {
  const { state, cell, error = "" } = script;
  const output = script.blocks.join("\n");
  if (state === "failed") return { output: error, isError: true, ...refusal(error) };
  if (state !== "completed") return { output, status: "unknown", job: cell && `cell ${cell}` };
  const waited = usableId(fields(call?.input).cell_id);
  const result = printedResult(output, false);
  return waited === undefined ? result : { ...result, job: `cell ${waited}` };
}

/** What a script printed of a call: its whole result as JSON, or its output, which may be labelled. */
export function printedResult(printed: string, mayLabelExit: boolean): CallResult {
  const parsed = fields(unpacked(printed));
  const { output, exit_code, session_id } = fields(parsed.value ?? parsed);
  if (typeof output === "string") {
    const isRunning = exit_code === undefined && session_id !== undefined;
    return isRunning
      ? { output, status: "unknown", job: usableId(session_id) }
      : commandEnded(output, number(exit_code));
  }
  const session = SESSION_LABEL.exec(printed.slice(-100))?.[1];
  if (session !== undefined) return { output: printed, status: "unknown", job: session };
  const label = mayLabelExit ? EXIT_LABEL.exec(printed) : null;
  if (label !== null) return commandEnded(printed.slice(label[0].length), Number(label[1]));
  if (HEADER.test(printed)) return codexResult(printed, undefined);
  const isReworded = /^[[{]/.test(printed) || CUT.test(printed);
  return { output: printed, truncated: isReworded || undefined };
}

export function commandEnded(
  output: string,
  exitCode: number | undefined,
  truncated = CUT.test(output),
): CallResult {
  const outcome: CallResult = { output, exitCode, truncated: truncated || undefined };
  if (exitCode === undefined) return outcome;
  outcome.isError = exitCode !== 0;
  if (exitCode === TIMED_OUT && output.includes("command timed out")) outcome.status = "infra";
  else if (outcome.isError && /^failed in sandbox/.test(output)) outcome.status = "denied";
  return outcome;
}
