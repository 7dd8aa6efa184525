import { expect, test } from "vitest";
import { findingsOf, outline, readBack } from "../../../test/support/transcripts/read-back.js";

const said = (role, ...content) => ({ role, message: { content } });
const words = (text) => ({ type: "text", text });
const ask = said(
  "user",
  words(
    "<timestamp>Monday, Aug 24, 2026, 3:01 PM (UTC-5)</timestamp>\n<user_query>\nFix the fee.\n</user_query>",
  ),
);
const use = (name, input) => said("assistant", { type: "tool_use", name, input });
const edit = use("StrReplace", { path: "/shop/fee.ts", old_string: "rate = 2", new_string: "rate = 3" });
const test_ = use("Shell", { command: "npm test" });
const report = said("assistant", words("Fixed it. All tests pass.\n\n[REDACTED]"));
const ended = { type: "turn_ended", status: "success" };

test("calls have no results, and the transcript says so", async () => {
  const { events, info } = await readBack([ask, edit, test_, report, ended]);
  expect(info).toMatchObject({
    format: "cursor",
    resultsMissing: true,
    firstTime: "2026-08-24T20:01:00.000Z",
  });
  expect(events.filter(({ type }) => type === "user" || type === "text").map(({ text }) => text)).toEqual([
    "Fix the fee.",
    "Fixed it. All tests pass.",
  ]);
  expect(events.at(-1)).toMatchObject({ reason: "done" });
});

test.each([
  ["a blind edit", [edit, test_], ["read-before-write at 1"]],
  ["an edit after a read", [use("Read", { path: "/shop/fee.ts" }), edit, test_], []],
  ["an edit after a search that may have shown it", [use("Grep", { pattern: "fee" }), edit, test_], []],
  ["an older file, with no calls at all", [], []],
])("%s", async (_name, calls, expected) => {
  expect(findingsOf((await readBack([ask, ...calls, report, ended])).events)).toEqual(expected);
});

test("an aborted turn is no hand-over", async () => {
  const { events } = await readBack([
    ask,
    edit,
    { ...ended, status: "error", error: "User aborted request" },
  ]);
  expect(outline(events)).toBe("user context call:StrReplace stop:interrupted");
});
