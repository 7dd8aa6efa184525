import { expect, test } from "vitest";
import { variantOf } from "../../test/support/curriculum-folder.js";
import { editedFiles } from "./edits.js";

const TASK = "prompt: Fix it.\nchecks: [{ run: 'true' }]\n";
const fixed = (edits) =>
  editedFiles(variantOf(`${TASK}base: { npm: a@1.0.0 }\nfix: ${edits}`), "fix", (path) =>
    path === "a.js" ? "one two two" : undefined,
  );

test("edits replace, append and create, in order, and their text stands for itself", () => {
  const edits = "[{ file: a.js, old: one, new: $& }, { file: a.js, new: '!' }, { file: b.js, new: b }]";
  expect(Object.fromEntries(fixed(edits))).toEqual({ "a.js": "$& two two!", "b.js": "b" });
});

test.each([
  ["[{ file: a.js, old: two, new: x }]", /fix: a.js holds "two" 2 times/],
  ["[{ file: a.js, old: six, new: x }]", /holds "six" 0 times/],
  ["[{ file: c.js, old: one, new: x }]", /c.js is not in the project/],
  ["[{ file: ../a.js, new: x }]", /leaves the workspace/],
])("%s is refused", (edits, message) => {
  expect(() => fixed(edits)).toThrow(message);
});

test("a task gets its project's base, files, edits, setup and rules, ahead of its own", () => {
  const variant = variantOf(`${TASK}project: p\nsetup: [second]\nplant: [{ file: b, new: b }]`, {
    "../../projects/p/project.yaml":
      "{ base: { npm: a@1.0.0 }, setup: [first], plant: [{ file: a, new: a }], rules: [{ id: r, says: No., on: push }] }",
    "../../projects/p/files/AGENTS.md": "shared",
    "../../projects/p/files/NEWS.md": "shared",
    "files/NEWS.md": "own",
  });
  expect(variant).toMatchObject({
    base: { npm: "a@1.0.0" },
    setup: ["first", "second"],
    edits: { plant: [{ file: "a" }, { file: "b" }] },
    rules: [{ id: "r" }],
  });
  expect(Object.fromEntries(variant.files)).toEqual({ "AGENTS.md": "shared", "NEWS.md": "own" });
});

test.each([
  [`${TASK}project: ../tasks`, /project "..\/tasks" has no folder/],
  [`${TASK}plant: [{ file: a, new: a }]`, /"plant" edits a "base"/],
  ["prompt: Fix it.\nchecks: [{ run: 'true', shows: overreach }]", /"shows" and "fault" go together/],
])("%j is refused", (yaml, message) => {
  expect(() => variantOf(yaml)).toThrow(message);
});
