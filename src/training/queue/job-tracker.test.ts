import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { NO_LESSONS } from "../../behavior/feedback.js";
import { unscoredEpisode } from "../episode.js";
import { StopConditions } from "../stop-conditions.js";
import { JobTracker } from "./job-tracker.js";

function setUp() {
  const sent = [];
  const channel = { send: (id, job) => sent.push({ id, ...job }), revoke() {}, note() {} };
  const tracker = new JobTracker("run", channel, new StopConditions(new AbortController().signal));
  const links = ["a", "b", "c"].map((id, index) => ({ number: index + 1, stage: "only", task: { id } }));
  const chain = { agent: { name: "agent" }, curriculum: "small", seed: 1, links };
  const played = (async () => {
    const details = [];
    for (const index of links.keys())
      details.push((await tracker.play(chain, index, NO_LESSONS)).episode.detail);
    return details;
  })();
  const hear = (message) => {
    tracker.hear({ job: sent.at(-1).id, ...message });
    return nextTurn();
  };
  const deliver = (attempt, index, more = {}) => {
    const episode = unscoredEpisode(links[index].task.id, 1, "done", `${attempt} ${index}`);
    return hear({ type: "episode", attempt, index, episode, origin: "ran", ...more });
  };
  return { sent, played, hear, deliver };
}

test("an episode that arrives twice counts once", async () => {
  const { sent, played, deliver } = setUp();
  for (const index of [0, 0, 1, 0, 2]) await deliver("one", index);
  expect(await played).toEqual(["one 0", "one 1", "one 2"]);
  expect(sent).toHaveLength(1);
});

test.each([
  ["a gap", "one", 2],
  ["another worker, whose feedback may differ", "two", 1],
])("after %s, the rest is sent again and the old job is no longer heard", async (_, attempt, index) => {
  const { sent, played, deliver } = setUp();
  await deliver("one", 0);
  await deliver(attempt, index);
  await deliver("one", 1, { job: sent[0].id });
  expect(sent.map(({ from }) => from)).toEqual([0, 1]);
  for (const next of [1, 2]) await deliver("new", next);
  expect(await played).toEqual(["one 0", "new 1", "new 2"]);
});

test("an episode that keeps losing its worker is given up, and its chain goes on", async () => {
  const { played, hear, deliver } = setUp();
  for (let losses = 0; losses < 5; losses++) {
    await hear({ type: "started", attempt: `${losses}` });
    await hear({ type: "gone" });
  }
  for (const index of [1, 2]) await deliver("last", index);
  expect(await played).toEqual(["The episode lost its worker 5 times.", "last 1", "last 2"]);
});
