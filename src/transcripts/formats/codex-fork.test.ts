import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { jsonLines } from "../../../test/support/transcripts/behaviours.js";
import { freshPath, outline, transcriptsAt } from "../../../test/support/transcripts/read-back.js";

const record = (type, payload) => ({ timestamp: "2026-07-01T10:00:00.000Z", type, payload });
const dated = (time) => `019f5500-${time}-7000-8000-000000000000`;
const usage = (input) => ({ input_tokens: input, cached_input_tokens: input / 2, total_tokens: input });
const spent = (total, last) =>
  record("event_msg", {
    type: "token_count",
    info: { total_token_usage: usage(total), last_token_usage: usage(last) },
  });
const turn = (id, name, total, last) => [
  record("event_msg", { type: "task_started", turn_id: id }),
  record("response_item", { type: "message", role: "user", content: `Use ${name}` }),
  record("response_item", { type: "function_call", name, call_id: name, arguments: "{}" }),
  spent(total, last),
  spent(total, last),
  record("event_msg", { type: "task_complete" }),
];
const OWN = "gap:missing user call:own stop:done";
const BOTH = "gap:missing user call:old stop:done user call:own stop:done";

test.each([
  ["dated ids tell", dated, false, OWN, [10]],
  ["the parent's file tells", String, true, OWN, [10]],
  ["nothing tells, and no other file has them", String, false, BOTH, [50, 10]],
])("a fork's copy of its parent's calls and tokens, where %s", async (_name, id, kept, expected, inputs) => {
  const path = freshPath();
  const parent = [record("session_meta", { id: id("1000") }), ...turn(id("2000"), "old", 100, 100)];
  const header = record("session_meta", { id: id("3000"), forked_from_id: id("1000") });
  if (kept) writeFileSync(`${path}-${id("1000")}.jsonl`, jsonLines(parent));
  writeFileSync(path, jsonLines([header, ...parent, ...turn(id("4000"), "own", 120, 20)]));
  const [{ events, info }] = await transcriptsAt(path);
  expect(outline(events)).toBe(expected);
  expect(info.responses.map(({ input }) => input)).toEqual(inputs);
});
