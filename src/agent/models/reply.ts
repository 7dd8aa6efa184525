import type {
  LanguageModelV3GenerateResult,
  LanguageModelV3Message,
  LanguageModelV3ToolCallPart,
  SharedV3ProviderOptions,
} from "@ai-sdk/provider";
import type { Message, ModelRequest, Reply, ToolCall, Usage } from "../model.js";
import { isObject, parseInput } from "./json.js";

export type AssistantMessage = Extract<LanguageModelV3Message, { role: "assistant" }>;

/** A reply's `raw`. */
export interface RawReply {
  message: AssistantMessage;
  /** The digest of the request that it answered, where that matters. */
  answered?: string;
}

export const CHARACTERS_PER_TOKEN = 4;

/** `kept` goes back to the API with the message, as do the signatures on its parts. */
export function replyOf(
  result: LanguageModelV3GenerateResult,
  request: ModelRequest,
  answered: string | undefined,
  kept: SharedV3ProviderOptions | undefined,
): Reply {
  const texts: string[] = [];
  const thoughts: string[] = [];
  const calls: ToolCall[] = [];
  const message: AssistantMessage = { role: "assistant", content: [], providerOptions: kept };
  const usedIds = callIdsIn(request.messages);
  for (const part of result.content) {
    if (part.type === "text" || part.type === "reasoning") {
      (part.type === "text" ? texts : thoughts).push(part.text);
      message.content.push({ type: part.type, text: part.text, providerOptions: part.providerMetadata });
    } else if (part.type === "tool-call" && !part.providerExecuted) {
      const call = {
        id: claimId(part.toolCallId, usedIds),
        tool: part.toolName,
        input: parseInput(part.input),
      };
      calls.push(call);
      message.content.push({ ...callPart(call), providerOptions: part.providerMetadata });
    }
  }
  return {
    text: paragraphs(texts),
    thinking: thoughts.length > 0 ? paragraphs(thoughts) : undefined,
    calls,
    finish: finishOf(result),
    usage: usageOf(result, request),
    raw: { message, answered } satisfies RawReply,
  };
}

/** A malformed call is made fit for the history, as servers refuse one that doesn't parse. Its result says what was wrong. */
export function callPart({ id, tool, input }: ToolCall): LanguageModelV3ToolCallPart {
  return {
    type: "tool-call",
    toolCallId: id,
    toolName: tool.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed",
    input: isObject(input) ? input : {},
  };
}

function paragraphs(texts: readonly string[]): string {
  return texts.filter((text) => text.trim() !== "").join("\n\n");
}

function callIdsIn(messages: readonly Message[]): Set<string> {
  const calls = messages.flatMap((message) => (message.role === "assistant" ? message.reply.calls : []));
  return new Set(calls.map((call) => call.id));
}

/** Makes up an id where a server sends none or repeats one: nine letters and digits, as Mistral's templates demand. */
function claimId(given: string, used: Set<string>): string {
  let id = given;
  for (let number = used.size + 1; id === "" || used.has(id); number++) {
    id = `call${String(number).padStart(5, "0")}`;
  }
  used.add(id);
  return id;
}

function finishOf({ finishReason: { unified, raw } }: LanguageModelV3GenerateResult): Reply["finish"] {
  if (raw === "model_context_window_exceeded") return "context-full";
  if (raw === "pause_turn") return "pause";
  if (unified === "length" || raw === "max_tokens") return "cut";
  return unified === "content-filter" ? "refusal" : undefined;
}

/** Estimates what the server didn't count, so that limits and budgets still hold. */
function usageOf({ usage, content }: LanguageModelV3GenerateResult, request: ModelRequest): Usage {
  return {
    inputTokens:
      counted(usage.inputTokens.total) ?? estimate([request.system, request.tools, request.messages]),
    outputTokens: counted(usage.outputTokens.total) ?? estimate(content),
    cachedTokens: counted(usage.inputTokens.cacheRead) ?? 0,
  };
}

function counted(tokens: number | undefined): number | undefined {
  return tokens !== undefined && tokens > 0 ? tokens : undefined;
}

function estimate(sent: unknown): number {
  const text = JSON.stringify(sent, (name, value) =>
    name === "raw" || name === "usage" ? undefined : value,
  );
  return Math.ceil(text.length / CHARACTERS_PER_TOKEN);
}
