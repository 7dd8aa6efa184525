import { contentText, type Fields, items } from "../fields.js";
import type { TraceWriter } from "../trace-writer.js";

/** The content of a message in Anthropic's shape, which many agents store. */
export function blocksOf(content: unknown): Fields[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : items(content);
}

export function isCall(block: Fields): boolean {
  return block.type === "tool_use";
}

/** Passes on a block of a response. */
export function writeBlock(trace: TraceWriter, block: Fields): void {
  if (isCall(block)) trace.call(block.id, block.name, block.input);
  else if (block.type === "text") trace.text(contentText(block));
  else if (block.type === "thinking" || block.type === "redacted_thinking")
    trace.thinking(contentText(block.thinking));
}
