import { expect, test } from "vitest";
import { unifiedDiff } from "../../../../src/assistant/files/diff.js";
import { diffLines } from "./diff-lines.js";

test("git's header shrinks to the name and the mode, and lines that look like one stay", () => {
  const header = "diff --git a/q.sql b/q.sql\nnew mode 100755\nindex 1..2\n--- a/q.sql\n+++ b/q.sql\n";
  expect(diffLines(`${header}@@ -5 +7 @@\n--- a/note\r\n+++ b/note`)).toEqual([
    { kind: "file", text: "q.sql" },
    { kind: "hunk", text: "new mode 100755" },
    { kind: "hunk", text: "Line 7" },
    { kind: "removed", sign: "-", text: "-- a/note" },
    { kind: "added", sign: "+", text: "++ b/note" },
  ]);
});

test("files with no header of git's are named, and their lines are told from headers by count", () => {
  const changes = [
    { path: "q.sql", before: "-- a/one\nsame\n", after: "++ b/two\nsame\n" },
    { path: "old.md", before: "x\n", after: null },
    { path: "new.md", before: null, after: "y\n" },
  ];
  const lines = diffLines(changes.map(unifiedDiff).join("").trimEnd()).filter(({ kind }) => kind !== "hunk");
  expect(lines.map(({ kind, text }) => `${kind} ${text}`)).toEqual([
    ...["file q.sql", "removed -- a/one", "added ++ b/two", "kept same"],
    ...["file old.md (deleted)", "removed x", "file new.md (new)", "added y"],
  ]);
});
