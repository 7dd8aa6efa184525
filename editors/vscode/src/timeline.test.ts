import { expect, test } from "vitest";
import { draftContent } from "../../../src/assistant/acp/draft-content.js";
import { Narrator } from "../../../src/assistant/acp/narrator.js";
import { Timeline } from "./timeline.js";

test("Forge's notices stay apart from the model's words", () => {
  const timeline = new Timeline((path) => path);
  const narrator = new Narrator("/", (update) => timeline.apply(update));
  narrator.tell({ type: "text-delta", text: "One" });
  narrator.tell({ type: "notice", text: "No ```answer```." });
  narrator.tell({ type: "text-delta", text: "Two" });
  expect(timeline.items.map(({ type, text }) => [type, text])).toEqual([
    ["answer", "One"],
    ["notice", "No ```answer```."],
    ["answer", "Two"],
  ]);
});

test("a warning isn't repeated in the draft's body", () => {
  const draft = { kind: "command", command: "make", title: "Run make", paths: [], warnings: ["Careful."] };
  const request = { toolCallId: "c", ...draftContent(draft, "/") };
  const { asked } = new Timeline((path) => path).addCard(request, { tier: 2 });
  expect(asked).toMatchObject({ warnings: ["Careful."], parts: [{ role: "command", text: "make" }] });
});
