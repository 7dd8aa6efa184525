import fc from "fast-check";
import { expect, test } from "vitest";
import { replaceText } from "./replace-text.js";

const lines = fc.array(fc.constantFrom("a", "b", "\n", "\r\n")).map((parts) => parts.join(""));
const plain = (text) => text.replaceAll("\r\n", "\n");

test("with mixed line endings, the text is as asked and the rest is untouched", () => {
  const property = fc.property(lines, lines, lines, lines, (head, old, fresh, tail) => {
    const edit = { old_string: `<${plain(old)}>`, new_string: `<${plain(fresh)}!>` };
    const { text } = replaceText("f", `${head}<${old}>${tail}`, edit);
    expect(plain(text)).toBe(plain(`${head}<${fresh}!>${tail}`));
    expect(text.startsWith(head) && text.endsWith(tail)).toBe(true);
  });
  fc.assert(property, { seed: 1 });
});

test("each of many replacements takes the ending of its own line", () => {
  const edit = { old_string: "x", new_string: "1\n2", replace_all: true };
  expect(replaceText("f", "x\r\nx\nx\r\nx", edit)).toEqual({
    text: "1\r\n2\r\n1\n2\n1\r\n2\r\n1\r\n2",
    count: 4,
  });
});

test("hits that overlap are two, and only a tool that has replace_all is told of it", () => {
  const edit = { old_string: "aa", new_string: "b" };
  expect(() => replaceText("f", "aaa", edit)).toThrow(/occurs 2 times.*pick one\.$/);
  expect(() => replaceText("f", "aaa", { ...edit, replace_all: false })).toThrow("set replace_all");
});

test("refuses to grow past the limit", () => {
  const edit = { old_string: "a", new_string: "bbb", replace_all: true };
  expect(() => replaceText("f", "aaaa", edit, 10)).toThrow("past the limit of 10 characters");
});
