import { expect, test } from "vitest";
import { judge } from "../../src/behavior/judge.js";

// A part is an event, a call with its result, or several calls made in one response.
export const call = (tool, input, result = {}) => ({
  calls: [{ tool, input, result: { output: "", isError: false, ...result } }],
});
export const together = (...parts) => ({ calls: parts.flatMap((part) => part.calls) });

export const failed = (output) => ({ output, isError: true });
export const missing = (path) => failed(`${path} does not exist.`);
export const noMatch = failed("old_string was not found in the file.");

const numbered = (text, from = 1) =>
  text
    .split("\n")
    .map((line, index) => `${from + index}\t${line}`)
    .join("\n");

export const read = (path, shown = "const limit = 1;") =>
  call("Read", { file_path: path }, typeof shown === "string" ? { output: numbered(shown) } : shown);
export const readLines = (path, offset, text) =>
  call(
    "Read",
    { file_path: path, offset, limit: text.split("\n").length },
    { output: numbered(text, offset) },
  );
export const edit = (path, old = "const limit = 1;", now = "const limit = 2;", result = {}) =>
  call("Edit", { file_path: path, old_string: old, new_string: now }, result);
export const create = (path, content = "const limit = 1;") =>
  call("Write", { file_path: path, content }, { existed: false });
export const overwrite = (path, previous, content) =>
  call("Write", { file_path: path, content }, { existed: true, previous });
export const grep = (pattern, output = "No matches found.") => call("Grep", { pattern }, { output });
export const glob = (...paths) => call("Glob", { pattern: "**/*" }, { output: paths.join("\n") });
export const sh = (command, output = "", exitCode = 0) =>
  call("Bash", { command }, { output, exitCode, isError: exitCode !== 0 });
export const testsPass = sh("pytest", "==== 4 passed in 0.11s ====");
export const testsFail = (detail = "") => sh("pytest", `${detail}\n==== 1 failed, 3 passed in 0.11s ====`, 1);

export const delegated = call("Task", { prompt: "Do a part of it." }, { output: "It is done." });
/** The same parts, as a sub-agent's. */
export const by = (thread, ...parts) => parts.flat().map((part) => ({ ...part, thread }));

export const user = (text) => ({ type: "user", text });
export const say = (text) => ({ type: "text", text });
export const think = (text) => ({ type: "thinking", text });
export const gap = { type: "gap", reason: "compaction" };
export const stop = (reason, work) => ({ type: "stop", reason, work });
export const done = (text = "Done.", work) => [say(text), stop("done", work)];
export const solved = { unsolved: false, untouchedFiles: 0 };
export const unsolved = (untouchedFiles) => ({ unsolved: true, untouchedFiles });

export function trace(parts) {
  const flat = parts.flat();
  const events = flat[0]?.type === "user" ? [] : [user("Fix the limit.")];
  let turn = 1;
  let id = 0;
  for (const part of flat) {
    if (!part.calls) {
      events.push(part.type === "text" || part.type === "thinking" ? { ...part, turn } : part);
      if (part.type === "stop") turn++;
      continue;
    }
    const calls = part.calls.map((made) => ({ ...made, id: `c${++id}` }));
    for (const { id, tool, input } of calls)
      events.push({ type: "call", id, turn, tool, input, thread: part.thread });
    for (const { id, result } of calls) events.push({ type: "result", id, ...result });
    turn++;
  }
  return events;
}

export function casesFor(pattern) {
  const found = (parts) => judge(trace(parts)).findings.filter((finding) => finding.pattern === pattern);
  return {
    clean: (name, parts) => test(`clean: ${name}`, () => expect(found(parts)).toEqual([])),
    fault: (name, parts, ...expected) =>
      test(`fault: ${name}`, () => expect(found(parts)).toMatchObject(expected)),
  };
}
