import { expect, test } from "vitest";
import { opencode } from "./opencode.js";

test("a step that starts again is a failed request, until it finishes", () => {
  const step = (type) => opencode.activity({ type, part: { messageID: "msg_retried" } });
  expect([step("step_start"), step("step_start"), step("step_finish")]).toEqual([
    { answered: ["msg_retried"] },
    { fault: expect.any(String) },
    { answered: [], finished: ["msg_retried"] },
  ]);
});

test.each([
  [{ name: "APIError", data: { statusCode: 401, message: "bad key" } }],
  [{ type: "provider.auth", status: 401, message: "bad key" }],
])("either version's error is a fault: %j", (error) => {
  expect(opencode.activity({ type: "error", error })).toEqual({ fault: "401 bad key" });
});
