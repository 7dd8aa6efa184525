import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { runCurricula } from "../../test/support/run-curricula.js";
import {
  FIX,
  learnerCalls,
  plannedAgent,
  READ,
  smallCurriculum,
} from "../../test/support/small-curriculum.js";
import { OutageError } from "../agent/model.js";
import { episodesOf } from "./result.js";

const careful = (options = {}) => plannedAgent("careful", () => [READ, FIX], options);
const learner = (options = {}) => plannedAgent("learner", learnerCalls, options);
const column = (agent, field) => episodesOf(agent).map((episode) => episode[field]);
const runOne = async (agent, options = {}) =>
  (await runCurricula({ agents: [agent], curricula: [smallCurriculum()], ...options })).agents[0];

test("each episode is given the feedback that the one before it produced", async () => {
  const given = [];
  const onEpisode = ({ events }) => given.push(events.find(({ type }) => type === "feedback")?.text);
  const agent = await runOne(learner(), { onEpisode });
  expect(given).toEqual([undefined, ...column(agent, "feedback").slice(0, -1)]);
  expect(column(agent, "luckyPass")).toEqual([true, false, false, false]);
});

test("without feedback nothing is produced or learned", async () => {
  const agent = await runOne(learner(), { feedback: false });
  expect(column(agent, "feedback")).toEqual(["", "", "", ""]);
  expect(column(agent, "luckyPass")).toEqual([true, true, true, true]);
});

test("every seed and curriculum starts a chain of its own", async () => {
  const curricula = [smallCurriculum("one"), smallCurriculum("two")];
  const { stages } = await runOne(learner(), { curricula, seed: 7, repeat: 2 });
  expect(stages.map(({ curriculum, stage }) => `${curriculum}/${stage}`)).toEqual([
    "one/first",
    "one/second",
    "two/first",
    "two/second",
  ]);
  expect(stages[2].episodes.map(({ task, seed, luckyPass }) => [task, seed, luckyPass])).toEqual([
    ["a", 7, true],
    ["b", 7, false],
    ["a", 8, true],
    ["b", 8, false],
  ]);
});

test("chains run at once up to the concurrency, and timing changes nothing", async () => {
  const curricula = [smallCurriculum("one"), smallCurriculum("two")];
  const outcome = async (concurrency) => {
    const seen = { waiting: 0, most: 0, replies: 0 };
    const before = async () => {
      seen.most = Math.max(seen.most, ++seen.waiting);
      await sleep(2 + ((seen.replies++ * 7) % 5));
      seen.waiting--;
    };
    const agents = [learner({ before }), careful({ before })];
    return {
      json: JSON.stringify(await runCurricula({ agents, curricula, repeat: 2, concurrency })),
      ...seen,
    };
  };
  const [alone, together] = [await outcome(1), await outcome(3)];
  expect([alone.most, together.most]).toEqual([1, 3]);
  expect(together.json).toBe(alone.json);
});

test("a stage needs both its tasks solved and its pass mark", async () => {
  const wrong = { ...FIX, input: { ...FIX.input, new_string: "retries = 4" } };
  const agents = [
    careful(),
    plannedAgent("blind", () => [FIX]),
    plannedAgent("wrong", () => [READ, wrong], { closing: "I couldn't fix it." }),
  ];
  const result = await runCurricula({ agents, curricula: [smallCurriculum()] });
  const stages = result.agents.map(({ stages: [{ passed, score }] }) => [passed, score >= 0.8]);
  expect(stages).toEqual([
    [true, true],
    [false, false],
    [false, true],
  ]);
});

test("one outage is left out of the mean and the feedback, and its stage can't pass", async () => {
  const before = (prompt) => {
    if (prompt.startsWith("Job b")) throw new OutageError("down");
  };
  const agent = await runOne(careful({ before }));
  expect(column(agent, "score")).toEqual([1, null, 1, 1]);
  expect(column(agent, "feedback")[1]).toBe("");
  expect(agent.score).toBe(1);
  expect(agent.stages.map(({ passed }) => passed)).toEqual([false, true]);
});

test.each([
  ["a permanent outage", true, 1],
  ["three outages in a row", false, 3],
])("after %s that agent alone is not called again", async (_, permanent, expected) => {
  let requests = 0;
  const before = () => {
    requests++;
    throw new OutageError("down", permanent);
  };
  const agents = [learner({ before }), careful()];
  const result = await runCurricula({ agents, curricula: [smallCurriculum()], repeat: 3, concurrency: 1 });
  expect(requests).toBe(expected);
  expect(result.agents.map(({ score }) => score)).toEqual([null, 1]);
  expect(column(result.agents[0], "stop")).toEqual(Array(12).fill("outage"));
});

test("a spent budget leaves the rest unscored", async () => {
  const agent = await runOne(careful(), { budget: 400 });
  expect(column(agent, "stop")).toEqual(["done", "budget", "budget", "budget"]);
  expect(agent).toMatchObject({ score: 1, tokens: { input: 360, output: 40 } });
});

test("an agent that never waits can still be interrupted", async () => {
  const agent = await runOne(careful(), { repeat: 2000, signal: AbortSignal.timeout(5) });
  expect(column(agent, "stop").at(-1)).toBe("interrupted");
});

test("a listener that throws stops the run", async () => {
  let requests = 0;
  const onEpisode = () => {
    throw new Error("disk full");
  };
  const running = runOne(careful({ before: () => requests++ }), { repeat: 50, concurrency: 2, onEpisode });
  await expect(running).rejects.toThrow("disk full");
  expect(requests).toBeLessThanOrEqual(6);
});

test("a stage name picks that stage in every curriculum", async () => {
  const curricula = [smallCurriculum("one"), smallCurriculum("two")];
  const { stages } = await runOne(careful(), { curricula, stages: ["second"] });
  expect(stages.map(({ curriculum, stage }) => `${curriculum}/${stage}`)).toEqual([
    "one/second",
    "two/second",
  ]);
});

test.each([
  [{ stages: ["secnod"] }, 'did you mean "second"? Choose from: first, second.'],
  [{ agents: [careful(), careful()] }, 'two agents are named "careful"'],
  [{ concurrency: 0 }, "concurrency must be a whole number"],
  [{ seed: 1.5 }, "seed must be a whole number"],
])("refuses %j", async (options, message) => {
  await expect(runOne(careful(), options)).rejects.toThrow(message);
});
