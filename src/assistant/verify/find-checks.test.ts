import { expect, test } from "vitest";
import { projectFolder } from "../../../test/support/project-folder.js";
import { findChecks } from "./find-checks.js";
import { runTests } from "./run-tests.js";

const script = (text) => ({ "package.json": JSON.stringify({ scripts: { test: text } }) });
const make = { Makefile: "test: build\n\t./run\n" };

test.each([
  [script("vitest"), ["npm test"]],
  [{ ...script("jest"), "pnpm-lock.yaml": "" }, ["pnpm test"]],
  [{ ...script("jest"), "bun.lock": "" }, ["bun run test"]],
  [script('echo "Error: no test specified" && exit 1'), []],
  [{ "package.json": '{"devDependencies": {"vitest": "4"}}' }, ["vitest run"]],
  [{ "package.json": "{not json" }, []],
  [{ "my test/a.test.mjs": "import 'node:test'" }, ["node --test 'my test/a.test.mjs'"]],
  [{ "auth_test.py": "import unittest" }, ["python3 -m unittest auth_test.py"]],
  [{ "auth_test.py": "import unittest\ndef test_a(): pass" }, [expect.stringContaining("pytest")]],
  [
    { "pytest.ini": "", "venv/pyvenv.cfg": "", "venv/bin/python": "" },
    [expect.stringMatching(/^venv\/bin\/python /)],
  ],
  [{ ...make, "test_a.py": "" }, ["make test"]],
  [{ ...make, ...script("jest"), "go.mod": "" }, ["npm test", "go test ./..."]],
  [{ "build.gradle": "", "src/main/A.java": "" }, []],
])("finds in %j", (files, commands) => {
  expect(findChecks(projectFolder(files)).map(({ command }) => command)).toEqual(commands);
});

test("a name reaches the runner as one literal word", () => {
  const [check] = findChecks(projectFolder(script("tsc && vitest run")));
  expect(check.filtered({ paths: [], name: "a (b); c" })).toBe(
    "npm test -- '--testNamePattern=a \\(b\\); c'",
  );
});

test.each(["--update", "@options", "a\nb", "a.py::-p"])("refuses the filter %j", async (filter) => {
  const root = projectFolder({ ...script("echo ran"), "a.py": "" });
  expect(await runTests(root, { filter })).toMatchObject({ kind: "none", outcome: "unknown", output: "" });
});
