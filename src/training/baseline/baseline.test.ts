import { describe, expect, test } from "vitest";
import { compareWithBaseline } from "./baseline.js";

const CURRICULA = ["w", "x", "y", "z"];
const TASKS = [..."abcdefghi"];

function generator(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** `chanceOn` is called once a chain, and gives each of its tasks a chance of being solved. */
function runOf(chanceOn, { repeat = 1, agents = ["a"], feedback = true, random = () => 0.5 } = {}) {
  const stages = [{ name: "s", pass: 0.8, tasks: TASKS.map((id) => ({ id, digest: "1" })) }];
  const header = {
    agents: agents.map((name) => ({ name })),
    curricula: CURRICULA.map((name) => ({ name, stages: structuredClone(stages) })),
    settings: { stages: [], seed: 1, repeat, feedback, limits: {} },
  };
  const episodes = [];
  for (const agent of agents) {
    for (const curriculum of CURRICULA) {
      for (let seed = 1; seed <= repeat; seed++) {
        const chance = chanceOn(curriculum);
        for (const task of TASKS) {
          const solved = random() < chance(task);
          const score = (solved ? 0.6 : 0.1) + 0.4 * random();
          episodes.push({ agent, curriculum, task, seed, solved, score });
        }
      }
    }
  }
  return { file: "old.jsonl", header, episodes };
}

const always = (chance) => () => () => chance;

function failureRate(trials, before, now, options) {
  const random = generator(20260101);
  const run = (model) => runOf(model(random), { ...options, random });
  const failed = Array.from({ length: trials }, () => compareWithBaseline(run(now), run(before)).regressed);
  return failed.filter(Boolean).length / trials;
}

const steady = (chance) => () => always(chance);
/** A chain's early luck decides its feedback, and so how all its tasks go. */
const streaky = (random) => () => always(random() < 0.5 ? 0.9 : 0.5)();

describe("with nothing changed, at most 5% of comparisons fail", () => {
  test.for([
    ["one seed", steady(0.7), { repeat: 1 }],
    ["three seeds", steady(0.7), { repeat: 3 }],
    ["an agent that seldom slips", steady(0.97), { repeat: 2 }],
    ["three agents at once", steady(0.7), { repeat: 1, agents: ["a", "b", "c"] }],
    ["two chains whose tasks rise and fall together", streaky, { repeat: 2 }],
    ["five such chains", streaky, { repeat: 5 }],
  ])("%s", ([, model, options]) => {
    expect(failureRate(200, model, model, options)).toBeLessThanOrEqual(0.05);
  });
});

test("a fall from 80% to 55% solved is found 9 times in 10 with three seeds", () => {
  expect(failureRate(40, steady(0.8), steady(0.55), { repeat: 3 })).toBeGreaterThanOrEqual(0.9);
});

test.for([1, 2, 3, 5])("one curriculum that collapses is a regression, with %i seeds", (repeat) => {
  const collapsed = runOf((curriculum) => () => Number(curriculum !== "x"), { repeat });
  const { regressed, agents } = compareWithBaseline(collapsed, runOf(always(1), { repeat }));
  expect(regressed).toBe(true);
  expect(agents[0].solved).toMatchObject({ before: 1, now: 0.75 });
  expect(agents[0].fell.map(({ curriculum }) => curriculum)).toEqual(Array(9).fill("x"));
});

test("one task that stops being solved takes four seeds to tell from a slip", () => {
  const broken = (curriculum) => (task) => Number(curriculum + task !== "xa");
  const fails = (repeat) =>
    compareWithBaseline(runOf(broken, { repeat }), runOf(always(1), { repeat })).regressed;
  expect([1, 2, 3, 4, 5].map(fails)).toEqual([false, false, false, true, true]);
});

test("a gain is no regression", () => {
  expect(compareWithBaseline(runOf(always(1)), runOf(always(0))).agents[0].verdict).toBe("no-regression");
});

test("too few episodes are called that, and an agent with no score is not compared", () => {
  const now = runOf(always(0), { agents: ["a", "b", "new"] });
  for (const episode of now.episodes) if (episode.agent === "b" || episode.task !== "a") episode.score = null;
  expect(compareWithBaseline(now, runOf(always(1), { agents: ["a", "b"] }))).toMatchObject({
    agents: [{ agent: "a", verdict: "too-few", tasks: 4 }],
    uncompared: ["b"],
    newAgents: ["new"],
  });
});

test("a task that has changed is left out and named, as is a changed setting", () => {
  const now = runOf(() => (task) => Number(task !== "a"), { repeat: 5, feedback: false });
  for (const { stages } of now.header.curricula) stages[0].tasks[0].digest = "2";
  expect(compareWithBaseline(now, runOf(always(1), { repeat: 5 }))).toMatchObject({
    regressed: false,
    newTasks: ["a", "a", "a", "a"],
    differentSettings: ["feedback"],
  });
});

test("a baseline of other agents is refused, unless each run has just one", () => {
  const of = (...agents) => runOf(always(1), { agents });
  expect(() => compareWithBaseline(of("a", "b"), of("c"))).toThrow(/old.jsonl can't be the baseline.*only c/);
  expect(compareWithBaseline(of("a"), of("c")).agents).toMatchObject([{ agent: "a", baseline: "c" }]);
});
