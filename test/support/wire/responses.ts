import {
  argumentsOf,
  bearer,
  DEFAULT_USAGE,
  demand,
  type Json,
  TOOL_NAME,
  textOf,
  type Wire,
} from "./wire.js";

const fromModel = (item: Json) =>
  item?.role === "assistant" || ["reasoning", "function_call", "custom_tool_call"].includes(item?.type);

/** OpenAI's Responses API, on a server that stores nothing. */
export const responses: Wire = {
  api: "responses",
  route: "/responses",
  keyIn: (headers) => (headers["api-key"] as string | undefined) ?? bearer(headers),
  error: (message) => ({ error: { message, type: "api_error", param: null, code: null } }),

  read(body, _headers, memory) {
    const input: Json[] = body.input;
    const tools: Json[] = body.tools ?? [];
    for (const { strict, parameters } of tools.filter(({ type }) => type === "function")) {
      const allRequired = parameters.required?.length === Object.keys(parameters.properties).length;
      demand(
        strict === false || allRequired,
        "in strict mode, 'required' must include every key in properties",
      );
    }
    const ofType = (type: string) => input.filter((item) => item.type === type);
    const idsOf = (type: string) =>
      ofType(type)
        .map((item) => item.call_id)
        .sort();
    demand(ofType("item_reference").length === 0, "item not found: items are not persisted");
    demand(
      String(idsOf("function_call")) === String(idsOf("function_call_output")),
      "each function call needs one output",
    );
    demand(new Set(idsOf("function_call")).size === idsOf("function_call").length, "duplicate call_id");
    let reasoning: Json;
    for (const [index, item] of input.entries()) {
      if (!fromModel(item)) reasoning = undefined;
      if (item.type === "reasoning") {
        demand(item.encrypted_content, `item ${item.id} not found: items are not persisted`);
        demand(
          fromModel(input[index + 1]),
          "a reasoning item was provided without its required following item",
        );
        reasoning = item;
      } else if (item.type === "function_call") {
        demand(item.call_id && TOOL_NAME.test(item.name), "invalid call_id or name");
        memory.demandThinking(item.call_id, reasoning);
      } else if (item.role === "assistant") {
        demand(item.id === undefined || item.phase, "an assistant message lost its phase");
      }
    }

    const texts = (...roles: string[]) =>
      input.filter((item) => roles.includes(item.role)).map((item) => textOf(item.content));
    return {
      system: texts("system", "developer").join("\n"),
      user: texts("user"),
      turn: input.filter((item, index) => fromModel(item) && !fromModel(input[index - 1])).length,
      results: input.filter((item) => item.type?.endsWith("_call_output")).map((item) => textOf(item.output)),
      tools: tools.map((tool) => tool.name ?? tool.type),
    };
  },

  write({ text, thinking, calls = [], finish, usage = DEFAULT_USAGE }, request, memory) {
    const output: Json[] = [];
    if (thinking !== undefined) {
      output.push({
        type: "reasoning",
        id: memory.id("rs"),
        summary: thinking && request.reasoning?.summary ? [{ type: "summary_text", text: thinking }] : [],
        encrypted_content: request.include?.includes("reasoning.encrypted_content")
          ? memory.id("sealed")
          : null,
      });
    }
    const [reasoning] = output;
    if (text !== undefined || finish === "refusal") {
      const part =
        finish === "refusal"
          ? { type: "refusal", refusal: text ?? "I can't help with that." }
          : { type: "output_text", text, annotations: [] };
      const phase = calls.length > 0 ? "commentary" : "final_answer";
      output.push({ type: "message", role: "assistant", id: memory.id("msg"), phase, content: [part] });
    }
    for (const call of calls) {
      const id = memory.callId(call, "call", reasoning);
      const body = call.freeform
        ? { type: "custom_tool_call", input: call.input }
        : { type: "function_call", arguments: argumentsOf(call) };
      output.push({ ...body, id: memory.id("fc"), call_id: id, name: call.tool });
    }
    return {
      id: memory.id("resp"),
      object: "response",
      model: request.model,
      status: finish === "cut" ? "incomplete" : "completed",
      incomplete_details: finish === "cut" ? { reason: "max_output_tokens" } : null,
      error: null,
      output,
      usage: usage && {
        input_tokens: usage.input,
        output_tokens: usage.output,
        total_tokens: usage.input + usage.output,
        input_tokens_details: { cached_tokens: usage.cached ?? 0 },
      },
    };
  },
};
