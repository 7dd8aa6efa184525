import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3GenerateResult,
} from "@ai-sdk/provider";
import { createParser } from "eventsource-parser";
import { messageOf } from "../../input/input-error.js";
import { excerpt } from "../../text/excerpt.js";
import type { ModelRequest } from "../model.js";
import type { Dialect } from "./dialect.js";
import type { Endpoint } from "./endpoint.js";
import { Failure } from "./failure.js";
import { networkFailure, type Send } from "./http.js";
import { isObject, type JsonObject, parseObject } from "./json.js";
import { withoutKey, withoutRealKey } from "./key.js";
import { collect, type LiveText } from "./live-text.js";
import { readAnswer } from "./read-answer.js";

export interface Client {
  endpoint: Endpoint;
  model: LanguageModelV3;
  dialect: Dialect;
  send: Send;
  /** The server has answered some request. */
  reached: boolean;
}

/** The SDK hands `fetch` nothing of a call but its signal, so each exchange has a signal of its own. */
const EXCHANGES = new WeakMap<AbortSignal, Exchange>();

/** The `fetch` that the SDK is given. */
export const fetchForExchange: typeof fetch = (url, init) =>
  (EXCHANGES.get(init?.signal as AbortSignal) as Exchange).fetch(String(url), init as RequestInit);

/** One request and its answer. Between the server and the SDK, it sorts errors, masks keys and mends replies. */
export class Exchange {
  private readonly controller = new AbortController();
  private readonly events: JsonObject[] = [];
  private sent = false;
  /** Kept here, as the SDK wraps some errors and takes others for the end of a stream. */
  private failure: Failure | undefined;
  /** The answer's body, if it came in one piece. */
  private whole: string | undefined;
  private replays = false;

  constructor(
    private readonly client: Client,
    private readonly request: Pick<ModelRequest, "signal" | "onProgress">,
  ) {
    EXCHANGES.set(this.controller.signal, this);
  }

  /** With `live`, it asks for a stream. The result is the same. */
  async run(options: LanguageModelV3CallOptions, live?: LiveText): Promise<LanguageModelV3GenerateResult> {
    const { model, endpoint } = this.client;
    const { signal } = this.request;
    const abort = (): void => this.controller.abort();
    const timer = setTimeout(() => {
      this.failure = new Failure("timeout", `no reply within ${endpoint.timeoutSeconds} s`);
      abort();
    }, endpoint.timeoutSeconds * 1000);
    signal.addEventListener("abort", abort);
    try {
      signal.throwIfAborted();
      const call = { ...options, abortSignal: this.controller.signal };
      return await (live ? this.stream(call, live) : model.doGenerate(call));
    } catch (error) {
      signal.throwIfAborted();
      throw this.failure ?? this.failureOf(error);
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
      if (this.whole === undefined) abort();
    }
  }

  async fetch(url: string, init: RequestInit): Promise<Response> {
    if (this.replays) {
      this.replays = false;
      return wholeResponse(this.whole);
    }
    const { endpoint, dialect, send } = this.client;
    const sent = init.headers as Record<string, string>;
    // The token of a Google login comes from the SDK, and changes every hour.
    const token = endpoint.keyFilename && sent.authorization?.replace("Bearer ", "");
    if (token && !endpoint.secrets.includes(token)) endpoint.secrets.push(token);
    const query = url.includes("?") ? endpoint.query.replace("?", "&") : endpoint.query;
    this.sent = true;
    const {
      statusCode: status,
      headers,
      body,
    } = await send(url + query, {
      method: "POST",
      headers: sent,
      body: withFields(String(init.body), endpoint.request),
      signal: this.controller.signal,
    }).catch((error) => this.fail(error, false));
    this.client.reached = true;

    const type = String(headers["content-type"]);
    if (status === 200 && /event-?stream/i.test(type)) {
      // Bedrock's stream is binary, and only the SDK reads it.
      const chunks = /event-stream/i.test(type) ? this.checkedEvents(body) : body;
      return new Response(this.watched(chunks), { headers: { "content-type": type } });
    }
    try {
      const reply = readAnswer({ status, headers, body: await body.text() }, endpoint);
      dialect.mend?.(reply);
      this.whole = JSON.stringify(reply);
    } catch (error) {
      this.fail(error, true);
    }
    return wholeResponse(this.whole);
  }

