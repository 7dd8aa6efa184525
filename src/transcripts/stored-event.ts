import type { TraceEvent } from "../trace/events.js";
import type { Fields } from "./fields.js";
import { checkNesting } from "./limits.js";

type Shape = Readonly<Record<string, "string" | "number" | "boolean" | "object">>;

const REQUIRED = new Map<unknown, Shape>([
  ["session", {}],
  ["user", { text: "string" }],
  ["context", { text: "string" }],
  ["feedback", { text: "string" }],
  ["thinking", { turn: "number", text: "string" }],
  ["text", { turn: "number", text: "string" }],
  ["call", { id: "string", turn: "number", tool: "string" }],
  ["result", { id: "string", output: "string" }],
  ["consent-request", { tier: "number", drafts: "object" }],
  ["consent-answer", { draft: "string", tier: "number", answer: "string", channel: "string" }],
  ["gap", { reason: "string" }],
  ["stop", { reason: "string" }],
]);
const OPTIONAL: Shape = {
  thread: "string",
  time: "string",
  cwd: "string",
  model: "string",
  path: "string",
  previous: "string",
  detail: "string",
  status: "string",
  job: "string",
  outputOf: "string",
  via: "string",
  question: "string",
  exitCode: "number",
  isError: "boolean",
  work: "object",
};

/** An event that Forge wrote, if it still has the shape of one. An optional field of the wrong type is dropped. */
export function storedEvent(record: Fields): TraceEvent | undefined {
  const required = REQUIRED.get(record.type);
  if (
    required === undefined ||
    Object.entries(required).some(([name, type]) => typeof record[name] !== type)
  ) {
    return undefined;
  }
  checkNesting(record);
  const kept = Object.entries(record).filter(([name, value]) => {
    if (name === "tools") return Array.isArray(value) && value.every((tool) => typeof tool === "string");
    return !Object.hasOwn(OPTIONAL, name) || (value !== null && typeof value === OPTIONAL[name]);
  });
  return Object.fromEntries(kept) as unknown as TraceEvent;
}
