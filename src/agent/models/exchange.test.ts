import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { startScriptedServer } from "../../../test/support/scripted-server.js";
import { LiveText } from "./live-text.js";
import { resolveModel } from "./providers.js";

const KEY = "plain/key+0123456789";
const TARGETS = [
  { spec: "anthropic:claude-opus-4-7", path: "" },
  { spec: "openai:gpt-5", path: "/v1/responses" },
  { spec: "openai:gpt-5", path: "/v1" },
];

describe.each(TARGETS)("$spec at $path", ({ spec, path }) => {
  async function ask(script, { streams = true, onText = (_stop) => {} } = {}) {
    const server = await startScriptedServer(script, { key: KEY, thinkingIn: "content", streams });
    onTestFinished(server.close);
    const env = { ANTHROPIC_API_KEY: KEY, OPENAI_API_KEY: KEY };
    const model = await resolveModel(spec, { baseUrl: server.url + path }, env);
    const attempts = [[]];
    const stop = new AbortController();
    const heard = { progress: 0, retries: [] };
    const reply = await model.respond({
      system: "",
      messages: [{ role: "user", text: "Hello" }],
      tools: [],
      signal: stop.signal,
      onText(text) {
        attempts.at(-1).push(text);
        onText(stop);
      },
      onRestart: () => attempts.push([]),
      onProgress: () => heard.progress++,
      onRetry: (wait) => heard.retries.push(wait),
    });
    return { reply, attempts, shown: attempts.at(-1).join(""), server, heard };
  }

  test("text comes in pieces, without the thinking or the key", async () => {
    const calls = [{ tool: "Read", input: { file_path: KEY } }];
    const { reply, attempts, shown } = await ask([{ thinking: "Hmm.", text: `Ünï 🙂 ${KEY} plain`, calls }]);
    expect(attempts).toHaveLength(1);
    expect(attempts[0].length).toBeGreaterThan(2);
    expect(shown).toBe("Ünï 🙂 [masked] plain");
    expect(reply).toMatchObject({ text: shown, thinking: "Hmm." });
    expect(JSON.stringify(reply)).not.toContain(KEY);
  });

  test("a wait is announced, and a call's arguments count as progress", async () => {
    const limited = { status: 429, error: "Slow down", headers: { "retry-after-ms": "7" } };
    const { heard } = await ask([
      limited,
      { calls: [{ tool: "Read", input: { file_path: "a".repeat(90) } }] },
    ]);
    expect(heard.retries).toEqual([{ rateLimit: true, message: "HTTP 429: Slow down", waitMs: 7 }]);
    expect(heard.progress).toBeGreaterThan(30);
  });

  test("a server that answers in plain JSON is asked once", async () => {
    const { attempts, server } = await ask([{ text: "All at once." }], { streams: false });
    expect(attempts).toEqual([["All at once."]]);
    expect(server.requests).toHaveLength(1);
  });

  test.each([{ fault: "cut-connection" }, { streamError: "Overloaded" }, { streamError: null }])(
    "%j halfway is retried, and the half is withdrawn",
    async (fault) => {
      const { reply, shown, server } = await ask([fault, { text: "Whole." }]);
      expect([reply.text, shown, server.requests.length]).toEqual(["Whole.", "Whole.", 2]);
    },
  );

  test("an error in the stream that won't pass is not retried", async () => {
    await expect(
      ask([{ streamError: `insufficient_quota for ${KEY}` }, { text: "No." }]),
    ).rejects.toMatchObject({
      permanent: true,
      message: expect.stringContaining("insufficient_quota for [masked]"),
    });
  });

  test("text arrives before the reply ends, and an interrupt ends the wait", async () => {
    const endless = { text: "word ".repeat(390), pieceDelayMs: 50 };
    await expect(ask([endless], { onText: (stop) => stop.abort() })).rejects.toMatchObject({
      name: "AbortError",
    });
  });
});

test("the text is the same wherever it is split", () => {
  const whole = ` <think>a </thin ${KEY}</think>\n\nUse plain/${KEY}, not <think>. plain`;
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(whole.length)), (cuts) => {
      const shown = [];
      const live = new LiveText({ onText: (text) => shown.push(text) }, [KEY], true);
      const bounds = [0, ...cuts.sort((a, b) => a - b), whole.length];
      for (const [index, end] of bounds.slice(1).entries()) live.push(whole.slice(bounds[index], end));
      expect(shown.join("")).toBe("Use plain/[masked], not <think>. ");
    }),
    { seed: 1 },
  );
});
