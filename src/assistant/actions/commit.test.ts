import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  agree,
  approve,
  call,
  chat,
  edit,
  repository,
  shell,
  write,
} from "../../../test/support/assistant.js";

const FILES = { "a.txt": "one\n", "b.txt": "two\n", "c.txt": "three\n" };
const A = edit("a.txt", "one", "1");
const COMMIT = call("git_commit", { message: "Use a digit" });
const NO_TESTS = expect.stringMatching(/^Tests: not run/);
const committed = (repo) => repo.git("show", "--format=", "--name-only").split("\n");
const hook = (repo, script) => repo.write(".git/hooks/pre-commit", `#!/bin/sh\n${script}\n`, 0o755);

function withUsersWork() {
  const repo = repository(FILES);
  repo.write("b.txt", "staged\n");
  repo.write(".env", "KEY=1\n");
  repo.git("add", "b.txt", ".env");
  repo.write("b.txt", "staged, and more\n");
  repo.write("c.txt", "dirty\n");
  return repo;
}

test("a commit holds the files shown, and leaves the user's work as it was", async () => {
  const repo = withUsersWork();
  const message = "--amend\n\n# kept";
  const session = await chat(repo, [[A, edit("-new *.txt", "", "x\n")], call("git_commit", { message })]);
  await session.send("Fix it and commit");
  expect(session.drafts()[2]).toMatchObject({
    paths: ["a.txt", "-new *.txt"],
    warnings: [NO_TESTS, expect.stringMatching(/^Left out.*b\.txt, c\.txt/)],
  });
  expect(committed(repo)).toEqual(["-new *.txt", "a.txt"]);
  expect(repo.git("log", "--format=%B")).toBe(`${message}\n\nStart`);
  expect(repo.git("status", "--porcelain")).toBe("A  .env\nMM b.txt\n M c.txt");
});

test("it says so when a shown file also has the user's changes", async () => {
  const repo = repository(FILES);
  repo.write("a.txt", "one\nmine\n");
  const session = await chat(repo, [[A, edit("b.txt", "two", "2")], COMMIT]);
  await session.send("Fix it and commit");
  expect(session.drafts()[2].warnings).toEqual([
    NO_TESTS,
    "a.txt also has changes of your own, which this commit includes.",
  ]);
  expect(session.drafts()[2].diff).toContain("+mine");
});

test("the user's work is committed only at their word, as they staged it and without secrets", async () => {
  const repo = withUsersWork();
  const session = await chat(repo, [COMMIT, shell("git commit -am all"), "Stuck.", COMMIT]);
  await session.send("Fix it and commit");
  expect(session.drafts()).toEqual([]);
  await session.send("Commit my changes");
  expect(committed(repo)).toEqual(["b.txt"]);
  expect(repo.git("show", "HEAD:b.txt")).toBe("staged");
});

test.each([
  ["the file changes", (repo) => repo.write("a.txt", "1\nmine\n")],
  ["what is staged changes", (repo) => repo.git("add", "a.txt")],
  ["the branch changes", (repo) => repo.git("switch", "-c", "other")],
  ["another commit is made", (repo) => repo.git("commit", "--allow-empty", "-m", "Mine")],
])("the approval lapses when %s", async (_, meanwhile) => {
  const repo = repository(FILES);
  const answer = (question) => {
    if (question.drafts[0].kind === "commit") meanwhile(repo);
    return agree(question);
  };
  const session = await chat(repo, [A, COMMIT], { answer });
  await session.send("Fix it and commit");
  expect(session.of("lapsed")).toHaveLength(1);
  expect(repo.git("log", "--all", "--format=%s")).not.toContain("Use a digit");
});

test("once the assistant's change is in, a bare request to commit doesn't reach for the user's work", async () => {
  const session = await chat(withUsersWork(), [A, COMMIT, "Committed.", COMMIT]);
  await session.send("Fix it and commit");
  await session.send("Commit it");
  expect(session.drafts().map(({ kind }) => kind)).toEqual(["edit", "commit"]);
});

