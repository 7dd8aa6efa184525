import { ends } from "../../text/ends.js";
import type { TraceEvent, UserEvent } from "../../trace/events.js";

/** The request of a session in which one call was made. */
export interface SessionRequest {
  /** What a new agent has to be told, to be asked the same. */
  prompt: string;
  /** How many of the user's earlier messages the prompt quotes. */
  earlier: number;
  time?: string;
  /** The last call before it, and its own last. */
  calls: { after: number; last: number };
  /** What the agent did about it. */
  events: TraceEvent[];
}

const MAX_EARLIER = 5;
const QUOTED_CHARS = 1500;

const isRequest = (event: TraceEvent): event is UserEvent =>
  event.type === "user" && event.thread === undefined && event.via === undefined;
const callsIn = (events: readonly TraceEvent[]): number =>
  events.filter(({ type }) => type === "call").length;

/** `project` is the session's folder, which no task has. */
export function requestAt(
  events: readonly TraceEvent[],
  call: number,
  project: string | undefined,
): SessionRequest | undefined {
  let calls = 0;
  const at = events.findIndex(({ type }) => type === "call" && ++calls >= call);
  const start = events.slice(0, at < 0 ? undefined : at).findLastIndex(isRequest);
  if (start < 0) return undefined;
  const next = events.findIndex((event, index) => index > Math.max(at, start) && isRequest(event));
  const [before, own] = [events.slice(0, start), events.slice(start, next < 0 ? undefined : next)];
  // What the user added on the way, such as a plan that they approved, is part of what they asked.
  const asked = own.flatMap((event, index) =>
    event.type === "user" && event.thread === undefined && (index === 0 || start + index < at)
      ? [event.question, event.text].filter(Boolean).join(" ")
      : [],
  );
  const earlier = before.filter(isRequest).slice(-MAX_EARLIER);
  const reply = before.findLast((event) => event.type === "text" && event.thread === undefined);
  const paragraphs = [
    ...(earlier.length > 0 ? ["Earlier, I wrote:", ...earlier.map(({ text }) => quoted(text))] : []),
    ...(reply?.type === "text" ? ["Your last reply was:", quoted(reply.text)] : []),
    ...(earlier.length > 0 ? ["Now:"] : []),
    ...asked,
  ];
  const text = paragraphs.join("\n\n");
  return {
    prompt:
      project && project.length > 1 ? text.replaceAll(`${project}/`, "").replaceAll(project, ".") : text,
    earlier: earlier.length,
    time: own.find(({ time }) => time !== undefined)?.time,
    calls: { after: callsIn(before), last: callsIn(before) + callsIn(own) },
    events: own.filter(({ type, thread }) => type !== "user" || thread !== undefined),
  };
}

function quoted(text: string): string {
  return ends(text.trim(), QUOTED_CHARS / 2).replace(/^/gm, "> ");
}
