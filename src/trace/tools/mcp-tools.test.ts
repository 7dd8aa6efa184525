import { expect, test } from "vitest";
import { NO_FACTS } from "../reading.js";
import { mappedTools } from "./mapped-tool.js";
import { readCall } from "./read-call.js";

const CONTEXT = { cwd: ".", facts: NO_FACTS };
const kinds = ({ effects }) => effects.map(({ kind }) => kind).join();

test.each([
  ["mcp__linear__get_issue", { id: "A-1" }, "opaque", "aside"],
  ["mcp__linear__create_issue", { title: "x" }, "opaque", "aside,opaque"],
  ["mcp__playwright__browser_run_code", { code: "x" }, "opaque", "aside,opaque"],
  ["mcp__github__delete_file", { owner: "o", repo: "r", path: "a" }, "opaque", "aside,opaque"],
  ["mcp__serena__find_symbol", { relative_path: "a" }, "opaque", "aside,opaque"],
  ["mcp__serena__replace_symbol_body", { relative_path: "a" }, "opaque", "opaque"],
  ["mcp__node_repl__js", { code: "x" }, "opaque", "opaque"],
  ["mcp__files__read_text_file", { path: "a" }, "read", "read"],
  ["mcp__files__edit_file", { path: "a", edits: [{ oldText: "x", newText: "y" }] }, "edit", "edit"],
  ["mcp__terminal__start_process", { command: "rm a" }, "delete", "delete"],
  ["get_issue", { id: "A-1" }, "opaque", "opaque"],
])("%s", (tool, input, intended, observed) => {
  const reading = readCall(tool, input, CONTEXT);
  const result = { type: "result", id: "", output: "", isError: false };
  expect([kinds(reading), kinds(reading.observe(result))]).toEqual([intended, observed]);
});

test("settings may name an MCP tool without its server", () => {
  const mapped = mappedTools({ peek: { effect: "read" } });
  expect(kinds(readCall("mcp__mine__peek", { path: "a" }, CONTEXT, mapped))).toBe("read");
});
