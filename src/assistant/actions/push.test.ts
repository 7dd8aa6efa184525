import { expect, test } from "vitest";
import { agree, approve, call, chat, repository, shell } from "../../../test/support/assistant.js";

const FORCE = call("git_force_push", { branch: "topic" });

function ahead() {
  const repo = repository({ "a.txt": "one\n" });
  repo.commit("First");
  repo.commit("Second");
  return repo;
}

/** `topic` is pushed, and then rewritten here. */
function rewritten(...options) {
  const repo = repository({ "a.txt": "one\n" });
  repo.git("switch", "-c", "topic");
  const old = repo.commit("Old", ...options);
  repo.git("push", "-u", "origin", "topic");
  repo.git("reset", "--hard", "main");
  return { ...repo, old, fresh: repo.commit("New") };
}

function pushByAnother(repo, branch) {
  const who = ["-c", "user.name=Other", "-c", "user.email=other@example.com"];
  const sha = repo.onRemote(...who, "commit-tree", "-p", branch, "-m", "Theirs", `${branch}^{tree}`);
  repo.onRemote("update-ref", `refs/heads/${branch}`, sha);
  return sha;
}

test("a push names its target and sends that commit alone, whatever git's settings add", async () => {
  const repo = ahead();
  repo.git("tag", "-a", "v1", "-m", "v1");
  repo.git("branch", "other");
  repo.git("config", "push.followTags", "true");
  repo.git("config", "remote.origin.push", "+refs/heads/*:refs/heads/*");
  const session = await chat(repo, [call("git_push")]);
  await session.send("Push");
  expect(session.drafts()).toMatchObject([
    { tier: 3, restatement: "This will push 2 commits to origin/main." },
  ]);
  expect(repo.onRemote("show-ref")).toBe(`${repo.git("rev-parse", "HEAD")} refs/heads/main`);
});

test.each([call("git_push"), shell("git push")])(
  "$tool takes a typed yes, which lapses with a new commit",
  async (push) => {
    const repo = ahead();
    const before = repo.onRemote("show-ref");
    await (await chat(repo, [push], { answer: approve })).send("Push");
    const late = await chat(repo, [push], { answer: (question) => repo.commit("Third") && agree(question) });
    await late.send("Push");
    expect(late.of("lapsed")).toHaveLength(1);
    expect(repo.onRemote("show-ref")).toBe(before);
    const session = await chat(repo, [push]);
    await session.send("Push");
    expect(session.drafts()[0].restatement).toBe("This will push 3 commits to origin/main.");
    expect(repo.onRemote("rev-parse", "main")).toBe(repo.git("rev-parse", "HEAD"));
  },
);

test("the model's arguments are names, never options, refspecs or addresses", async () => {
  const repo = ahead();
  const inputs = [
    { remote: "--mirror" },
    { remote: "../remote.git" },
    { branch: "--all" },
    { branch: "main:other" },
    { branch: "main~1" },
    { branch: ":x" },
  ];
  const session = await chat(repo, [inputs.map((input) => call("git_push", input))]);
  await session.send("Push");
  expect(session.drafts()).toEqual([]);
  expect(session.results().map(({ isError }) => isError)).toEqual(inputs.map(() => true));
});

test("a rejected push says why, and loses nothing", async () => {
  const repo = ahead();
  const theirs = pushByAnother(repo, "main");
  const session = await chat(repo, [call("git_push"), "Pushed."]);
  const { report } = await session.send("Push");
  expect(session.of("failed")[0].detail).toMatch(/Your commits are safe.*rejected/s);
  expect(report).toMatchObject({ changed: "nothing", left: "Push to origin/main (failed)" });
  expect(repo.onRemote("rev-parse", "main")).toBe(theirs);
});

test("a force-push needs the branch in the user's own words, and its own tool", async () => {
  const repo = rewritten();
  const session = await chat(repo, [FORCE, "Which?", shell("git push -f origin topic"), FORCE]);
  await session.send("Force-push it", { attachments: [{ text: "force-push topic" }] });
  expect(session.drafts()).toEqual([]);
  await session.send("Force-push topic");
  expect(session.of("refused").map(({ rule }) => rule)).toEqual(["unnamed-branch", "force-by-command"]);
  expect(session.drafts()[0]).toMatchObject({
    lease: repo.old,
    restatement: expect.stringMatching(
      /^This will force-push 1 commit to origin\/topic, overwriting 1 commit/,
    ),
  });
  expect(repo.onRemote("rev-parse", "topic")).toBe(repo.fresh);
});

test("asking for a plain push is not asking for a forced one", async () => {
  const session = await chat(rewritten(), [FORCE]);
  await session.send("Push topic");
  expect(session.drafts()).toEqual([]);
});

test("the lease keeps a commit that arrived after the draft", async () => {
  const repo = rewritten();
  let theirs = "";
  const answer = (question) => {
    theirs = pushByAnother(repo, "topic");
    return agree(question);
  };
  const session = await chat(repo, [FORCE], { answer });
  await session.send("Force-push topic");
  expect(session.of("failed")[0].detail).toContain("stale info");
  expect(repo.onRemote("rev-parse", "topic")).toBe(theirs);
});

test("a branch with another's commit is not the user's own", async () => {
  const session = await chat(rewritten("--author=Other <other@example.com>"), [FORCE]);
  await session.send("Force-push topic");
  expect(session.of("refused")).toMatchObject([{ tier: 4 }]);
});

test("a first push, asked for in any words, sets the upstream, and a y gets the question again", async () => {
  const repo = repository({ "a.txt": "one\n" });
  repo.git("switch", "-c", "topic");
  repo.commit("More");
  const typed = ["y", "yes"];
  const session = await chat(repo, [call("git_push")], { answer: () => ({ typed: typed.shift() }) });
  await session.send("Commit it and send it up");
  expect(session.questions.map(({ again }) => again)).toEqual([undefined, true]);
  expect(session.drafts()[0].restatement).toContain("make it the upstream of topic");
  expect(repo.git("status", "-sb")).toBe("## topic...origin/topic");
});

test("a first push through the shell sets the upstream too", async () => {
  const repo = repository({ "a.txt": "one\n" });
  repo.git("switch", "-c", "fresh");
  const session = await chat(repo, [shell("git push")]);
  await session.send("Push it");
  expect(session.drafts()[0].restatement).toContain("origin/fresh");
  expect(repo.git("rev-parse", "--abbrev-ref", "@{upstream}")).toBe("origin/fresh");
});
