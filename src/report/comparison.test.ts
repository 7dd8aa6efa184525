import { expect, test } from "vitest";
import { runCurricula } from "../../test/support/run-curricula.js";
import { FIX, plannedAgent, READ, smallCurriculum } from "../../test/support/small-curriculum.js";
import { OutageError } from "../agent/model.js";
import { renderComparison } from "./comparison.js";
import { PLAIN } from "./terminal.js";

async function comparison(width = PLAIN.width) {
  const before = (prompt) => {
    if (!prompt.startsWith("Job a")) throw new OutageError("down");
  };
  const agents = [
    plannedAgent("careful", () => [READ, FIX]),
    plannedAgent("blind\x1b[2J", () => [FIX]),
    plannedAgent("flaky", () => [READ, FIX], { before }),
  ];
  const curricula = [smallCurriculum("one"), smallCurriculum("two", "  - { file: README.md, exists: true }")];
  return renderComparison(await runCurricula({ agents, curricula, concurrency: 1 }), { ...PLAIN, width });
}

test("stages of one name stay apart, and what is unscored neither passes nor fails", async () => {
  const text = (await comparison()).join("\n");
  expect(text).toMatch(/^\[one]\nfirst +✓ 100% +✗ \d+% +\? 100%\nsecond .* unscored\n\[two]\nfirst +✗ /m);
  expect(text).toMatch(/^Overall +\d+% +\d+% +\? 100%$/m);
  expect(text).toMatch(/^Lucky passes +0 +4 +0$/m);
  expect(text).toMatch(/^Unscored episodes +0 +0 +7$/m);
  expect(text).toMatch(/^\+ read-before-write +████ 8\/8 +░ 0\/8 +████ 1\/1$/m);
  expect(text).toMatch(/^− test-weakening +n\/a +n\/a +n\/a$/m);
  expect(text).not.toContain("\x1b");
});

test("opportunities are left out when that keeps the agents side by side", async () => {
  expect((await comparison(48)).join("\n")).toMatch(/^\+ read-before-write +████ 8 +░ 0 +████ 1$/m);
});

test("on a narrow terminal the agents that don't fit move to a table below", async () => {
  const lines = await comparison(45);
  expect(Math.max(...lines.map((line) => line.length))).toBeLessThanOrEqual(45);
  expect(lines.filter((line) => line.startsWith("Stage  ")).map((line) => line.split(/ +/))).toEqual([
    ["Stage", "careful", "blind"],
    ["Stage", "flaky"],
  ]);
});
