import type { IncomingHttpHeaders } from "node:http";
import { excerpt } from "../../text/excerpt.js";
import type { Endpoint } from "./endpoint.js";
import { Failure, type FailureKind } from "./failure.js";
import { isObject, type JsonObject, parseObject } from "./json.js";
import { withoutKey, withoutRealKey } from "./key.js";

const MINIMAX_CODES: readonly (readonly [FailureKind, readonly number[]])[] = [
  ["transient", [1000, 1001, 1024, 1033]],
  ["rate-limit", [1002, 1039, 1041, 2045, 2062]],
  ["permanent", [1004, 1008, 2049, 2056]],
  ["refusal", [1026, 1027]],
  ["rejected", [2013]],
];

const QUOTA_SPENT = /insufficient_quota|credit balance is too low|budget_exceeded/i;
const RATE_LIMITED = /rate.?limit|throttl|please wait|per (?:second|min|hour|day)/i;
const FILTERED = /content_filter|content_policy_violation|invalid_prompt/;
/** Google refuses a key with HTTP 400. */
const KEY_REFUSED = /api.key (?:not valid|expired)/i;

const NAMES_THE_WINDOW =
  /context[ _-]?(?:length|window|size|limit)|maximum model length|model token limit|range of input length|request_too_large/i;
/** The limit that was asked for on the reply is too high, whatever the conversation. */
const OUTPUT_LIMIT = /max_(?:\w+_)?tokens`? must be/i;
/** Other servers say, in any order, that the input's size is excessive. `messages[2].id` is a field, not the input. */
const OVERFLOW_PARTS = [
  /\b(?:prompt|inputs?|messages)(?![a-z]|[.[]\w)/i,
  /(?<!max_|output[ _]|completion[ _])\btokens?\b|length|too long/i,
  /exceed|too (?:long|many|large)|maximum|reduce the|must be <=|(?:greater|longer) than/i,
];

export interface HttpAnswer {
  status: number;
  headers: IncomingHttpHeaders;
  body: string;
}

/** Whether an error says that the conversation has outgrown the model's context window. */
export function isContextOverflow(words: string): boolean {
  if (RATE_LIMITED.test(words) || (OUTPUT_LIMIT.test(words) && !OVERFLOW_PARTS[0]?.test(words))) return false;
  return NAMES_THE_WINDOW.test(words) || OVERFLOW_PARTS.every((part) => part.test(words));
}

/** The body of a good answer. Any other is thrown as a `Failure`. */
export function readAnswer(answer: HttpAnswer, endpoint: Endpoint): JsonObject {
  const ok = answer.status >= 200 && answer.status < 300;
  const body = parseObject(withoutRealKey(answer.body, endpoint.secrets));
  const baseResponse = isObject(body?.base_resp) ? body.base_resp : {};
  if (ok && body !== undefined && !body.error && !baseResponse.status_code) return body;

  const error = isObject(body?.error) ? body.error : { message: body?.error };
  const said = [baseResponse.status_msg, error.message, body?.message, body?.Message, body?.detail].find(
    (text): text is string => typeof text === "string" && text !== "",
  );
  const message = excerpt(withoutKey(said ?? answer.body, endpoint.secrets), 300);
  if (ok && body === undefined) throw new Failure("transient", `the reply is not whole JSON: ${message}`);

  // MiniMax reports failures under HTTP 200 too, and otherwise ends its message with the code.
  const quotedCode = endpoint.provider === "minimax" ? /\((\d{4})\)$/.exec(message)?.[1] : undefined;
  const code = Number(baseResponse.status_code || quotedCode);
  // Gateways such as OpenRouter put the upstream status in the body of a 200.
  const status = ok && typeof error.code === "number" ? error.code : answer.status;
  // They also keep the provider's own words apart.
  const relayed = isObject(error.metadata) ? excerpt(String(error.metadata.raw ?? ""), 600) : "";
  const kind = kindOf(status, code, `${error.type} ${error.code} ${message} ${relayed}`);
  const label = baseResponse.status_code ? `error ${code}` : `HTTP ${status}`;
  const advice = adviceOn(status, answer.headers, endpoint);
  throw new Failure(kind, `${label}${message && `: ${message}`}${advice}`, retryAfterMs(answer.headers));
}

function kindOf(status: number, code: number, words: string): FailureKind {
  const byCode = MINIMAX_CODES.find(([, codes]) => codes.includes(code))?.[0];
  if (byCode !== undefined && byCode !== "rejected") return byCode;
  if (QUOTA_SPENT.test(words) || KEY_REFUSED.test(words)) return "permanent";
  // No wait helps a request that is larger than a whole minute's allowance.
  if (status === 429 || (status === 413 && RATE_LIMITED.test(words)))
    return /request too large/i.test(words) ? "too-large" : "rate-limit";
  // An account's limit and a server's fault speak of tokens too, and are not the model's doing.
  const mayOverflow = status >= 500 ? NAMES_THE_WINDOW.test(words) : status < 401 || status > 408;
  if (mayOverflow && isContextOverflow(words)) return "context-full";
  if (status === 413) return "too-large";
  if (FILTERED.test(words)) return "refusal";
  if (code > 0 && status < 300) return "rejected";
  if (status < 300 || status === 408 || status === 409 || status >= 500) return "transient";
  return status < 400 || (status >= 401 && status <= 407) ? "permanent" : "rejected";
}

function adviceOn(status: number, headers: IncomingHttpHeaders, { secrets, keyEnv }: Endpoint): string {
  if (status === 401 || status === 403) return ` (${secrets.length === 0 ? "set" : "check"} ${keyEnv})`;
  if (status === 404 || status === 405) return " (check the model's name and the base URL)";
  if (status >= 400 || headers.location === undefined) return "";
  return ` (redirects are not followed; it points to ${excerpt(withoutKey(headers.location, secrets))})`;
}

/** `retry-after` holds seconds or a date. */
export function retryAfterMs(headers: IncomingHttpHeaders, now = Date.now()): number | undefined {
  const milliseconds = Number(headers["retry-after-ms"] || Number.NaN);
  if (milliseconds >= 0) return milliseconds;
  const after = headers["retry-after"];
  if (!after) return undefined;
  const wait = Number.isNaN(Number(after)) ? Date.parse(after) - now : Number(after) * 1000;
  return wait >= 0 ? wait : undefined;
}
