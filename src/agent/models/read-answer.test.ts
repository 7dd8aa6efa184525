import fc from "fast-check";
import { expect, test } from "vitest";
import { Failure } from "./failure.js";
import { endpointOf } from "./providers.js";
import { readAnswer, retryAfterMs } from "./read-answer.js";

const KEY = 'odd/key+"0123456789';
const endpoint = endpointOf("minimax:m", {}, { MINIMAX_API_KEY: KEY });
const error = (message, more = {}) => ({ error: { message, ...more } });
const base = (status_code, status_msg = "") => ({ base_resp: { status_code, status_msg } });

function failureOf(status, body, headers = {}) {
  try {
    readAnswer({ status, headers, body: typeof body === "string" ? body : JSON.stringify(body) }, endpoint);
  } catch (thrown) {
    return thrown;
  }
}

test.each([
  [undefined, 200, base(0)],
  [undefined, 200, { error: null }],
  [undefined, 200, { choices: [{ message: { content: "the context window is full" } }] }],
  ["transient", 200, base(1000)],
  ["rate-limit", 200, base(1039, "token limit")],
  ["permanent", 200, base(1008, "insufficient balance")],
  ["refusal", 200, base(1027)],
  ["rejected", 200, base(2013, "invalid params")],
  ["rejected", 200, base(9999)],
  ["context-full", 200, base(2013, "invalid params, context window exceeds limit")],
  ["permanent", 429, error("usage limit exceeded (2056)")],
  ["permanent", 500, error("insufficient balance (1008)")],
  ["permanent", 429, error("You exceeded your current quota", { code: "insufficient_quota" })],
  ["permanent", 400, error("Your credit balance is too low")],
  ["permanent", 404, error("model not found")],
  ["permanent", 308, ""],
  ["rate-limit", 429, error("Reduce the prompt's context length, or wait")],
  ["rate-limit", 200, error("upstream is busy", { code: 429 })],
  ["transient", 200, '{"choices": [{"mess'],
  ["transient", 408, ""],
  ["transient", 529, error("Overloaded")],
  ["transient", 502, "<html>Bad Gateway</html>"],
  ["rejected", 400, error("unknown field")],
  ["context-full", 400, error("Too long.", { code: "context_length_exceeded" })],
  ["context-full", 400, error("request (9000 tokens) exceeds the available context size (8192 tokens)")],
  ["context-full", 400, { object: "error", message: "This model's maximum context length is 4096 tokens." }],
  ["context-full", 500, error("Context size has been exceeded.")],
  [
    "context-full",
    400,
    error("The input token count (1200000) exceeds the maximum number of tokens allowed (1048576)."),
  ],
  ["context-full", 400, [error("The input token count exceeds the maximum number of tokens allowed.")]],
  [
    "context-full",
    400,
    error("Provider returned error", { metadata: { raw: "prompt is too long: 9 tokens" } }),
  ],
  ["context-full", 400, error("Your request exceeded model token limit: 262144")],
  ["permanent", 402, error("Prompt tokens limit exceeded: 9000 > 4000. Add more credits")],
  ["transient", 504, error("Processing the prompt's tokens exceeded the deadline")],
  ["rejected", 400, error("`max_tokens` must be less than the context_window for this model")],
  ["context-full", 400, { message: "Input is too long for requested model." }],
  [
    "context-full",
    400,
    error("This model's maximum prompt length is 131072 but the request contains 140000 tokens."),
  ],
  ["context-full", 400, error("Please reduce the length of the messages or completion.")],
  ["context-full", 422, { error: "`inputs` tokens + `max_new_tokens` must be <= 8192" }],
  ["context-full", 413, error("Request exceeds the maximum size", { type: "request_too_large" })],
  [
    "rejected",
    400,
    error("max_tokens: 20000 > 8192, the maximum allowed number of output tokens for this prompt"),
  ],
  [
    "rejected",
    400,
    error("Invalid 'messages[2].tool_calls[0].id': string too long. Expected maximum length 40."),
  ],
  ["rejected", 400, error("messages.1.content.0.tool_use.name: exceeds the maximum length")],
  [
    "too-large",
    413,
    error("Request too large on tokens per minute (TPM): Limit 6000, Requested 9000", {
      code: "rate_limit_exceeded",
    }),
  ],
  [
    "too-large",
    429,
    error("Request too large on tokens per min (TPM). The input or output tokens must be reduced."),
  ],
  ["too-large", 413, "<html>413 Request Entity Too Large</html>"],
  ["rate-limit", 413, error("Input tokens per minute exceeded. Try again in 5s.")],
  ["rate-limit", 429, { message: "Too many tokens, please wait before trying again." }],
  ["permanent", 400, error("API key not valid. Please pass a valid API key.", { code: 400 })],
])("%s: %i %j", (kind, status, body) => {
  expect(failureOf(status, body)?.kind).toBe(kind);
});

test("no error holds the key, however it is spelt and wherever the message is cut", () => {
  const spellings = [
    KEY,
    JSON.stringify(KEY),
    JSON.stringify(KEY).replace("/", "\\/"),
    encodeURIComponent(KEY),
  ];
  const echo = fc
    .tuple(fc.nat(320), fc.constantFrom(...spellings))
    .map(([n, key]) => `${"x".repeat(n)}${key}`);
  const body = fc.oneof(
    echo,
    echo.map((text) => error(text.replace(/".*"$/, KEY))),
  );
  fc.assert(
    fc.property(fc.constantFrom(200, 302, 401, 500), body, (status, sent) => {
      const failure = failureOf(status, sent, { location: `/login?k=${encodeURIComponent(KEY)}` });
      expect(failure).toBeInstanceOf(Failure);
      expect(failure.message).not.toContain("odd");
    }),
    { seed: 1 },
  );
});

test.each([
  [{ "retry-after-ms": "250", "retry-after": "9" }, 250],
  [{ "retry-after-ms": "soon", "retry-after": "1.5" }, 1500],
  [{ "retry-after": "0" }, 0],
  [{ "retry-after": "Thu, 01 Jan 2026 00:00:30 GMT" }, 30_000],
  [{ "retry-after": "Wed, 31 Dec 2025 00:00:00 GMT" }, undefined],
  [{ "retry-after": "-3" }, undefined],
  [{ "retry-after": "later" }, undefined],
  [{}, undefined],
])("%j asks for a wait of %s ms", (headers, wait) => {
  expect(retryAfterMs(headers, Date.UTC(2026, 0, 1))).toBe(wait);
});
