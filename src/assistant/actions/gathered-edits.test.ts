import { expect, test } from "vitest";
import { agree, call, chat, edit, repository, shell, write } from "../../../test/support/assistant.js";

const FILES = { "a.md": "one\n", "b.md": "two\n" };
const [A, B] = [edit("a.md", "one", "1"), edit("b.md", "two", "2")];

async function reviewing(repo, answer = agree, options = {}) {
  const asked = [];
  const ask = async (question) => {
    asked.push(question.drafts.map(({ title }) => title));
    return answer(question);
  };
  const user = { channel: "test", reviewsTurns: true, ask };
  return { ...(await chat(repo, [], { user, ...options })), asked };
}

/** What the model was told of each call in the end. */
const answersIn = (session) => session.model.requests.at(-1).messages.flatMap(({ answers = [] }) => answers);

test("a turn's edits are one review, and until then only the model sees them", async () => {
  const repo = repository(FILES);
  const session = await reviewing(repo, (question) => {
    if (question.drafts[0].kind === "edit") expect(repo.git("status", "--porcelain")).toBe("");
    return agree(question);
  });
  const looks = [call("read_file", { path: "a.md" }), call("list_files", { pattern: "*.md" })];
  const { report } = await session.turn(
    "Use digits",
    A,
    write("c.md", "three\n"),
    looks,
    B,
    edit("c.md", "three", "3"),
  );
  expect(session.asked).toEqual([["Edit a.md", "Create c.md", "Edit b.md", "Edit c.md"]]);
  const [, , read, list] = answersIn(session).map(({ output }) => output);
  expect([read, list]).toEqual([expect.stringMatching(/^1\t1/), "a.md\nb.md\nc.md"]);
  expect(["a.md", "b.md", "c.md"].map(repo.read)).toEqual(["1\n", "2\n", "3\n"]);
  expect(report.ok).toBe(true);
  await session.undo();
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("a command waits for the review, and doesn't run after a rejection, whose reason the model gets", async () => {
  const repo = repository(FILES);
  const onlyA = ({ drafts }) => ({ approved: [drafts[0].hash], words: "Keep the word" });
  const session = await reviewing(repo, onlyA);
  const { report } = await session.turn("Use digits", A, B, shell("touch c.md"));
  expect(session.asked).toEqual([["Edit a.md", "Edit b.md"]]);
  expect(answersIn(session).at(-1).output).toMatch(/b\.md: The user declined.*Keep the word.*not run/s);
  expect(repo.git("status", "--porcelain")).toBe(" M a.md");
  expect(report.left).toContain("Edit b.md (declined)");
  expect(session.results().map(({ status }) => status)).toEqual([undefined, "denied", "denied"]);
});

test("a model that claims a rejected edit is told, and can't wear the user down", async () => {
  const session = await reviewing(repository(FILES), () => ({ approved: [] }));
  const { text } = await session.turn("Use digits", A, "Changed it.", A, "It stays as it was.");
  expect([session.asked.length, text]).toEqual([1, "It stays as it was."]);
  expect(session.toldModel()).toContain("Not all of your edits were applied");
});

test("a stop applies nothing, and tier 3 still takes its own typed yes", async () => {
  const repo = repository({ ...FILES, ".github/workflows/ci.yml": "on: push\n" });
  const session = await reviewing(repo, ({ drafts }) => ({ approved: drafts.map(({ hash }) => hash) }), {
    sandbox: false,
  });
  await session.turn("Go", A, edit(".github/workflows/ci.yml", "push", "fork"), B);
  expect(session.asked).toEqual([["Edit a.md", "Edit b.md"], ["Edit .github/workflows/ci.yml"]]);
  expect(repo.read(".github/workflows/ci.yml")).toBe("on: push\n");

  const stop = new AbortController();
  const stops = () => {
    stop.abort();
    throw stop.signal.reason;
  };
  const user = { channel: "test", reviewsTurns: true, ask: agree };
  const other = await chat(repo, [edit("a.md", "1", "I"), stops], { user });
  await other.send("Roman", { signal: stop.signal });
  expect([repo.read("a.md"), other.results()[0].status]).toEqual(["1\n", "denied"]);
});

test("a restart gives the model each call with its real result, also where it used one id for all", async () => {
  const repo = repository(FILES);
  const saying = (text, it) => () => ({ text, calls: [{ id: "0", ...it }] });
  const first = await reviewing(repo);
  await first.turn("Use digits", saying("First.", A), saying("Second.", B), "Both.");
  const later = await reviewing(repo, agree, { resume: first.id });
  await later.turn("Thanks", "Welcome.");
  const { messages } = later.model.requests[0];
  expect(messages.filter((it, at) => it.role === "assistant" && messages[at - 1].role === it.role)).toEqual(
    [],
  );
  expect(later.toldModel()).not.toContain("stopped");
  expect(answersIn(later).map(({ output }) => output)).toEqual([
    expect.stringContaining("edited a.md"),
    expect.stringContaining("edited b.md"),
  ]);
});

test("code may use what an earlier response drafted, and a test's missing name may come later", async () => {
  const session = await reviewing(
    repository({ "package.json": '{"type":"module"}\n', "m.js": "export const a = 1;\n" }),
    ({ drafts }) => {
      expect(drafts.flatMap(({ warnings }) => warnings)).toEqual([]);
      return { approved: [] };
    },
  );
  const user = 'import { b } from "./m.js";\nconsole.log(b);\n';
  await session.turn(
    "Add b",
    write("m.test.js", user),
    edit("m.js", "1;", "1;\nexport const b = 2;"),
    write("n.js", user),
  );
  expect(session.asked).toEqual([["Create m.test.js", "Edit m.js", "Create n.js"]]);
  expect(session.of("consent-answer").map(({ answer }) => answer)).toEqual(Array(3).fill("declined"));
});

test.each([
  ["before the review", [], "Edit a.md: not applied; Edit b.md: not applied"],
  ["in the review", ["Edit a.md"], "Edit a.md: applied; Edit b.md: not applied"],
])("after a crash %s, user and model are told what became of each edit", async (_, accepted, told) => {
  const repo = repository(FILES);
  let crash = () => {};
  const crashed = new Promise((resolve) => {
    crash = () => new Promise(() => resolve(undefined));
  });
  const first = await reviewing(repo, async ({ drafts, answerOne }) => {
    await answerOne(drafts[0].hash, { approved: true });
    return crash();
  });
  void first.turn("Use digits", A, B, accepted.length > 0 ? "Both are changed." : crash);
  await crashed;
  const later = await reviewing(repo, agree, { resume: first.id });
  expect(later.of("notice").map(({ text }) => text)).toEqual([expect.stringContaining(told)]);
  await later.turn("Go on");
  expect(later.toldModel()).toContain(told);
  expect([repo.read("a.md"), repo.read("b.md")]).toEqual([accepted.length > 0 ? "1\n" : "one\n", "two\n"]);
});

test("a stop keeps each edit that was accepted, in any order, and the report names the rest", async () => {
  const repo = repository({ ...FILES, "ci/a.yml": "one\n", "ci/b.yml": "two\n" });
  const stopped = async (answer, ...replies) => {
    const stop = new AbortController();
    const ask = async (question) => (await answer(question)) ?? stop.abort();
    const halts = () => {
      stop.abort();
      throw stop.signal.reason;
    };
    const session = await chat(repo, [...replies, answer ? "Done." : halts], {
      user: { channel: "test", reviewsTurns: true, ask },
    });
    return (await session.send("Go", { signal: stop.signal })).report.left;
  };
  expect(await stopped(undefined, A)).toBe("Edit a.md (not shown); you stopped the turn");

  const backwards = async ({ drafts, answerOne }) => {
    for (const at of [1, 0]) await answerOne(drafts[at].hash, { approved: true });
  };
  expect(await stopped(backwards, A, edit("a.md", "1", "I"), B)).toMatch(/^Edit b.md \(not answered\); you/);
  expect(repo.read("a.md")).toBe("I\n");

  const onlyFirst = ({ drafts }) => (drafts[0].path === "ci/a.yml" ? { typed: "yes" } : undefined);
  await stopped(onlyFirst, edit("ci/a.yml", "one", "1"), edit("ci/b.yml", "two", "2"));
  expect(["ci/a.yml", "ci/b.yml"].map(repo.read)).toEqual(["1\n", "two\n"]);
});

test("a rejected edit that is sent again shows in no read", async () => {
  const repo = repository({ "a.md": "one\n\ntwo\n" });
  const session = await reviewing(repo, (it) => (session.asked.length === 1 ? { approved: [] } : agree(it)));
  const read = call("read_file", { path: "a.md" });
  await session.turn("Use digits", A, "Done.", [A, edit("a.md", "two", "2")], read);
  expect(answersIn(session).at(-1).output).toMatch(/one.*2/s);
  expect(repo.read("a.md")).toBe("one\n\n2\n");
});

test("a rejection holds back the whole rest of the response", async () => {
  const repo = repository(FILES);
  const session = await reviewing(repo, (it) =>
    it.drafts[0].kind === "edit" ? { approved: [] } : agree(it),
  );
  await session.turn("Go", [A, shell("cp b.md c.md"), call("delete_file", { path: "b.md" })]);
  expect([session.asked, repo.read("b.md")]).toEqual([[["Edit a.md"]], "two\n"]);
});

test("one edit of a file doesn't make up for another that was rejected in the same review", async () => {
  const repo = repository({ "ci/a.yml": "one\n\ntwo\n" });
  const session = await reviewing(repo, () => ({ typed: session.asked.length === 1 ? "no" : "yes" }));
  const { report } = await session.turn("Go", edit("ci/a.yml", "one", "1"), edit("ci/a.yml", "two", "2"));
  expect(report.left).toContain("Edit ci/a.yml (declined)");
});

test("an edit is asked about after one that it builds on, and says why it can't go in alone", async () => {
  const repo = repository(FILES);
  repo.write("a.md", "mine\n");
  const session = await reviewing(repo, (it) => (it.tier === 3 ? { typed: "no" } : agree(it)));
  await session.turn("Go", write("a.md", "all new\n"), edit("a.md", "all", "quite"));
  expect([session.asked, repo.read("a.md")]).toEqual([[["Rewrite a.md"], ["Edit a.md"]], "mine\n"]);
  expect(session.of("lapsed")[0].detail).toContain("builds on an edit that was not applied");
});
