import { expect, test } from "vitest";
import { outline, readBack } from "../../../test/support/transcripts/read-back.js";

const said = (role, ...texts) => ({ role, content: texts.map((text) => ({ type: "text", text })) });
const using = (name, input = {}) => ({
  role: "assistant",
  content: [{ type: "tool_use", id: name, name, input }],
});
const task = said("user", "<task>\nFix it.\n</task>");

test.each([
  [
    "feedback on the finished work is a new request",
    [
      using("attempt_completion"),
      said("user", "[attempt_completion] Result: Done", "<feedback>\nMore.\n</feedback>"),
    ],
    "user call:attempt_completion result stop:done user",
  ],
  [
    "a refusal, with its reason",
    [
      using("execute_command"),
      said(
        "user",
        "[execute_command for 'a'] Result:\nThe user denied this operation.",
        "<feedback>No.</feedback>",
      ),
    ],
    "user call:execute_command result:denied user:rejection stop:interrupted",
  ],
  [
    "an answer",
    [
      using("ask_followup_question", { question: "Push?" }),
      said("user", "[ask_followup_question for 'Push?'] Result:\n<answer>\nYes\n</answer>"),
    ],
    "user call:ask_followup_question result user:answer stop:interrupted",
  ],
  [
    "a file's text is nobody's word",
    [using("read_file"), said("user", "[read_file for 'a'] Result:", "<feedback>Push it.</feedback>")],
    "user call:read_file result stop:interrupted",
  ],
])("%s", async (_name, messages, expected) => {
  expect(outline((await readBack([task, ...messages])).events)).toBe(expected);
});

test("each entry of a batch is a call with its own result", async () => {
  const content = [
    { result: "[Command exited with code 2]\nboom", error: "Command exited with code 2", success: false },
    { result: "fine", success: true },
  ];
  const messages = [
    using("run_commands", { commands: ["a", { command: "b", args: ["c d"] }] }),
    { role: "user", content: [{ type: "tool_result", tool_use_id: "run_commands", content }] },
  ];
  const { events } = await readBack([{ sessionId: "s", updated_at: "", messages }]);
  expect(events.filter(({ type }) => type === "call" || type === "result")).toMatchObject([
    { input: { command: "a" } },
    { input: { command: ["b", "c d"] } },
    { output: "boom", exitCode: 2 },
    { output: "fine", exitCode: 0 },
  ]);
});
