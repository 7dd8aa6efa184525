import type { Json, Wire } from "./wire.js";

/** Small enough to split every tag, key and escape sequence, except in a text so long that it would be slow. */
function pieces(text: unknown): string[] {
  if (typeof text !== "string") return [];
  return text.match(text.length < 2000 ? /.{1,3}/gsu : /.{1,1000}/gsu) ?? [];
}

/** A whole reply as the events that its API streams for it. */
export function eventsOf(api: Wire["api"], reply: Json, request: Json): Json[] {
  if (api === "gemini") return [reply];
  if (api === "converse") return converseEvents(reply);
  if (api === "chat") return chatEvents(reply, request);
  return api === "messages" ? messageEvents(reply) : responseEvents(reply);
}

export function frame(event: Json): string {
  const name = event.type === undefined ? "" : `event: ${event.type}\n`;
  return `${name}data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`;
}

function converseEvents({ output, stopReason, usage }: Json): Json[] {
  const blocks = output.message.content.flatMap(({ text, toolUse }: Json, contentBlockIndex: number) => {
    const deltas = toolUse
      ? pieces(JSON.stringify(toolUse.input)).map((input) => ({ toolUse: { input } }))
      : pieces(text).map((piece) => ({ text: piece }));
    return [
      ...(toolUse
        ? [{ contentBlockStart: { contentBlockIndex, start: { toolUse: { ...toolUse, input: undefined } } } }]
        : []),
      ...deltas.map((delta) => ({ contentBlockDelta: { contentBlockIndex, delta } })),
      { contentBlockStop: { contentBlockIndex } },
    ];
  });
  return [
    { messageStart: { role: "assistant" } },
    ...blocks,
    { messageStop: { stopReason } },
    { metadata: { usage } },
  ];
}

function chatEvents(
  { id, model, choices: [{ message, finish_reason }], usage }: Json,
  request: Json,
): Json[] {
  const chunk = (fields: Json) => ({ id, object: "chat.completion.chunk", model, ...fields });
  const texts = (field: string) => ["", ...pieces(message[field])].map((text) => ({ [field]: text }));
  const deltas = [
    { role: "assistant" },
    ...(message.reasoning_details ?? []).flatMap((detail: Json) =>
      ["", ...pieces(detail.text)].map((text) => ({ reasoning_details: [{ ...detail, text }] })),
    ),
    ...["reasoning_content", "reasoning", "content", "refusal"]
      .filter((field) => typeof message[field] === "string")
      .flatMap(texts),
    ...(message.tool_calls ?? []).flatMap((call: Json, index: number) => [
      { tool_calls: [{ ...call, index, function: { name: call.function.name, arguments: "" } }] },
      ...pieces(call.function.arguments).map((text) => ({
        tool_calls: [{ index, function: { arguments: text } }],
      })),
    ]),
  ];
  return [
    ...deltas.map((delta) => chunk({ choices: [{ index: 0, delta, finish_reason: null }] })),
    chunk({ choices: [{ index: 0, delta: {}, finish_reason }] }),
    ...(request.stream_options?.include_usage && usage ? [chunk({ choices: [], usage })] : []),
    "[DONE]",
  ];
}

function messageEvents({ content, stop_reason, usage, ...message }: Json): Json[] {
  return [
    {
      type: "message_start",
      message: { ...message, content: [], usage: usage && { ...usage, output_tokens: 1 } },
    },
    { type: "ping" },
    ...content.flatMap((block: Json, index: number) => {
      const [start, ...deltas] = blockPieces(block);
      return [
        { type: "content_block_start", index, content_block: start },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ];
    }),
    { type: "message_delta", delta: { stop_reason }, usage: usage && { output_tokens: usage.output_tokens } },
    { type: "message_stop" },
  ];
}

function blockPieces(block: Json): Json[] {
  const deltas = (type: string, field: string, text: string) =>
    pieces(text).map((piece) => ({ type, [field]: piece }));
  if (block.type === "text") return [{ ...block, text: "" }, ...deltas("text_delta", "text", block.text)];
  if (block.type === "tool_use") {
    const input = typeof block.input === "string" ? block.input : JSON.stringify(block.input);
    return [{ ...block, input: {} }, ...deltas("input_json_delta", "partial_json", input)];
  }
  if (block.type !== "thinking") return [block];
  return [
    { type: "thinking", thinking: "", signature: "" },
    ...deltas("thinking_delta", "thinking", block.thinking),
    { type: "signature_delta", signature: block.signature },
  ];
}

function responseEvents(response: Json): Json[] {
  return [
    { type: "response.created", response: { ...response, status: "in_progress", output: [], usage: null } },
    ...response.output.flatMap((item: Json, output_index: number) => {
      const empty = { content: [], summary: [], arguments: "", encrypted_content: null };
      return [
        { type: "response.output_item.added", output_index, item: { ...item, ...empty } },
        ...itemPieces(item).map((event) => ({ ...event, item_id: item.id, output_index })),
        { type: "response.output_item.done", output_index, item: { ...item, status: "completed" } },
      ];
    }),
    { type: `response.${response.status}`, response },
  ];
}

function itemPieces(item: Json): Json[] {
  const deltas = (name: string, text: string) =>
    pieces(text).map((delta) => ({ type: `response.${name}.delta`, delta }));
  if (item.type === "function_call") return deltas("function_call_arguments", item.arguments);
  if (item.type === "custom_tool_call") return deltas("custom_tool_call_input", item.input);
  if (item.type === "message") {
    return item.content.flatMap((part: Json) => deltas(part.type, part.text ?? part.refusal));
  }
  return item.summary.flatMap(({ text }: Json, summary_index: number) =>
    [
      { type: "response.reasoning_summary_part.added" },
      ...deltas("reasoning_summary_text", text),
      { type: "response.reasoning_summary_part.done" },
    ].map((event) => ({ ...event, summary_index })),
  );
}
