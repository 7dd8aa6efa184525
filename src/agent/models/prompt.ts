import { createHash } from "node:crypto";
import type {
  LanguageModelV3FunctionTool,
  LanguageModelV3Message,
  LanguageModelV3Prompt,
} from "@ai-sdk/provider";
import { type ModelRequest, type Reply, shownOutput, type ToolAnswer } from "../model.js";
import { type AssistantMessage, callPart, type RawReply } from "./reply.js";

/** A request in the SDK's terms, and in a shape that every API accepts. */
export interface Prompt {
  messages: LanguageModelV3Prompt;
  tools: LanguageModelV3FunctionTool[];
  /** The reply behind each of the assistant's messages, by its index. */
  replies: Map<number, Reply>;
}

/** What a prompt has in common with the requests before it. */
export interface Continuity {
  digest: string;
  /** The longest start of it that was sent before: so many messages, which the server counted as so many tokens. */
  counted: { messages: number; tokens: number };
}

export function promptOf({ system, messages, tools: specs }: ModelRequest): Prompt {
  const tools = specs.map(({ name, description, parameters }) => ({
    type: "function" as const,
    name,
    description,
    inputSchema: parameters,
  }));
  const prompt: LanguageModelV3Prompt = system.trim() === "" ? [] : [{ role: "system", content: system }];
  const replies = new Map<number, Reply>();
  for (const [index, message] of messages.entries()) {
    if (message.role === "assistant") {
      const next = messages[index + 1];
      replies.set(prompt.length, message.reply);
      prompt.push(assistantMessage(message.reply, next?.role === "tool" ? next.answers : []));
    } else if (message.role === "tool") {
      prompt.push(toolMessage(message.answers));
    } else {
      // Some chat templates refuse two user messages in a row.
      const last = prompt.at(-1);
      const earlier = last?.role === "user" ? last.content[0] : undefined;
      if (earlier?.type === "text") earlier.text += `\n\n${message.text}`;
      else prompt.push({ role: "user", content: [{ type: "text", text: message.text }] });
    }
  }
  return { messages: prompt, tools, replies };
}

/**
 * Claude binds its thinking to all that came before it, and refuses it once any of that has changed, as it does when a
 * history is trimmed. `dropUnbound` takes such thinking out of the prompt. Other models need theirs back regardless.
 */
export function continuityOf({ messages, tools, replies }: Prompt, { dropUnbound = false } = {}): Continuity {
  const hash = createHash("sha256").update(JSON.stringify(tools));
  let counted = { messages: 0, tokens: 0 };
  for (const [at, message] of messages.entries()) {
    const reply = replies.get(at);
    if (reply && message.role === "assistant") {
      const unchanged = (reply.raw as RawReply | undefined)?.answered === hash.copy().digest("base64");
      if (unchanged) counted = { messages: at, tokens: reply.usage?.inputTokens ?? 0 };
      else if (dropUnbound) messages[at] = withoutThinking(message);
    }
    hash.update(JSON.stringify(messages[at]));
  }
  return { digest: hash.digest("base64"), counted };
}

/** A gateway's thinking is kept in the message's options. */
function withoutThinking({ role, content }: AssistantMessage): AssistantMessage {
  return { role, content: content.filter((part) => part.type !== "reasoning") };
}

/** The APIs refuse a call with no result, blank text, and a message that is empty or only thinks. */
function assistantMessage(reply: Reply, answers: readonly ToolAnswer[]): AssistantMessage {
  const message: AssistantMessage = (reply.raw as RawReply | undefined)?.message ?? {
    role: "assistant",
    content: [{ type: "text", text: reply.text }, ...reply.calls.map(callPart)],
  };
  const content = message.content.filter((part) =>
    part.type === "tool-call"
      ? answers.some((answer) => answer.id === part.toolCallId)
      : part.type !== "text" || part.text.trim() !== "",
  );
  while (content.at(-1)?.type === "reasoning") content.pop();
  return { ...message, content: content.length > 0 ? content : [{ type: "text", text: "(no reply)" }] };
}

function toolMessage(answers: readonly ToolAnswer[]): LanguageModelV3Message {
  return {
    role: "tool",
    content: answers.map((answer) => ({
      type: "tool-result",
      toolCallId: answer.id,
      toolName: answer.tool,
      // Cutting a long output can leave half a surrogate pair, which makes a request invalid JSON to some APIs.
      output: {
        type: answer.isError ? "error-text" : "text",
        value: shownOutput(answer).replace(/\p{Cs}/gu, "\ufffd") || "(no output)",
      },
    })),
  };
}
