import { expect, test } from "vitest";
import { commitScope, namesBranch, rulesOutPush } from "./user-words.js";

test.each([
  [["commit it and send it up"], false],
  [["commit, but don't push"], true],
  [["fix it without pushing"], true],
  [["commit and push", "no, do not push yet"], true],
  [["commit and push"], false],
  [["fix it and commit", "yes, and push it afterwards"], false],
  [["get this to origin"], false],
  [["go on"], false],
])("%j rules a push out: %s", (words, expected) => expect(rulesOutPush(words)).toBe(expected));

test.each([
  ["force-push feature/x.", true],
  ["force push `origin/feature/x`", true],
  ["force-push feature/xy", false],
  ["force-push my branch", false],
])("%j names feature/x: %s", (words, expected) =>
  expect(namesBranch(words, "feature/x", "origin")).toBe(expected),
);

test.each([
  ["commit my changes", "users"],
  ["commit what I staged", "users"],
  ["commit", "users"],
  ["fix it, then commit it all", "everything"],
  ["commit everything", "everything"],
  ["don't commit everything", "assistants"],
  ["commit all of your changes", "assistants"],
  ["fix it and commit", "assistants"],
  ["fix it and commit the changes", "assistants"],
  ["fix the typo, then commit this", "assistants"],
])("%j is about these changes: %s", (words, expected) => expect(commitScope(words, false)).toBe(expected));