test("a failing hook is quoted, and nothing is lost", async () => {
  const repo = withUsersWork();
  hook(repo, "echo lint says no; exit 1");
  const session = await chat(repo, [A, COMMIT]);
  const { report } = await session.send("Fix it and commit");
  expect(session.of("failed")[0].detail).toMatch(/^Nothing was committed.*lint says no/s);
  expect(repo.git("status", "--porcelain")).toBe("A  .env\n M a.txt\nMM b.txt\n M c.txt");
  expect(report.left).toContain("Commit 1 file to main (failed)");
});

test("a hook can't slip in a file that wasn't shown", async () => {
  const repo = withUsersWork();
  hook(repo, "git add c.txt");
  const session = await chat(repo, [A, COMMIT]);
  await session.send("Fix it and commit");
  expect(session.of("failed")[0].detail).toContain("c.txt");
  expect(repo.git("log", "--format=%s")).toBe("Start");
});

test("a deletion, a first commit and a project inside a larger repository all work", async () => {
  const repo = repository({ "app/a.txt": "one\n", "app/b.txt": "two\n", "top.txt": "x\n" });
  repo.write("top.txt", "mine\n");
  const inner = await chat(repo, [A, call("delete_file", { path: "b.txt" }), COMMIT], {
    root: join(repo.root, "app"),
  });
  await inner.send("Fix it and commit");
  expect(repo.git("show", "--format=", "--name-status")).toBe("M\tapp/a.txt\nD\tapp/b.txt");
  expect(repo.git("status", "--porcelain")).toBe(" M top.txt");

  repo.git("checkout", "--orphan", "fresh");
  await (await chat(repo, [edit("new.txt", "", "x"), COMMIT])).send("Add it and commit");
  expect(committed(repo)).toEqual(["new.txt"]);
});

describe("a merge with a conflict", () => {
  function diverged() {
    const repo = repository(FILES);
    repo.git("switch", "-c", "other");
    repo.write("a.txt", "theirs\n");
    repo.write("new.txt", "theirs\n");
    repo.commit("Other");
    repo.git("switch", "main");
    repo.write("a.txt", "ours\n");
    repo.commit("Ours");
    repo.write("c.txt", "dirty\n");
    return repo;
  }
  const RESOLVE = write("a.txt", "both\n");

  test.each([
    ["git_commit", COMMIT],
    ["git commit", shell("git add a.txt && git commit --no-edit")],
    ["git merge --continue", shell("git add a.txt && git merge --continue")],
  ])("is finished by %s, without the user's other work", async (_, finish) => {
    const repo = diverged();
    const session = await chat(repo, [shell("git merge other"), COMMIT, RESOLVE, finish]);
    const { report } = await session.send("Merge other");
    expect(session.results()[1].output).toContain("Conflict markers are still in a.txt");
    expect(session.drafts().map(({ tier }) => tier)).toEqual([2, 2, 2]);
    expect(repo.git("log", "-1", "--format=%p").split(" ")).toHaveLength(2);
    expect(repo.git("show", "HEAD:a.txt", "HEAD:new.txt")).toBe("both\ntheirs");
    expect(repo.git("status", "--porcelain")).toBe(" M c.txt");
    expect(report.left).toBe("the change is unverified; not committed: c.txt; 3 commits are not pushed");
  });

  test("is not finished with a secret that the user has staged", async () => {
    const repo = diverged();
    const session = await chat(repo, []);
    await session.turn("Merge other", shell("git merge other"), RESOLVE);
    repo.write(".env", "KEY=1\n");
    repo.git("add", ".env");
    await session.turn("Finish it", COMMIT);
    expect(session.of("blocked")[0].detail).toContain(".env is staged");
  });

  test("is reported while it is under way", async () => {
    const { report } = await (await chat(diverged(), [shell("git merge other")])).send("Merge other");
    expect(report.left).toContain("a merge is under way");
  });
});

