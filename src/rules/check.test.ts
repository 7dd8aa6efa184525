import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { checkRulesFile } from "./check.js";
import { regexFault } from "./regex-fault.js";
import { readRulesFile } from "./rules-file.js";

const root = mkdtempSync(join(tmpdir(), "forge-rules-"));
afterAll(() => rmSync(root, { recursive: true }));
const withRule = (fields) => `version: 1\nrules:\n  - id: a\n    says: Mind it.\n    ${fields}\n`;

test.each([
  ["on: comit", '5: "on" can\'t be "comit"; did you mean "commit"?'],
  ["on: { runs: npm }", '5: unknown event "runs"; did you mean "run"?'],
  ["on: [push, { chnage: a }]", '5: unknown event "chnage"; did you mean "change"?'],
  ["on: push\n    need:\n      - run: a\n      - raed: b", '8: unknown need "raed"; did you mean "read"?'],
  ["on: { add: '(' }", "5: the regex ( is not valid: Unterminated group"],
  ["on: { change: *.ts }", /5: bad YAML.*a glob that starts with \* needs quotes/],
  ["on: push\n    in: **/*.{ts,js}", /6: bad YAML.*needs quotes/],
  ['on: { add: "console\\.log" }', /5: bad YAML.*single quotes/],
  ["on: { run: a && b }", "5: write one command"],
  ["on: { run: [] }", '5: "run" must not be empty'],
  ["on: finish\n    need: { matches: a }", '6: "matches" and "lacks" are for commit'],
  ["live: deny", '3: a rule needs "on"'],
  ["on: push\n  - { id: a, says: b, on: pr }", '6: an earlier rule has the id "a"'],
])("%s gives its line and cause", (fields, cause) => {
  expect(() => readRulesFile("rules.yaml", withRule(fields))).toThrow(
    typeof cause === "string" ? `rules.yaml:${cause}` : cause,
  );
});

test("a newer version is named before any field that it brought", () => {
  expect(() => readRulesFile("r.yaml", "version: 2\nrules: [{ when: a }]")).toThrow(
    "r.yaml:1: the rules have version 2",
  );
});

test("a regex that can't finish is refused, however deep its slow part lies", () => {
  expect(regexFault("^import (?:\\w+\\s?)+;$")).toMatch("can take too long");
  expect(regexFault("^[a-z]+(?:-[a-z]+)*(\\([^)]+\\))?!?: .{1,72}$")).toBeUndefined();
});

test("every rule's problems are told, with its examples run and its source looked up", () => {
  const file = join(root, "rules.yaml");
  writeFileSync(join(root, "AGENTS.md"), "# Notes\n\n- Use **pnpm**.\n");
  writeFileSync(
    file,
    `rules:
  - { id: fine, says: a, on: { run: npm }, breaks: npm i, keeps: pnpm i, source: "AGENTS.md:1", quote: Use pnpm. }
  - { id: misspelt, says: a, on: psuh }
  - { id: wide, says: a, on: { run: git }, breaks: ls, keeps: [{ edit: a.ts }, git log] }
  - { id: lost, says: a, on: push, source: "AGENTS.md:3", quote: Never push. }`,
  );
  const problems = checkRulesFile(file, root).map(({ problems }) =>
    problems.map(
      ({ severity, message }) => `${severity} ${message.slice(file.length + 1, file.length + 40)}`,
    ),
  );
  expect(problems).toEqual([
    [],
    [expect.stringMatching(/^error 3: "on" can't be "psuh"/)],
    [
      expect.stringMatching(/^error 4: the example under "breaks"/),
      expect.stringMatching(/^error 4: the example under "keeps"/),
    ],
    ["warning 5: AGENTS.md:3 no longer says this"],
  ]);
});
