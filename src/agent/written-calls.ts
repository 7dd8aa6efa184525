import { isDeepStrictEqual } from "node:util";
import type { Message, ToolCall } from "./model.js";
import { isObject, objectsIn, parseInput } from "./models/json.js";

/** Where a JSON object begins with a key that calls have. */
const START = /\{\s*"(?:name|tool|tool_name|action|function|type|id|arguments|parameters|tool_calls)"\s*:/g;
/** Some chat templates write a call in tags: `<function=Read><parameter=file_path>…`. */
const TAGGED_CALL = /<(?:function=|invoke name=")([\w.-]+)"?>/;
const TAGGED_INPUT = /<parameter(?:=| name=")(\w+)"?>\n?([^<]*)/g;
/** Each start is parsed on its own, so their number bounds the cost. */
const MAX_STARTS = 20;
/** Chat templates put these before a call, whatever it names. */
const CALL_TAG = /(?:<tool_call>|<function_call>|\[TOOL_CALLS\]|<\|python_tag\|>)[\s[]*$/;

/**
 * The first call that a reply wrote as JSON or tags in its text, where it runs nothing. Small models often do. A call that
 * was really made earlier is only being quoted.
 */
export async function callWrittenIn(
  text: string,
  tools: readonly string[],
  history: readonly Message[],
): Promise<Omit<ToolCall, "id"> | undefined> {
  const made = history.flatMap((message) => (message.role === "assistant" ? message.reply.calls : []));
  const isMeant = ({ tool, input }: Omit<ToolCall, "id">): boolean =>
    tools.some((name) => name.toLowerCase() === tool.toLowerCase()) &&
    !made.some((earlier) => earlier.tool === tool && isDeepStrictEqual(earlier.input, input));
  const tagged = taggedCall(text);
  if (tagged && isMeant(tagged)) return tagged;
  const starts = [...text.matchAll(START)].slice(0, MAX_STARTS);
  if (starts.length === 0) return undefined;
  // It reads one value and ignores what follows, and makes what it can of an unfinished one.
  const { parse } = await import("jsonc-parser");
  for (const { index } of starts) {
    let call: Omit<ToolCall, "id"> | undefined;
    try {
      call = callIn(parse(text.slice(index)));
    } catch {
      // It is nested too deeply to be a call.
    }
    if (call === undefined) continue;
    if (CALL_TAG.test(text.slice(Math.max(0, index - 40), index)) || isMeant(call)) return call;
  }
  return undefined;
}

function taggedCall(text: string): Omit<ToolCall, "id"> | undefined {
  const [, tool, body = ""] = text.split(TAGGED_CALL, 3);
  if (tool === undefined) return undefined;
  const fields = [...body.matchAll(TAGGED_INPUT)].map(([, name, value = ""]) => [name, value.trimEnd()]);
  return {
    tool,
    input: fields.length > 0 ? Object.fromEntries(fields) : parseInput(body.split("</", 1)[0] ?? ""),
  };
}

function callIn(value: unknown): Omit<ToolCall, "id"> | undefined {
  const [{ name, tool, tool_name, action, function: named, ...rest } = {}] = objectsIn([value]);
  const called = [name, tool, tool_name, action, named].find((it) => typeof it === "string");
  // Anything has a "name", but beside "tool" the other fields are its input.
  const flat = (tool ?? tool_name) !== undefined && Object.keys(rest).length > 0 ? rest : undefined;
  const given = rest.arguments ?? rest.parameters ?? rest.input ?? rest.args ?? rest.action_input ?? flat;
  // A tool's definition has a name and parameters too.
  if (called === undefined || given === undefined || (isObject(given) && "properties" in given))
    return undefined;
  return { tool: called, input: parseInput(typeof given === "string" ? given : JSON.stringify(given)) };
}
