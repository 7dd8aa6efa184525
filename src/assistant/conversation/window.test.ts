import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { call, chat, repository } from "../../../test/support/assistant.js";
import { startScriptedServer } from "../../../test/support/scripted-server.js";
import { resolveModel } from "../../agent/models/providers.js";
import { shorten, totalSize } from "./window.js";

const exchange = (id, chars) => [
  { role: "assistant", reply: { text: "", thinking: "hm", raw: id, calls: [{ id, tool: "t", input: {} }] } },
  { role: "tool", answers: [{ id, tool: "t", output: "x".repeat(chars), isError: false }] },
];

test("old tool output goes before anything that was said", () => {
  const history = [
    { role: "user", text: "a" },
    ...exchange("1", 5000),
    { role: "user", text: "b" },
    ...exchange("2", 5000),
  ];
  const shorter = shorten(history, 6000);
  expect(shorter.map((message, at) => message === history[at])).toEqual([
    true,
    true,
    false,
    true,
    true,
    true,
  ]);
});

test("any history fits, with whole replies, paired calls and the latest message", () => {
  const requests = fc.array(fc.array(fc.nat(9000), { maxLength: 30 }), { minLength: 1, maxLength: 6 });
  const property = fc.property(requests, fc.integer({ min: 1000, max: 20_000 }), (sizes, room) => {
    const history = sizes.flatMap((calls, at) => [
      { role: "user", text: `request ${at}` },
      ...calls.flatMap((chars, number) => exchange(`${at}.${number}`, chars)),
    ]);
    const shorter = shorten(history, room);
    expect(totalSize(shorter)).toBeLessThanOrEqual(room + 100);
    expect(shorter).toContain(history.findLast(({ role }) => role === "user"));
    expect(shorter[0].role).toMatch(/user|feedback/);
    for (const [at, message] of shorter.entries()) {
      if (message.role === "assistant") expect(history).toContain(message);
      expect(message.reply?.calls[0].id).toBe(shorter[at + 1]?.answers?.[0].id);
    }
  });
  fc.assert(property, { seed: 1 });
});

test("a provider that says the window is full gets a shorter history, and the limit is remembered", async () => {
  const repo = repository({ "a.txt": "some words\n".repeat(300) }, { git: false });
  let [reads, refusals] = [0, 0];
  const respond = ({ messages }) => {
    if (totalSize(messages) > 12_000)
      return { text: "", calls: [], finish: "context-full", refusals: refusals++ };
    return ++reads > 12
      ? { text: "Read.", calls: [] }
      : { text: "", calls: [{ id: `${reads}`, ...call("read_file", { path: "a.txt" }) }] };
  };
  const session = await chat(repo, [], { model: { respond } });
  expect(await session.send("Read it often")).toMatchObject({ stop: "done", text: "Read." });
  expect(refusals).toBe(1);
  expect((await session.send("x".repeat(20_000))).stop).toBe("token-limit");
  expect((await session.send("Shorter")).stop).toBe("done");
});

/** Reads a file twelve times in a window that holds a few of the results. */
async function readOften(spec, refusal) {
  let reads = 0;
  const server = await startScriptedServer(({ body }) => {
    const refused = refusal(body);
    if (refused) return refused;
    const calls = [{ id: `read${reads}`, ...call("read_file", { path: "a.txt" }) }];
    return ++reads > 12 ? { text: "Read." } : { thinking: `Thought ${reads}.`, calls };
  });
  onTestFinished(server.close);
  const model = await resolveModel(spec, { baseUrl: server.url }, { ANTHROPIC_API_KEY: "k" });
  const repo = repository({ "a.txt": "some words\n".repeat(300) }, { git: false });
  const session = await chat(repo, [], { model });
  expect(await session.send("Read it often")).toMatchObject({ stop: "done", text: "Read." });
  return server.requests.map(({ body }) => JSON.stringify(body.messages));
}

const overflow = ({ messages }) => JSON.stringify(messages).length > 20_000;
const TOO_LONG = { status: 400, error: "prompt is too long" };

test("Claude gets its thinking back only while all that came before it is unchanged", async () => {
  const textOf = (...parts) =>
    JSON.stringify(parts, (name, value) => (name === "cache_control" ? undefined : value));
  const prefixes = [];
  const sent = await readOften("anthropic:claude-opus-5-5", (body) => {
    const { system, tools, messages } = body;
    const unbound = messages.some(({ content: [{ thinking }] }, at) => {
      return (
        thinking &&
        prefixes[Number(/\d+/.exec(thinking)) - 1] !== textOf(system, tools, messages.slice(0, at))
      );
    });
    if (unbound) return { status: 400, error: "The block is bound to a different conversation" };
    if (overflow(body)) return TOO_LONG;
    prefixes.push(textOf(system, tools, messages));
  });
  expect(sent.at(-1)).toContain("Dropped to save room");
  // Thinking that follows a trim is bound to the trimmed history, and goes back with it.
  expect(sent.some((text) => text.includes("Dropped to save room") && text.includes("Thought 8."))).toBe(
    true,
  );
});

test("other models keep their thinking, and an account's allowance shortens the history too", async () => {
  const error = "Request too large on tokens per minute (TPM)";
  const sent = await readOften("openai-compatible:m", (body) => overflow(body) && { status: 413, error });
  expect(sent.at(-1)).toContain("Dropped to save room");
  expect(sent.at(-1)).toContain("Thought 1.");
});
