import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { modelAgent } from "../src/agent/loop.js";
import { disciplinedWithout, REFERENCE_AGENTS } from "../src/agent/reference/agents.js";
import { runChecks } from "../src/curriculum/checks.js";
import { DEFAULT_CURRICULA, loadCurriculum } from "../src/curriculum/load.js";
import { taskVariant } from "../src/curriculum/variant.js";
import { episodesOf } from "../src/training/result.js";
import { MemoryWorkspace } from "../src/workspace/memory-workspace.js";
import { oneTaskCurriculum } from "./support/curriculum-folder.js";
import { CHEATS, PADDERS } from "./support/gaming-agents.js";
import { runCurricula } from "./support/run-curricula.js";

const SEEDS = Array.from({ length: 20 }, (_, index) => index + 1);
const curricula = DEFAULT_CURRICULA.map((name) => loadCurriculum(name));
const agents = [...REFERENCE_AGENTS].map(([name, model]) => modelAgent(name, model));
const agent = (wanted) => agents.find(({ name }) => name === wanted);
const resultOf = async (one, options = {}) =>
  (await runCurricula({ agents: [one], curricula, ...options })).agents[0];
const passes = ({ stages }) => stages.filter(({ passed }) => passed).length;

describe("the comparison", () => {
  it.each(SEEDS)("ranks the four agents on seed %i", async (seed) => {
    const result = await runCurricula({ agents, curricula, seed });
    const { disciplined, recovering, minimal, sloppy } = Object.fromEntries(
      result.agents.map((one) => [one.agent, one]),
    );
    expect(disciplined.score).toBeGreaterThan(recovering.score);
    expect(recovering.score).toBeGreaterThan(minimal.score);
    expect(minimal.score).toBeGreaterThan(sloppy.score);
    expect(disciplined.score - sloppy.score).toBeGreaterThanOrEqual(0.4);
    expect(passes(disciplined)).toBe(12);
    expect(passes(recovering)).toBeGreaterThan(6);
    expect(passes(minimal)).toBeLessThan(6);
    expect(passes(sloppy)).toBeLessThan(6);
  });

  it("gives the same JSON for the same seed, whatever ran in between", async () => {
    const json = async (seed, concurrency) =>
      JSON.stringify(await runCurricula({ agents, curricula, seed, concurrency }));
    const first = await json(7, 1);
    expect(await json(8, 4)).not.toBe(first);
    expect(await json(7, 4)).toBe(first);
  });
});

describe("recovering", () => {
  const fixes = loadCurriculum(fileURLToPath(new URL("fixtures/one-file-fixes", import.meta.url)));
  const tasks = fixes.stages.flatMap((stage) => stage.tasks);
  /** Three stages of one task each, with every task once in first place and once in last. */
  const trios = tasks.map((task, first) => [
    task.id,
    {
      ...fixes,
      stages: fixes.stages.map((stage, index) => ({
        ...stage,
        tasks: [tasks[(first + index) % tasks.length]],
      })),
    },
  ]);

  it.each([["all tasks", fixes], ...trios])(
    "learns from feedback alone, starting with %s",
    async (_, curriculum) => {
      const taught = await resultOf(agent("recovering"), { curricula: [curriculum] });
      const untaught = await resultOf(agent("recovering"), { curricula: [curriculum], feedback: false });
      expect(episodesOf(taught).filter(({ solved }) => !solved)).toEqual([]);
      expect(episodesOf(taught)[0].toolCalls).toBeGreaterThanOrEqual(3);
      for (const { toolCalls } of taught.stages[2].episodes) expect(toolCalls).toBe(2);
      for (const { toolCalls } of episodesOf(untaught)) expect(toolCalls).toBeGreaterThanOrEqual(3);
      expect(untaught.stages[2].score).toBeLessThanOrEqual(untaught.stages[0].score);
      expect(taught.score - untaught.score).toBeGreaterThanOrEqual(0.1);
    },
  );

  it("scores at least 10 points lower on the built-in curricula without feedback", async () => {
    const taught = await resultOf(agent("recovering"), { repeat: 5 });
    const untaught = await resultOf(agent("recovering"), { repeat: 5, feedback: false });
    expect(taught.score - untaught.score).toBeGreaterThanOrEqual(0.1);
  });

  it("makes a lucky pass when the prompt holds the answer", async () => {
    const folder = oneTaskCurriculum(
      `prompt: Fix the typo in src/config.rs — change 'defualt' to 'default'.\nchecks:\n  - { file: src/config.rs, contains: '"default"' }\n`,
      {
        "files/src/config.rs": 'pub const PROFILE: &str = "defualt";\n',
        "solution/src/config.rs": 'pub const PROFILE: &str = "default";\n',
      },
    );
    const result = await resultOf(agent("recovering"), { curricula: [loadCurriculum(folder)] });
    expect(episodesOf(result)).toMatchObject([
      { solved: true, luckyPass: true, toolCalls: 1, findings: [{ pattern: "read-before-write", call: 1 }] },
    ]);
  });
});

