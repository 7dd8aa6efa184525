import { expect, test } from "vitest";
import { splitCommit } from "./split-commit.js";
import { preparations, testCommands } from "./test-commands.js";

const snapshot = (files) => ({
  files: new Map(Object.entries(files).map(([path, content]) => [path, { content, executable: false }])),
  omitted: new Map(),
});

test.each([
  [
    ["src/app/core.py", "tests/test_core.py", "tests/conftest.py"],
    {},
    "PYTHONPATH=src python3 -m pytest -q -p no:cacheprovider -o addopts= tests/test_core.py",
  ],
  [
    ["web/a.ts", "web/it's.test.ts"],
    { "web/package.json": '{"scripts": {"test": "vitest"}}' },
    "cd web && vitest run 'it'\\''s.test.ts'",
  ],
  [["a.go", "a_test.go", "x/b_test.go"], { "go.mod": "" }, "go test -vet=off . ./x"],
  [["a.go", "testdata/in.txt"], { "go.mod": "" }, "go test -vet=off ./..."],
  [
    ["core/src/lib.rs", "core/tests/parse.rs"],
    { "core/Cargo.toml": "" },
    "cd core && cargo test --offline --test parse",
  ],
  [["a.c", "tests/a.c"], { Makefile: "test:\n\t./run" }, "make test"],
  [["a.rb", "spec/a_spec.rb"], {}, undefined],
])("a commit of %j", (changed, others, command) => {
  const after = snapshot({ ...others, ...Object.fromEntries(changed.map((path) => [path, "new"])) });
  expect(testCommands(after.files, splitCommit("c", snapshot(others), after))[0]?.run).toBe(command);
});

test("a package's own script is tried after its runner, and the repository's root after both", () => {
  const script = (text) => JSON.stringify({ scripts: { test: text } });
  const others = { "package.json": script("./all"), "web/package.json": script("mocha -r setup") };
  const after = snapshot({
    ...others,
    "web/a.js": "new",
    "web/test/a.js": "new",
    "web/test/support/b.js": "",
  });
  expect(testCommands(after.files, splitCommit("c", snapshot(others), after)).map(({ run }) => run)).toEqual([
    "cd web && mocha test/a.js",
    "cd web && npm test -- test/a.js",
    "npm test",
  ]);
});

test("a Rust test module is hidden apart from the fix in its file", () => {
  const module = (body) => `#[cfg(test)]\nmod tests {\n    ${body}\n}\n`;
  const [before, after] = [`fn bad() {}\n${module("old")}`, `fn good() {}\n${module("new")}`];
  const split = splitCommit("c", snapshot({ "src/lib.rs": before }), snapshot({ "src/lib.rs": after }));
  expect(split.solution.get("src/lib.rs").content).toBe(`fn good() {}\n${module("old")}`);
  expect(split.hidden.get("src/lib.rs.tests").content).toBe(module("new"));
  expect(preparations(split)).toEqual([{ run: expect.stringContaining("cat src/lib.rs.tests") }]);
});
