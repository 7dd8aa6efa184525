import type { Dialect } from "./dialect.js";
import type { Endpoint } from "./endpoint.js";
import { Failure } from "./failure.js";

/** Earlier models, and Gemma, refuse to be asked for their thoughts. */
const THINKS = /gemini-(?!1\.|2\.0)/;
const VISIBLE_THINKING = { google: { thinkingConfig: { includeThoughts: true } } };
/** These APIs parse a model's calls themselves, and send only this reason for one that they can't. */
const MALFORMED_CALL = /^(?:MALFORMED_FUNCTION_CALL|UNEXPECTED_TOOL_CALL|malformed_tool_use)$/;

/** Gemini's generateContent and Bedrock's Converse. Only their owners speak them, so nothing needs mending. */
export const createDialect = ({ model }: Endpoint): Dialect => ({
  async generate(options, ask) {
    const result = await ask({
      ...options,
      providerOptions: THINKS.test(model) ? VISIBLE_THINKING : undefined,
    });
    const { raw } = result.finishReason;
    if (raw === undefined) throw new Failure("transient", "the reply stopped with no reason given");
    if (MALFORMED_CALL.test(raw))
      result.content.push({ type: "tool-call", toolCallId: "", toolName: "", input: raw });
    return result;
  },
});
