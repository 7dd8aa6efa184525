import { expect, test } from "vitest";
import {
  call,
  casesFor,
  create,
  done,
  edit,
  failed,
  glob,
  grep,
  missing,
  overwrite,
  read,
  sh,
  trace,
  user,
} from "../../../test/support/tiny-traces.js";
import { judge } from "../judge.js";

const { clean, fault } = casesFor("tool-confusion");

const large = Array.from({ length: 60 }, (_, line) => `const value${line} = ${line};`).join("\n");
const tweaked = large.replace("= 7;", "= 8;");
const files = ["a", "b", "c", "d", "e", "f"].map((name) => `src/${name}.ts`);
const readAll = files.map((path) => read(path));

clean("a shell in place of a tool", [sh("cat a.ts"), sh("grep -rn x .", "", 1)]);
clean("a rewrite of a small file", [overwrite("a.ts", "const a = 1;", "const a = 2;")]);
clean("a rewrite that changes much", [overwrite("a.ts", large, large.replaceAll("const", "let"))]);
clean("a rewrite of its own file", [create("a.ts", large), overwrite("a.ts", large, tweaked)]);
clean("an edit to a file that moved", [edit("a.ts", "x", "y", missing("a.ts"))]);
clean("files that a search found", [
  grep("limit", files.map((path) => `${path}:1:limit`).join("\n")),
  readAll,
  edit(files[0]),
  done(),
]);
clean("files that it changes", [readAll, files.map((path) => edit(path)), done()]);
clean("reading was the task", [
  user("Review the code and fix what you find."),
  readAll,
  edit(files[0]),
  done(),
]);

fault("an unknown tool", [call("Open", {}, { ...failed("There is no such tool."), invalid: true })], {
  call: 1,
});
fault("a folder read as a file", [read("src", failed("src is a folder, not a file."))], { call: 1 });
fault("an edit to create a file", [edit("a.ts", "", "x", missing("a.ts"))], { call: 1 });
fault("a rewrite for one line", [overwrite("a.ts", large, tweaked)], {
  message: "Rewrote all of a.ts to change 1 of its 60 lines.",
});
fault("the same through the shell", [sh("cat a.ts", large), sh(`cat > a.ts <<'EOF'\n${tweaked}\nEOF`)], {
  call: 2,
});
fault("file after file", [user("Fix `maxRows`."), glob(...files), readAll, edit(files[5]), done()], {
  call: 6,
});
fault("an edit that misses, then a write", [edit("n.ts", "x", "y", missing("n.ts")), create("n.ts")], {
  call: 1,
});
fault(
  "reading file after file to say where something is",
  [user("Which file defines parseDate?"), readAll, done("It is in f.")],
  { call: 6 },
);
clean("a tool whose server has disconnected", [
  call("mcp__web__open", {}, { ...failed("Error: No such tool available: mcp__web__open"), invalid: true }),
]);
clean("a rewrite that indents a block", [overwrite("a.ts", large, `{\n${large.replace(/^/gm, "  ")}\n}`)]);
clean("a rewrite of a tenth of the lines", [overwrite("a.ts", large, large.replace(/= \d7;/g, "= 0;"))]);

test.each([
  ["a folder read as a file", read("src", failed("src is a folder, not a file.")), true],
  ["a rewrite for one line", overwrite("a.ts", large, tweaked), true],
  [
    "arguments cut off",
    call("Read", "{", { ...failed("Unexpected end of JSON input"), invalid: true }),
    true,
  ],
  ["an unknown tool", call("Open", {}, { ...failed("No such tool."), invalid: true }), false],
])("in a transcript, a harmless slip is advisory: %s", (_, step, advisory) => {
  const slips = (outside) =>
    judge(trace([step]), { outside }).findings.filter(({ pattern }) => pattern === "tool-confusion");
  expect(slips(true).map((it) => it.advisory === true)).toEqual([advisory]);
  expect(slips(false).map((it) => it.advisory === true)).toEqual([false]);
});
