import { isDeepStrictEqual } from "node:util";
import type { Message, ToolCall } from "./model.js";
import { isObject, objectsIn, parseInput } from "./models/json.js";

/** Where a JSON object begins with a key that calls have. */
const START = /\{\s*"(?:name|tool|tool_name|function|type|id|arguments|parameters|tool_calls)"\s*:/g;
/** Each start is parsed on its own, so their number bounds the cost. */
const MAX_STARTS = 20;
/** Chat templates put these before a call, whatever it names. */
const CALL_TAG = /(?:<tool_call>|<function_call>|\[TOOL_CALLS\]|<\|python_tag\|>)[\s[]*$/;

/**
 * The first call that a reply wrote as JSON in its text, where it runs nothing. Small models often do. A call that
 * was really made earlier is only being quoted.
 */
export async function callWrittenIn(
  text: string,
  tools: readonly string[],
  history: readonly Message[],
): Promise<Omit<ToolCall, "id"> | undefined> {
  const starts = [...text.matchAll(START)].slice(0, MAX_STARTS);
  if (starts.length === 0) return undefined;
  // It reads one value and ignores what follows, and makes what it can of an unfinished one.
  const { parse } = await import("jsonc-parser");
  const made = history.flatMap((message) => (message.role === "assistant" ? message.reply.calls : []));
  for (const { index } of starts) {
    let call: Omit<ToolCall, "id"> | undefined;
    try {
      call = callIn(parse(text.slice(index)));
    } catch {
      // It is nested too deeply to be a call.
    }
    if (call === undefined) continue;
    const { tool, input } = call;
    const offered = tools.some((name) => name.toLowerCase() === tool.toLowerCase());
    const quoted = made.some((earlier) => earlier.tool === tool && isDeepStrictEqual(earlier.input, input));
    if (CALL_TAG.test(text.slice(Math.max(0, index - 40), index)) || (offered && !quoted)) return call;
  }
  return undefined;
}

function callIn(value: unknown): Omit<ToolCall, "id"> | undefined {
  const [{ name, tool, tool_name, function: named, arguments: args, parameters, input, args: short } = {}] =
    objectsIn([value]);
  const called = [name, tool, tool_name, named].find((it) => typeof it === "string");
  const given = args ?? parameters ?? input ?? short;
  // A tool's definition has a name and parameters too.
  if (called === undefined || given === undefined || (isObject(given) && "properties" in given))
    return undefined;
  return { tool: called, input: parseInput(typeof given === "string" ? given : JSON.stringify(given)) };
}
