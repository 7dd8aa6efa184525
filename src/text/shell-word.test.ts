import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { commandLine, shellWords } from "./shell-word.js";

test("the shell reads any words back as they were", () => {
  const words = ["~", "~/a", "", ...fc.sample(fc.string(), { seed: 1, numRuns: 300 })];
  const printed = execFileSync("sh", ["-c", `printf '%s\\n' ${shellWords(...words)}`], { encoding: "utf8" });
  expect(printed.split("\n").slice(0, -1)).toEqual(words);
});

test("words that came from a command keep their home folder", () => {
  expect(commandLine(["rm", "~/a", "b c", ""])).toBe("rm ~/a 'b c' ''");
});
