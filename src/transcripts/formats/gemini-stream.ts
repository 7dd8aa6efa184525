import { contentText, fields } from "../fields.js";
import type { Format } from "../format.js";
import { geminiRequest } from "./gemini-cli.js";
import { geminiResult } from "./gemini-results.js";

/** `gemini --output-format stream-json`. A result holds what the screen showed, which for a read is nothing. */
export const geminiStream: Format = {
  id: "gemini-cli",
  recognises: (record) =>
    (record.type === "init" && "session_id" in record) || (record.type === "tool_use" && "tool_id" in record),
  open(trace) {
    let words = "";
    const flush = (): void => {
      trace.text(words);
      words = "";
    };
    return {
      end: flush,
      read(record) {
        const { type, tool_id: id } = record;
        if (type === "message" && record.role === "assistant") {
          words += contentText(record.content);
          return;
        }
        if (["message", "tool_use", "tool_result", "result"].some((ending) => ending === type)) flush();
        trace.at(record.timestamp);
        if (type === "init") trace.session({ id: record.session_id, model: record.model });
        else if (type === "message") geminiRequest(trace, contentText(record.content));
        else if (type === "tool_use" && !trace.isRepeat(id))
          trace.call(id, record.tool_name, record.parameters);
        else if (type === "result") trace.stop(record.status === "error" ? "outage" : undefined);
        else if (type === "tool_result") {
          const tool = trace.waitingCall(id)?.tool;
          const text = contentText(fields(record.error).message ?? record.output);
          const outcome = geminiResult(tool, record.status, text);
          const shownWhole = tool === "run_shell_command" || record.status !== "success";
          trace.result(id, shownWhole ? outcome : { ...outcome, truncated: true });
        }
      },
    };
  },
};
