import type { CallEvent } from "../../trace/events.js";
import { type CallResult, refusal } from "../call-result.js";
import { contentText, fields, number, string, unpacked } from "../fields.js";
import { usableId } from "../trace-writer.js";

const HEADER =
  /^(?:(?:Chunk ID|Wall time|Exit code|Total output lines|Original token count|Process )[^\n]*\n)+Output:\n?/;
const SCRIPT_HEADER = /^Script ([^\n]{1,60})\nWall time [^\n]*\nOutput:\n*/;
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
    return ended(wrapped.output, number(fields(wrapped.metadata).exit_code), CUT.test(wrapped.output));
  }
  const script = SCRIPT_HEADER.exec(text);
  if (script !== null) return scriptResult(script[1] ?? "", text.slice(script[0].length), call);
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
  const outcome = ended(output, exit === undefined ? undefined : Number(exit), truncated);
  return call?.tool === "write_stdin"
    ? { ...outcome, job: usableId(fields(call.input).session_id) }
    : outcome;
}

/** In code mode the output is whatever the script printed, which is sometimes a command's whole result as JSON. */
function scriptResult(state: string, printed: string, call: CallEvent | undefined): CallResult {
  const cell = /\w+$/.exec(state)?.[0];
  if (state.startsWith("running")) return { output: printed, status: "unknown", job: `cell ${cell}` };
  if (state === "failed") {
    const output = printed.replace(/^Script error:\n/, "");
    return { output, isError: true, ...refusal(output) };
  }
  const polled = usableId(fields(call?.input).cell_id);
  const job =
    polled === undefined ? /session_id"?:\s*(\d+)/.exec(string(call?.input) ?? "")?.[1] : `cell ${polled}`;
  const { output, exit_code, session_id } = fields(unpacked(printed));
  if (state !== "completed") return { output: printed, status: "unknown" };
  if (typeof output !== "string") {
    const isReworded = /^[[{]/.test(printed) || CUT.test(printed);
    return {
      output: printed,
      truncated: isReworded || undefined,
      job: polled === undefined ? undefined : job,
    };
  }
  if (exit_code === undefined && session_id !== undefined)
    return { output, status: "unknown", job: usableId(session_id) };
  return { ...ended(output, number(exit_code), CUT.test(output)), job };
}

function ended(output: string, exitCode: number | undefined, truncated: boolean): CallResult {
  const outcome: CallResult = { output, exitCode, truncated: truncated || undefined };
  if (exitCode === undefined) return outcome;
  outcome.isError = exitCode !== 0;
  if (exitCode === TIMED_OUT && output.includes("command timed out")) outcome.status = "infra";
  else if (outcome.isError && /^failed in sandbox/.test(output)) outcome.status = "denied";
  return outcome;
}
