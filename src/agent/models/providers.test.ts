import { expect, test } from "vitest";
import { endpointOf, resolveModel } from "./providers.js";

const env = {
  MINIMAX_API_KEY: "mini",
  ANTHROPIC_API_KEY: "anth",
  OPENAI_API_KEY: "open\n",
  GEMINI_API_KEY: "gem",
  AZURE_API_KEY: "az",
};
const LOCAL = "http://localhost:1";

test.each([
  ["minimax:m", undefined, "messages https://api.minimax.io/anthropic/v1 mini"],
  ["minimax:m", "https://api.minimaxi.com/anthropic/", "messages https://api.minimaxi.com/anthropic/v1 mini"],
  ["minimax:m", "https://api.minimax.io/v1", "chat https://api.minimax.io/v1 mini"],
  ["anthropic:m", undefined, "messages https://api.anthropic.com/v1 anth"],
  ["anthropic:m", `${LOCAL}/v1`, `messages ${LOCAL}/v1 anth`],
  ["openai:m", undefined, "responses https://api.openai.com/v1 open"],
  ["openai:m", "https://eu.api.openai.com/v1", "responses https://eu.api.openai.com/v1 open"],
  ["openai:m", `${LOCAL}/gateway`, `chat ${LOCAL}/gateway open`],
  ["openai-compatible:m", LOCAL, `chat ${LOCAL}/v1 undefined`],
  ["openai-compatible:m", `${LOCAL}/chat/completions`, `chat ${LOCAL} undefined`],
  ["openai-compatible:m", `${LOCAL}/v1/messages`, `messages ${LOCAL}/v1 undefined`],
  ["gemini:m", undefined, "gemini https://generativelanguage.googleapis.com/v1beta gem"],
  ["azure:m", "https://team.openai.azure.com/", "responses https://team.openai.azure.com/openai/v1 az"],
  ["azure:m", `${LOCAL}/openai/v1/chat/completions`, `chat ${LOCAL}/openai/v1 az`],
])("%s at %s", (spec, baseUrl, expected) => {
  const endpoint = endpointOf(spec, { baseUrl }, env);
  expect(`${endpoint.api} ${endpoint.baseUrl} ${endpoint.key}`).toBe(expected);
});

test("a provider's own base URL variable counts, below an explicit one", () => {
  const moved = { ...env, ANTHROPIC_BASE_URL: LOCAL };
  expect(endpointOf("anthropic:m", {}, moved).baseUrl).toBe(`${LOCAL}/v1`);
  expect(endpointOf("anthropic:m", { baseUrl: `${LOCAL}/b` }, moved).baseUrl).toBe(`${LOCAL}/b/v1`);
  expect(endpointOf("minimax:m", {}, moved).baseUrl).toContain("minimax.io");
});

test.each([
  [
    "antropic:m",
    {},
    env,
    /did you mean "anthropic"\? Choose from: minimax, anthropic, openai, openai-compatible/,
  ],
  ["openai:", {}, env, /names no model/],
  ["minimax:m", {}, { ...env, MINIMAX_API_KEY: " " }, /set the environment variable MINIMAX_API_KEY/],
  ["openai:m", {}, { OPENAI_API_KEY: "a\nb" }, /OPENAI_API_KEY holds a line break/],
  ["openai-compatible:m", {}, env, /--base-url/],
  ["openai-compatible:m", { baseUrl: LOCAL, keyEnv: "MINE" }, env, /variable MINE/],
  ["openai:m", { baseUrl: "localhost:8080" }, env, /not an http or https address/],
  [
    "openai:m",
    { baseUrl: "http://me:hunter2@localhost" },
    env,
    /^the base URL of localhost holds a user name/,
  ],
  ["azure:m", {}, env, /AZURE_OPENAI_ENDPOINT/],
  ["gemini:m", { api: "chat" }, env, /doesn't speak the "chat" API/],
  ["openai:m", { headers: { "x-team": "$".concat("{TEAM}") } }, env, /set the environment variable TEAM/],
  ["bedrock:m", {}, env, /AWS_REGION or AWS_DEFAULT_REGION/],
  ["bedrock:m", {}, { AWS_REGION: "a/b" }, /AWS_REGION must be a plain name/],
  [
    "bedrock:m",
    {},
    { AWS_REGION: "r", AWS_PROFILE: "work" },
    /AWS_BEARER_TOKEN_BEDROCK, or export your AWS login/,
  ],
  ["bedrock:m", {}, { AWS_REGION: "r", AWS_ACCESS_KEY_ID: "id" }, /AWS_SECRET_ACCESS_KEY/],
  [
    "bedrock:m",
    { request: {} },
    { AWS_REGION: "r", AWS_ACCESS_KEY_ID: "id", AWS_SECRET_ACCESS_KEY: "s" },
    /break the signature/,
  ],
  ["vertex:m", {}, env, /GOOGLE_APPLICATION_CREDENTIALS, or run: gcloud auth/],
  ["vertex:claude", {}, { GOOGLE_VERTEX_API_KEY: "k" }, /GOOGLE_APPLICATION_CREDENTIALS/],
  ["vertex:m", {}, { GOOGLE_APPLICATION_CREDENTIALS: "a.json" }, /GOOGLE_CLOUD_PROJECT/],
])("refuses %s with %j", (spec, settings, given, message) => {
  expect(() => endpointOf(spec, settings, given)).toThrow(message);
});

test.each([
  ["https://api.example.com", "http://secure:1"],
  ["http://api.example.com", "http://plain:1"],
  ["http://127.0.0.1:8080", undefined],
])("the proxy for %s", (baseUrl, url) => {
  const proxies = { HTTPS_PROXY: "secure:1", http_proxy: "http://plain:1", NO_PROXY: "example.org" };
  expect(endpointOf("openai-compatible:m", { baseUrl }, proxies).proxy).toEqual(
    url && expect.objectContaining({ url, except: "example.org" }),
  );
});

test("a proxy that can't be used is named", async () => {
  await expect(resolveModel("openai:m", {}, { ...env, HTTPS_PROXY: "ftp://localhost:1" })).rejects.toThrow(
    "HTTPS_PROXY is not an http or https proxy",
  );
});
