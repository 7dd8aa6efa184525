import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  FIX,
  learnerCalls,
  plannedAgent,
  READ,
  scratchFolder,
  smallCurriculum,
} from "../../../test/support/small-curriculum.js";
import { manyTasks } from "../../../test/support/trainees.js";
import { OutageError } from "../../agent/model.js";
import { readPlaybook } from "../../agent/playbook/playbook-file.js";
import { run } from "../library.js";
import { readRun } from "../store/run-reader.js";
import { genericAdvice } from "./proof.js";
import { train } from "./train.js";

const learner = (options = {}) => plannedAgent("learner", learnerCalls, options);
const statuses = ({ lessons }) => lessons.map(({ pattern, status }) => `${pattern} ${status}`);
const given = ({ events }) => events.find(({ type }) => type === "feedback")?.text ?? "";

async function watched(options) {
  const episodes = [];
  const result = await train({
    curricula: [manyTasks(6)],
    ...options,
    onEpisode: (episode) => episodes.push(episode),
  });
  const under = (label) => episodes.filter(({ agent }) => agent.includes(`+${label}`));
  return { result, episodes, under };
}

test("each phase keeps to its own tasks, and the arms differ in their advice alone", async () => {
  const { result, under } = await watched({ agent: learner() });
  const tasksUnder = (label) => [...new Set(under(label).map(({ task }) => task))].sort();
  const { learn, select, test: held } = result.tasks;
  expect(new Set([...learn, ...select, ...held]).size).toBe(18);
  expect(tasksUnder("learning")).toEqual(learn.toSorted());
  for (const label of ["baseline", "lesson"]) expect(tasksUnder(label)).toEqual(select.toSorted());
  const variants = (label) =>
    under(label)
      .map(({ task, seed }) => `${task} ${seed}`)
      .sort();
  for (const arm of ["none", "generic", "playbook"]) {
    expect(tasksUnder(arm)).toEqual(held.toSorted());
    expect(variants(arm)).toEqual(variants("none"));
    expect(new Set(under(arm).map(given))).toEqual(new Set([result.test.arms[arm].advice]));
  }
  expect(result.test.arms.playbook.advice).not.toMatch(/retries|settings\.ts/);
  expect(result.verdict).toBe("improved");
});

test("generic advice is as long as a playbook, and names no pattern", () => {
  for (let length = 80; length < 3000; length += 7) {
    const advice = genericAdvice(length);
    expect(Math.abs(advice.length - length)).toBeLessThanOrEqual(12);
    expect(advice).not.toContain("[");
  }
});

test("a failed stage is tried again on another seed, up to the limit", async () => {
  const seeds = async (agent) => {
    const { stages } = await train({ agent, curricula: [manyTasks(1)], seed: 7, attempts: 4 });
    return stages[0].attempts.map(({ seed }) => seed);
  };
  expect(await seeds(learner())).toEqual([7, 8]);
  expect(await seeds(plannedAgent("stubborn", () => [FIX]))).toEqual([7, 8, 9, 10]);
});

test("a lesson that raises the score is dropped if fewer tasks are solved", async () => {
  const wrong = { tool: "Edit", input: { ...FIX.input, new_string: "retries = 4" } };
  let advised = 0;
  const agent = {
    name: "timid",
    run(assignment) {
      const calls = assignment.feedback === "" ? [FIX] : [READ, ++advised % 6 === 0 ? wrong : FIX];
      return plannedAgent("timid", () => calls).run(assignment);
    },
  };
  const result = await train({ agent, curricula: [manyTasks(6)], lessons: 1, attempts: 1 });
  const [{ status, evidence }] = result.lessons.filter((lesson) => lesson.evidence.selection);
  expect(evidence.selection.score).toBeGreaterThan(0);
  expect(status).toBe("solves-fewer");
});

test("an agent with no fault costs only the learning episodes", async () => {
  const result = await train({
    agent: plannedAgent("careful", () => [READ, FIX]),
    curricula: [manyTasks(6)],
  });
  expect(result).toMatchObject({ verdict: "nothing-to-teach", episodes: 6, test: null, lessons: [] });
});

