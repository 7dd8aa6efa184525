// Through the build, as the providers are bundled. Every login is made up, and every address is on loopback.
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { modelAgent, resolveAgent } from "../dist/index.js";
import { forgeProject } from "./support/forge.js";
import { startScriptedServer } from "./support/scripted-server.js";
import { EDIT, READ, tryAgent } from "./support/try-agent.js";

const KEY = "MADEUP0123456789";
const DONE = { text: "Done." };
const AWS = {
  AWS_REGION: "eu-west-1",
  AWS_ACCESS_KEY_ID: KEY,
  AWS_SECRET_ACCESS_KEY: "made-up-secret",
  AWS_SESSION_TOKEN: "made-up-session",
};
// Should Google's library ever look for a metadata server, it finds none without asking.
process.env.METADATA_SERVER_DETECTION = "none";

/** A federated login, the one kind of Google's whose token service can be on loopback. */
async function googleLogin() {
  const issued = [];
  const service = createServer((request, response) => {
    issued.push(request.url);
    response
      .setHeader("content-type", "application/json")
      .end(JSON.stringify({ access_token: KEY, expires_in: 3600 }));
  });
  await once(service.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void service.close());
  const { folder, write } = forgeProject({ subject: "made-up" });
  const login = {
    type: "external_account",
    audience: "made-up",
    subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
    token_url: `http://127.0.0.1:${service.address().port}/token`,
    credential_source: { file: join(folder, "subject") },
  };
  write({ ".config/gcloud/application_default_credentials.json": JSON.stringify(login) });
  return { env: { HOME: folder, GOOGLE_CLOUD_PROJECT: "shop" }, issued };
}

async function play(spec, env, script, { streams = false, path = "" } = {}) {
  const server = await startScriptedServer(script, { key: KEY });
  onTestFinished(server.close);
  const { model } = await resolveAgent(spec, { baseUrl: server.url + path, env });
  const pieces = [];
  const streamed = {
    respond: (request) => model.respond({ ...request, onText: (text) => pieces.push(text) }),
  };
  const run = await tryAgent(modelAgent("tested", streams ? streamed : model, "Be careful."));
  expect(server.rejections).toEqual([]);
  return { ...run, pieces, requests: server.requests };
}

describe.each([
  ["gemini:gemini-3-pro", { GEMINI_API_KEY: KEY }, "/v1beta/models/gemini-3-pro:"],
  ["vertex:gemini-3-pro", { GOOGLE_VERTEX_API_KEY: KEY }, "/models/gemini-3-pro:"],
  ["vertex:gemini-3-pro", googleLogin, "/models/gemini-3-pro:"],
  ["vertex:claude-opus-4-7", googleLogin, "/claude-opus-4-7:"],
  ["bedrock:amazon.nova-pro-v1:0", AWS, "/model/amazon.nova-pro-v1%3A0/converse"],
  ["bedrock:eu.anthropic.claude-opus-4-7", AWS, "/model/eu.anthropic.claude-opus-4-7/invoke"],
  [
    "bedrock:eu.anthropic.claude-opus-4-7",
    { AWS_REGION: "eu-west-1", AWS_BEARER_TOKEN_BEDROCK: KEY },
    "/invoke",
  ],
  ["azure:gpt-5", { AZURE_OPENAI_API_KEY: KEY }, "/openai/v1/responses"],
])("%s (%#)", (spec, login, route) => {
  const logIn = async () => (typeof login === "function" ? login() : { env: login, issued: undefined });

  test.each([false, true])("works through several turns, past a 429 (streamed: %s)", async (streams) => {
    const { env, issued } = await logIn();
    const script = [
      { status: 429, headers: { "retry-after-ms": "1" } },
      { thinking: "Look first.", text: "Reading.", calls: [READ] },
      { calls: [EDIT] },
      { ...DONE, usage: { input: 900, output: 30 } },
    ];
    const run = await play(spec, env, script, { streams });
    expect([run.ending, run.file]).toEqual([{ reason: "done" }, "export const port = 8080;\n"]);
    expect(run.pieces.join("")).toBe(streams ? "Reading.Done." : "");
    expect(run.usages.at(-1)).toMatchObject({ inputTokens: 900, outputTokens: 30 });
    expect(run.requests.at(-1)).toMatchObject({
      url: expect.stringContaining(route),
      system: "Be careful.",
      turn: 2,
    });
    if (!spec.includes("nova")) expect(run.ofType("thinking")).toMatchObject([{ text: "Look first." }]);
    if (issued) expect(issued).toEqual(["/token"]);
  });

  test("a refused login is named and masked, and a refusal is the model's", async () => {
    const { env } = await logIn();
    const { ending } = await play(spec, env, [{ status: 403, error: `No access for ${KEY}` }]);
    expect(ending).toMatchObject({
      permanent: true,
      detail: expect.stringMatching(/for \[masked\] \(check [A-Z_]+\)/),
    });
    expect((await play(spec, env, [{ finish: "refusal" }])).ending.reason).toBe("refusal");
  });
});

