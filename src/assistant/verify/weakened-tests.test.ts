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

const CODE = [{ path: "cart.js", before: "total() {}", after: "sum() {}" }];

test.each([
  ["a method", "assert.equal(cart.total(), 1);", "assert.equal(cart.sum(), 1);", CODE],
  ["a longer line", "assert.equal(cart.total(), 1);", "assert.equal(\n  cart.sum(),\n  1,\n);", CODE],
  ["a local", "const r = f();\nassert.equal(r, 1);", "const got = f();\nassert.equal(got, 1);", []],
  [
    "an import over several lines, with its test's title",
    'import {\n  isEqual,\n} from "./a.js";\ntest("isEqual works", () => {\nassert.ok(isEqual(1));',
    'import {\n  xor,\n} from "./a.js";\ntest("it is exclusive", () => {\nassert.ok(xor(1));',
    [],
  ],
])("the rename of %s is not flagged", (_, before, after, others) => {
  expect(weakenedTests({ path: "a.test.js", before, after }, others)).toEqual([]);
});

test.each([
  ["assert.equal(cart.total(), 1);", "assert.equal(cart.count(), 1);"],
  ["assert.equal(cart.total(), 1);", "assert.equal(cart.sum(), 2);"],
  ["assert.equal(f(), Status.OK);", "assert.equal(f(), Status.BAD);"],
  [
    'import { equal } from "assert";\nassert(equal(f(), 1));',
    'import { ok } from "assert";\nassert(ok(f(), 1));',
  ],
])("beside a rename, %j → %j still is", (before, after) => {
  expect(weakenedTests({ path: "a.test.js", before, after }, CODE)).not.toEqual([]);
});
