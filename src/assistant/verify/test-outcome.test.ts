import { expect, test } from "vitest";
import { readTestRun } from "./test-outcome.js";

test.each([
  ["3 passed in 0.1s", 0, "passed"],
  ["1 failed, 2 passed in 0.1s", 0, "failed"],
  ["3 passed in 0.1s\ncoverage too low", 1, "failed"],
  ["SyntaxError", 1, "failed"],
  ["no tests ran in 0.1s", 5, "unknown"],
  ["2 skipped in 0.1s", 0, "unknown"],
  ["Ran 0 tests in 0.000s\n\nOK", 0, "unknown"],
  ["Ran 2 tests in 0.000s\n\nOK (skipped=2)", 0, "unknown"],
  ["Ran 2 tests in 0.000s\n\nOK (skipped=1)", 0, "passed"],
  ["No test files found, exiting with code 1", 1, "unknown"],
  ["?   \ta\t[no test files]", 0, "unknown"],
  ["all good", 0, "unknown"],
  ["bash: line 2: pnpm: command not found", 127, "unknown"],
  ["sh: 1: jest: not found", 127, "unknown"],
])("%j with exit code %i has %s", (output, exitCode, outcome) => {
  expect(readTestRun({ output, exitCode, timedOut: false }, false).outcome).toBe(outcome);
});

test("a run that was cut short proves nothing", () => {
  const run = { output: "3 passed in 0.1s", exitCode: 137 };
  expect(readTestRun({ ...run, timedOut: true }, false).outcome).toBe("unknown");
  expect(readTestRun({ ...run, timedOut: false }, true).outcome).toBe("unknown");
});
