import { getModelCapabilities } from "@ai-sdk/anthropic/internal";
import type { LanguageModelV3GenerateResult, LanguageModelV3Prompt } from "@ai-sdk/provider";
import { DEFAULT_OUTPUT_TOKENS, type Dialect } from "./dialect.js";
import type { Endpoint } from "./endpoint.js";
import { isObject, type JsonObject, objectsIn } from "./json.js";

const CACHED = { anthropic: { cacheControl: { type: "ephemeral" } } };
/** Without `display`, newer models return their thinking with no text. */
const VISIBLE_THINKING = { anthropic: { thinking: { type: "adaptive", display: "summarized" } } };

/** Anthropic's Messages API, which Bedrock, Vertex, MiniMax and llama.cpp speak too. */
export function createDialect(endpoint: Endpoint): Dialect {
  const known = getModelCapabilities(endpoint.model);
  const ceiling = known.isKnownModel ? known.maxOutputTokens : DEFAULT_OUTPUT_TOKENS;
  return {
    generate: (options, ask) =>
      ask({
        ...options,
        prompt: withCacheMarks(options.prompt),
        maxOutputTokens: endpoint.maxOutputTokens ?? Math.min(ceiling, DEFAULT_OUTPUT_TOKENS),
        // The models that refuse a temperature are those that think adaptively and withhold the words.
        providerOptions: known.rejectsSamplingParameters ? VISIBLE_THINKING : undefined,
      }).then(withSignatures),
    mend,
    mendEvent,
  };
}

/** The system prompt's mark serves every episode, and the last message's serves this one's next turn. */
function withCacheMarks(prompt: LanguageModelV3Prompt): LanguageModelV3Prompt {
  return prompt.map((message, index) =>
    message.role === "system" || (index === prompt.length - 1 && message.role !== "assistant")
      ? { ...message, providerOptions: CACHED }
      : message,
  );
}

function mend(body: JsonObject): void {
  body.type ??= "message";
  body.usage = { input_tokens: 0, output_tokens: 0, ...(isObject(body.usage) ? body.usage : {}) };
  // MiniMax sends null where a reply has no blocks.
  if (body.content === null) body.content = [];
  objectsIn(body.content).forEach(mendBlock);
}

function mendBlock(block: JsonObject): void {
  if (block.type === "text" && block.citations === null) delete block.citations;
  if (block.type === "thinking") block.signature ??= "";
  if (block.type === "tool_use") {
    block.id ??= "";
    block.input ??= {};
  }
}

function mendEvent(event: JsonObject): void {
  if (isObject(event.message)) mend(event.message);
  if (isObject(event.content_block)) mendBlock(event.content_block);
  if (event.type === "message_delta") {
    event.usage = { output_tokens: 0, ...(isObject(event.usage) ? event.usage : {}) };
  }
}

/** The SDK drops thinking with no signature from the history, and some servers stream none. */
function withSignatures(result: LanguageModelV3GenerateResult): LanguageModelV3GenerateResult {
  for (const part of result.content) {
    if (part.type === "reasoning") part.providerMetadata ??= { anthropic: { signature: "" } };
  }
  return result;
}
