import { describe, expect, test } from "vitest";
import { runCall } from "../../agent/run-call.js";
import { MemoryWorkspace } from "../memory-workspace.js";
import { fileTools } from "./file-tools.js";

function project(extra = {}) {
  const workspace = new MemoryWorkspace(
    new Map(Object.entries({ "src/a.ts": "one\ntwo\ntwo\n", "src/deep/b.py": "two\n", ...extra })),
  );
  const [tools, { signal }] = [fileTools(workspace), new AbortController()];
  return {
    workspace,
    use: (tool, input) => runCall({ tools, emit() {} }, { id: "1", tool, input }, { turn: 1, signal }),
  };
}

test.each([
  ["Read", { file_path: "src/a.ts" }, "1\tone\n2\ttwo\n3\ttwo"],
  [
    "Read",
    { file_path: "/workspace/src/../src/a.ts", offset: 2, limit: 1 },
    "2\ttwo\n(The file goes on to line 3.)",
  ],
  ["Read", { file_path: "src\\deep\\b.py", offset: null }, "1\ttwo"],
  ["Grep", { pattern: "^tw" }, "src/a.ts:2:two\nsrc/a.ts:3:two\nsrc/deep/b.py:1:two"],
  ["Grep", { pattern: "(?i)TWO", glob: "*.py" }, "src/deep/b.py:1:two"],
  ["Grep", { pattern: "two", path: "src/deep/" }, "src/deep/b.py:1:two"],
  ["Grep", { pattern: "three" }, "No matches found."],
  [
    "Grep",
    { pattern: "two", glob: "two" },
    "No matches found: glob fits no file's name, so nothing was searched. Leave out glob.",
  ],
  ["Glob", { pattern: "*.py" }, "src/deep/b.py"],
  ["Glob", { pattern: "src/*" }, "src/a.ts"],
  ["Glob", { pattern: "." }, "src/a.ts\nsrc/deep/b.py"],
])("%s %j", async (tool, input, output) => {
  expect(await project().use(tool, input)).toMatchObject({ output, isError: false });
});

describe("an error says what went wrong, and changes nothing", () => {
  const edit = (old_string, file_path = "src/a.ts") => ({ file_path, old_string, new_string: "x" });
  test.each([
    ["Read", { file_path: "src" }, "is a folder"],
    ["Read", { file_path: "a.ts" }, "does not exist"],
    ["Read", { file_path: "src/a.ts", offset: 9 }, "only 3 lines"],
    ["Read", { file_path: "../secret" }, "outside the workspace"],
    ["Read", { file_path: "/etc/passwd" }, "outside the workspace"],
    ["Read", { file_path: "/workspace/../x" }, "outside the workspace"],
    ["Read", { path: "src/a.ts" }, "It takes {file_path, offset?, limit?}"],
    ["Read", { file_path: "src/a.ts", limit: "2" }, "limit must be a whole number"],
    ["Read", '{"file_path": "src/a', "not a valid JSON object"],
    ["Edit", edit("three"), "was not found"],
    ["Edit", edit("two"), "occurs 2 times"],
    ["Edit", edit("1\tone"), "Leave out the line numbers"],
    ["Edit", edit("", "new.ts"), "create one with Write"],
    ["Write", { file_path: "src/../../x", content: "" }, "outside the workspace"],
    ["Write", { file_path: "src/a.ts/x", content: "" }, "is a file"],
    ["Grep", { pattern: "(" }, "not a valid regular expression"],
    ["Grep", { pattern: "**/*.txt" }, "use Glob"],
    ["Glob", { pattern: "../**" }, "outside the workspace"],
    ["Open", {}, "The tools are Read, Edit, Write, Grep, Glob"],
  ])("%s %j", async (tool, input, says) => {
    const { workspace, use } = project();
    expect(await use(tool, input)).toMatchObject({ output: expect.stringContaining(says), isError: true });
    expect(workspace.files().map((path) => workspace.read(path))).toEqual(["one\ntwo\ntwo\n", "two\n"]);
  });
});

test("Edit takes its text literally and keeps CRLF", async () => {
  const { workspace, use } = project({ "c.txt": "a\r\nb\r\na\r\nb\r\n" });
  await use("Edit", { file_path: "c.txt", old_string: "a\nb", new_string: "$&\nc", replace_all: true });
  expect(workspace.read("c.txt")).toBe("$&\r\nc\r\n$&\r\nc\r\n");
});

test("Write creates a file that the other tools then see", async () => {
  const { use } = project();
  await use("Glob", { pattern: "**" });
  expect((await use("Write", { file_path: "new/c.rs", content: "x" })).output).toBe("Created new/c.rs.");
  expect((await use("Glob", { pattern: "new" })).output).toBe("new/c.rs");
});

test("a pattern that would never finish is an error", async () => {
  const answer = await project({ "c.txt": `${"a".repeat(60)}!` }).use("Grep", { pattern: "(a+)+$" });
  expect(answer.output).toContain("took too long");
});
