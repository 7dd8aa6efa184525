import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, symlinkSync, truncateSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { DiskWorkspace, isEpisodePath, MAX_FILE_BYTES } from "./disk-workspace.js";
import { ToolError } from "./tool.js";

function create(files) {
  const workspace = DiskWorkspace.create(new Map(Object.entries(files)));
  onTestFinished(() => workspace.dispose());
  return workspace;
}

test("reads, writes and lists files, and leaves nothing behind", () => {
  const workspace = create({ "src/a": "1", ".git/HEAD": "", "web/node_modules/x": "", "target/x": "" });
  workspace.write("new/b", "2");
  expect(workspace.files()).toEqual(["new/b", "src/a"]);
  expect(["src/a", "src", "src/a/x", "x"].map((path) => workspace.read(path))).toEqual([
    "1",
    undefined,
    undefined,
    undefined,
  ]);
  expect([".", "src/a", "x"].map((path) => workspace.kind(path))).toEqual(["folder", "file", undefined]);
  expect(() => workspace.write("src/a/x", "")).toThrow(ToolError);
  workspace.dispose();
  expect(existsSync(workspace.directory)).toBe(false);
});

test("no path or link leads outside", () => {
  const [workspace, other] = [create({ "src/a": "1" }), create({ secret: "s" })];
  const link = (target, name) => symlinkSync(target, join(workspace.directory, name));
  link(other.directory, "folder");
  link(join(other.directory, "absent"), "dangling");
  link("../..", "src/up");
  link("/workspace/..", "root");
  for (const path of [
    "../x",
    join(other.directory, "secret"),
    "folder/secret",
    "dangling",
    "src/up/x",
    "root/x",
  ]) {
    expect(() => workspace.read(path)).toThrow(/outside the workspace/);
    expect(() => workspace.write(path, "x")).toThrow(/outside the workspace/);
  }
  expect(readdirSync(other.directory)).toEqual(["secret"]);
  expect(workspace.files()).toEqual(["src/a"]);
});

test("follows links that stay inside, as a sandboxed command wrote them", () => {
  const workspace = create({ "src/a": "1" });
  symlinkSync("/workspace/src", join(workspace.directory, "lib"));
  symlinkSync("loop", join(workspace.directory, "loop"));
  expect(workspace.read("lib/a")).toBe("1");
  expect(() => workspace.read("loop")).toThrow(/loop/);
});

test("a pipe or a huge file can't hang a call", () => {
  const workspace = create({ huge: "" });
  execFileSync("mkfifo", [join(workspace.directory, "pipe")]);
  truncateSync(join(workspace.directory, "huge"), MAX_FILE_BYTES + 1);
  expect(() => workspace.read("pipe")).toThrow(ToolError);
  expect(() => workspace.write("pipe", "")).toThrow(ToolError);
  expect(() => workspace.read("huge")).toThrow(/over 8 MB/);
  expect(workspace.files()).toEqual([]);
});

test("a workspace's folder is known as an episode's, also as agent CLIs spell it", () => {
  const workspace = DiskWorkspace.create(new Map());
  workspace.dispose();
  const { directory } = workspace;
  const paths = [directory, `/h/.gemini/tmp/${basename(directory).toLowerCase()}/chats/a.jsonl`];
  expect(
    [...paths, `/h/.claude/projects/-private-var-T-${basename(directory)}/a.jsonl`].map(isEpisodePath),
  ).toEqual([true, true, true]);
  expect(["/workspace", "/home/a/forge-workspace", "/a/forge-workspace-server"].some(isEpisodePath)).toBe(
    false,
  );
});
