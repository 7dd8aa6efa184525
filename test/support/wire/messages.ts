import { DEFAULT_USAGE, demand, type Json, type Memory, TOOL_NAME, textOf, type Wire } from "./wire.js";

const blocksOf = (message: Json): Json[] =>
  typeof message?.content === "string" ? [{ type: "text", text: message.content }] : (message?.content ?? []);
const ofType = (blocks: Json[], type: string) => blocks.filter((block) => block.type === type);
const isThinking = (block: Json) => block.type === "thinking" || block.type === "redacted_thinking";

/** Anthropic's Messages API. */
export const messages: Wire = {
  api: "messages",
  route: "/v1/messages",
  keyIn: (headers) => headers["x-api-key"] as string | undefined,
  error: (message) => ({ type: "error", error: { type: "api_error", message } }),

  read(sent, headers, memory) {
    // Under this beta, which Claude Code uses, system text may stand between the messages.
    const isAside = ({ role }: Json) =>
      role === "system" && headers["anthropic-beta"]?.includes("mid-conversation-");
    const body = { ...sent, messages: sent.messages.filter((message: Json) => !isAside(message)) };
    const asides: Json[] = sent.messages.filter(isAside).map(({ content }: Json) => content);
    demand(headers["anthropic-version"] ?? body.anthropic_version, "anthropic-version: header is required");
    demand(Number.isInteger(body.max_tokens), "max_tokens: field required");
    demand(body.temperature === undefined, "temperature is not supported for this model");
    demand(body.messages.at(-1)?.role === "user", "the conversation must end with a user message");
    demand(
      (body.tools ?? []).every((tool: Json) => tool.input_schema?.type === "object"),
      "input_schema: field required",
    );
    const all: Json[] = body.messages.flatMap(blocksOf);
    const marks = [body.system ?? [], body.tools ?? [], all].flat().filter((block) => block.cache_control);
    demand(marks.length <= 4, "a maximum of 4 blocks with cache_control may be provided");
    const ids = ofType(all, "tool_use").map((block) => block.id);
    demand(new Set(ids).size === ids.length, "tool_use ids must be unique");
    for (const [index, message] of body.messages.entries())
      checkMessage(message, body.messages[index - 1], memory);

    const byRole = (role: string): Json[] => body.messages.filter((message: Json) => message.role === role);
    return {
      system: [body.system, ...asides].map(textOf).join("\n"),
      user: byRole("user")
        .map((message) => textOf(message.content))
        .filter(Boolean),
      turn: byRole("assistant").length,
      results: ofType(all, "tool_result").map((block) => textOf(block.content)),
      tools: (body.tools ?? []).map((tool: Json) => tool.name),
    };
  },

  write({ text, thinking, redacted, calls = [], finish, usage = DEFAULT_USAGE }, request, memory) {
    const thoughts = [
      ...(thinking === undefined ? [] : [{ type: "thinking", thinking, signature: memory.id("sig") }]),
      ...(redacted ? [{ type: "redacted_thinking", data: memory.id("sealed") }] : []),
    ];
    const uses = calls.map((call) => ({
      type: "tool_use",
      id: memory.callId(call, "toolu", thoughts.length > 0 ? thoughts : undefined),
      name: call.tool,
      input: call.input,
    }));
    const whole = calls.length > 0 ? "tool_use" : "end_turn";
    return {
      id: memory.id("msg"),
      type: "message",
      role: "assistant",
      model: request.model,
      content: [...thoughts, ...(text === undefined ? [] : [{ type: "text", text }]), ...uses],
      stop_reason: finish === "cut" ? "max_tokens" : (finish ?? whole),
      usage: usage && {
        input_tokens: usage.input - (usage.cached ?? 0),
        cache_read_input_tokens: usage.cached ?? 0,
        output_tokens: usage.output,
      },
    };
  },
};

function checkMessage(message: Json, previous: Json, memory: Memory) {
  const blocks = blocksOf(message);
  demand(message.role === "user" || message.role === "assistant", `unexpected role "${message.role}"`);
  demand(blocks.length > 0, "all messages must have non-empty content");
  demand(!isThinking(blocks.at(-1)), "the final block in an assistant message cannot be thinking");
  demand(
    ofType(blocks, "text").every(({ text }) => text.trim()),
    "text content blocks must contain non-whitespace text",
  );
  for (const { id, name, input } of ofType(blocks, "tool_use")) {
    demand(/^[\w-]+$/.test(id ?? ""), "tool_use.id: string should match the pattern");
    demand(TOOL_NAME.test(name), "tool_use.name: string should match the pattern");
    demand(input?.constructor === Object, "tool_use.input: input should be a valid dictionary");
    memory.demandThinking(id, blocks.filter(isThinking));
  }
  const asked = ofType(blocksOf(previous), "tool_use").map((block) => block.id);
  const results = ofType(blocks, "tool_result");
  demand(
    results.length === asked.length &&
      blocks.slice(0, asked.length).every((block) => asked.includes(block.tool_use_id)),
    "each tool_use needs one tool_result, at the start of the next message",
  );
  demand(
    results.every((block) => !block.is_error || textOf(block.content)),
    "content cannot be empty if is_error is true",
  );
}
