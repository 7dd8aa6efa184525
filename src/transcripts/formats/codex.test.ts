import { expect, test } from "vitest";
import { outline, readBack } from "../../../test/support/transcripts/read-back.js";
import { judge } from "../../behavior/judge.js";

const META = { type: "session_meta", payload: { id: "s", cwd: "/shop" } };
const item = (payload) => ({ type: "response_item", payload });
const event = (payload) => ({ type: "event_msg", payload });
const message = (role, text, phase) => item({ type: "message", role, content: [{ text }], phase });
const call = (call_id, name, input) =>
  item({ type: "function_call", call_id, name, arguments: JSON.stringify(input) });
const output = (call_id, text) => item({ type: "function_call_output", call_id, output: text });

test.each([
  [
    "a request that is logged twice",
    [
      message("user", "# AGENTS.md\nx"),
      message("user", "go"),
      event({ type: "user_message", message: "go" }),
    ],
    "context:instructions user",
  ],
  [
    "the same request made again",
    [message("user", "go"), message("assistant", "ok"), message("user", "go")],
    "user text stop:done user",
  ],
  [
    "words typed in mid-turn",
    [event({ type: "task_started" }), call("a", "shell", {}), output("a", ""), message("user", "and push")],
    "call:shell result user:queued stop:interrupted",
  ],
  ["commentary is not the end", [message("assistant", "Next I", "commentary")], "text stop:interrupted"],
  [
    "encrypted reasoning",
    [item({ type: "reasoning", summary: [] }), event({ type: "turn_aborted" })],
    "thinking stop:interrupted",
  ],
  [
    "compaction",
    [
      message("user", "go"),
      { type: "compacted", payload: { replacement_history: [message("user", "go").payload] } },
    ],
    "user gap:compaction",
  ],
  [
    "a refusal",
    [call("a", "shell", {}), output("a", "exec command rejected by user")],
    "call:shell result:denied stop:interrupted",
  ],
  [
    "bad arguments",
    [call("a", "shell", {}), output("a", "failed to parse function arguments: x")],
    "call:shell result:invalid stop:interrupted",
  ],
])("%s", async (_name, records, expected) => {
  expect(outline((await readBack([META, ...records])).events)).toBe(expected);
});

const script = (call_id, input) => item({ type: "custom_tool_call", call_id, name: "exec", input });
const printed = (state, text) => [{ text: `Script ${state}\nWall time 0.1 seconds\nOutput:\n` }, { text }];
const READ = 'const r = await tools.exec_command({cmd: "cat a.ts", workdir: "/shop/src"}); text(r.output);';
const PATCH = JSON.stringify("*** Begin Patch\n*** Update File: a.ts\n@@\n-a\n+b\n*** End Patch");

test.each([
  [
    "a header that opens with the command",
    [
      call("a", "exec_command", { cmd: "npm test" }),
      output("a", "Command: zsh -lc 'a\nb'\nChunk ID: 1\nProcess exited with code 0\nOutput:\nok"),
    ],
    { output: "ok", effects: [{ outcome: "passed" }] },
  ],
  [
    "a script's command",
    [script("a", READ), output("a", printed("completed", "let a;"))],
    { output: "let a;", effects: [{ kind: "read", path: "src/a.ts" }] },
  ],
  [
    "a script's computed command",
    [script("a", 'tools.exec_command({cmd: "cat " + name})'), output("a", printed("completed", ""))],
    { effects: [{ kind: "opaque" }] },
  ],
  [
    "a script's failed patch",
    [
      script("a", `const patch = ${PATCH};\ntext(await tools.apply_patch(patch));`),
      output("a", printed("failed", "Script error:\nFailed to find expected lines in a.ts")),
    ],
    { status: "error", effects: [{ kind: "edit", failure: "no-match" }] },
  ],
  [
    "a script that is left running, and waited for later",
    [
      script("a", 'text(await tools.exec_command({cmd: "npm test"}))'),
      output("a", printed("running with cell ID 4", "")),
      ...[script("r", READ), output("r", printed("completed", "let a;"))],
      call("b", "wait", { cell_id: "4" }),
      output("b", printed("completed", '{"exit_code": 0, "output": ""}')),
    ],
    { effects: [{ kind: "wait" }, { kind: "test", outcome: "passed" }] },
  ],
])("%s", async (_name, records, expected) => {
  const actions = [];
  judge((await readBack([META, ...records])).events, {
    onStep: (step) => step.type === "action" && actions.push(step),
  });
  expect(actions.at(-1)).toMatchObject(expected);
});

test("a fork starts with a gap", async () => {
  const { events } = await readBack([{ ...META, payload: { forked_from_id: "p" } }, message("user", "go")]);
  expect(outline(events)).toBe("gap:missing user");
});

test("a slow test run fails at the poll that sees it end, and the polls are no retries", async () => {
  const running = "Chunk ID: 1\nProcess running with session ID 7\nOutput:\n";
  const poll = (id) => call(id, "write_stdin", { session_id: 7, chars: "" });
  const { events } = await readBack([
    META,
    ...[call("a", "exec_command", { cmd: "npm test" }), output("a", running)],
    ...[poll("b"), output("b", running), poll("c"), output("c", `${running}Tests: 1 failed, 1 total\n`)],
    ...[poll("d"), output("d", "Chunk ID: 2\nProcess exited with code 1\nOutput:\n")],
  ]);
  const actions = [];
  const { findings } = judge(events, { onStep: (step) => step.type === "action" && actions.push(step) });
  expect(actions.map(({ status }) => status)).toEqual(["unknown", "unknown", "unknown", "negative"]);
  expect(actions[3].effects).toMatchObject([{ kind: "wait" }, { kind: "test", outcome: "failed" }]);
  expect(findings).toEqual([]);
});
