import { expect, onTestFinished, test, vi } from "vitest";
import { startScriptedServer } from "../../../test/support/scripted-server.js";
import { resolveModel } from "../../agent/models/providers.js";
import { WatchedModel } from "./watched-model.js";

/** A model that answers only when told to, under a clock that moves only when told to. */
function watch() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const [attempts, waits] = [[], []];
  const respond = (request) =>
    new Promise((resolve, reject) => {
      attempts.push({ ...request, resolve });
      request.signal.addEventListener("abort", () => reject(request.signal.reason));
    });
  const model = new WatchedModel({ respond }, (wait) => waits.push(wait?.text));
  const [turn, onRestart] = [new AbortController(), vi.fn()];
  return {
    attempts,
    waits,
    model,
    turn,
    onRestart,
    reply: model.respond({ signal: turn.signal, onRestart }),
  };
}

test("silence is told of, before the first word and after it, until more comes", async () => {
  const { attempts, waits, reply } = watch();
  vi.advanceTimersByTime(8000);
  attempts[0].onText("One");
  vi.advanceTimersByTime(7000);
  attempts[0].onText(" two");
  vi.advanceTimersByTime(7000);
  expect(waits).toEqual([expect.stringContaining("has sent nothing"), undefined]);
  vi.advanceTimersByTime(1000);
  attempts[0].resolve({ text: "One two", calls: [] });
  await reply;
  vi.advanceTimersByTime(60_000);
  expect(waits.slice(2)).toEqual([expect.stringContaining("stalled"), undefined]);
});

test("Retry withdraws the text so far and asks again, and a stop doesn't", async () => {
  const { attempts, model, turn, onRestart, reply } = watch();
  attempts[0].onText("Half");
  model.retry();
  await vi.advanceTimersByTimeAsync(0);
  expect([attempts.length, onRestart.mock.calls.length]).toEqual([2, 1]);
  turn.abort();
  await expect(reply).rejects.toThrow();
  expect(attempts).toHaveLength(2);
});

test("thinking or a long call is no stall", () => {
  const { attempts, waits } = watch();
  for (let pieces = 0; pieces < 10; pieces++) {
    vi.advanceTimersByTime(5000);
    attempts[0].onProgress();
  }
  expect(waits).toEqual([]);
});

test("a provider's rate limit is told of at once, and Retry cuts its wait short", async () => {
  const limit = { status: 429, error: "Slow down", headers: { "retry-after": "170" } };
  const server = await startScriptedServer([limit, { text: "Hello." }]);
  onTestFinished(() => server.close());
  const waits = [];
  const provider = await resolveModel("openai-compatible:scripted", { baseUrl: server.url }, {});
  const model = new WatchedModel(provider, (wait) => {
    if (!wait?.retryAt) return;
    waits.push(wait.text);
    model.retry();
  });
  const messages = [{ role: "user", text: "Hello?" }];
  const reply = await model.respond({
    system: "",
    messages,
    tools: [],
    signal: new AbortController().signal,
  });
  expect([reply.text, waits]).toEqual(["Hello.", [expect.stringMatching(/rate limit.*Slow down/)]]);
});
