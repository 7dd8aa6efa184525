import { randomUUID } from "node:crypto";
import type { JSONObject, LanguageModelV3Content, SharedV3ProviderOptions } from "@ai-sdk/provider";
import type { Dialect } from "./dialect.js";
import { isObject, type JsonObject, objectsIn } from "./json.js";

/** Servers differ in where they put thinking, and each wants its own field back. */
const THINKING_FIELDS = ["reasoning_content", "reasoning", "reasoning_details"];

/** OpenAI's Chat Completions, as OpenAI, MiniMax, llama.cpp, Ollama and vLLM speak it. */
export const createDialect = (): Dialect => ({
  async generate(options, ask) {
    const result = await ask(options);
    const message = messageIn(result.response?.body);
    const refused = typeof message.refusal === "string" && message.refusal !== "";
    return {
      ...result,
      content: withThinking(result.content, message),
      finishReason: refused ? { ...result.finishReason, unified: "content-filter" } : result.finishReason,
    };
  },
  mend,
  mendEvent,
  assemble,
  keep,
});

function messageIn(body: unknown): JsonObject {
  const message = isObject(body) ? objectsIn(body.choices)[0]?.message : undefined;
  return isObject(message) ? message : {};
}

function mend(body: JsonObject): void {
  for (const call of objectsIn(messageIn(body).tool_calls)) {
    call.id = String(call.id ?? "");
    if (!isObject(call.function)) continue;
    const { name, arguments: input } = call.function;
    call.function = {
      name: name ?? "",
      arguments: typeof input === "string" ? input : JSON.stringify(input ?? {}),
    };
  }
}

function deltaIn(event: JsonObject): JsonObject {
  const delta = objectsIn(event.choices)[0]?.delta;
  return isObject(delta) ? delta : {};
}

function mendEvent(event: JsonObject): void {
  event.choices ??= [];
  for (const call of objectsIn(deltaIn(event).tool_calls)) {
    const { name, arguments: input } = isObject(call.function) ? call.function : {};
    call.function = { name, arguments: isObject(input) ? JSON.stringify(input) : input };
    // The SDK refuses a call that starts with no id.
    if (name) call.id = String(call.id || `call${randomUUID().slice(0, 5)}`);
  }
}

function assemble(events: readonly JsonObject[]): JsonObject {
  const message: JsonObject = {};
  const details: JsonObject[] = [];
  for (const delta of events.map(deltaIn)) {
    append(message, delta, ["content", "refusal", "reasoning_content", "reasoning"]);
    for (const piece of objectsIn(delta.reasoning_details)) {
      const last = details.at(-1);
      const continues = last?.type === piece.type && last?.index === piece.index && !("data" in piece);
      if (last === undefined || !continues) {
        details.push({ ...piece });
        continue;
      }
      append(last, piece, ["text", "summary"]);
      for (const [name, value] of Object.entries(piece)) last[name] ||= value;
    }
  }
  if (details.length > 0) message.reasoning_details = details;
  return { ...events.at(-1), choices: [{ message }] };
}

function append(whole: JsonObject, piece: JsonObject, fields: readonly string[]): void {
  for (const field of fields) {
    if (typeof piece[field] === "string") whole[field] = `${whole[field] ?? ""}${piece[field]}`;
  }
}

function keep(body: JsonObject): SharedV3ProviderOptions {
  const message = messageIn(body);
  // The SDK would send any thinking as `reasoning_content`, also what came in another field or in the text.
  const fields: JsonObject = Object.fromEntries(
    THINKING_FIELDS.map((name) => [name, message[name] ?? undefined]),
  );
  if (typeof message.content === "string" && message.content.trim() !== "") fields.content = message.content;
  return { openaiCompatible: fields as JSONObject };
}

/** Adds the thinking that the SDK doesn't see, in `reasoning_details` or between tags in the text. */
function withThinking(content: LanguageModelV3Content[], message: JsonObject): LanguageModelV3Content[] {
  const details = content.some((part) => part.type === "reasoning")
    ? []
    : objectsIn(message.reasoning_details);
  return [
    ...details.map(({ text, summary }) => ({
      type: "reasoning" as const,
      text: String(text ?? summary ?? ""),
    })),
    ...content.flatMap((part) => (part.type === "text" ? splitThinking(part.text) : [part])),
  ];
}

/** The opening tag may be in the chat template, and the closing one is missing from a cut reply. */
function splitThinking(text: string): LanguageModelV3Content[] {
  const opening = /^\s*<think>/.exec(text)?.[0];
  const closing = (opening === undefined ? /^<\/think>$/m : /<\/think>/).exec(text);
  if (opening === undefined && closing === null) return [{ type: "text", text }];
  return [
    { type: "reasoning", text: text.slice(opening?.length, closing?.index).trim() },
    { type: "text", text: closing === null ? "" : text.slice(closing.index + closing[0].length).trim() },
  ];
}