  private async stream(
    call: LanguageModelV3CallOptions,
    live: LiveText,
  ): Promise<LanguageModelV3GenerateResult> {
    const { model, dialect, endpoint } = this.client;
    try {
      const { stream } = await model.doStream(call);
      if (this.whole === undefined) {
        const result = await collect(stream, live, this.request.onProgress);
        if (this.failure) throw this.failure;
        const whole = { ...result, response: { body: dialect.assemble?.(this.events) } };
        // A key that came in several pieces is whole only now.
        return JSON.parse(withoutRealKey(JSON.stringify(whole), endpoint.secrets));
      }
    } catch (error) {
      if (this.whole === undefined) throw error;
    }
    // The server answered in one piece. This reads that answer, and sends nothing.
    this.replays = true;
    return model.doGenerate(call);
  }

  private async *checkedEvents(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    const { endpoint, dialect } = this.client;
    const decoder = new TextDecoder();
    let checked = "";
    const parser = createParser({
      onEvent: ({ data }) => {
        if (data.trim() === "" || data.trim() === "[DONE]") return;
        const event = readEvent(data, endpoint);
        dialect.mendEvent?.(event);
        this.events.push(event);
        checked += `data: ${JSON.stringify(event)}\n\n`;
      },
    });
    const check = (text: string): Uint8Array => {
      checked = "";
      parser.feed(text);
      return Buffer.from(checked);
    };
    for await (const chunk of body) yield check(decoder.decode(chunk, { stream: true }));
    yield check("\n\n");
  }

  private async *watched(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    try {
      // An empty chunk would leave the reader waiting.
      for await (const chunk of chunks) if (chunk.length > 0) yield chunk;
    } catch (error) {
      this.fail(error, true);
    }
  }

  private fail(error: unknown, answered: boolean): never {
    this.failure ??= networkFailure(error, answered);
    throw this.failure;
  }

  private failureOf(error: unknown): Failure {
    if (error instanceof Failure) return error;
    const { api, secrets, keyEnv } = this.client.endpoint;
    const cause = error instanceof Error ? messageOf(error.cause ?? error) : JSON.stringify(error);
    // Node quotes the text around a fault in JSON, which in a file of credentials may be a secret.
    const unquoted = this.sent ? cause : cause.replace(/Unexpected token.*(?= is not valid JSON)/s, "it");
    const reason = excerpt(withoutKey(unquoted, secrets), 200);
    return this.sent
      ? new Failure("transient", `the reply is not in the "${api}" format: ${reason}`)
      : new Failure("rejected", `the request could not be made: ${reason} (check ${keyEnv})`);
  }
}

/** As much of a `Response` as the SDK reads. A real one's web stream costs a fifth of a run against a fast server. */
function wholeResponse(text = ""): Response {
  const chunks = [Buffer.from(text)];
  const reader = {
    read: () => ({ done: chunks.length === 0, value: chunks.pop() }),
    cancel() {},
    releaseLock() {},
  };
  return {
    ok: true,
    status: 200,
    headers: new Map(),
    body: { getReader: () => reader },
  } as unknown as Response;
}

function withFields(body: string, fields: JsonObject | undefined): string {
  if (fields === undefined) return body;
  const merged = Object.entries({ ...JSON.parse(body), ...fields });
  return JSON.stringify(Object.fromEntries(merged.filter(([, value]) => value !== null)));
}

/** An error inside a stream is sorted like one that is the whole answer. */
function readEvent(data: string, endpoint: Endpoint): JsonObject {
  const event = parseObject(data);
  const failed = isObject(event?.response) ? event.response.error : undefined;
  const error = failed ?? (event?.type === "error" ? (event.error ?? event) : undefined);
  return readAnswer({ status: 200, headers: {}, body: error ? JSON.stringify({ error }) : data }, endpoint);
}
