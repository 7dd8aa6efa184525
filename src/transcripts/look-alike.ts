import type { TraceEvent } from "../trace/events.js";
import { isFields } from "./fields.js";

const CALL_TYPE =
  /^(?:(?:custom_)?(?:tool|function)[-_]?(?:use|call|invocation|request)|tool-\w+|dynamic-tool)$/i;
const CALL_KEY = /^(?:tool|function)_?(?:use|call|invocation|request)s?$/i;
const MAX_DEPTH = 6;
const MIN_BLANK_RESULTS = 3;

/**
 * Many agents write files that open like another's. Read as that other, one loses its calls or their results, and
 * would be judged on what is left. This notices the loss, whatever the two formats are.
 */
export class LookAlikeCheck {
  private sawCallShape = false;
  private calls = 0;
  private answered = 0;
  private blank = 0;
  private lastCall: { turn: number; thread?: string } | undefined;
  private wentOn = false;

  record(record: unknown): void {
    if (this.calls === 0) this.sawCallShape ||= holdsCall(record, 0);
  }

  event(event: TraceEvent): void {
    if (event.type === "user" || event.type === "stop") this.lastCall = undefined;
    else if (event.type === "result") {
      this.answered++;
      const { output, isError, exitCode, status, truncated } = event;
      if (output === "" && (isError ?? exitCode ?? status ?? truncated) === undefined) this.blank++;
    } else if (this.answered === 0 && "turn" in event) {
      const { lastCall } = this;
      // With no result to end it, a turn may run on into the words of the next.
      const isLater = lastCall !== undefined && (lastCall.turn < event.turn || event.type === "text");
      this.wentOn ||= isLater && lastCall.thread === event.thread;
      if (event.type === "call") this.lastCall = event;
    }
    if (event.type === "call") this.calls++;
  }

  /** What was lost, if anything. */
  loss(): string | undefined {
    if (this.calls === 0) return this.sawCallShape ? "its tool calls" : undefined;
    const isLost =
      this.answered === 0 ? this.wentOn : this.blank === this.answered && this.blank >= MIN_BLANK_RESULTS;
    return isLost ? "the results of its tool calls" : undefined;
  }
}

function holdsCall(value: unknown, depth: number): boolean {
  if (depth > MAX_DEPTH) return false;
  if (Array.isArray(value)) return value.some((item) => holdsCall(item, depth + 1));
  if (!isFields(value)) return false;
  if (typeof value.type === "string" && CALL_TYPE.test(value.type)) return true;
  if (value.type === "tool" && isFields(value.state)) return true;
  return Object.entries(value).some(([key, inner]) =>
    CALL_KEY.test(key) ? isFields([inner].flat()[0]) : holdsCall(inner, depth + 1),
  );
}
