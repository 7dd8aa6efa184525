import { expect, test } from "vitest";
import { outline, readBack } from "../../../test/support/transcripts/read-back.js";
import { geminiResult } from "./gemini-results.js";

const HEADER = { sessionId: "s", projectHash: "h" };
const asked = { id: "1", type: "user", content: "go" };
const tool = (id, args, second = 0) => ({
  id,
  name: "read_file",
  args,
  status: "success",
  timestamp: `2026-01-01T00:00:0${second}.000Z`,
});

test("history that is set again counts once, and a rewind is a gap", async () => {
  const said = { id: "2", type: "gemini", content: "ok" };
  const { events } = await readBack([
    HEADER,
    asked,
    said,
    { $set: { messages: [asked, said] } },
    { $rewindTo: "1" },
  ]);
  expect(outline(events)).toBe("user text stop:done gap:missing");
});

test("attached files are context", async () => {
  const content = "Fix it\n--- Content from referenced files ---\nContent from @a.ts:\nlet a;";
  const { events } = await readBack([HEADER, { ...asked, content }]);
  expect(events).toMatchObject([{ text: "Fix it\n" }, { type: "context", path: "a.ts", text: "let a;" }]);
});

test("calls appended to a message later are a later turn", async () => {
  const { events } = await readBack([
    HEADER,
    { id: "2", type: "gemini", toolCalls: [tool("a"), tool("b"), tool("c", {}, 3)] },
  ]);
  expect(events.flatMap(({ turn }) => turn ?? [])).toEqual([1, 1, 2]);
});

test("the project's folder is inferred from a path that is written both ways", async () => {
  const toolCalls = [
    tool("a", { file_path: "src/a.ts" }),
    tool("b", { file_path: "/home/dev/shop/src/a.ts" }),
  ];
  const { events } = await readBack([HEADER, { id: "2", type: "gemini", toolCalls }]);
  expect(events[0]).toMatchObject({ type: "session", cwd: "/home/dev/shop" });
});

test.each([
  [
    "Command: ls\nDirectory: (root)\nOutput: (empty)\nError: (none)\nExit Code: 2\nSignal: 0\nBackground PIDs: (none)",
    "",
    2,
  ],
  ["Output: a\nError: the program's own\nProcess Group PGID: 9", "a\nError: the program's own", 0],
  ["<untrusted_context>\nOutput: boom\nExit Code: 1\n</untrusted_context>", "boom", 1],
])("a command's output is unwrapped: %j", (text, output, exitCode) => {
  expect(geminiResult("run_shell_command", "success", text)).toMatchObject({ output, exitCode });
});
