import {
  chmodSync,
  existsSync,
  lstatSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { agree, call, chat, edit, repository } from "../../../test/support/assistant.js";

const folder = (files) => repository(files, { git: false });
const TWO = edit("a.txt", "one\ntwo", "one\nand\n2");

test.each([
  ["CRLF", (text) => Buffer.from(text.replaceAll("\n", "\r\n"))],
  ["UTF-8 with a mark", (text) => Buffer.from(`\ufeff${text}`)],
  ["UTF-16LE", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["UTF-16BE with no mark", (text) => Buffer.from(text, "utf16le").swap16()],
  ["Latin-1", (text) => Buffer.from(text, "latin1")],
])("an edit and its undo keep %s and the mode", async (_, saved) => {
  const repo = folder({ "a.txt": saved("one\ntwo\ncafé") });
  const file = join(repo.root, "a.txt");
  chmodSync(file, 0o751);
  const session = await chat(repo, [TWO]);
  await session.send("Go");
  expect(readFileSync(file)).toEqual(saved("one\nand\n2\ncafé"));
  await session.undo();
  expect(readFileSync(file)).toEqual(saved("one\ntwo\ncafé"));
  expect(statSync(file).mode & 0o777).toBe(0o751);
});

test("a link stays a link, and the draft names the real file", async () => {
  const repo = folder({ "real.txt": "one\ntwo\n" });
  symlinkSync("real.txt", join(repo.root, "a.txt"));
  const session = await chat(repo, [TWO]);
  await session.send("Go");
  expect(session.drafts()[0].path).toBe("real.txt");
  expect(lstatSync(join(repo.root, "a.txt")).isSymbolicLink()).toBe(true);
  expect(repo.read("real.txt")).toBe("one\nand\n2\n");
});

test.each([
  [edit("../outside.txt", "x", "y"), "outside the workspace"],
  [edit("link.txt", "x", "y"), "outside the workspace"],
  [call("read_file", { path: "link.txt" }), "outside the workspace"],
  [edit("a.txt", "", "y"), "already exists"],
  [edit("a.txt", "x", "y"), "occurs 2 times"],
  [edit("a.txt", "z", "y"), "not found"],
  [edit("none.txt", "x", "y"), "does not exist"],
  [edit("a.bin", "x", "y"), "binary"],
  [edit("old.txt", "caf", "☕"), "can't hold"],
  [edit("a\u001b[2K.txt", "", "y"), "not a usable path"],
  [call("delete_file", { path: "." }), "folder"],
  [call("edit_file", { path: "a.txt" }), "old_string is missing"],
])("%j is explained to the model", async (draft, words) => {
  const repo = folder({ "a.txt": "x x", "a.bin": "x\0\0\0", "old.txt": Buffer.from("café", "latin1") });
  writeFileSync(join(repo.home, "outside.txt"), "x");
  symlinkSync("../outside.txt", join(repo.root, "link.txt"));
  const session = await chat(repo, [draft]);
  await session.send("Go");
  expect(session.drafts()).toEqual([]);
  expect(session.results()[0].output).toContain(words);
});

test("undo goes back through a deletion, a new file and an edit", async () => {
  const bytes = Buffer.from([0, 0, 255, 1]);
  const repo = folder({ "a.txt": "one\ntwo\n", "a.bin": bytes });
  const session = await chat(repo, [
    TWO,
    edit("deep/new.txt", "", "x"),
    call("delete_file", { path: "a.bin" }),
  ]);
  await session.send("Go");
  const undone = [];
  for (let times = 0; times < 4; times++) undone.push((await session.undo()).undone);
  expect(undone).toEqual([true, true, true, false]);
  expect(readFileSync(join(repo.root, "a.bin"))).toEqual(bytes);
  expect(existsSync(join(repo.root, "deep/new.txt"))).toBe(false);
  expect(repo.read("a.txt")).toBe("one\ntwo\n");
});

test("undo leaves a file that has changed since", async () => {
  const repo = folder({ "a.txt": "one\ntwo\n" });
  const session = await chat(repo, [TWO]);
  await session.send("Go");
  repo.write("a.txt", "mine\n");
  expect(await session.undo()).toEqual({
    undone: false,
    message: "Nothing was undone: a.txt has changed since.",
  });
  expect(repo.read("a.txt")).toBe("mine\n");
});

test("an editor's unsaved text is read and edited, and typing in it voids a draft", async () => {
  const repo = folder({ "a.txt": "saved\n" });
  let text = "one\ntwo\n";
  const buffers = {
    read: async () => text,
    write: async (_, written) => {
      text = written;
    },
  };
  const answer = (question) => {
    if (!text.includes("typed")) text += "typed\n";
    return agree(question);
  };
  const session = await chat(repo, [call("read_file", { path: "a.txt" }), TWO, TWO], { buffers, answer });
  await session.send("Go");
  expect(session.results()[0].output).toBe("1\tone\n2\ttwo");
  expect(session.of("lapsed")).toHaveLength(1);
  expect([text, repo.read("a.txt")]).toEqual(["one\nand\n2\ntyped\n", "saved\n"]);
});
