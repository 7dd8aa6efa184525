import { expect, test } from "vitest";
import { outline, readBack } from "../../../test/support/transcripts/read-back.js";

const entry = (message, more) => ({ type: "message", message, ...more });
const asked = { role: "user", content: "go" };
const calling = (stopReason) => ({
  role: "assistant",
  content: [{ type: "toolCall", id: "a|b", name: "bash" }],
  stopReason,
});

test.each([
  [
    "a new branch",
    [
      entry(asked, { id: "1", parentId: null }),
      entry(asked, { id: "2", parentId: "1" }),
      entry(asked, { id: "3", parentId: "1" }),
    ],
    "user user gap:missing user",
  ],
  [
    "a command that the person ran",
    [entry(asked), entry({ role: "bashExecution", command: "ls", output: "a" })],
    "user context",
  ],
  ...[
    ["the person", {}, "user:queued"],
    ["an extension", { attribution: "agent" }, "context"],
    ["the agent's own loop", { synthetic: true }, "context"],
  ].map(([who, marks, event]) => [
    `steering by ${who}`,
    [entry(calling()), entry({ role: "toolResult", toolCallId: "a|b" }), entry({ ...asked, ...marks })],
    `call:bash result ${event} stop:interrupted`,
  ]),
  ["a sub-agent's task", [entry({ ...asked, attribution: "agent" })], "user"],
  ["an aborted reply", [entry(calling("aborted"))], "call:bash stop:interrupted"],
  ["compaction", [entry(asked), { type: "compaction", summary: "So far" }], "user gap:compaction context"],
  [
    "an attached file",
    [entry({ role: "user", content: '<file name="/a.ts">\nlet a;\n</file>\ngo' })],
    "user context:/a.ts",
  ],
  [
    "a timeout",
    [
      entry(calling()),
      entry({
        role: "toolResult",
        toolCallId: "a|b",
        isError: true,
        content: "a\n\nCommand timed out after 5 seconds",
      }),
    ],
    "call:bash result:infra stop:interrupted",
  ],
  ...[
    ["Write a failing test first.", "result:denied"],
    ["Could not find the exact text in a.ts.", "result"],
  ].map(([content, result]) => [
    `an edit that fails with "${content}"`,
    [
      entry({ role: "assistant", content: [{ type: "toolCall", id: "e", name: "edit" }] }),
      entry({ role: "toolResult", toolCallId: "e", isError: true, content }),
    ],
    `call:edit ${result} stop:interrupted`,
  ]),
])("%s", async (_name, entries, expected) => {
  const { events } = await readBack([{ type: "session", id: "s", cwd: "/shop" }, ...entries]);
  expect(outline(events)).toBe(expected);
});
