import type { CallEvent } from "../../trace/events.js";
import { type CallResult, refusal } from "../call-result.js";
import { contentText, type Fields, fields, items, number, string, unpacked } from "../fields.js";
import { claudeResult } from "./claude-code-results.js";
import { codexResult } from "./codex-results.js";
import { geminiResult } from "./gemini-results.js";
import { miniResult } from "./mini-swe-agent.js";

const EXIT_TRAILER =
  /(?:^|\n)[([]?(?:(?:The c|C)ommand (?:exited|completed|finished) with (?:exit )?code|[Ee]xit[ _]code[:\]]?) (-?\d+)\.?[)\]]?\s*$/;
/** A JSON result with any other key is taken for a file's or a command's own text. */
const ENVELOPE_KEYS = new Set(
  `output stdout stderr content exit_code exitCode returncode error success status tool truncated hint _warning _hint
   total_lines file_size is_binary is_image total_count files matches diff files_modified lint bytes_written
   dirs_created similar_files tool_calls_made duration_seconds exit_code_meaning`.split(/\s+/),
);

/** A result in a format that carries any agent's tools, so that how it went is worded in that agent's way. */
export function wrappedResult(text: string, call: CallEvent | undefined, isError?: boolean): CallResult {
  if (
    /^(?:Exit code: |Script \w|Command: .*\nChunk ID: |Chunk ID: |Wall time: |\{"output":.*"metadata":)/s.test(
      text,
    )
  ) {
    const outcome = codexResult(text, call);
    if (outcome.output !== text) return outcome;
  }
  if (text.startsWith("<returncode>")) return miniResult(text);
  if (call?.tool === "run_shell_command" && !isError) return geminiResult(call.tool, "success", text);
  const envelope = fields(unpacked(text));
  const keys = Object.keys(envelope);
  if (keys.length > 0 && keys.every((key) => ENVELOPE_KEYS.has(key)))
    return envelopeResult(envelope, isError);
  const exit = EXIT_TRAILER.exec(text.slice(-80)) ?? /^[Ee]xit[ _]code: (-?\d+)\n?/.exec(text);
  if (exit !== null) {
    const exitCode = Number(exit[1]);
    const output = text.endsWith(exit[0]) ? text.slice(0, -exit[0].length) : text.slice(exit[0].length);
    return exitCode < 0 ? { output, status: "unknown" } : { output, exitCode, isError: exitCode !== 0 };
  }
  const failed =
    isError ??
    (/^(?:<tool_use_error>|Exit code [1-9])/.test(text) || text.includes("\n[error] tool reported"));
  if (failed) return claudeResult({ content: text, is_error: true }, call, {});
  // With no flag, a short message that is a known refusal is one.
  const refused = isError === undefined && text.length < 600 ? refusal(text) : undefined;
  return refused
    ? { output: text, isError: true, ...refused }
    : { ...claudeResult({ content: text }, call, {}), isError };
}

function envelopeResult(envelope: Fields, flagged: boolean | undefined): CallResult {
  const exitCode = number(envelope.exit_code ?? envelope.exitCode ?? envelope.returncode);
  const hits = items(envelope.matches).map(
    ({ path, line, content }) => `${string(path)}:${number(line)}:${string(content)}`,
  );
  const parts = [
    envelope.output,
    envelope.stdout,
    envelope.stderr,
    envelope.content,
    envelope.diff,
    envelope.files,
    hits,
  ];
  const output = contentText([envelope.error, ...parts].flat().filter(Boolean));
  if (envelope.total_count === 0 && output === "") return { output: "No matches found", isError: false };
  const isError = Boolean(
    flagged || exitCode || envelope.error || envelope.success === false || envelope.status === "error",
  );
  const truncated = (envelope.truncated === true && !("total_lines" in envelope)) || undefined;
  return { output, exitCode, isError, truncated, ...(envelope.error ? refusal(output) : undefined) };
}
