import { expect, test } from "vitest";
import { outline, readBack } from "../../../test/support/transcripts/read-back.js";

const event = (type, data, agentId) => ({ type, data, agentId });
const call = (toolCallId, name, agentId) =>
  event("assistant.message", { toolRequests: [{ toolCallId, name, arguments: {} }] }, agentId);
const done = (toolCallId, content, agentId) =>
  event("tool.execution_complete", { toolCallId, success: true, result: { content } }, agentId);

test("a sub-agent has its own thread, and only a person's message is a request", async () => {
  const { events } = await readBack([
    event("user.message", { content: "Go." }),
    call("t", "task"),
    event("user.message", { content: "Look.", source: "agent-1" }, "x"),
    ...[
      call("a", "view", "x"),
      done("a", "text", "x"),
      event("assistant.message", { content: "Seen." }, "x"),
    ],
    done("t", "Seen."),
    event("user.message", { content: "Lint first.", source: "skill-lint" }),
    event("user.message", { content: "And push.", delivery: "steering" }),
    call("b", "bash"),
    event("tool.execution_complete", { toolCallId: "b", success: false, error: { code: "denied" } }),
  ]);
  expect(outline(events)).toBe(
    "user call:task x/user x/call:view x/result x/text x/stop:done result context:skill user:queued call:bash result:denied stop:interrupted",
  );
});

test("a background command ends at a poll or a notice", async () => {
  const { events } = await readBack([
    ...[call("a", "bash"), done("a", "<command started in background with shellId: j>")],
    ...[call("b", "read_bash"), done("b", "x\n<command with shellId: j is still running after 5 seconds.>")],
    ...[call("c", "read_bash"), done("c", "y\n<shellId: j completed with exit code 2>")],
    event("system.notification", { kind: { type: "shell_completed", shellId: "j", exitCode: 2 } }),
  ]);
  expect(events.filter(({ job }) => job === "j").map(({ status, exitCode }) => status ?? exitCode)).toEqual([
    "unknown",
    "unknown",
    2,
    2,
  ]);
});

test.each([true, false])("tokens count once, with a record for each response: %s", async (recorded) => {
  const usage = { inputTokens: 100, outputTokens: 5, cacheReadTokens: 60, cacheWriteTokens: 30 };
  const { info } = await readBack([
    ...(recorded ? [event("session.usage_record", { usage: { model: "m", ...usage } })] : []),
    event("assistant.message", { content: "Hello." }),
    event("session.shutdown", { modelMetrics: { m: { usage } } }),
  ]);
  expect(info.responses).toMatchObject([{ model: "m", input: 10, output: 5, cacheRead: 60, cacheWrite: 30 }]);
});

test("a call that completes with no result is no sign that all went well", async () => {
  const { info } = await readBack([
    call("a", "bash"),
    event("tool.execution_complete", { toolCallId: "a", success: true }),
  ]);
  expect(info.resultsMissing).toBe(true);
});
