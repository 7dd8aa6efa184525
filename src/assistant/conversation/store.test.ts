import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, chat, edit, repository } from "../../../test/support/assistant.js";
import { listConversations } from "./store.js";

const A = edit("a.txt", "one", "1");
const fileOf = ({ root, id }) => join(root, ".forge/conversations", `${id}.jsonl`);

test("a resumed conversation has its history, and can commit and undo what it changed", async () => {
  const repo = repository({ "a.txt": "one\n" });
  const first = await chat(repo, [call("read_file", { path: "a.txt" }), A, "Edited."]);
  await first.send("Use a digit");
  const stored = readFileSync(fileOf(first), "utf8");
  expect(repo.git("status", "--porcelain")).toBe(" M a.txt");
  expect(listConversations(repo.root)).toMatchObject([{ id: first.id, title: "Use a digit" }]);

  const second = await chat(repo, [call("git_commit", { message: "Digit" })], { resume: "latest" });
  await second.send("Good, now make the commit");
  const earlier = first.model.requests.at(-1).messages;
  expect(second.model.requests[0].messages.slice(0, earlier.length)).toEqual(earlier);
  expect(repo.git("show", "HEAD:a.txt")).toBe("1");
  for (const _ of ["the commit", "the edit"]) await second.undo();
  expect(repo.read("a.txt")).toBe("one\n");
  expect(readFileSync(fileOf(first), "utf8").startsWith(stored)).toBe(true);
});

test("a draft that was waiting at a crash is void, and a cut last line is skipped", async () => {
  const [repo, copy] = [repository({ "a.txt": "one\n" }), repository({ "a.txt": "one\n" })];
  const answer = () => cpSync(join(repo.root, ".forge"), join(copy.root, ".forge"), { recursive: true });
  const { id, send } = await chat(repo, [A], { answer });
  await send("Use a digit");
  appendFileSync(fileOf({ ...copy, id }), '{"type":"consent-answer","answer":"appr');

  const resumed = await chat(copy, ["What now?"], { resume: id });
  await resumed.send("yes");
  expect(copy.read("a.txt")).toBe("one\n");
  expect(resumed.toldModel()).toContain("A draft that was waiting is void");
  expect(resumed.of("notice")[0].text).toContain("1 damaged line");
  expect((await chat(copy, [], { resume: id })).events.filter(({ type }) => type === "result")).toHaveLength(
    1,
  );
});

test.each([
  ["a byte order mark", (text) => `\ufeff${text}`],
  ["CRLF and blank lines", (text) => text.replaceAll("\n", "\r\n\r\n")],
  ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["no last newline", (text) => text.trimEnd()],
])("a file saved with %s is read, and can be added to", async (_, resave) => {
  const repo = repository({}, { git: false });
  const first = await chat(repo, ["One."]);
  await first.send("First");
  writeFileSync(fileOf(first), resave(readFileSync(fileOf(first), "utf8")));
  await (await chat(repo, ["Two."], { resume: first.id })).send("Second");
  const { events } = await chat(repo, [], { resume: first.id });
  expect(events.flatMap(({ text }) => text ?? [])).toEqual(["First", "One.", "Second", "Two."]);
});

test("a newer version, a stranger's file and an unknown id are refused by name", async () => {
  const repo = repository(
    {
      ".forge/conversations/new.jsonl": '{"format":"forge-conversation","version":2}\n',
      ".forge/conversations/odd.jsonl": "hello",
    },
    { git: false },
  );
  await expect(chat(repo, [], { resume: "new" })).rejects.toThrow(/new\.jsonl: written in version 2/);
  await expect(chat(repo, [], { resume: "odd" })).rejects.toThrow("not a stored conversation");
  await expect(chat(repo, [], { resume: "../x" })).rejects.toThrow('no conversation "../x"');
});

test("credentials reach neither the model nor the store, and stay in the edited file", async () => {
  const key = `sk-${"a1".repeat(12)}`;
  const repo = repository({ "a.txt": `one\n${key}\n`, "AGENTS.md": key }, { git: false });
  const session = await chat(repo, [
    call("read_file", { path: "a.txt" }),
    call("search_code", { query: "sk-" }),
    A,
  ]);
  await session.send(`My key is ${key}`, { attachments: [{ path: "a.txt", text: key }] });
  expect(JSON.stringify(session.model.requests)).not.toContain(key);
  expect(readFileSync(fileOf(session), "utf8")).not.toContain(key);
  expect((await (await chat(repo, [], { resume: session.id })).undo()).undone).toBe(false);
  expect(repo.read("a.txt")).toBe(`1\n${key}\n`);
});

test("a store that can't be written is reported, and the turn goes on", async () => {
  const session = await chat(repository({ ".forge": "a file" }, { git: false }), ["Hello."]);
  expect((await session.send("Hi")).text).toBe("Hello.");
  expect(session.of("notice")[0].text).toContain("no longer being saved");
});
