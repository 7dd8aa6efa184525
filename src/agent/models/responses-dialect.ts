import type { LanguageModelV3CallOptions } from "@ai-sdk/provider";
import type { Ask, Dialect } from "./dialect.js";
import { Failure } from "./failure.js";
import { isObject, type JsonObject, objectsIn } from "./json.js";

/** OpenAI's Responses API. Nothing is stored there, so reasoning travels with the history, encrypted. */
export function createDialect(): Dialect {
  let reasoningSummary: string | undefined = "auto";
  const send = (options: LanguageModelV3CallOptions, ask: Ask) =>
    ask({
      ...options,
      // Strict mode, the default here, would make every optional argument required.
      tools: options.tools?.map((tool) => ({ ...tool, strict: false })),
      providerOptions: { openai: { store: false, reasoningSummary } },
    });
  return {
    async generate(options, ask) {
      try {
        return await send(options, ask);
      } catch (error) {
        // Only verified organisations may ask for summaries, and not of every model.
        if (!(error instanceof Failure && /reasoning[. ]summar/i.test(error.message))) throw error;
        reasoningSummary = undefined;
        return send(options, ask);
      }
    },
    mend,
    mendEvent,
    assemble,
  };
}

function mend(body: JsonObject): void {
  for (const item of objectsIn(body.output)) {
    if (item.type === "reasoning") item.summary ??= [];
    if (item.type === "function_call") {
      item.call_id ??= "";
      item.id ??= item.call_id;
    }
    for (const part of objectsIn(item.content)) part.annotations ??= [];
  }
}

function mendEvent(event: JsonObject): void {
  event.output_index ??= 0;
  if (isObject(event.response)) event.response = { id: "", created_at: 0, model: "", ...event.response };
  if (!isObject(event.item)) return;
  mend({ output: [event.item] });
  if (event.item.type === "function_call") event.item = { arguments: "", status: "completed", ...event.item };
}

/** The SDK would take a stream that just stops for a finished reply. */
function assemble(events: readonly JsonObject[]): JsonObject {
  const last = events.findLast(({ type }) => type === "response.completed" || type === "response.incomplete");
  if (!isObject(last?.response)) throw new Failure("transient", "the stream ended before the reply did");
  return last.response;
}
