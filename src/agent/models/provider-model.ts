import { type Model, type ModelRequest, OutageError, type Reply, TooLargeError } from "../model.js";
import type { Endpoint } from "./endpoint.js";
import { type Client, Exchange, fetchForExchange } from "./exchange.js";
import { Failure, withRetries } from "./failure.js";
import { httpClient } from "./http.js";
import { isObject } from "./json.js";
import { withoutKey } from "./key.js";
import { LiveText } from "./live-text.js";
import { isOllama, requireWholePrompt } from "./ollama.js";
import { continuityOf, promptOf } from "./prompt.js";
import { replyOf } from "./reply.js";
import { sdkModel } from "./sdk.js";

const DIALECTS = {
  messages: () => import("./messages-dialect.js"),
  chat: () => import("./chat-dialect.js"),
  responses: () => import("./responses-dialect.js"),
  gemini: () => import("./cloud-dialect.js"),
  converse: () => import("./cloud-dialect.js"),
};

/** A model behind an HTTP API. It replies, or throws `OutageError` once retries are of no more use. */
export async function providerModel(endpoint: Endpoint): Promise<Model> {
  const client: Client = {
    endpoint,
    send: httpClient(endpoint),
    model: await sdkModel(endpoint, fetchForExchange),
    dialect: (await DIALECTS[endpoint.api]()).createDialect(endpoint),
    reached: false,
  };
  const address = withoutKey(
    endpoint.baseUrl ?? `${endpoint.provider} in ${endpoint.region}`,
    endpoint.secrets,
  );
  const paceName = `${address} ${endpoint.model}`;

  return {
    address,
    async respond(request) {
      const { pace } = request;
      const now = pace?.now ?? Date.now;
      const asked = now();
      const pacedAttempt = async (): Promise<Reply> => {
        await pace?.turn(paceName);
        const lostMs = now() - asked;
        return { ...(await attempt(client, request)), lostMs };
      };
      try {
        return await withRetries(pacedAttempt, request, (waitMs) => pace?.hold(paceName, waitMs));
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        const { kind } = error;
        if (kind === "context-full" || kind === "refusal") return { text: "", calls: [], finish: kind };
        // A server that once answered may be restarting; one that never did is at another address, or down.
        const absent = !client.reached && (kind === "unreachable" || kind === "timeout");
        const proxied = absent && endpoint.proxy ? ` (${endpoint.proxy.variable} is set)` : "";
        const message = `${address}: ${error.message}${proxied}`;
        throw kind === "too-large"
          ? new TooLargeError(message)
          : new OutageError(message, kind === "permanent" || absent);
      }
    },
  };
}

async function attempt(client: Client, request: ModelRequest): Promise<Reply> {
  const { endpoint, dialect } = client;
  const { provider, model, api, headers, maxOutputTokens } = endpoint;
  const isClaude =
    /claude/i.test(model) || (api === "messages" && ["anthropic", "bedrock", "vertex"].includes(provider));
  const prompt = promptOf(request);
  let continuity = isClaude ? continuityOf(prompt, { dropUnbound: true }) : undefined;
  const live = request.onText && new LiveText(request, endpoint.secrets, api === "chat");
  try {
    const result = await dialect.generate(
      { prompt: prompt.messages, tools: prompt.tools, headers, maxOutputTokens },
      (options) => new Exchange(client, request).run(options, live),
    );
    if (result.finishReason.raw === "error") throw new Failure("transient", "the reply ended in an error");
    const body = result.response?.body;
    const readTokens = result.usage.inputTokens.total;
    if (isOllama(body) && readTokens) {
      continuity ??= continuityOf(prompt);
      await requireWholePrompt(client, { ...prompt, ...continuity }, readTokens);
    }
    const reply = replyOf(
      result,
      request,
      continuity?.digest,
      isObject(body) ? dialect.keep?.(body) : undefined,
    );
    live?.finish(reply.finish === "refusal" ? "" : reply.text);
    return reply;
  } catch (error) {
    if (!request.signal.aborted) live?.restart();
    throw error;
  }
}
