import { expect, test } from "vitest";
import { wrappedResult } from "./wrapped-results.js";

test.each([
  ['{"output": "boom", "exit_code": 2, "error": null}', { output: "boom", exitCode: 2, isError: true }],
  [
    '{"total_count": 1, "matches": [{"path": "a.py", "line": 3, "content": "x"}]}',
    { output: "a.py:3:x", isError: false },
  ],
  ['{"total_count": 0}', { output: "No matches found" }],
  [
    '{"error": "Not found", "title": "Page"}',
    { output: '{"error": "Not found", "title": "Page"}', isError: undefined },
  ],
  ["boom\n(Command exited with code 3)", { output: "boom", exitCode: 3 }],
  ["Exit code: 1\nWall time: 0 seconds\nOutput:\nboom", { output: "boom", exitCode: 1 }],
  ["<returncode>1</returncode>\n<output>\nboom</output>", { output: "boom", exitCode: 1 }],
  ["Error: Unknown tool: reed", { invalid: true }],
])("%j", (text, expected) => {
  expect(wrappedResult(text, undefined)).toMatchObject(expected);
});
