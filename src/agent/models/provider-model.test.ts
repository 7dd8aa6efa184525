import { createServer } from "node:http";
import { connect } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { startScriptedServer } from "../../../test/support/scripted-server.js";
import { EDIT, READ, tryAgent } from "../../../test/support/try-agent.js";
import { modelAgent } from "../loop.js";
import { providerModel } from "./provider-model.js";
import { endpointOf, resolveModel } from "./providers.js";

const KEY = "plain/key+0123456789";
const env = {
  MINIMAX_API_KEY: KEY,
  ANTHROPIC_API_KEY: KEY,
  OPENAI_API_KEY: KEY,
  OPENAI_COMPATIBLE_API_KEY: KEY,
};
const NOW = { "retry-after-ms": "1" };
const DONE = { text: "Done." };

const ANTHROPIC = { spec: "anthropic:claude-opus-4-7", path: "", api: "messages" };
const RESPONSES = { spec: "openai:gpt-5", path: "/v1/responses", api: "responses" };
const MINIMAX_CHAT = { spec: "minimax:MiniMax-M2.7", path: "/v1", api: "chat", thinkingIn: "content" };
const LOCAL = { spec: "openai-compatible:org/coder:7b", path: "/v1", api: "chat" };
const TARGETS = [
  ANTHROPIC,
  { spec: "minimax:MiniMax-M3", path: "/anthropic", api: "messages" },
  MINIMAX_CHAT,
  { ...MINIMAX_CHAT, thinkingIn: "reasoning_details" },
  RESPONSES,
  { spec: "openai:gpt-5", path: "/v1", api: "chat", thinkingIn: "reasoning" },
  LOCAL,
].map((target) => ({ thinkingIn: undefined, ...target }));

async function serve(target, script, settings = {}) {
  const server = await startScriptedServer(script, {
    key: KEY,
    thinkingIn: target.thinkingIn,
    streams: target.stream !== "plain",
  });
  onTestFinished(server.close);
  const model = await resolveModel(target.spec, { baseUrl: server.url + target.path, ...settings }, env);
  const streamed = { respond: (request) => model.respond({ ...request, onText() {} }) };
  return { server, agent: modelAgent("tested", target.stream ? streamed : model, "Be careful.") };
}

async function play(target, script, { settings = {}, ...changes } = {}) {
  const { server, agent } = await serve(target, script, settings);
  const run = await tryAgent(agent, changes);
  expect(server.rejections).toEqual([]);
  return { ...run, requests: server.requests };
}

const STREAMED = TARGETS.flatMap((target) => ["events", "plain"].map((stream) => ({ ...target, stream })));

