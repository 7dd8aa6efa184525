import { expect, test } from "vitest";
import { Questions } from "./questions.js";
import { Timeline } from "./timeline.js";

const OPTIONS = ["allow_always", "reject_once", "allow_once"].map((kind) => ({
  kind,
  optionId: kind,
  name: kind,
}));
const CANCELLED = { outcome: { outcome: "cancelled" } };

function setUp() {
  const timeline = new Timeline((path) => path);
  const questions = new Questions(timeline);
  const request = new AbortController();
  const content = [{ type: "diff", path: "/a", oldText: "1\n", newText: "2\n" }];
  return {
    ...{ timeline, questions, request },
    draft: () =>
      questions.permission({ toolCall: { toolCallId: "c", content }, options: OPTIONS }, request.signal),
    confirm: () => questions.elicitation({ mode: "form", message: "This will push." }, request.signal),
    reply: (reply) => questions.reply(questions.all[0].item.id, reply),
  };
}

test.each([
  ["accept", "allow_once"],
  ["reject", "reject_once"],
])("%s picks %s, wherever it is listed", async (choice, optionId) => {
  const { draft, reply } = setUp();
  const answer = draft();
  reply({ choice });
  expect(await answer).toEqual({ outcome: { outcome: "selected", optionId } });
});

test("a yes to a draft whose file has changed goes out as a no that asks for a new one", async () => {
  const { draft, reply, questions } = setUp();
  const answer = draft();
  questions.markStale(questions.all[0], true);
  reply({ choice: "accept" });
  expect(await answer).toEqual({
    outcome: { outcome: "selected", optionId: "reject_once" },
    _meta: { forge: { redraft: true } },
  });
});

test("a button can't answer tier 3, and typed words go on unjudged", async () => {
  const { confirm, reply } = setUp();
  const answer = confirm();
  reply({ choice: "accept" });
  reply({ choice: "type", text: "yes, but later" });
  expect(await answer).toEqual({ action: "accept", content: { answer: "yes, but later" } });
});

test("a withdrawn request is a no, and so is one that comes after a stop", async () => {
  const { draft, confirm, request, questions } = setUp();
  const answers = [draft(), confirm()];
  request.abort();
  expect(await Promise.all([...answers, draft()])).toEqual([CANCELLED, { action: "cancel" }, CANCELLED]);
  expect(questions.all).toEqual([]);
});

test("a late click on an answered card doesn't answer the same call's next draft", async () => {
  const { draft, reply, questions } = setUp();
  void draft();
  const { id } = questions.all[0].item;
  reply({ choice: "reject" });
  const second = draft();
  questions.reply(id, { choice: "accept" });
  questions.cancelAll();
  expect(await second).toEqual(CANCELLED);
});

test("an update of the call doesn't change the draft on an open card", () => {
  const { draft, timeline, questions } = setUp();
  void draft();
  timeline.apply({ sessionUpdate: "tool_call_update", toolCallId: "c", content: [] });
  expect(questions.all[0].asked.parts).toEqual([{ role: "edit", text: "@@ -1,1 +1,1 @@\n-1\n+2" }]);
});
