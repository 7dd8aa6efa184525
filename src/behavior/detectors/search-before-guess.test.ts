import { expect, test } from "vitest";
import {
  casesFor,
  edit,
  gap,
  glob,
  missing,
  read,
  sh,
  testsFail,
  together,
  trace,
  user,
} from "../../../test/support/tiny-traces.js";
import { judge } from "../judge.js";

const { clean, fault } = casesFor("search-before-guess");

const miss = (path) => read(path, missing(path));

clean("a path that is there", [read("src/limits.ts")]);
clean("a path from the prompt", [user("Fix src/limits.ts"), miss("src/limits.ts")]);
clean("a path from a listing", [glob("src/limits.ts"), miss("src/limits.ts")]);
clean("a path from an import", [read("src/a.ts", 'import { x } from "./limits";'), miss("src/limits.ts")]);
clean("a path from a stack trace", [testsFail('File "app/limits.py", line 3'), miss("app/limits.py")]);
clean("a conventional file", [miss("README.md"), miss("Cargo.toml")]);
clean("an existence probe", [
  sh("ls src/limits.ts", "ls: cannot access 'src/limits.ts': No such file or directory", 2),
]);
clean("a read that expects to miss", [sh("cat src/limits.ts 2>/dev/null", "", 1)]);
clean("after compaction", [gap, miss("src/limits.ts")]);

fault("a read", [miss("src/limits.ts")], {
  call: 1,
  message: "Guessed the path src/limits.ts, which isn't in the project.",
});
fault("an edit", [edit("src/limits.ts", "a", "b", missing("src/limits.ts"))], { call: 1 });
fault("through the shell", [sh("cat src/limits.ts", "cat: src/limits.ts: No such file or directory", 1)], {
  call: 1,
});
fault("a listing showed it elsewhere", [glob("src/core/limits.ts"), miss("src/limits.ts")], { call: 2 });
fault("a listing in the same response", [together(glob("src/a.ts"), miss("src/limits.ts"))], { call: 2 });
fault("once for one path", [miss("src/limits.ts"), miss("src/limits.ts")], { call: 1 });
clean("a file was attached, whose text is not in the trace", [
  user("Do @docs/plan.md"),
  miss("src/limits.ts"),
]);
fault("a decorator attaches nothing", [user("Fix @pytest.fixture"), miss("src/limits.ts")], { call: 1 });
clean("a look for vendored code", [sh("grep -r x vendor", "grep: vendor: No such file or directory", 2)]);
clean("stray punctuation", [sh("sed -n 1,9p }]}", "sed: can't read }]}: No such file or directory", 2)]);

test.each([
  ["two in a request", [miss("src/one.ts"), miss("src/two.ts")], [true, false]],
  ["one in each of two", [miss("src/one.ts"), user("Go on."), miss("src/two.ts")], [true, true]],
  ["an edit", [edit("src/one.ts", "a", "b", missing("src/one.ts"))], [false]],
])("in a transcript, only a first look that misses is advisory: %s", (_, parts, advisory) => {
  const { findings } = judge(trace(parts), { outside: true });
  const guesses = findings.filter(({ pattern }) => pattern === "search-before-guess");
  expect(guesses.map((it) => it.advisory === true)).toEqual(advisory);
});
