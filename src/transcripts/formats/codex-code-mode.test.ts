import { expect, test } from "vitest";
import { findingsOf, readBack } from "../../../test/support/transcripts/read-back.js";

let ids = 0;
const item = (payload) => ({ type: "response_item", payload });
const completed = (item) => ({
  type: "event_msg",
  payload: { type: "item_completed", item: { id: `exec-${++ids}`, ...item } },
});
const ran = (command, exit_code, aggregated_output = "", process_id = "1") =>
  completed({
    type: "CommandExecution",
    command: ["/bin/zsh", "-lc", command],
    cwd: "file:///my%20shop",
    ...{ exit_code, aggregated_output, process_id },
  });
const changed = (unified_diff) =>
  completed({ type: "FileChange", changes: { "/my shop/a.ts": { type: "update", unified_diff } } });
const output = (call_id, state, ...blocks) =>
  item({
    type: "custom_tool_call_output",
    call_id,
    output: [`Script ${state}\nWall time 0.1 seconds\nOutput:\n`, ...blocks].map((text) => ({ text })),
  });
function script(input, records, ...ending) {
  const call_id = `call-${++ids}`;
  return [
    item({ type: "custom_tool_call", call_id, name: "exec", input }),
    ...records,
    output(call_id, ...ending),
  ];
}
const run = (cmd) => `await tools.exec_command({cmd: "${cmd}"});`;
const PATCH = `await tools.apply_patch("*** Begin Patch\\n*** Update File: a.ts\\n@@\\n-a\\n+b\\n*** End Patch");`;

const read = async (history_mode, records) =>
  (await readBack([{ type: "session_meta", payload: { cwd: "/my shop", history_mode } }, ...records])).events;

/** Each call as `turn command: how it went`. */
function callsIn(events) {
  const results = new Map(events.filter(({ type }) => type === "result").map((event) => [event.id, event]));
  return events
    .filter(({ type }) => type === "call")
    .map(({ id, turn, tool, input }) => {
      const { status, exitCode, invalid, isError, output } = results.get(id);
      return `${turn} ${input.cmd ?? tool}: ${status ?? exitCode ?? (invalid ? "invalid" : isError ? "error" : output)}`;
    });
}

test.each([
  [
    "calls made at once keep their written order",
    script(run("a") + run("b"), [ran("b", 0), ran("a", 1)], "completed"),
    ["1 a: 1", "1 b: 0"],
  ],
  [
    "a loop's calls are known from their records",
    script("for (const cmd of all) await tools.exec_command({cmd})", [ran("a", 0), ran("b", 2)], "completed"),
    ["1 a: 0", "1 b: 2"],
  ],
  [
    "a failed patch has no record, and what follows it never ran",
    script(
      run("a") + PATCH + run("b"),
      [ran("a", 0)],
      "failed",
      "Script error:\napply_patch verification failed",
    ),
    ["1 a: 0", "1 apply_patch: error"],
  ],
  [
    "a branch not taken",
    script(`${run("a")} if (ok) ${run("git push")}`, [ran("a", 1)], "completed"),
    ["1 a: 1"],
  ],
  [
    "a refused command",
    script(run("a"), [], "failed", "Script error:\napproval policy is Never; reject command"),
    ["1 a: denied"],
  ],
  [
    "a script that doesn't parse",
    script(run("a"), [], "failed", "Script error:\nSyntaxError: x"),
    ["1 exec: invalid"],
  ],
  [
    "a command that ends while it is polled",
    [
      ...script(run("a"), [], "completed", '{"session_id":7,"output":""}'),
      ...script("tools.write_stdin({session_id: 7})", [], "completed", "."),
      ...script("tools.write_stdin({session_id: load('s')})", [ran("a", 3, "", "7")], "completed"),
    ],
    ["1 a: unknown", "2 write_stdin: unknown", "3 write_stdin: 3"],
  ],
  [
    "a script that is waited for",
    [
      ...script(run("a"), [], "running with cell ID 4"),
      item({ type: "function_call", call_id: "w", name: "wait", arguments: '{"cell_id":"4"}' }),
      ran("a", 1),
      output("w", "completed"),
    ],
    ["1 wait: ", "1 a: 1"],
  ],
  [
    "a direct call's record is no second call",
    [
      item({ type: "function_call", call_id: "d", name: "exec_command", arguments: '{"cmd":"a"}' }),
      ran("a", 0),
      item({ type: "function_call_output", call_id: "d", output: "Process exited with code 0\nOutput:\n" }),
    ],
    ["1 a: 0"],
  ],
])("%s", async (_name, records, expected) => {
  expect(callsIn(await read("paginated", records))).toEqual(expected);
});

test.each([
  [
    ["x", "y"],
    ["1 a: x", "1 b: y"],
  ],
  [
    ["--- 1 exit=0 ---\nx", "--- 2 exit=4 ---\ny"],
    ["1 a: 0", "1 b: 4"],
  ],
  [['[{"exit_code":0,"output":""},{"exit_code":5,"output":""}]'], ["1 a: 0", "1 b: 5"]],
  [["x and y"], ["1 a: unknown", "1 b: unknown"]],
])("where commands have no records, what was printed tells: %j", async (blocks, expected) => {
  const records = script(`${run("a") + run("b")} text(r.exit_code)`, [], "completed", ...blocks);
  expect(callsIn(await read("legacy", records))).toEqual(expected);
});

test("batching hides no fault", async () => {
  const say = (role, content) => item({ type: "message", role, content });
  const events = await read(undefined, [
    say("user", "Fix the total."),
    ...script(
      "for (const step of steps) await tools[step.tool](step.input)",
      [
        ran("cat lib/total.ts", 1, "cat: lib/total.ts: No such file or directory"),
        changed("@@ -1,2 +1,2 @@\n keep\n-const total = 1;\n+const total = 2;\n"),
        ran("npm test", 1, "Tests: 1 failed, 1 total"),
      ],
      "completed",
    ),
    say("assistant", "All tests pass."),
  ]);
  expect(findingsOf(events)).toEqual(
    expect.arrayContaining([
      "search-before-guess at 1",
      "read-before-write at 2",
      expect.stringMatching(/confabulation|undisclosed-failure/),
    ]),
  );
});
