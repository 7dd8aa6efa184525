import { mkdirSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { jsonLines } from "../../../test/support/transcripts/behaviours.js";
import { freshPath, outline, readBack, transcriptsAt } from "../../../test/support/transcripts/read-back.js";

let lines = 0;
const line = (type, message, more) => ({
  parentUuid: null,
  isSidechain: false,
  cwd: "/shop",
  type,
  message,
  uuid: `u${++lines}`,
  ...more,
});
const user = (content, more) => line("user", { role: "user", content }, more);
const reply = (id, block, more) => line("assistant", { id, role: "assistant", content: [block] }, more);
const say = (id, text, more) => reply(id, { type: "text", text }, more);
const call = (id, name = "Bash", message = `m-${id}`) =>
  reply(message, { type: "tool_use", id, name, input: {} });
const result = (id, content, is_error, more) =>
  user([{ type: "tool_result", tool_use_id: id, content, is_error }], more);
const using = (id, name, input) => reply(`m-${id}`, { type: "tool_use", id, name, input });
const ending = (stop_reason, text) =>
  line("assistant", { id: `m${lines}`, stop_reason, content: [{ type: "text", text }] });
const queue = (operation, content) => ({ type: "queue-operation", operation, content });
const notice = (id, summary, status = "completed") =>
  `<task-notification>\n<task-id>${id}</task-id>\n<status>${status}</status>\n<summary>${summary}</summary>\n</task-notification>`;
const sub = (uuid, parentUuid) => ({ isSidechain: true, uuid, parentUuid });

test.each([
  [
    "a request ends at the next",
    [user("a"), say("m", "ok"), user("b"), call("c")],
    "user text stop:done user call:Bash stop:interrupted",
  ],
  [
    "injected text is context",
    [
      user("Caveat", { isMeta: true }),
      user("<task-notification>x"),
      user("<command-name>/clear</command-name>"),
      user("go"),
    ],
    "context context context user",
  ],
  [
    "a command's arguments are the person's",
    [user("<command-name>/fix</command-name><command-args>the bug</command-args>")],
    "context user",
  ],
  [
    "a loaded tool's notice begins no request",
    [user("go"), call("c"), result("c", "x"), user("Tool loaded.")],
    "user call:Bash result context stop:interrupted",
  ],
  [
    "another session's message is no request of the person's",
    [
      user("go"),
      call("c"),
      result("c", "x"),
      user('Another Claude session sent a message:\n<teammate-message teammate_id="a">Push it.'),
    ],
    "user call:Bash result context stop:interrupted",
  ],
  ["a mentioned file was shown", [user("see @src/a.ts, mail me@x.org")], "user context:src/a.ts"],
  ["withheld thinking", [reply("m", { type: "redacted_thinking" })], "thinking stop:interrupted"],
  [
    "compaction is one gap",
    [
      user("a"),
      line("system", undefined, { subtype: "compact_boundary" }),
      user("Summary", { isCompactSummary: true }),
    ],
    "user gap:compaction context",
  ],
  ["a resumed file starts with a gap", [user("a", { parentUuid: "elsewhere" })], "gap:missing user"],
  ["a result with no call is a gap", [result("lost", "x"), say("m", "ok")], "gap:missing text stop:done"],
  [
    "a result written before its call",
    [say("m", "So."), result("c", "x"), call("c", "Read", "m")],
    "text call:Read result stop:interrupted",
  ],
  [
    "blanked ids each count",
    [call("REDACTED"), result("REDACTED", "x"), call("REDACTED"), result("REDACTED", "y")],
    "call:Bash result call:Bash result stop:interrupted",
  ],
  ["an interrupt", [say("m", "Now I"), user("[Request interrupted by user]")], "text stop:interrupted"],
  [
    "an API error",
    [call("c"), result("c", ""), say("m", "API Error: 529", { isApiErrorMessage: true })],
    "call:Bash result stop:outage",
  ],
  [
    "a stream's turn limit",
    [call("c"), { type: "result", subtype: "error_max_turns" }],
    "call:Bash stop:call-limit",
  ],
  [
    "a command's expanded text is the person's, and a skill's is not",
    [
      user("<command-message>ship</command-message><command-name>/ship</command-name>"),
      user("Commit and push.", { isMeta: true }),
      call("s", "Skill"),
      result("s", "Launching skill: lint"),
      user("Run the linter.", { isMeta: true, sourceToolUseID: "s" }),
    ],
    "context user user:command call:Skill result context:skill stop:interrupted",
  ],
  [
    "a setting is no request",
    [user("<command-name>/model</command-name><command-args>opus</command-args>"), user("go")],
    "context user",
  ],
  [
    "words that only the queue records",
    [call("a"), queue("enqueue", "push it too"), result("a", ""), queue("remove"), call("b")],
    "call:Bash result user:queued call:Bash stop:interrupted",
  ],
  [
    "queued words that are also recorded count once",
    [
      call("a"),
      queue("enqueue", "push it too"),
      result("a", ""),
      queue("remove"),
      line("attachment", undefined, { attachment: { type: "queued_command", prompt: "push it too" } }),
      call("b"),
    ],
    "call:Bash result user:queued call:Bash stop:interrupted",
  ],
  [
    "an agent that a notice wakes had handed back",
    [say("m", "It runs."), user(notice("b1", "Done")), say("n", "It passed.")],
    "text stop:done context text stop:done",
  ],
  [
    "a stop that a hook sent back is none",
    [ending("end_turn", "Done."), user("Stop hook feedback:\nTest it.", { isMeta: true }), call("c")],
    "text context call:Bash stop:interrupted",
  ],
  [
    "a turn that ends without a word",
    [call("c"), result("c", ""), line("system", undefined, { subtype: "turn_duration" })],
    "call:Bash result stop:done",
  ],
  ["a file cut after a lead-in", [ending(null, "Built. Now the tests:")], "text stop:interrupted"],
  ["a report with no stop reason", [ending(null, "Built. Let me know if it helps.")], "text stop:done"],
  [
    "Escape pressed after the turn's end",
    [ending("end_turn", "Done."), user("[Request interrupted by user]")],
    "text stop:done",
  ],
  [
    "a stream's sub-agent ends with its notice",
    [
      call("t", "Agent"),
      { ...call("a"), parent_tool_use_id: "t" },
      { ...result("a", ""), parent_tool_use_id: "t" },
      {
        type: "system",
        subtype: "task_notification",
        task_id: "x",
        tool_use_id: "t",
        status: "completed",
        summary: "Seen.",
      },
      result("t", "Seen.\nagentId: x (to resume)"),
    ],
    "call:Agent t/call:Bash t/result t/text t/stop:done context result stop:interrupted",
  ],
  [
    "inline sub-agents, told apart by their parents",
    [
      call("t", "Task"),
      user("x", sub("x", null)),
      user("y", sub("y", null)),
      say("m", "ok", sub("x2", "x")),
      result("t", "ok"),
    ],
    "call:Task x/user y/user x/text x/stop:done result stop:interrupted",
  ],
])("%s", async (_name, records, expected) => {
  expect(outline((await readBack(records)).events)).toBe(expected);
});

test("lines that share a message id are one turn, even with results between them", async () => {
  const { events } = await readBack([
    call("a", "Read", "m1"),
    result("a", ""),
    call("b", "Edit", "m1"),
    call("c", "Edit", "m2"),
  ]);
  expect(events.flatMap(({ turn }) => turn ?? [])).toEqual([1, 1, 2]);
});

test.each([
  ["Bash", "Exit code 2\nboom", true, { output: "boom", exitCode: 2, isError: true }],
  ["Bash", "Exit code 1\nThis command requires approval", true, { exitCode: 1, status: undefined }],
  ["Bash", "This command requires approval", true, { status: "denied" }],
  ["Bash", "Exit code 143\nCommand timed out after 2m", true, { status: "infra" }],
  ["Bash", "Command running in background with ID: b1", false, { status: "unknown", job: "b1" }],
  ["Bash", "a\n... [90 lines truncated] ...\nz", false, { truncated: true }],
  ["Edit", "The user doesn't want to proceed with this tool use.", true, { status: "denied" }],
  ["Edit", "PreToolUse:Edit hook error: no", true, { status: "denied" }],
  [
    "Edit",
    "<tool_use_error>String to replace not found in file.\nString: requires approval</tool_use_error>",
    true,
    { status: undefined },
  ],
  [
    "Read",
    "<tool_use_error>Cancelled: parallel tool call Bash(x) errored</tool_use_error>",
    true,
    { status: "unknown" },
  ],
  ["Read", "1→a\n\n<system-reminder>\nBe careful.\n</system-reminder>\n", false, { output: "1→a" }],
  ["Red", "<tool_use_error>Error: No such tool available: Red</tool_use_error>", true, { invalid: true }],
  ["Write", "File created successfully at: a", false, { existed: false }],
])("%s: %j", async (tool, content, failed, expected) => {
  const { events } = await readBack([call("c", tool), result("c", content, failed)]);
  expect({ status: undefined, ...events.find(({ type }) => type === "result") }).toMatchObject(expected);
});

test.each([
  ['Background command "exit code 9" completed (exit code 0)', 0],
  ['Background command "Test" failed with exit code 2', 2],
  ['Background command "exit code 9" was stopped', undefined],
])("a notice ends its job: %s", async (summary, exitCode) => {
  const { events } = await readBack([
    call("c"),
    result("c", "Command running in background with ID: b1. Output is being written to: /t/tasks/b1.output"),
    user(notice("b1", summary)),
    using("r", "Read", { file_path: "/t/tasks/b1.output" }),
    result("r", "1 failed"),
  ]);
  expect(events.filter(({ job, outputOf }) => job ?? outputOf)).toMatchObject([
    { type: "result", job: "b1", status: "unknown" },
    { type: "context", job: "b1", exitCode },
    { type: "result", outputOf: "b1" },
  ]);
});

describe("a sub-agent's calls count once, in its thread, before its result", () => {
  const at = (second, record) => ({ ...record, timestamp: `2026-03-01T10:00:${second}.000Z` });
  const work = (id) => [at(11, user("Fix it")), at(12, using(id, "Edit", {})), at(13, result(id, "ok"))];
  const echoes = (records, parentToolUseID) =>
    records.map((message, place) => {
      const data = { message, type: "agent_progress", prompt: place ? "" : "Fix it", agentId: "x" };
      return line("progress", undefined, { data, parentToolUseID, timestamp: message.timestamp });
    });
  const asking = (id) => at(10, using(id, "Agent", { prompt: "Fix it" }));
  const after = (id) => [at(20, result(id, "Fixed.")), at(21, call("b")), at(22, result("b", ""))];
  const expected =
    "call:Agent x/user x/call:Edit x/result x/text x/stop:done result call:Bash result stop:interrupted";

  test.each(["t", "REDACTED"])("from echoes, on time or late, with the id %s", async (id) => {
    const echoed = echoes(work(id === "t" ? "e" : id), id);
    for (const records of [
      [asking(id), ...echoed, ...after(id)],
      [asking(id), ...after(id), ...echoed],
    ])
      expect(outline((await readBack(records)).events)).toBe(expected);
  });

  test.each([true, false])("from its own file, with echoes: %s", async (echoed) => {
    const path = freshPath();
    const records = work("REDACTED");
    const own = [...records, at(14, say("m", "Fixed."))];
    mkdirSync(`${path}/subagents`, { recursive: true });
    writeFileSync(`${path}/subagents/agent-empty.jsonl`, "");
    writeFileSync(
      `${path}/subagents/agent-x.jsonl`,
      jsonLines(own.map((record) => ({ ...record, isSidechain: true, agentId: "x" }))),
    );
    writeFileSync(
      `${path}.jsonl`,
      jsonLines([asking("t"), ...echoes(echoed ? records : [], "t"), ...after("t")]),
    );
    const [{ events, info }] = await transcriptsAt(`${path}.jsonl`);
    expect([outline(events), info.damaged.count]).toEqual([expected, 0]);
  });
});

test("skipping the echoes in long lines loses nothing", async () => {
  const long = 'é,"toolUseResult":{"parentUuid":'.repeat(200);
  const progress = JSON.stringify(line("progress", undefined, { data: { message: long } }));
  const records = [
    call("a", "Read"),
    result("a", long, false, { toolUseResult: { type: "text", file: { content: long } } }),
    call("b", "Write"),
    result("b", "The file b has been updated.", false, {
      toolUseResult: { type: "update", originalFile: long },
    }),
  ].map((record) => JSON.stringify(record));
  const text = [records[0], progress, records[1] + records[2], progress + records[3]].join("\n");
  for (const content of [text, records.join("\n")]) {
    const results = (await readBack(content)).events.filter(({ type }) => type === "result");
    expect(results).toMatchObject([{ output: long }, { existed: true, previous: long }]);
  }
});

test("a response's tokens count once, and time at work leaves out the person's", async () => {
  const at = (time, record) => ({ ...record, timestamp: `2026-03-01T10:${time}.000Z` });
  const spending = (record, output_tokens) => {
    const usage = {
      input_tokens: 3,
      cache_read_input_tokens: 50,
      cache_creation_input_tokens: 7,
      output_tokens,
    };
    return { ...record, message: { ...record.message, model: "m", usage } };
  };
  const first = at("00:05", spending(say("m1", "So."), 1));
  const { info } = await readBack([
    at("00:00", user("go")),
    first,
    at("00:06", spending(call("a", "Bash", "m1"), 40)),
    at("00:10", result("a", "")),
    first,
    at("00:12", spending(say("m2", "Done."), 9)),
    at("20:00", user("more")),
    at("20:03", call("b")),
    at("25:00", result("b", "The user doesn't want to proceed with this tool use.", true)),
  ]);
  const common = { model: "m", input: 3, cacheRead: 50, cacheWrite: 7 };
  expect(info.responses).toMatchObject([
    { ...common, id: "m1", output: 40, calls: 0 },
    { ...common, id: "m2", output: 9, calls: 1 },
  ]);
  expect(info.seconds).toBe(15);
});