test("too few tasks give no claim however many seeds they run on, and fewer than three no training", async () => {
  const result = await train({ agent: learner(), curricula: [manyTasks(5)], repeat: 20 });
  expect(result.verdict).toBe("too-few-tasks");
  expect(result.test.playbookVsNone).toMatchObject({ tasks: 5, pairs: 100 });
  await expect(
    train({ agent: learner(), curricula: [smallCurriculum()], stages: ["first"] }),
  ).rejects.toThrow(/too few tasks: of 2 tasks/);
});

test("a later training builds on the playbook, and no task changes its set", async () => {
  const out = scratchFolder();
  const many = manyTasks(6);
  const first = await train({ agent: learner(), curricula: [many], out });
  const regrouped = {
    ...many,
    name: "copy",
    stages: [
      {
        ...many.stages[0],
        tasks: many.stages
          .flatMap(({ tasks }) => tasks)
          .slice(1)
          .reverse(),
      },
    ],
  };
  const { result, under } = await watched({
    agent: learner(),
    curricula: [manyTasks(2, "more"), regrouped],
    out,
    seed: 9,
  });

  expect(statuses(result)).toEqual(["read-before-write earlier"]);
  expect(given(under("learning")[0])).toContain("- [read-before-write] ");
  const { tasks, lessons } = readPlaybook(join(out, "playbook.json"));
  for (const [set, ids] of Object.entries(first.tasks))
    expect(tasks[set].filter((id) => id.startsWith("many")).sort()).toEqual(ids.toSorted());
  expect(lessons[0].evidence).toMatchObject({
    seen: 1,
    examples: [{ task: first.tasks.learn[0], seed: 1, call: 1 }],
    selection: { agent: "learner", tasks: 6, score: 0.3 },
  });
});

test("a playbook that harms the agent is called worse", async () => {
  const out = scratchFolder();
  await train({ agent: learner(), curricula: [manyTasks(8)], out });
  const contrary = plannedAgent("contrary", (advice) => (advice.includes("[") ? [FIX] : [READ, FIX]));
  expect((await train({ agent: contrary, curricula: [manyTasks(8)], out })).verdict).toBe("worse");
});

test("one budget covers every phase, and what was found waits for the next training", async () => {
  const options = { agent: learner(), curricula: [manyTasks(6)], out: scratchFolder(), concurrency: 1 };
  const cut = await train({ ...options, budget: 5000 });
  expect(cut).toMatchObject({ verdict: "incomplete", stopped: { reason: "budget" }, test: null });
  expect(cut.tokens.input + cut.tokens.output).toBe(5000);
  expect(statuses(cut)).toEqual(["read-before-write untried"]);
  const next = await watched(options);
  expect(given(next.episodes[0])).toContain("[read-before-write]");
  expect(statuses(next.result)).toEqual(["read-before-write kept"]);
});

test("an interrupt in the test claims nothing, and keeps the lessons and every episode", async () => {
  const out = scratchFolder();
  const controller = new AbortController();
  let left = 30;
  const onEpisode = ({ agent }) => /none|generic|playbook/.test(agent) && --left === 0 && controller.abort();
  const result = await train({
    agent: learner(),
    curricula: [manyTasks(6)],
    out,
    signal: controller.signal,
    onEpisode,
  });
  expect(result).toMatchObject({ verdict: "incomplete", stopped: { reason: "interrupted" } });
  expect(readPlaybook(result.files.playbook).lessons).toHaveLength(1);
  let stored = 0;
  for (const file of [result.files.practice, result.files.test]) await readRun(file, () => stored++);
  expect(stored).toBe(result.episodes);
  await expect(run({ resume: result.files.test })).rejects.toThrow(/part of a training/);
});

test("an outage drops its pair, and a server that stays down ends the training", async () => {
  let testing = false;
  const once = () => {
    if (!testing) return;
    testing = false;
    throw new OutageError("busy");
  };
  const onStep = (purpose) => {
    testing = purpose === "Testing";
  };
  const flaky = await train({
    agent: learner({ before: once }),
    curricula: [manyTasks(6)],
    concurrency: 1,
    onStep,
  });
  expect(flaky.test.playbookVsNone).toMatchObject({ pairs: 11, dropped: 1, score: { mean: 0.3 } });

  const before = () => Promise.reject(new OutageError("down"));
  const down = await train({ agent: learner({ before }), curricula: [manyTasks(6)] });
  expect(down).toMatchObject({ verdict: "incomplete", episodes: 3, stopped: { reason: "outage" } });
});

