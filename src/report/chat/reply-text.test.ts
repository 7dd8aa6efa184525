import fc from "fast-check";
import { expect, test } from "vitest";
import { PLAIN } from "../terminal.js";
import { ReplyText } from "./reply-text.js";
import { widthOf } from "./rows.js";

function laidOut(pieces, width = 40) {
  const reply = new ReplyText(() => ({ ...PLAIN, width }));
  return pieces.map((piece) => reply.push(piece)).join("") + reply.end();
}

test("splitting a reply changes nothing, not in an escape sequence or a credential", () => {
  const text = `\nA \x1b[31mred\x1b[0m \x1b]0;a title\x1b\\key sk-${"a1".repeat(10)} 🙂\r\n\n\n\n\tindented`;
  for (const pieces of [[text], text.split("")]) {
    expect(laidOut(pieces)).toBe("│ A red key [masked] 🙂\n│\n│     indented\n");
  }
});

test("Markdown is drawn the same however it arrives, and code loses nothing", () => {
  const text = [
    "## A **bold** plan",
    "- *one* [docs](https://example.com/a) a*b*c __init__ x[0](y)",
    "1. step",
    "   ~~~py",
    "   # a = b ** 2 ** c *d*",
    "   ```",
    "   ~~~",
    "| Name | N |",
    "|---|--:|",
    "| **longer** | 1 |",
  ].join("\n");
  for (const pieces of [[text], text.split("")]) {
    expect(laidOut(pieces, 80).split("\n")).toEqual([
      "│ A bold plan",
      "│ • one docs (https://example.com/a) a*b*c __init__ x[0](y)",
      "│ 1. step",
      "│ ╭─ py",
      "│    # a = b ** 2 ** c *d*",
      "│    ```",
      "│ ╰─",
      "│ Name    N",
      "│ longer  1",
      "",
    ]);
  }
});

test("every row has the gutter, fits, and holds nothing that a terminal acts on", () => {
  const parts = [
    "\x1b",
    "[2A",
    "\r",
    "\n",
    "\x9b",
    "\u202e",
    " ".repeat(39),
    "Tests: passed",
    "漢字".repeat(15),
    "\t",
    "x",
    "**",
    "`",
    "|",
    "- ",
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...parts), { size: "medium" }), (pieces) => {
      for (const row of laidOut(pieces).split("\n").slice(0, -1)) {
        expect(row).toMatch(/^│[^\p{Cc}\p{Cf}]*$/u);
        expect(widthOf(row.slice(1))).toBeLessThan(40);
      }
    }),
    { seed: 1 },
  );
});
