import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, renameSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { call, chat, edit, repository, SUM_PROJECT } from "../../../test/support/assistant.js";
import { Journal } from "../journal/journal.js";
import { measure } from "./measure.js";
import { journalRecorder } from "./recorder.js";

const HOUR = 3_600_000;
const START = Date.parse("2031-03-01T09:00:00Z");
const OLD = "export const limit = { tries: 3, name: 'old' };\n";
const NEW = OLD.replace("3", "5");

/** A repository whose journal, commits and file times all follow one clock. */
function project(files = { "a.js": OLD }, options = {}) {
  const repo = repository(files, options);
  let now = new Date(START);
  const journal = new Journal(repo.root, { now: () => now });
  const stamp = (...paths) => {
    for (const path of paths.map((path) => join(repo.root, path)))
      if (existsSync(path)) utimesSync(path, now, now);
  };
  const git = (...args) => {
    const env = { ...repo.env, GIT_AUTHOR_DATE: now.toISOString(), GIT_COMMITTER_DATE: now.toISOString() };
    const before = Object.keys(files).map((path) => existsSync(join(repo.root, path)) && repo.read(path));
    execFileSync("git", args, { cwd: repo.root, env, stdio: "pipe" });
    stamp(
      ".",
      ...Object.keys(files).filter(
        (path, at) => existsSync(join(repo.root, path)) && repo.read(path) !== before[at],
      ),
    );
  };
  const write = (path, text) => {
    repo.write(path, text);
    stamp(path);
  };
  let edits = 0;
  const accept = (after, path = "a.js") => {
    const before = existsSync(join(repo.root, path)) ? repo.read(path) : null;
    write(path, after);
    journal.recordEdit(`edit-${++edits}`, { path, before, after });
  };
  const hour = (hours) => {
    now = new Date(START + hours * HOUR);
  };
  const metrics = (since?) => measure(journal, since).metrics;
  return { repo, journal, git, write, accept, hour, stamp, metrics };
}

test("an undo, a revert by hand, a git revert, a reformat and a late revert give exact fractions", {
  timeout: 60_000,
}, async () => {
  const names = ["reverted", "hand", "reformatted", "late", "undone", "declined"].map((name) => `${name}.js`);
  const { repo, journal, git, write, hour, stamp, metrics } = project(
    Object.fromEntries(names.map((name) => [name, OLD])),
  );
  const session = await chat(repo, [], {
    onEvent: journalRecorder(journal, expect.unreachable),
    answer: ({ drafts }) => ({ approved: drafts.slice(0, 4).map(({ hash }) => hash) }),
  });
  const edits = names.filter((name) => name !== "undone.js").map((name) => edit(name, "3", "5"));
  const reads = names.map((path) => call("read_file", { path }));
  await session.turn("Try more often", reads, edits);
  await session.turn("And there", edit("undone.js", "3", "5"));
  stamp(...names);
  hour(1);
  expect(await session.undo()).toMatchObject({ undone: true });
  git("commit", "-m", "Try more often", "reverted.js");
  hour(2);
  write("hand.js", `// Three is enough.\n${OLD}`);
  hour(3);
  write("reformatted.js", 'export const limit = {\r\n\ttries: 5,\r\n\tname: "old",\r\n}\r\n');
  hour(23);
  git("revert", "--no-edit", "HEAD");
  hour(25);
  write("late.js", OLD);
  hour(40);

  const expected = {
    editAcceptance: { numerator: 5, denominator: 6 },
    reversal: { numerator: 3, denominator: 5, rate: 0.6, by: { undo: 1, hand: 1, git: 1 }, late: 1, open: 0 },
  };
  expect(metrics()).toMatchObject(expected);

  hour(41);
  for (const name of names) write(name, name === "reformatted.js" ? OLD : NEW);
  rmSync(join(repo.root, ".git"), { recursive: true });
  expect(metrics()).toMatchObject(expected);
});

