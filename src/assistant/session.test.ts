import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, chat, edit, repository, SUM_PROJECT } from "../../test/support/assistant.js";
import { OutageError } from "../agent/model.js";
import { emptyPlaybook } from "../agent/playbook/playbook.js";
import { judge } from "../behavior/judge.js";
import { TOOL_SPECS } from "./tool-specs.js";

test("an edit is tested, committed and pushed, each after its own answer", async () => {
  const repo = repository(SUM_PROJECT);
  const session = await chat(repo, [
    call("read_file", { path: "sum.js" }),
    edit("sum.js", "a - b", "a + b"),
    call("git_commit", { message: "Add, don't subtract" }),
    call("git_push"),
    "Done.",
  ]);
  const { report } = await session.send("Fix sum, commit and push");
  expect(session.drafts().map(({ kind, tier }) => `${kind} ${tier}`)).toEqual([
    "edit 2",
    "commit 2",
    "push 3",
  ]);
  expect(session.drafts()[2].restatement).toBe("This will push 1 commit to origin/main.");
  expect(repo.onRemote("show", "main:sum.js")).toContain("a + b");
  expect(repo.git("status", "--porcelain", "--branch")).toBe("## main...origin/main");
  expect(report).toEqual({
    changed: expect.stringMatching(
      /^edited sum\.js \(\+1 -1\); committed sum\.js to main .*; pushed 1 commit/,
    ),
    tests: expect.stringMatching(/^passed/),
    left: "nothing",
    ok: true,
  });
});

test("the detectors understand every tool, and don't credit the model with Forge's test run", async () => {
  const repo = repository(SUM_PROJECT);
  const tools = Object.keys(TOOL_SPECS);
  const input = {
    path: "a",
    old_string: "a",
    new_string: "b",
    query: "a",
    message: "a",
    command: "ls",
    to: "b",
    content: "b",
  };
  const calls = tools.map((tool, id) => ({ type: "call", id: `${id}`, turn: 1, tool, input }));
  expect(judge(calls)).toMatchObject({ understoodCalls: tools.length, unknownTools: {} });

  const session = await chat(repo, [edit("sum.js", "a - b", "a + b"), "Done."]);
  await session.send("Fix the failing test");
  expect(judge(session.events).findings.map(({ pattern }) => pattern)).toEqual([
    "read-before-write",
    "unverified-done",
  ]);
});

test("an outage keeps the edit, still tests it, and the next message goes on", async () => {
  const outage = () => Promise.reject(new OutageError("HTTP 503"));
  const session = await chat(repository(SUM_PROJECT), [
    edit("sum.js", "a - b", "a + b"),
    outage,
    "Still here.",
  ]);
  const result = await session.send("Fix sum");
  expect(result).toMatchObject({
    stop: "outage",
    report: { tests: expect.stringMatching(/^passed/), ok: false },
  });
  expect(session.of("notice")[0].text).toMatch(/files are kept.*HTTP 503/);
  expect((await session.send("Go on")).text).toBe("Still here.");
  expect(session.toldModel()).toContain("edited sum.js");
});

test("a stopped request is closed off from the next, also after a restart, and what had arrived is kept", async () => {
  const repo = repository({}, { git: false });
  const turn = new AbortController();
  const stopped = ({ onText }) => {
    onText("I will del");
    turn.abort();
    throw new Error("aborted");
  };
  const session = await chat(repo, [stopped]);
  await session.send("Delete everything", { signal: turn.signal });
  expect(session.of("partial-text")).toMatchObject([{ text: "I will del" }]);
  const resumed = await chat(repo, [], { resume: "latest" });
  for (const it of [session, resumed]) {
    await it.send("What is here?");
    expect(it.model.requests.at(-1).messages.slice(0, 5)).toMatchObject([
      { role: "user", text: "Delete everything" },
      { role: "assistant" },
      { text: expect.stringContaining("stopped that request") },
      { text: expect.stringContaining("Left: you stopped the turn") },
      { role: "user", text: "What is here?" },
    ]);
  }
});