test.each([
  ["cut short", (text) => text.slice(0, text.length / 2), /playbook\.json:\d+: bad JSON/],
  ["empty", () => "", /playbook\.json:1: /],
  ["newer", (text) => text.replace('"version": 1', '"extra": 1, "version": 2'), /version 2.*update Forge/],
  ["another format", () => '{"type": "module"}', /not a playbook/],
  ["split twice over", (text) => text.replace('"learn": [', '"learn": ["x", "x",'), /listed twice/],
  ["holding two lines", (text) => text.replace("Read a file", "Read\\na file"), /one line/],
])("a playbook that is %s is reported and left as it is", async (_, damage, message) => {
  const options = { agent: learner(), curricula: [manyTasks(1)], out: scratchFolder() };
  const { playbook } = (await train(options)).files;
  const damaged = damage(readFileSync(playbook, "utf8"));
  writeFileSync(playbook, damaged);
  await expect(train(options)).rejects.toThrow(message);
  expect(readFileSync(playbook, "utf8")).toBe(damaged);
});

test("lessons that were dropped earn no claim, even if they help in the test", async () => {
  let testing = false;
  const onStep = (purpose) => {
    testing = purpose === "Testing";
  };
  const agent = plannedAgent("late", (advice) => learnerCalls(testing ? advice : ""));
  const result = await train({ agent, curricula: [manyTasks(6)], onStep });
  expect(result.test.playbookVsNone.score.interval.low).toBeGreaterThan(0);
  expect(result.verdict).toBe("no-lesson-kept");
});

/** Shows one fault of the user's own until a lesson names it, and waits for `before` ahead of each reply. */
function withHabit(id, before) {
  const look = { tool: "Glob", input: { pattern: "*" } };
  const agent = plannedAgent(id, (advice) => (advice.includes(`[${id}]`) ? [READ, FIX] : [look, READ, FIX]), {
    before,
  });
  const watch = (report) => ({
    action: ({ effects }) => effects[0].kind === "list" && report.fault({ message: "Looked." }),
  });
  return { agent, detectors: [{ id, weight: 0.3, lesson: `Stop ${id}.`, watch }] };
}

test("two trainings in one folder lose no lesson, and keep each task in one set", async () => {
  const out = scratchFolder();
  const many = manyTasks(6);
  const regrouped = {
    ...many,
    stages: [{ ...many.stages[0], tasks: many.stages.flatMap(({ tasks }) => tasks) }],
  };
  const quick = train({ ...withHabit("quick"), curricula: [many], out });
  const slow = await train({ ...withHabit("slow", () => quick), curricula: [regrouped], out });
  const { lessons, tasks } = readPlaybook(join(out, "playbook.json"));
  expect(lessons.map(({ text }) => text)).toEqual(["Stop quick.", "Stop slow."]);
  for (const result of [await quick, slow])
    expect(result.tasks.test.toSorted()).toEqual(tasks.test.toSorted());
});

test("an audit's lessons are the only ones taught, and those of earlier trainings go on waiting", async () => {
  const options = { agent: learner(), curricula: [manyTasks(6)], out: scratchFolder() };
  await train({ ...options, lessons: 0 });
  const finding = {
    pattern: "broken-retry",
    call: 1,
    message: "Again.",
    evidence: "",
    advice: "Change something.",
  };
  const audited = await train({
    ...options,
    observed: [{ place: { file: "a.jsonl" }, findings: [finding] }],
  });
  expect(statuses(audited)).toEqual(["broken-retry no-gain"]);
  expect(readPlaybook(audited.files.playbook)).toMatchObject({
    lessons: [],
    candidates: [{ pattern: "read-before-write" }],
  });
  const clean = await train({ ...options, observed: [{ place: { file: "b.jsonl" }, findings: [] }] });
  expect(clean).toMatchObject({ verdict: "nothing-to-teach", episodes: 0 });
});