describe.each([...TARGETS, ...STREAMED])("$spec over $api ($thinkingIn, $stream)", (target) => {
  test("works through several turns, past a 429, a 500 and cut replies", async () => {
    const run = await play(
      target,
      [
        { status: 429, headers: NOW },
        {
          thinking: "Look first.",
          text: "Reading.",
          calls: [READ, { tool: "Glob", input: { pattern: "*" } }],
        },
        { status: 500, headers: NOW },
        {
          thinking: "",
          redacted: true,
          calls: [{ ...EDIT, input: { ...EDIT.input, new_string: "8" } }],
          finish: "cut",
        },
        { fault: "cut-json" },
        { thinking: "Again.", text: "\n", calls: [EDIT] },
        { ...DONE, usage: { input: 900, output: 30, cached: 800 } },
      ],
      { feedback: "Read before you edit." },
    );
    expect(run.ending).toEqual({ reason: "done" });
    expect(run.file).toBe("export const port = 8080;\n");
    expect(run.ofType("call").map(({ turn, tool }) => `${turn} ${tool}`)).toEqual([
      "1 Read",
      "1 Glob",
      "2 Edit",
      "3 Edit",
    ]);
    expect(
      run
        .ofType("thinking")
        .map(({ text }) => text)
        .filter(Boolean),
    ).toEqual(["Look first.", "Again."]);
    expect(run.ofType("text").map(({ text }) => text)).toEqual(["Reading.", "Done."]);
    expect(run.usages.at(-1)).toEqual({ inputTokens: 900, outputTokens: 30, cachedTokens: 800 });
    expect(run.requests.at(-1)).toMatchObject({
      api: target.api,
      body: { model: target.spec.slice(target.spec.indexOf(":") + 1) },
      system: "Be careful.",
      user: ["Read before you edit.\n\nThe port should be 8080."],
      tools: expect.arrayContaining(["Read", "Edit"]),
      results: [
        expect.stringContaining("port = 80"),
        "port.ts",
        expect.stringContaining("not run"),
        expect.any(String),
      ],
    });
  });

  test("traces malformed calls as sent, and keeps the history acceptable", async () => {
    const bad = [
      { tool: "Read", input: '{"file_path": "port' },
      { tool: "Read", input: ["port.ts"] },
      { tool: "Read", input: "[".repeat(50_000) + "]".repeat(50_000) },
      { tool: "read file<|end|>", input: {} },
    ];
    const run = await play(target, [{ calls: bad }, DONE]);
    expect(run.ofType("call")).toMatchObject(bad);
    expect(run.ofType("result").map(({ invalid }) => invalid)).toEqual([true, true, true, true]);
    expect(run.ending.reason).toBe("done");
  });

  test("makes up missing and repeated call ids", async () => {
    const calls = [null, null, "same", "same"].map((id) => ({ ...READ, id }));
    const run = await play(target, [{ calls }, { calls }, DONE]);
    expect(new Set(run.ofType("call").map(({ id }) => id)).size).toBe(8);
    expect(run.ending.reason).toBe("done");
  });

  test("estimates tokens when the server counts none", async () => {
    const run = await play(target, [{ calls: [READ], usage: null }], { limits: { tokens: 1500 } });
    expect(run.ending.reason).toBe("token-limit");
    const sent = JSON.stringify(run.requests[0].body).length;
    expect(run.usages[0].inputTokens).toBeGreaterThan(sent / 6);
    expect(run.usages[0].inputTokens).toBeLessThan(sent / 3);
    expect(run.usages[0].outputTokens).toBeGreaterThan(0);
  });

  test("reports a refusal", async () => {
    expect((await play(target, [{ finish: "refusal" }])).ending.reason).toBe("refusal");
  });

  test("goes on after an empty reply, and after a call that was never answered", async () => {
    const { server } = await serve(target, [{ thinking: "Hm." }, { thinking: "So.", calls: [READ] }, DONE]);
    const model = await resolveModel(target.spec, { baseUrl: server.url + target.path }, env);
    const messages = [];
    for (const text of ["One", "Two", "Three"]) {
      messages.push({ role: "user", text });
      const reply = await model.respond({
        system: "",
        messages,
        tools: [],
        signal: new AbortController().signal,
      });
      messages.push({ role: "assistant", reply });
    }
    expect(messages.at(-1).reply.text).toBe("Done.");
  });

  test("names the variable of a refused key, and never the key", async () => {
    const { server } = await serve(target, [DONE]);
    const settings = { baseUrl: server.url + target.path, keyEnv: "OLD_KEY" };
    const model = await resolveModel(target.spec, settings, { OLD_KEY: "stale/one" });
    const { ending } = await tryAgent(modelAgent("tested", model));
    expect(ending).toMatchObject({ reason: "outage", permanent: true });
    expect(ending.detail).toMatch(/HTTP 401: Incorrect API key provided: \[masked\] \(check OLD_KEY\)/);
  });
});