test("Bedrock's requests are signed for the region, with the session's token", async () => {
  const [{ headers }] = (await play("bedrock:m", AWS, [DONE])).requests;
  expect(headers.authorization).toMatch(/^AWS4-HMAC-SHA256 Credential=\w+\/\d{8}\/eu-west-1\/bedrock\//);
  expect(headers["x-amz-security-token"]).toBe(AWS.AWS_SESSION_TOKEN);
});

test("Gemini gets its signature back, and a call that it could not form is an invalid one", async () => {
  const answer = (parts, finishReason) => ({
    status: 200,
    body: { candidates: [{ content: { role: "model", parts }, finishReason }] },
  });
  const signed = { functionCall: { name: "Read", args: READ.input }, thoughtSignature: "signed" };
  const script = [answer([signed], "STOP"), answer([], "MALFORMED_FUNCTION_CALL"), DONE];
  const run = await play("gemini:gemini-3-pro", { GEMINI_API_KEY: KEY }, script);
  expect(run.requests[1].body.contents[1].parts).toMatchObject([signed]);
  expect(run.ofType("result").map(({ invalid }) => invalid)).toEqual([undefined, true]);
  expect(run.ending.reason).toBe("done");
});

test("a Google login that can't be read is named, and nothing is sent", async () => {
  const env = {
    GOOGLE_APPLICATION_CREDENTIALS: join(forgeProject().folder, "gone.json"),
    GOOGLE_CLOUD_PROJECT: "shop",
  };
  const { ending, requests } = await play("vertex:gemini-3-pro", env, [DONE]);
  expect([ending.detail, requests]).toEqual([
    expect.stringMatching(/gone\.json.*check GOOGLE_APPLICATION_CREDENTIALS/),
    [],
  ]);
});

test("a dry run names the logins that are missing", async () => {
  const agents = ["gemini:m", "vertex:m", "bedrock:m"].flatMap((spec) => ["--agent", spec]);
  const env = { AWS_REGION: "eu-west-1", GOOGLE_CLOUD_PROJECT: "shop", METADATA_SERVER_DETECTION: "none" };
  const { dryRun } = await forgeProject().json(["run", ...agents, "--dry-run"], { env });
  expect(dryRun.missingKeys).toEqual([
    "GEMINI_API_KEY",
    "GOOGLE_APPLICATION_CREDENTIALS",
    "AWS_BEARER_TOKEN_BEDROCK",
  ]);
});

test("a broken Google login is not quoted", async () => {
  const { folder, write } = forgeProject();
  write({ "login.json": '{"private_key": hunter2}' });
  const env = { GOOGLE_APPLICATION_CREDENTIALS: join(folder, "login.json"), GOOGLE_CLOUD_PROJECT: "shop" };
  const { ending } = await play("vertex:gemini-3-pro", env, [DONE]);
  expect(ending.detail).toContain("check GOOGLE_APPLICATION_CREDENTIALS");
  expect(ending.detail).not.toContain("hunter2");
});

test.each(["/openai/responses", "/openai/deployments/gpt-5/chat/completions"])(
  "an address from Azure's portal is used as it is: %s",
  async (route) => {
    const path = `${route}?api-version=2025-04-01-preview`;
    const { requests } = await play("azure:gpt-5", { AZURE_OPENAI_API_KEY: KEY }, [DONE], { path });
    expect(requests).toMatchObject([{ url: path, headers: { "api-key": KEY } }]);
  },
);