test("in a new conversation, everything takes in new files, and what is left out is always named", async () => {
  const repo = repository(FILES);
  await (await chat(repo, [[A, write("new.txt", "x\n")]])).send("Go");
  repo.git("add", "a.txt");
  repo.write("b.txt", "2\n");
  const session = await chat(repo, []);
  const { report } = await session.turn("Commit", COMMIT);
  expect(session.drafts()[0].warnings.at(-1)).toBe("Left out, and left as they are: b.txt, new.txt.");
  expect(session.results()[0].output).toContain("Not in the commit: b.txt, new.txt");
  expect(report.left).toBe("not committed: b.txt, new.txt; the commit is not pushed");
  await session.turn("Edit c, and commit everything", edit("c.txt", "three", "3"), COMMIT);
  expect(committed(repo)).toEqual(["b.txt", "c.txt", "new.txt"]);
});

test("paths pick the files, and the user's own take a typed yes unless they named them", async () => {
  const repo = withUsersWork();
  const commit = (...paths) => call("git_commit", { message: "Part", paths });
  const session = await chat(repo, [], { answer: approve });
  await session.turn(
    "Fix it",
    [A, write("d/new.txt", "x\n")],
    commit(".env"),
    commit("./d/", "c.txt"),
    commit("d"),
  );
  expect(
    session
      .drafts()
      .slice(2)
      .map(({ restatement }) => restatement),
  ).toEqual(["This will commit work that you didn't ask to have committed: c.txt.", undefined]);
  expect(committed(repo)).toEqual(["d/new.txt"]);
  await session.turn("Put c.txt in too", commit("c.txt"));
  expect(committed(repo)).toEqual(["c.txt"]);
});

test.each([
  ["git commit --amend -m Other", true],
  ["git reset --soft HEAD~1", true],
  ["git commit --allow-empty -m More", false],
  ["git reset HEAD a.txt", false],
])("%s rewrites what is pushed: %s", async (command, rewrites) => {
  const repo = repository(FILES);
  repo.commit("Second");
  const warned = async () => {
    const session = await chat(repo, [shell(command)], { answer: () => ({ typed: "no" }) });
    await session.send("Go");
    return /already pushed \(\w+ Second\)/.test(session.drafts()[0].warnings.join());
  };
  repo.write("c.txt", "dirty\n");
  expect(await warned()).toBe(false);
  repo.git("push");
  expect(await warned()).toBe(rewrites);
});

test("outside a repository the edit is kept, and the user is told why there is no commit", async () => {
  const repo = repository(FILES, { git: false });
  const { report } = await (await chat(repo, [A, COMMIT, "Done."])).send("Fix it and commit");
  expect(repo.read("a.txt")).toBe("1\n");
  expect(report.left).toContain("not a git repository");
});

test("a draft says when git's hooks are skipped, by any route", async () => {
  const skipping = [
    "git commit --allow-empty -n -m Work",
    "git commit --allow-empty --no-verif -m Work",
    "HUSKY=0 git commit --allow-empty -m Work",
    "export HUSKY=0; git commit --allow-empty -m Work",
    "git -c core.hooksPath=/dev/null commit --allow-empty -m Work",
    "git config core.hooksPath none && git commit --allow-empty -m Work",
  ];
  const others = ["git commit --allow-empty -mnew", "HUSKY=1 git commit --allow-empty -m Work"];
  const session = await chat(repository({ "a.txt": "one\n" }), [], { answer: () => ({ typed: "no" }) });
  await session.turn("Commit", ...[...skipping, ...others].map(shell));
  const warned = session.drafts().filter(({ warnings }) => warnings.includes("It skips your git hooks."));
  expect(warned.map(({ command }) => command)).toEqual(skipping);
  expect(session.drafts()).toHaveLength(8);
});

test("a change of mode alone is reported as uncommitted, and can be committed", async () => {
  const repo = repository({ "run.sh": "true\n" });
  const session = await chat(repo, []);
  expect((await session.turn("Go", shell("chmod +x run.sh"))).report.left).toContain("not committed");
  await session.turn("Save your change", call("git_commit", { message: "Make it a program" }));
  expect(repo.git("ls-tree", "HEAD", "run.sh")).toMatch(/^100755/);
});
