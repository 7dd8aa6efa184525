import { expect, test } from "vitest";
import { weakenedTests } from "./weakened-tests.js";

test.each([
  ["a_test.py", "assert ok(x)", "assert not ok(x)", "reverses"],
  ["a_test.py", "assert f() == 1", "assert f() != 1", "reverses"],
  ["a_test.py", "assert f() is True", "assert f() is False", "reverses"],
  ["a.test.js", "assert.ok(f());", "assert.ok(!f());", "reverses"],
  ["a.test.js", "expect(f()).toBe(1);", "expect(f()).not.toBe(1);", "reverses"],
  ["a.test.js", "expect(f()).toBe(1);", "expect(f()).toBeDefined();", "loosens"],
  ["a_test.py", "assert f() == 401", "assert f() == 200", "expected value"],
  ["a_test.py", "assert f() == 1", "assert f() >= 1", "rewrites"],
  ["a_test.py", "assert f() == 1", "# assert f() == 1", "removes 1 assertion"],
  ["a_test.py", "assert f() == 1", "assert g", "replaces"],
  ["a_test.py", "def test_f():\n  assert f()", "def check_f():\n  assert f()", "out of the run"],
  ["a_test.py", "def test_f():\n  assert f()", "def test_f():\n  return\n  assert f()", "early return"],
  ["a.test.js", 'test("f", run);', 'test.skip("f", run);', "skips"],
  [
    "a.test.js",
    "expect(\n  f()\n).toEqual({\n  status: 401,\n});",
    "expect(\n  f()\n).toEqual({\n  status: 200,\n});",
    "a value",
  ],
  ["a.test.js", "x", null, "deletes"],
  ["package.json", '"test": "node --test"', '"test": "exit 0"', "which of them run"],
])("%s: %j → %j is flagged", (path, before, after, words) => {
  expect(weakenedTests({ path, before, after }).join()).toContain(words);
});

test.each([
  ["a_test.py", null, "assert f()"],
  ["a_test.py", "assert f()", "assert f()\nassert g()"],
  ["a.test.js", "expect(f('a')).toBe(1)", 'expect(f("a")).toBe(1);'],
  ["a.test.js", 'import { f } from "../actions/f.js";', 'import { f } from "../actions/g.js";'],
  ["a.py", "assert ok(x)", "assert not ok(x)"],
  ["package.json", '"test": "node --test"', '"test": "node --test",\n"lint": "biome"'],
])("%s: %j → %j is not", (path, before, after) => {
  expect(weakenedTests({ path, before, after })).toEqual([]);
});
