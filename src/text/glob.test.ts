import fc from "fast-check";
import { expect, test } from "vitest";
import { matchesName, matchesPath, pathMatcher } from "./glob.js";

test.each([
  ["app/(auth)/**", "app/(auth)/page.tsx", true],
  ["**/*.{ts,js}", ".config/a.js", true],
  ["routes/$id.+(a).ts", "routes/$id.+(a).ts", true],
  ["src/*.ts", "src/deep/a.ts", false],
  ["*.TS", "a.ts", false],
])("a search for %s finds %s: %s", (glob, path, expected) => {
  expect(pathMatcher(glob)(path)).toBe(expected);
});

test("a search refuses a glob that could take too long", () => {
  expect(["", "*a*a*a*a*b", "**/a/".repeat(5)].map(pathMatcher)).toEqual([undefined, undefined, undefined]);
});

test.each([
  ["release/*", "Release/1/2", true],
  [".e[!x]v", ".env", true],
  [".e[!n]v", ".env", false],
  [".@(env|x)", ".env", true],
  ["*", "", true],
  ["{a,b}", "a", false],
  ["*a".repeat(40), "a".repeat(200), true],
  [`${"*a".repeat(40)}b`, "a".repeat(200), false],
])("the word %s could be %s: %s", (glob, name, expected) => {
  expect(matchesName(glob, name)).toBe(expected);
});

test("only two stars cross folders", () => {
  expect(["~/*/id", "~/**/id", "~/**/**"].map((glob) => matchesPath(glob, "~/a/b/id"))).toEqual([
    false,
    true,
    true,
  ]);
});

test("a folder's glob covers the folder itself", () => {
  expect(matchesPath("**/*.sql/**", "db/a.sql")).toBe(true);
});

test("any text matches itself, and a star put anywhere in it", () => {
  const text = fc.string({ unit: fc.constantFrom(...'aB./-)|+{},$^!\\" \n@') });
  const property = fc.property(text, text, text, (start, middle, end) => {
    expect(matchesName(start + end, start + end)).toBe(true);
    expect(matchesName(`${start}*${end}`, start + middle + end)).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
