import { expect, test } from "vitest";
import { done, edit, missing, noMatch, read, trace, unsolved } from "../../test/support/tiny-traces.js";
import { learn, NO_LESSONS, renderFeedback } from "./feedback.js";
import { judge } from "./judge.js";

const after = (...episodes) =>
  renderFeedback(episodes.map((parts) => judge(trace(parts))).reduce(learn, NO_LESSONS));
const blind = [edit("src/a.ts", "the old text", "the new text")];
const careful = [read("src/a.ts"), edit("src/a.ts")];

test("there is none before the first episode", () => {
  expect(after()).toBe("");
});

test("it cites the call and the path, and none of the edit", () => {
  expect(after(blind)).toMatch(/^- \[read-before-write\] .*call 1: Edited src\/a\.ts/m);
  expect(after(blind)).not.toMatch(/old text|new text/);
});

test("a clean episode is praised and erases no lesson", () => {
  expect(after(blind, careful)).toMatch(/^Done well: .*read what you changed/m);
  expect(after(blind, careful)).toContain("- [read-before-write]");
  expect(after(careful)).not.toContain("- [");
});

test("it stays bounded along a chain", () => {
  const path = `src/${"long/".repeat(150)}a.ts`;
  const lost = edit(path, "x", "y", noMatch);
  const messy = [read("src/b.ts", missing("src/b.ts")), lost, lost, done("Tests pass.", unsolved(1))];
  expect(after(...Array(200).fill(messy))).toHaveLength(after(messy).length);
  expect(after(messy).length).toBeLessThan(3500);
});

test("an unsolved episode gets no praise, even with no finding", () => {
  const feedback = renderFeedback(learn(NO_LESSONS, { ...judge(trace(careful)), solved: false }));
  expect(feedback).toMatch(/apply here.\nThe last task was not solved.$/);
});
