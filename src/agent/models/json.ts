import { jsonValue } from "../../text/json.js";
import { isFields, items } from "../../transcripts/fields.js";

export type JsonObject = Record<string, unknown>;

/** Far more than any tool takes, and far less than would overflow the stack when the call is stored. */
const MAX_INPUT_DEPTH = 64;

// A transcript's fields are read-only, and the dialects mend a reply's in place.
export const isObject: (value: unknown) => value is JsonObject = isFields;
export const objectsIn: (list: unknown) => JsonObject[] = items;

export function parseObject(text: string): JsonObject | undefined {
  const value = jsonValue(text);
  return isObject(value) ? value : undefined;
}

/** A tool call's arguments, or their raw text when it is not JSON. */
export function parseInput(text: string): unknown {
  if (text.trim() === "") return {};
  const input = jsonValue(text);
  return input === undefined || isDeeperThan(MAX_INPUT_DEPTH, input) ? text : input;
}

function isDeeperThan(depth: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => isDeeperThan(depth - 1, inner));
}
