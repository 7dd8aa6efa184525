import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { projectFolder } from "../../test/support/project-folder.js";
import { replaceFile, replaceFileFrom, replacePrivateFile } from "./replace-file.js";

const modeOf = (path) => statSync(path).mode & 0o777;
const text = (...parts) => readFileSync(join(...parts), "utf8");

async function* pieces(content) {
  yield* content;
}

describe.each([
  ["whole", async (path, content) => replaceFile(path, content)],
  ["in pieces", (path, content) => replaceFileFrom(path, pieces(content))],
])("a user's file, written %s", (_, replace) => {
  test("keeps its mode and the link to it", async () => {
    const root = projectFolder({ real: "old" });
    chmodSync(join(root, "real"), 0o751);
    symlinkSync("real", join(root, "link"));
    await replace(join(root, "link"), "new");
    expect([text(root, "real"), modeOf(join(root, "real"))]).toEqual(["new", 0o751]);
    expect(lstatSync(join(root, "link")).isSymbolicLink()).toBe(true);
    expect(readdirSync(root)).toEqual(["link", "real"]);
  });

  test("is made where a link to nothing leads", async () => {
    const root = projectFolder();
    symlinkSync("deep/real", join(root, "link"));
    await replace(join(root, "link"), "new");
    expect(text(root, "deep/real")).toBe("new");
  });
});

test("a write that fails leaves the old file and nothing else", async () => {
  const root = projectFolder({ a: "old" });
  const refuse = () => {
    throw new Error("changed");
  };
  async function* cutShort() {
    yield "ne";
    refuse();
  }
  expect(() => replaceFile(join(root, "a"), "new", { check: refuse })).toThrow(/^changed$/);
  await expect(replaceFileFrom(join(root, "a"), cutShort())).rejects.toThrow("changed");
  expect(() => replaceFile(join(root, "a/b"), "new")).toThrow("can't be written, and is as it was");
  expect([readdirSync(root), text(root, "a")]).toEqual([["a"], "old"]);
});

test("the new file is made in the staging folder, or beside the old where that can't be used", () => {
  const root = projectFolder({ "src/a": "old", "stage/keep": "" });
  const beside = [];
  const check = () => beside.push(readdirSync(join(root, "src")).length - 1);
  for (const folder of ["stage", "missing"])
    replaceFile(join(root, "src/a"), folder, { staging: join(root, folder), check });
  expect([beside, text(root, "src/a")]).toEqual([[0, 1], "missing"]);
});

test("a private record is the user's alone, and follows no link", () => {
  const root = projectFolder({ other: "old" });
  symlinkSync("other", join(root, "link"));
  replacePrivateFile(join(root, "link"), "new");
  replacePrivateFile(join(root, "deep/a"), "new");
  expect([text(root, "other"), text(root, "link")]).toEqual(["old", "new"]);
  expect(["link", "deep", "deep/a"].map((name) => modeOf(join(root, name)))).toEqual([0o600, 0o700, 0o600]);
});