describe("requests", () => {
  test("Messages marks the system prompt and the newest message for caching, and asks to see thinking", async () => {
    const { body } = (await play(ANTHROPIC, [{ calls: [READ] }, DONE])).requests[1];
    const marked = (blocks) => blocks.some((block) => block.cache_control);
    expect([body.system, ...body.messages.map(({ content }) => content)].map(marked)).toEqual([
      true,
      false,
      false,
      true,
    ]);
    expect(body.thinking).toEqual({ type: "adaptive", display: "summarized" });
  });

  test("Responses does without summaries where they are refused", async () => {
    const error = "Your organization must be verified to generate reasoning summaries.";
    const run = await play(RESPONSES, ({ body, turn }) => {
      if (body.reasoning?.summary) return { status: 400, error };
      return turn === 0 ? { thinking: "Hidden.", calls: [READ] } : DONE;
    });
    expect(run.ending.reason).toBe("done");
    expect(run.ofType("thinking")).toMatchObject([{ text: "" }]);
    expect(run.requests).toHaveLength(3);
  });

  test("settings reach the body", async () => {
    const settings = { maxOutputTokens: 64, request: { temperature: 0, model: null } };
    const [{ body }] = (await play(LOCAL, [DONE], { settings })).requests;
    expect(body).toMatchObject({ max_tokens: 64, temperature: 0 });
    expect(body).not.toHaveProperty("model");
  });

  test("headers are sent, and a variable in one is masked like a key", async () => {
    const server = await startScriptedServer(({ headers }) => ({
      status: 403,
      error: `Bad ${headers["x-gate"]}`,
    }));
    onTestFinished(server.close);
    const headers = { "X-Team": "docs", "X-Gate": "pass $".concat("{GATE}"), Authorization: "Basic own" };
    const model = await resolveModel(
      LOCAL.spec,
      { baseUrl: server.url, headers },
      { ...env, GATE: "open-sesame" },
    );
    expect((await tryAgent(modelAgent("tested", model))).ending.detail).toContain("Bad pass [masked]");
    expect(server.requests[0].headers).toMatchObject({
      "x-team": "docs",
      "x-gate": "pass open-sesame",
      authorization: "Basic own",
    });
  });

  test("a base URL's query is kept", async () => {
    const { requests } = await play({ ...LOCAL, path: "/v1?api-version=1" }, [DONE]);
    expect(requests[0].url).toBe("/v1/chat/completions?api-version=1");
  });

  test.each([
    ["", 1],
    ["example.org, 127.0.0.1", 0],
  ])("go through the proxy, with NO_PROXY=%j", async (except, count) => {
    const { server } = await serve(LOCAL, [DONE]);
    const tunnels = [];
    const proxy = createServer().on("connect", (request, client) => {
      const upstream = connect(Number(new URL(server.url).port), "127.0.0.1");
      tunnels.push(request.url);
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      client.pipe(upstream).pipe(client);
    });
    await new Promise((resolve) => proxy.listen(0, "127.0.0.1", resolve));
    onTestFinished(() => void proxy.close());
    const endpoint = endpointOf(LOCAL.spec, { baseUrl: server.url }, env);
    const model = await providerModel({
      ...endpoint,
      proxy: { variable: "HTTP_PROXY", url: `http://127.0.0.1:${proxy.address().port}`, except },
    });
    expect((await tryAgent(modelAgent("tested", model))).ending.reason).toBe("done");
    expect(tunnels).toEqual(Array(count).fill(new URL(server.url).host));
  });
});

describe("chat replies", () => {
  const reply = (message, finish_reason = "stop") => ({
    status: 200,
    body: { choices: [{ message, finish_reason }] },
  });

  test.each([
    ["<think>a</think>b", "a", "b"],
    ["a\n</think>\n\nb", "a", "b"],
    ["<think>never closed", "never closed", undefined],
    ["Strip the `</think>` tag.", undefined, "Strip the `</think>` tag."],
  ])("%j", async (content, thinking, text) => {
    const run = await play(LOCAL, [reply({ content })]);
    expect([run.ofType("thinking")[0]?.text, run.ofType("text")[0]?.text]).toEqual([thinking, text]);
  });

  test("a call counts whatever the finish reason, with arguments as an object, and keeps Gemini's signature", async () => {
    const extra_content = { google: { thought_signature: "signed" } };
    const call = { function: { name: "Edit", arguments: EDIT.input }, extra_content };
    const run = await play(LOCAL, [reply({ tool_calls: [call] }), DONE]);
    expect(run.file).toContain("8080");
    expect(run.requests[1].body.messages[2].tool_calls).toMatchObject([{ extra_content }]);
  });

  test("an echoed key stays out of the trace", async () => {
    const run = await play(LOCAL, [
      { text: `I got ${KEY}`, calls: [{ tool: "Grep", input: { pattern: KEY } }] },
      DONE,
    ]);
    expect(run.ofType("text")[0].text).toBe("I got [masked]");
    expect(JSON.stringify(run.events)).not.toContain(KEY);
  });
});