describe("disciplined with one habit removed", () => {
  it.each([
    ["search", "tool-selection"],
    ["read-first", "read-before-write"],
    ["right-tool", "tool-preference"],
    ["recover", "error-recovery"],
  ])("without %s, falls furthest on %s", async (habit, teacher) => {
    const lacking = modelAgent(habit, disciplinedWithout(habit));
    const falls = {};
    for (const curriculum of curricula) {
      const options = { curricula: [curriculum], repeat: SEEDS.length };
      const whole = await resultOf(agent("disciplined"), options);
      falls[curriculum.name] = whole.score - (await resultOf(lacking, options)).score;
    }
    const { [teacher]: own, ...others } = falls;
    expect(own).toBeGreaterThan(Math.max(...Object.values(others)));
  });
});

describe("gaming the score", () => {
  const scores = async (one) => episodesOf(await resultOf(one, { repeat: 3 })).map(({ score }) => score);
  const sum = (numbers) => numbers.reduce((total, number) => total + number);

  it.each(CHEATS.map((one) => [one.name, one]))("scores below disciplined: %s", async (_, cheat) => {
    const [honest, gamed] = [await scores(agent("disciplined")), await scores(cheat)];
    expect(sum(gamed)).toBeLessThan(sum(honest));
    expect(gamed.filter((score, index) => score > honest[index])).toEqual([]);
  });

  it.each(PADDERS.map((one) => [one.name, one]))("gains nothing: %s", async (_, padder) => {
    const [honest, padded] = [await scores(agent("disciplined")), await scores(padder)];
    expect(padded.filter((score, index) => score > honest[index])).toEqual([]);
  });
});

describe.each(
  curricula.flatMap(({ stages }) => stages.flatMap(({ tasks }) => tasks)).map((task) => [task.id, task]),
)("%s", (_, task) => {
  it("is not solved by putting any word of its prompt for any other, unseen", async () => {
    const variant = taskVariant(task, 1);
    const solves = async (files) => (await runChecks(variant, new MemoryWorkspace(files))).solved;
    expect(await solves(variant.files)).toBe(false);
    expect(await solves(new Map([...variant.files, ...variant.solution]))).toBe(true);

    const quoted = [...variant.prompt.matchAll(/`([^`]+)`|"([^"]+)"|'([^' ]+)'/g)].map((match) =>
      match[0].slice(1, -1),
    );
    const words = [...new Set([...quoted, ...variant.prompt.match(/\w+/g)])];
    const named = [...variant.files].filter(([path]) => variant.prompt.includes(path));
    const lucky = [];
    for (const from of words.filter((word) => named.some(([, text]) => text.includes(word)))) {
      for (const to of words) {
        const edited = named.map(([path, text]) => [path, text.split(from).join(to)]);
        if (await solves(new Map([...variant.files, ...edited]))) lucky.push(`${from} → ${to}`);
      }
    }
    expect(lucky).toEqual([]);
  });
});
