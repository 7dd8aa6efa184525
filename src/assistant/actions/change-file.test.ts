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
import { describe, expect, test } from "vitest";
import { agree, call, chat, edit, repository, write } from "../../../test/support/assistant.js";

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

test("all occurrences are replaced, a file is rewritten with its line endings, and one is moved", async () => {
  const repo = repository({ "a.txt": "x x\n", "b.txt": "one\r\n", "c.txt": "c\n" });
  const session = await chat(repo, [
    [
      call("edit_file", { path: "a.txt", old_string: "x", new_string: "y", replace_all: true }),
      write("b.txt", "1\n2\n"),
    ],
    call("move_file", { path: "c.txt", to: "a.txt" }),
    call("move_file", { path: "c.txt", to: "deep/d.txt" }),
  ]);
  await session.send("Go");
  expect(session.drafts().map(({ title, tier }) => `${title} ${tier}`)).toEqual([
    "Edit a.txt 2",
    "Rewrite b.txt 2",
    "Move c.txt to deep/d.txt 2",
  ]);
  expect(["a.txt", "b.txt", "deep/d.txt"].map(repo.read)).toEqual(["y y\n", "1\r\n2\r\n", "c\n"]);
  expect(existsSync(join(repo.root, "c.txt"))).toBe(false);
});

test("a rewrite is tier 3 over the user's uncommitted work, and not over the assistant's own", async () => {
  const repo = repository({});
  repo.write("mine.txt", "mine\n");
  const session = await chat(repo, [write("new.txt", "1"), write("new.txt", "2"), write("mine.txt", "3")]);
  await session.send("Go");
  expect(session.drafts().map(({ tier }) => tier)).toEqual([2, 2, 3]);
});

describe("two edits to one file", () => {
  const [FIRST, SECOND] = [edit("a.txt", "one", "1"), edit("a.txt", "two", "2")];
  const after = async (edits, answer) => {
    const repo = folder({ "a.txt": "one\ntwo\n" });
    const session = await chat(repo, [edits], { answer: (question) => answer(question, repo) });
    await session.send("Go");
    return repo.read("a.txt");
  };
  const only =
    (at) =>
    ({ drafts }) => ({ approved: [drafts[at].hash] });

  test("are answered apart, unless the second builds on the first", async () => {
    expect(await after([FIRST, SECOND], only(1))).toBe("one\n2\n");
    expect(await after([FIRST, SECOND], agree)).toBe("1\n2\n");
    expect(await after([FIRST, edit("a.txt", "1", "I")], only(1))).toBe("one\ntwo\n");
    expect(await after([FIRST, edit("a.txt", "1", "I")], agree)).toBe("I\ntwo\n");
  });

  test("the rest lapses when the user changes the file between two answers", async () => {
    const answer = async ({ drafts, answerOne }, repo) => {
      await answerOne(drafts[1].hash, { approved: true });
      repo.write("a.txt", `${repo.read("a.txt")}mine\n`);
      return { approved: [drafts[0].hash] };
    };
    expect(await after([FIRST, SECOND], answer)).toBe("one\n2\nmine\n");
  });

  test("one that is accepted stays, and is told to the model, when the turn is then stopped", async () => {
    const repo = folder({ "a.txt": "one\ntwo\n" });
    const turn = new AbortController();
    const answer = async ({ drafts, answerOne }) => {
      await answerOne(drafts[1].hash, { approved: true });
      turn.abort();
    };
    const session = await chat(repo, [[FIRST, SECOND]], { answer });
    const { report } = await session.send("Go", { signal: turn.signal });
    expect([repo.read("a.txt"), report.changed]).toEqual(["one\n2\n", "edited a.txt (+1 -1)"]);
    expect(session.results()[1].output).toContain("The user approved");
  });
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

test.each([
  ["assert 1 + 1 == 2", []],
  ["assert len([]) < 9", [expect.stringContaining("it deletes test_a.py")]],
])("a test is deleted after a new one that holds `%s`", async (line, warnings) => {
  const repo = repository({ "test_a.py": "def test_a():\n    assert 1 + 1 == 2\n" }, { git: false });
  const session = await chat(repo, []);
  const heir = write("test_b.py", `def test_a():\n    ${line}\n`);
  await session.turn("Rename", heir, call("delete_file", { path: "test_a.py" }));
  expect(session.drafts()[1].warnings.filter((it) => it.includes("weaken"))).toEqual(warnings);
});
