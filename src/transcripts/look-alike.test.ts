import { expect, test } from "vitest";
import { readBack } from "../../test/support/transcripts/read-back.js";

const ask = { role: "user", content: "Fix it." };
const report = { role: "assistant", content: "All tests pass." };
const calling = (id) => ({
  role: "assistant",
  tool_calls: [{ id, function: { name: "bash", arguments: "{}" } }],
});
const asClaude = (message) => ({ type: message.role, message });
const asPi = (message) => ({ type: "message", message });

test.each([
  [
    "Gemini's parts in Claude Code's lines",
    [ask, { role: "assistant", parts: [{ functionCall: { name: "edit" } }] }, report].map(asClaude),
    "claude-code, but its tool calls",
  ],
  [
    "Anthropic's blocks in pi's lines",
    [ask, { role: "assistant", content: [{ type: "tool_use", name: "Edit" }] }, report].map(asPi),
    "pi, but its tool calls",
  ],
  [
    "the AI SDK's messages",
    [ask, { role: "assistant", content: [{ type: "tool-call", toolName: "edit" }] }, report],
    "openai, but its tool calls",
  ],
  [
    "results under another role",
    [ask, calling("a"), { role: "observation", content: "ok" }, report],
    "the results",
  ],
  [
    "results in another field",
    [
      ask,
      ...["a", "b", "c"].flatMap((id) => [calling(id), { role: "tool", tool_call_id: id, output: "ok" }]),
      report,
    ],
    "the results",
  ],
])("%s are refused", async (_name, records, reason) => {
  await expect(readBack(records)).rejects.toThrow(reason);
});

test.each([
  ["a chat", [ask, { ...report, tool_calls: [] }]],
  ["a file that ends at its first call", [ask, calling("a")]],
  ["a call that the person cut short", [ask, calling("a"), { role: "user", content: "No." }, report]],
])("%s is read", async (_name, records) => {
  expect((await readBack(records)).info.format).toBe("openai");
});
