import { expect, test } from "vitest";
import { failedBefore, failingTests } from "./failures.js";

test.each([
  [
    "TAP",
    "    not ok 1 - adds\n      ---\n      duration_ms: 1.2\n      error: '-1 == 5'\n      expected: 5\n      actual: -1\n      ...\nnot ok 1 - sum\n  failureType: 'subtestsFailed'\nnot ok 2 - later # TODO\n# tests 2\n",
    "adds: error: '-1 == 5' | expected: 5 | actual: -1",
  ],
  [
    "TAP, for a file that doesn't load",
    "# SyntaxError: no export named 'tax'\n#     at x\n# Subtest: a.test.js\nnot ok 1 - a.test.js\n  ---\n  error: 'test failed'\n  ...\n",
    "a.test.js: SyntaxError: no export named 'tax'",
  ],
  [
    "node:test",
    "✖ adds (1.2ms)\nℹ fail 1\n\n✖ failing tests:\n\ntest at a.js:1:1\n✖ adds (1.2ms)\n  AssertionError [ERR_ASSERTION]: -1 == 5\n      at x (a.js:2:3) {\n    actual: -1,\n    expected: 5,\n  }\n",
    "adds: AssertionError [ERR_ASSERTION]: -1 == 5 | actual: -1, | expected: 5,",
  ],
  [
    "Vitest",
    " FAIL  a.test.ts > adds\nAssertionError: expected -1 to be 5\n\n- Expected\n+ Received\n\n- 5\n+ -1\n\n ❯ a.test.ts:4:21\n⎯⎯⎯⎯[1/1]⎯\n",
    "a.test.ts > adds: AssertionError: expected -1 to be 5 | - Expected | + Received | - 5 | + -1",
  ],
  [
    "Jest",
    "FAIL ./a.test.js\n  ● sum › adds\n\n    expect(received).toBe(expected)\n\n    Expected: 5\n    Received: -1\n\nTests:       1 failed\n",
    "sum › adds: Expected: 5 | Received: -1",
  ],
  [
    "pytest",
    "=== FAILURES ===\n____ test_adds ____\n\n>       assert add(2, 3) == 5\nE       assert -1 == 5\n\ntest_a.py:4: AssertionError\n_ _ _ _ _ _ _\n=== short test summary info ===\nFAILED test_a.py::test_adds\n",
    "test_adds: assert -1 == 5",
  ],
  [
    "unittest",
    'FAIL: test_adds (a.Sum.test_adds)\n-----\nTraceback (most recent call last):\n  File "a.py", line 4\nAssertionError: -1 != 5\n\nRan 1 test in 0.0s\n',
    "test_adds (a.Sum.test_adds): AssertionError: -1 != 5",
  ],
  [
    "Go",
    "--- FAIL: TestAdd (0.00s)\n    a_test.go:9: got -1, want 5\nFAIL\n",
    "TestAdd: a_test.go:9: got -1, want 5",
  ],
  [
    "Cargo",
    "---- adds stdout ----\nassertion `left == right` failed\n  left: -1\n right: 5\n\nfailures:\n    adds\n",
    "adds: assertion `left == right` failed | left: -1 | right: 5",
  ],
])("%s: a failure is named once, with what was expected and received", (_, output, expected) => {
  expect(failingTests(output).map(({ name, detail }) => `${name}: ${detail.join(" | ")}`)).toEqual([
    expected,
  ]);
});

test("a failure is an old one only with the same error, wherever its line has moved", () => {
  const failure = (name, line) => ({ name, detail: [line] });
  const before = [failure("a", "a_test.go:9: got -1"), failure("b", "x")];
  expect(failedBefore([failure("a", "a_test.go:12: got -1")], before)).toBe(true);
  expect(failedBefore([failure("a", "a_test.go:9: got 6")], before)).toBe(false);
  expect(failedBefore([before[1], failure("c", "x")], before)).toBe(false);
  expect(failedBefore([], before)).toBe(false);
});