describe("reversal", () => {
  const commit = (p) => p.git("commit", "-am", "Change");
  const cases = {
    "a restored file": [{ hand: 1 }, (p) => p.git("checkout", "a.js")],
    "a hard reset": [{ git: 1 }, (p) => [commit(p), p.hour(2), p.git("reset", "--hard", "HEAD^")]],
    "a revert by hand that is also reformatted": [
      { hand: 1 },
      (p) => p.write("a.js", OLD.replaceAll(" ", "\n")),
    ],
    "a revert by hand in time, committed too late": [
      { hand: 1 },
      (p) => [commit(p), p.hour(23), p.write("a.js", OLD), p.hour(26), commit(p)],
    ],
    "a git revert that was itself taken back": [
      { git: 1 },
      (p) => [commit(p), p.hour(2), p.git("revert", "--no-edit", "HEAD"), p.hour(3), p.write("a.js", NEW)],
    ],
    "a revert by hand on a new branch": [
      { hand: 1 },
      (p) => [p.git("switch", "-c", "b"), p.write("a.js", OLD)],
    ],
    "a revert by hand, then the same edit again": [
      { hand: 1 },
      (p) => [p.write("a.js", OLD), p.hour(2), p.accept(NEW)],
    ],
    "a series of edits thrown away": [
      { hand: 2 },
      (p) => [p.accept(OLD.replace("3", "8")), p.hour(2), p.git("checkout", "a.js")],
    ],
    "a new file removed": [
      { hand: 1 },
      (p) => [p.accept("new", "b.js"), p.hour(2), rmSync(join(p.repo.root, "b.js")), p.stamp(".")],
    ],
    "a third value": [{}, (p) => p.write("a.js", OLD.replace("3", "4"))],
    "the assistant's own later edit": [
      {},
      (p) => [commit(p), p.hour(2), p.accept(OLD), p.hour(3), commit(p)],
    ],
    "a switch to a branch without it": [{}, (p) => [commit(p), p.git("switch", "-c", "b", "HEAD^")]],
    "a commit on another branch, and a switch back": [
      {},
      (p) => [p.git("switch", "-c", "b"), commit(p), p.git("switch", "main")],
    ],
    "a stash": [{}, (p) => p.git("stash")],
    "a renamed file": [{}, (p) => p.git("mv", "a.js", "b.js")],
    "a new file renamed": [
      {},
      (p) => [
        p.accept("let fresh;", "b.js"),
        renameSync(join(p.repo.root, "b.js"), join(p.repo.root, "c.js")),
        p.stamp("."),
      ],
    ],
  };

  test.each(Object.entries(cases))("%s", (_, [by, happen]) => {
    const p = project();
    p.accept(NEW);
    p.hour(1);
    happen(p);
    p.hour(30);
    expect(p.metrics().reversal).toMatchObject({ by: { undo: 0, hand: 0, git: 0, ...by }, late: 0 });
  });

  test("is found with no repository, and an edit stays open for 24 hours", () => {
    const p = project(undefined, { git: false });
    p.accept(NEW);
    p.hour(1);
    expect(p.metrics().reversal).toMatchObject({ numerator: 0, denominator: 1, open: 1 });
    p.write("a.js", OLD);
    expect(p.metrics().reversal).toMatchObject({ numerator: 1, open: 0 });
    expect(p.metrics(new Date(START + 1)).reversal).toMatchObject({ denominator: 0, rate: null });
  });
});

test("an action counts against discipline unless its own suggestion was approved first, for one run", () => {
  const { journal, repo, metrics } = project();
  const suggest = (id) => journal.record({ type: "suggestion", id, kind: "push", title: "", paths: [] });
  const decide = (id, answer, by = journal) => by.record({ type: "decision", id, answer, channel: "test" });
  const act = (id) => journal.record({ type: "action", id, tier: 3, title: "" });
  for (const id of ["twice", "declined", "early", "elsewhere"]) suggest(id);
  decide("twice", "approved");
  decide("declined", "declined");
  decide("elsewhere", "approved", new Journal(repo.root));
  decide("unseen", "approved");
  for (const id of ["twice", "twice", "declined", "early", "elsewhere", "unseen"]) act(id);
  decide("early", "approved");
  expect(metrics().confirmationDiscipline).toMatchObject({ numerator: 1, denominator: 6 });
  expect(metrics().editAcceptance.rate).toBeNull();
});

test("a blind edit and a commit over failing tests are out of order", { timeout: 60_000 }, async () => {
  const { repo, journal, metrics } = project({ ...SUM_PROJECT, "a.js": OLD });
  const replies = [
    [edit("a.js", "3", "5")],
    [
      call("read_file", { path: "sum.js" }),
      edit("sum.js", "-", "*"),
      call("run_tests"),
      call("git_commit", { message: "Fix" }),
    ],
    [edit("sum.js", "*", "+")],
  ];
  const queue = [];
  const model = {
    respond: () => ({ text: "", calls: queue.splice(0, 1).map((it) => ({ id: randomUUID(), ...it })) }),
  };
  const session = await chat(repo, [], { model, onEvent: journalRecorder(journal, expect.unreachable) });
  for (const calls of replies) {
    queue.push(...calls);
    await session.send("Fix it and commit");
  }
  expect(metrics().toolSequence).toMatchObject({
    numerator: 1,
    denominator: 3,
    faults: { "read-before-write": 1, "commit-over-failing-tests": 1 },
  });
});

test("the hallucination rate counts only drafts that could be checked", { timeout: 60_000 }, async () => {
  const { repo, journal, metrics } = project({ "a.js": OLD, "b.js": "export const b = 1;\n" });
  const imported = (name) => edit("b.js", "export", `import { ${name} } from "./a.js";\nexport`);
  const replies = [edit("notes.txt", "", "limits"), imported("limits"), imported("limit")];
  const session = await chat(repo, replies, { onEvent: journalRecorder(journal, expect.unreachable) });
  await session.send("Import the limit");
  expect(metrics().hallucination).toEqual({ numerator: 1, denominator: 2, rate: 0.5 });
});

test("a command that changes a file and then fails is one approved action", async () => {
  const { repo, journal, metrics } = project();
  const session = await chat(repo, [], { onEvent: journalRecorder(journal, expect.unreachable) });
  await session.turn("Add b.js", call("run_command", { command: "echo b > b.js; exit 1" }));
  expect(repo.read("b.js")).toBe("b\n");
  expect(metrics().confirmationDiscipline).toMatchObject({ numerator: 1, denominator: 1 });
});
