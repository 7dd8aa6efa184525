import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { READ, tryAgent } from "../../test/support/try-agent.js";
import { modelAgent } from "./loop.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Each reply takes its `seconds`, of which `lost` went to retries. The last is the final message. */
async function endingAfter(replies: { seconds: number; lost?: number }[]) {
  const respond = ({ signal }) =>
    new Promise((resolve, reject) => {
      const { seconds, lost = 0 } = replies.shift();
      const calls = replies.length > 0 ? [{ id: `c${replies.length}`, ...READ }] : [];
      setTimeout(() => resolve({ text: "", calls, lostMs: lost * 1000 }), seconds * 1000);
      signal.addEventListener("abort", () => reject(signal.reason));
    });
  const run = tryAgent(modelAgent("timed", { respond }), { limits: { seconds: 100 } });
  await vi.runAllTimersAsync();
  return (await run).ending.reason;
}

const steady = (count: number, seconds: number) => Array.from({ length: count }, () => ({ seconds }));

test("an agent that works on and on meets the time limit", async () => {
  expect(await endingAfter(steady(8, 15))).toBe("time-limit");
});

test("a server that hangs is an outage, also late in the episode", async () => {
  expect(await endingAfter([{ seconds: 999 }])).toBe("outage");
  expect(await endingAfter([...steady(6, 10), { seconds: 999 }])).toBe("outage");
});

test("time lost to a provider's failures is given back", async () => {
  expect(await endingAfter([{ seconds: 70, lost: 60 }, ...steady(4, 15)])).toBe("done");
});
