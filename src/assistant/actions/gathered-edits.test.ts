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
  await later.turn("Thanks");
  const { messages } = later.model.requests[0];
  expect(messages.filter((it, at) => it.role === "assistant" && messages[at - 1].role === it.role)).toEqual(
    [],
  );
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
