import { type CallResult, refusal } from "../call-result.js";

const SHELL_FOOTER = /\n(?:Error|Exit Code|Signal|Background PIDs|Process Group PGID): [^\n]*$/;
const CUT = /^(?:Tool output was too large|Output too large|<tool_output_masked>)/;

export function geminiResult(tool: string | undefined, status: unknown, wrapped: string): CallResult {
  const text = wrapped.replace(/^<untrusted_context>\n|\n<\/untrusted_context>$/g, "");
  if (status === "cancelled")
    return { output: text, status: /User (?:did not allow|denied)/.test(text) ? "denied" : "unknown" };
  if (status === "error") return { output: text, isError: true, ...refusal(text) };
  if (status !== "success") return { output: text, status: "unknown" };
  const truncated = CUT.test(text) || undefined;
  if (tool === "run_shell_command") return { ...shellResult(text), truncated };
  if (tool !== "write_file") return { output: text, isError: false, truncated };
  const existed = text.startsWith("Successfully created")
    ? false
    : text.startsWith("Successfully overwrote") || undefined;
  return { output: text, isError: false, existed };
}

/** A command that fails still has the status `success`; newer versions give its exit code only then. */
function shellResult(text: string): CallResult {
  if (/^Command was (?:automatically )?cancelled/.test(text)) {
    return { output: text, status: text.slice(0, 200).includes("timeout") ? "infra" : "unknown" };
  }
  if (/^Command (?:moved to|is running in) (?:the )?background/.test(text))
    return { output: text, status: "unknown" };
  const start = /^(?:Command: [\s\S]*?\nDirectory: .*\n)?(?:Output|Stdout): /.exec(text);
  let output = text.slice(start?.[0].length ?? 0).trimEnd();
  let exitCode = start === null ? undefined : 0;
  for (
    let footer = SHELL_FOOTER.exec(output.slice(-300));
    footer;
    footer = SHELL_FOOTER.exec(output.slice(-300))
  ) {
    const exit = /^\nExit Code: (-?\d+)/.exec(footer[0]);
    if (footer[0].startsWith("\nError") && !footer[0].endsWith("(none)")) break;
    if (exit !== null) exitCode = Number(exit[1]);
    output = output.slice(0, -footer[0].length);
  }
  return {
    output: output === "(empty)" ? "" : output,
    exitCode,
    isError: exitCode === undefined ? undefined : exitCode !== 0,
  };
}
