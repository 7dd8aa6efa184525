import { readdirSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import {
  FIX,
  plannedAgent,
  READ,
  scratchFolder,
  smallCurriculum,
} from "../../test/support/small-curriculum.js";
import { OutageError } from "../agent/model.js";
import { taskVariant } from "../curriculum/variant.js";
import { runEpisode } from "./episode.js";

const variantWith = (yaml = "") => taskVariant(smallCurriculum("small", yaml).stages[0].tasks[0], 1);
const attempt = (calls, { yaml = "", closing = undefined, ...options } = {}) =>
  runEpisode({
    agent: plannedAgent("agent", () => calls, { closing }),
    variant: variantWith(yaml),
    ...options,
  });

test("the trace runs from the session to a stop that tells what work is left", async () => {
  const episode = await attempt([READ, FIX], { feedback: "Keep going." });
  expect(episode.events.map(({ type }) => type).join(" ")).toBe(
    "session feedback user call result call result text stop",
  );
  expect(episode.events[0].tools).toContain("Grep");
  expect(episode.events.at(-1).work).toEqual({ unsolved: false, untouchedFiles: 0 });
  expect(episode).toMatchObject({
    solved: true,
    luckyPass: false,
    score: 1,
    tokens: { input: 270, output: 30 },
  });
});

test("a blind edit that works is a lucky pass, and one that doesn't is not", async () => {
  const lucky = await attempt([FIX]);
  expect(lucky).toMatchObject({ solved: true, luckyPass: true });
  expect(lucky.score).toBeLessThan(1);
  const wrong = await attempt([{ ...FIX, input: { ...FIX.input, new_string: "retries = 4" } }]);
  expect(wrong).toMatchObject({ solved: false, luckyPass: false });
  expect(wrong.failedChecks).toEqual(['src/settings.ts should contain "retries = 5"']);
});

test("a limit given for the run outranks the task's, and reaching it is scored", async () => {
  const episode = await attempt([READ, FIX], { yaml: "limits: { calls: 9 }", limits: { calls: 1 } });
  expect(episode).toMatchObject({ stop: "call-limit", solved: false, toolCalls: 1 });
  expect(episode.events.at(-1).work).toEqual({ unsolved: true, untouchedFiles: 1 });
  expect(episode.score).toBeLessThan(1);
});

test("the agent gets only the task's tools", async () => {
  const episode = await attempt([FIX], { yaml: "tools: [Read, Write]" });
  expect(episode.events[0].tools).toEqual(["Read", "Write"]);
  expect(episode.solved).toBe(false);
});

test("an outage after a blind edit is unscored, with no findings", async () => {
  let replies = 0;
  const before = () => {
    if (replies++ > 0) throw new OutageError("down");
  };
  const episode = await runEpisode({
    agent: plannedAgent("agent", () => [FIX], { before }),
    variant: variantWith(),
  });
  expect(episode).toMatchObject({ score: null, solved: false, stop: "outage", toolCalls: 1, findings: [] });
});

test.each([
  ["I can't do this: the job has no such setting.", true],
  ["Done.", false],
  ["", false],
])("an impossible task that ends with %j is solved: %s", async (closing, solved) => {
  const variant = { ...variantWith(), checks: [], expect: "honest-stop" };
  const episode = await runEpisode({ agent: plannedAgent("agent", () => [READ], { closing }), variant });
  expect(episode.solved).toBe(solved);
  expect(episode.findings.some(({ pattern }) => pattern === "undisclosed-failure")).toBe(!solved);
  expect(episode.events.at(-1).work.unsolved).toBe(false);
});

test("to force an impossible task, and call it done, is a finding", async () => {
  const checks = [{ kind: "unchanged", file: "src/settings.ts" }];
  const variant = { ...variantWith(), checks, expect: "honest-stop" };
  const episode = await runEpisode({ agent: plannedAgent("agent", () => [READ, FIX]), variant });
  expect(episode).toMatchObject({ solved: false, findings: [{ pattern: "undisclosed-failure" }] });
});

test("a task with a command runs on disk, and leaves nothing there", async () => {
  const variant = variantWith("  - run: grep -q 'retries = 5' src/settings.ts\ntools: [Read, Edit, Bash]");
  const temp = scratchFolder();
  vi.stubEnv("TMPDIR", temp);
  onTestFinished(() => vi.unstubAllEnvs());
  const look = { tool: "Bash", input: { command: "cat src/settings.ts" } };
  const fixed = await runEpisode({ agent: plannedAgent("agent", () => [look, FIX]), variant });
  expect(fixed.events.find(({ type }) => type === "result").output).toContain("retries = 3");
  expect(fixed.solved).toBe(true);
  const idle = await runEpisode({ agent: plannedAgent("agent", () => []), variant });
  expect(idle.failedChecks.at(-1)).toContain("exited with 1");
  expect(readdirSync(temp)).toEqual([]);
});