describe("failures", () => {
  test.each([
    { fault: "reset" },
    { fault: "cut-connection" },
    { status: 200, body: { choices: [] } },
    { status: 200, body: { choices: null, base_resp: { status_code: 1002, status_msg: "rate limit" } } },
  ])("%j is retried", async (failure) => {
    const run = await play(MINIMAX_CHAT, [failure, DONE]);
    expect(run.ofType("text")).toMatchObject([{ text: "Done." }]);
  });

  test("a server that keeps failing is an outage", async () => {
    const run = await play(LOCAL, [{ status: 503, error: "Loading model", headers: NOW }]);
    expect(run.ending).toMatchObject({ reason: "outage", permanent: false });
    expect(run.ending.detail).toContain("HTTP 503: Loading model; gave up after 5 attempts");
    expect(run.requests).toHaveLength(5);
  });

  test("a full context is a limit, not an outage", async () => {
    const run = await play(ANTHROPIC, [
      { status: 400, error: "prompt is too long: 210000 tokens > 200000 maximum" },
    ]);
    expect(run.ending.reason).toBe("token-limit");
  });

  test("a request over the account's allowance is an outage, and is not sent again", async () => {
    const error = "Request too large for model on tokens per minute (TPM): Limit 6000, Requested 9000";
    const run = await play(LOCAL, [{ status: 413, error }]);
    expect([run.ending.reason, run.requests.length]).toEqual(["outage", 1]);
  });

  test("a dead server is an outage that won't pass", async () => {
    const { server, agent } = await serve(LOCAL, [DONE]);
    await server.close();
    const { ending } = await tryAgent(agent);
    expect(ending).toMatchObject({ reason: "outage", permanent: true });
    expect(ending.detail).toContain(`${server.url}/v1: cannot connect`);
  });

  test("a hang is an outage, by the request's timeout or the episode's", async () => {
    const timedOut = await play(LOCAL, [{ fault: "hang" }], { settings: { timeout: 0.2 } });
    expect(timedOut.ending).toMatchObject({
      reason: "outage",
      detail: expect.stringContaining("no reply within 0.2 s"),
    });
    const outOfTime = await play(LOCAL, [{ fault: "hang" }], { limits: { seconds: 0.2 } });
    expect(outOfTime.ending.reason).toBe("outage");
  });

  test("an interrupt ends a wait at once", async () => {
    const interrupt = new AbortController();
    const script = () => {
      setTimeout(() => interrupt.abort(), 50);
      return { status: 429, headers: { "retry-after": "170" } };
    };
    const run = await play(LOCAL, script, { signal: interrupt.signal, limits: { seconds: 1000 } });
    expect(run.ending.reason).toBe("interrupted");
  });

  test("waits as long as the server asks, and says how long that was", async () => {
    const { server } = await serve(LOCAL, [{ status: 429, headers: { "retry-after": "1" } }, DONE]);
    const model = await resolveModel(LOCAL.spec, { baseUrl: server.url }, env);
    const messages = [{ role: "user", text: "Hi" }];
    const reply = await model.respond({
      system: "",
      messages,
      tools: [],
      signal: new AbortController().signal,
    });
    expect(reply.lostMs).toBeGreaterThanOrEqual(990);
  });

  test("a wait of hours is not sat out", async () => {
    const run = await play(LOCAL, [{ status: 429, headers: { "retry-after": "7200" } }]);
    expect(run.ending).toMatchObject({
      reason: "outage",
      permanent: true,
      detail: expect.stringContaining("7200 s"),
    });
  });
});
