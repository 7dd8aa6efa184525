import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { committedFolder, projectFolder } from "../../../test/support/project-folder.js";
import { searchCode } from "./search-code.js";

const search = async (files, query) => (await searchCode(projectFolder(files), query)).output;

test.each([
  ["in git", committedFolder],
  ["outside git", projectFolder],
])("leaves out what is ignored, secret, binary or behind a link, %s", async (_, folder) => {
  const left = ["a.log", "out/a", "src/gen", ".env", "conf/live", "node_modules/a/b.js"];
  const root = folder({
    ...Object.fromEntries([...left, "src/keep.log", ".env.example"].map((path) => [path, "needle"])),
    ".gitignore": "*.log\nout/\n",
    "src/.gitignore": "gen\n!keep.log\n",
    binary: "abc\0needle",
  });
  symlinkSync(projectFolder({ a: "needle" }), join(root, "outside"));
  symlinkSync(".env", join(root, "notes"));
  symlinkSync("conf/live", join(root, ".env.local"));
  expect((await searchCode(root, "needle")).output).toBe(".env.example:1:needle\nsrc/keep.log:1:needle");
});

test.each([
  ["f(", "a:1:f(x[0])"],
  ["x[0]", "a:1:f(x[0])"],
  ["a || b", "a:3:a || b"],
  ["^T\\w+$", "a:4:Total"],
  ["total", "a:4:Total"],
  ["TOTAL", "No matches found"],
])("finds %j", async (query, expected) => {
  expect(await search({ a: "f(x[0])\r\n\r\na || b\r\nTotal\r\n" }, query)).toBe(expected);
});

test("finds files by name, and text in UTF-16", async () => {
  const root = projectFolder({ "auth_test.py": "" });
  writeFileSync(join(root, "b"), Buffer.from("\ufeffauth", "utf16le"));
  expect((await searchCode(root, "auth")).output).toBe("b:1:auth\nauth_test.py: (file name)");
});

test("bounds its hits, its lines and its time, and says so", async () => {
  const many = await searchCode(projectFolder({ a: "hit\n".repeat(500) }), "hit");
  expect([many.hits.length, many.truncated]).toEqual([100, true]);
  expect(await search({ a: `${"x".repeat(9000)}hit${"x".repeat(9000)}` }, "hit")).toMatch(
    /^a:1:…x{80}hitx{157}…$/,
  );
  expect(await search({ a: `${"a".repeat(60)}!`, b: "aa" }, "^(a+)+$")).toMatch(
    /^b:1:aa\n.*Skipped a: .*too slow/,
  );
});
