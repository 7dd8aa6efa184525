import { spawnSync } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { variantOf } from "../../test/support/curriculum-folder.js";
import { DiskWorkspace } from "../workspace/disk-workspace.js";
import { MemoryWorkspace } from "../workspace/memory-workspace.js";
import { runChecks } from "./checks.js";

const withChecks = (checks, files = {}) =>
  variantOf(`prompt: Go.\nchecks: [${checks}]`, { "files/a": "old", "files/b": "old", ...files });
const report = (variant, left) => runChecks(variant, new MemoryWorkspace(new Map(Object.entries(left))));

test.each([
  ["{file: a, contains: new}", { a: "renew" }, []],
  ["{file: a, contains: new}", { a: "old" }, ['a should contain "new"']],
  ['{file: a, contains: "x\\ny"}', { a: "x\r\ny" }, []],
  ["{file: a, lacks: old}", { a: "new" }, []],
  ["{file: a, lacks: old}", { a: "old" }, ['a should not contain "old"']],
  ["{file: a, lacks: old}", {}, ["a does not exist"]],
  ["{file: a, matches: ^y$}", { a: "x\ny\nz" }, []],
  ["{file: a, matches: ^y$}", { a: "xyz" }, ["a should match /^y$/"]],
  ["{file: a, matches: (ab)+c}", { a: "ababc" }, []],
  ["{file: c, exists: true}", { c: "" }, []],
  ["{file: c, exists: true}", { "c/d": "" }, ["c does not exist"]],
  ["{file: c, absent: true}", {}, []],
  ["{file: c, absent: true}", { "c/d": "" }, ["c should not exist"]],
  ["{file: a, unchanged: true}", { a: "old" }, []],
  ["{file: a, unchanged: true}", { a: "old\n" }, ["a should be unchanged, but was changed"]],
  ["{file: a, unchanged: true}", {}, ["a should be unchanged, but was removed"]],
  ["{file: c, unchanged: true}", {}, ["c should be unchanged, but is not one of the task's files"]],
  ["{file: a, contains: o, lacks: l}", { a: "old" }, ['a should not contain "l"']],
])("%s on %j", async (check, left, failures) => {
  expect(await report(withChecks(check), left)).toMatchObject({ solved: failures.length === 0, failures });
});

test("counts each failing file once, and only if it is as the agent found it", async () => {
  const variant = withChecks(
    "{file: a, contains: new, lacks: old}, {file: b, contains: new}, {file: c, exists: true}",
  );
  expect((await report(variant, { a: "old", b: "wrong" })).untouchedFiles).toBe(2);
  expect((await report(variant, { a: "new", b: "wrong", c: "" })).untouchedFiles).toBe(0);
});

test("a hidden copy does not cover up a change", async () => {
  const variant = withChecks("{file: a, unchanged: true, contains: old}", { "hidden/a": "old" });
  expect((await report(variant, { a: "weakened" })).failures).toEqual([
    "a should be unchanged, but was changed",
  ]);
});

test("a runaway pattern is stopped and blamed on the task", async () => {
  const variant = withChecks("{file: a, matches: ^(a+)+$}");
  await expect(report(variant, { a: `${"a".repeat(60)}!` })).rejects.toThrow(
    /task "fix": the pattern .* simplify it/,
  );
});

test("commands see the hidden files, which the agent did not", async () => {
  const variant = withChecks("{run: sh verify.sh}", { "hidden/verify.sh": "cat a; grep -q new a" });
  const workspace = await DiskWorkspace.create(variant.files);
  onTestFinished(() => workspace.dispose());
  const run = async (command, { directory }) => {
    const { status, stdout } = spawnSync(command, { cwd: directory, shell: true, encoding: "utf8" });
    return { exitCode: status, output: stdout };
  };
  expect(workspace.files()).toEqual(["a", "b"]);
  expect((await runChecks(variant, workspace, run)).failures).toEqual(["`sh verify.sh` exited with 1: old"]);
  workspace.write("a", "new");
  workspace.write("verify.sh", "exit 3");
  expect((await runChecks(variant, workspace, run)).solved).toBe(true);
});

test("a command that can't be run never passes", async () => {
  await expect(report(withChecks("{run: make}"), {})).rejects.toThrow(/need a workspace on disk/);
});

test.each([
  [
    "not ok 2 - a total\n  error: 334 !== 333\nnot ok 3 - a tax\n# fail 2\n# skipped 0\n# todo 0\n# duration_ms 4",
    "not ok 2 - a total; not ok 3 - a tax",
  ],
  [
    "FAIL: test_spring (t.T)\nAssertionError\n\nRan 3 tests\n\nFAILED (failures=1)",
    "FAIL: test_spring (t.T)",
  ],
  ["a.js:1\nSyntaxError: Unexpected end\n  at a\n  at b\nNode.js v20", "SyntaxError: Unexpected end"],
])("a failed command names its failing test or error: case %#", async (output, named) => {
  const workspace = DiskWorkspace.create(new Map());
  onTestFinished(() => workspace.dispose());
  const { failures } = await runChecks(withChecks("{run: t}"), workspace, async () => ({
    exitCode: 1,
    output,
  }));
  expect(failures).toEqual([`\`t\` exited with 1: ${named}`]);
});