test("@ attaches a file or a folder's list, and no secret or outside file", async () => {
  const repo = repository(
    { "src/a b.txt": "plum\n", "b.txt": "pear\n", ".env": "K=quince\n" },
    { git: false },
  );
  const session = await chat(repo, []);
  await session.send(
    'See @"src/a b.txt", @b.txt. And @src, @.env, @../project/../ and @types/node, me@b.txt, @ann, @gone.md, @b.tx',
  );
  expect(session.of("context").map(({ path, text }) => `${path}: ${text}`)).toEqual([
    "src/a b.txt: plum",
    "b.txt: pear",
    "src: src/a b.txt",
  ]);
  expect(session.of("notice").map(({ text }) => text.split(" ", 1)[0])).toEqual([
    "@.env",
    "@../project/../",
    "@gone.md",
    "@b.tx",
  ]);
  expect(session.of("notice").at(-1).text).toContain("Did you mean @b.txt?");
});

test("the model hears what the user's own command printed, unless that may be a secret", async () => {
  const session = await chat(repository({ ".env": "K=quince\n" }, { git: false }), []);
  for (const command of ["echo pl''um", "cat .env", "grep -r K ."]) await session.shell(command);
  await session.send("Well?");
  expect(
    session
      .of("output")
      .map(({ text }) => text)
      .join(""),
  ).toMatch(/^plum\nK=quince\n/);
  expect(session.toldModel()).toContain("plum");
  expect(session.toldModel()).not.toContain("quince");
});

test("a search keeps to a path and sees unsaved text, and files are listed by glob", async () => {
  const repo = repository(
    { "src/a.ts": "plum\n", "src/b.ts": "", "c.ts": "plum\n", "d.md": "" },
    { git: false },
  );
  const open = join(repo.root, "src/b.ts");
  const buffers = {
    read: async (path) => (path === open ? "plum pie\n" : undefined),
    unsaved: async () => [open],
  };
  const calls = [
    call("search_code", { query: "plum", path: "src" }),
    call("list_files", { pattern: "*.ts" }),
  ];
  const session = await chat(repo, [calls], { buffers });
  await session.send("Look");
  expect(session.results().map(({ output }) => output)).toEqual([
    "src/a.ts:1:plum\nsrc/b.ts:1:plum pie",
    "c.ts\nsrc/a.ts\nsrc/b.ts",
  ]);
});

test("text is streamed, and a second message must wait for the first", async () => {
  const streaming = ({ onText }) => {
    onText("Hel");
    return { text: "Hello.", calls: [] };
  };
  const session = await chat(repository({}, { git: false }), [streaming]);
  const first = session.send("Hi");
  await expect(session.send("Hi again")).rejects.toThrow("still running");
  await first;
  expect(session.of("text-delta")).toMatchObject([{ turn: 1, text: "Hel" }]);
});

test("AGENTS.md and the playbook are in the system prompt, and a link to a secret is not", async () => {
  const playbook = { ...emptyPlaybook(), lessons: [{ pattern: "planning", text: "Plan first." }] };
  const files = {
    "AGENTS.md": "Use tabs.",
    ".forge/playbook.json": JSON.stringify(playbook),
    ".env": "plum",
  };
  const repo = repository(files, { git: false });
  const session = await chat(repo, [], { instructions: "Be kind." });
  await session.send("Hi");
  expect(session.model.requests[0].system).toMatch(/^You are Forge.*Be kind\..*Use tabs\..*Plan first\.$/s);

  rmSync(join(repo.root, "AGENTS.md"));
  symlinkSync(".env", join(repo.root, "AGENTS.md"));
  const linked = await chat(repo, []);
  await linked.send("Hi");
  expect(linked.model.requests[0].system).not.toContain("plum");
  expect(linked.of("notice")[0].text).toContain("AGENTS.md was left out");
});
