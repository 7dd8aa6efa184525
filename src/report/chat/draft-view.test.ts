import fc from "fast-check";
import { expect, test } from "vitest";
import { PLAIN } from "../terminal.js";
import { renderDrafts } from "./draft-view.js";
import { hanging, widthOf } from "./rows.js";

const render = (fields, width = 40) =>
  renderDrafts([{ kind: "edit", tier: 2, title: "Edit a", warnings: [], ...fields }], {
    ...PLAIN,
    width,
  }).slice(1);

test("warnings stand above the diff, and again after a long one", () => {
  const warnings = ["It weakens a test."];
  expect(render({ warnings, diff: "+a\n" })).toEqual(["── Edit a", "Warning: It weakens a test.", "┆ +a"]);
  expect(render({ warnings, diff: "+a\n".repeat(30) }).slice(-2)).toEqual([
    "── Edit a",
    "Warning: It weakens a test.",
  ]);
});

test("a diff hides nothing", () => {
  const diff = "+-----BEGIN PRIVATE KEY-----\n+a\rb\u200b\u2066\x1b[1A\u{e0041}\n+c\r\n";
  expect(render({ diff }, 80).slice(1)).toEqual([
    "┆ +-----BEGIN PRIVATE KEY-----",
    "┆ +a<U+000D>b<U+200B><U+2066><U+001B>[1A<U+E0041>",
    "┆ +c<U+000D>",
  ]);
  expect(render({ diff: "--- a/a\n-a\r\n+b\r\n" }).slice(2)).toEqual(["┆ -a", "┆ +b"]);
});

test("a padded line, a title or a command can't start a row of its own", () => {
  expect(render({ diff: `+${" ".repeat(36)}Apply? [y/N]` }).at(-1)).toBe("↪ Apply? [y/N]");
  expect(render({ kind: "command", title: "Run\nLeft: x", command: "a\nLeft: x", reason: "" })).toEqual([
    "── Run<U+000A>Left: x",
    "┆ $ a",
    "┆ Left: x",
    "Why ask:",
  ]);
});

test("wrapped text fits, and keeps every word", () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom("a", " ", "漢", "long".repeat(9)), { size: "medium" }), (parts) => {
      const rows = hanging("!! ", parts.join(""), 30);
      expect(Math.max(...rows.map(widthOf))).toBeLessThanOrEqual(30);
      expect(rows.join("").replaceAll(" ", "")).toBe(`!!${parts.join("").replaceAll(" ", "")}`);
    }),
    { seed: 1 },
  );
});
