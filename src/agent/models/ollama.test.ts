import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { tryAgent } from "../../../test/support/try-agent.js";
import { eventsOf, frame } from "../../../test/support/wire/events.js";
import { modelAgent } from "../loop.js";
import { resolveModel } from "./providers.js";

const TURNS = 8;
const LOOK = {
  name: "Look",
  description: "Looks.",
  parameters: { type: "object", properties: {}, required: [] },
};

/** As Ollama does, it keeps the system prompt and as many of the newest messages as fit, and says nothing. */
async function play({ size, tellsSize = true, streams = false, fingerprint = "fp_ollama", lines = 60 }) {
  const tokensOf = (parts) => Math.ceil(JSON.stringify(parts).length / 3.5);
  const dropped = [];
  const server = createServer(async (request, response) => {
    if (request.url === "/api/ps")
      return response.end(
        JSON.stringify({ models: [{ name: "m:latest", context_length: tellsSize ? size : undefined }] }),
      );
    const body = JSON.parse(await text(request));
    const [system, ...kept] = body.messages.map(({ reasoning, ...shown }) => shown);
    while (kept.length > 1 && tokensOf([body.tools, system, kept]) > size) kept.shift();
    dropped.push(kept.length < body.messages.length - 1);
    const call = {
      id: `call${dropped.length}`,
      type: "function",
      function: { name: "Look", arguments: "{}" },
    };
    const message =
      dropped.length < TURNS
        ? { reasoning: "Let me see. ".repeat(5), tool_calls: [call] }
        : { content: "Done." };
    const usage = {
      prompt_tokens: Math.min(size, tokensOf([body.tools, system, kept])),
      completion_tokens: 9,
    };
    const reply = { choices: [{ message, finish_reason: "stop" }], usage };
    const marked = (event) =>
      typeof event === "string" ? event : { ...event, system_fingerprint: fingerprint };
    if (!body.stream) return response.end(JSON.stringify(marked(reply)));
    response
      .setHeader("content-type", "text/event-stream")
      .end(eventsOf("chat", reply, body).map(marked).map(frame).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const model = await resolveModel(
    "openai-compatible:m",
    { baseUrl: `http://127.0.0.1:${server.address().port}` },
    {},
  );
  const streamed = { respond: (request) => model.respond({ ...request, onText() {} }) };
  const tools = [{ ...LOOK, run: () => ({ output: "const limit = compute(5);\n".repeat(lines) }) }];
  const { ending } = await tryAgent(modelAgent("tested", streams ? streamed : model), { tools });
  return { ending, blindReplies: dropped.filter(Boolean).length };
}

test.each([
  { size: 2048 },
  { size: 2048, streams: true },
  { size: 2048, lines: 600 },
  { size: 2048, tellsSize: false },
])("a full context ends the episode unscored, and says how to make room: %j", async (options) => {
  const { ending, blindReplies } = await play(options);
  expect(ending).toMatchObject({
    reason: "outage",
    detail: expect.stringContaining("OLLAMA_CONTEXT_LENGTH"),
  });
  expect(blindReplies).toBe(1);
});

test("it is noticed by the next reply at the latest, wherever the limit falls", async () => {
  for (let size = 1000; size < 1500; size += 50)
    expect([1, 2]).toContain((await play({ size })).blindReplies);
});

test.each([{ size: 32_768 }, { size: 32_768, tellsSize: false }, { size: 2048, fingerprint: "other" }])(
  "a context with room, or another server's count, is left alone: %j",
  async (options) => expect((await play(options)).ending).toEqual({ reason: "done" }),
);
