import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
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

const FILES = { "a.txt": "one\n", "b.txt": "two\n", ".gitignore": "*.log\n" };
const A = edit("a.txt", "one", "1");
const COMMIT = call("git_commit", { message: "Use a digit" });
/** No reading of the command tells what this does. */
const script = (code) => shell(`node -e "eval(atob('${btoa(code)}'))"`);
const status = (repo) => repo.git("status", "--porcelain");

test.each([true, false])("a turn is taken back whole, after a restart too (repository: %s)", async (git) => {
  const bytes = Buffer.from([0, 0, 255, 1]);
  const repo = repository({ ...FILES, "a.bin": bytes }, { git });
  repo.write("mine.txt", "mine\r\n", 0o750);
  const first = await chat(repo, []);
  await first.turn("Earlier", edit("b.txt", "two", "2"));
  const code = "fs.rmSync('mine.txt'); fs.appendFileSync('a.txt', 'x'); fs.writeFileSync('made.txt', '')";
  await first.turn(
    "Later",
    A,
    script(code),
    write("deep/new.txt", "x"),
    call("delete_file", { path: "a.bin" }),
  );

  const session = await chat(repo, [], { resume: "latest" });
  expect((await session.diff("turn")).diff).toContain("-mine");
  expect(await session.undo()).toMatchObject({ undone: true });
  expect(session.drafts()).toMatchObject([
    { tier: 2, title: 'Undo "Later"', diff: expect.stringContaining("+mine") },
  ]);
  expect(["a.txt", "b.txt", "mine.txt"].map(repo.read)).toEqual(["one\n", "2\n", "mine\r\n"]);
  expect(lstatSync(join(repo.root, "mine.txt")).mode & 0o777).toBe(0o750);
  expect(readFileSync(join(repo.root, "a.bin"))).toEqual(bytes);
  expect(["deep", "made.txt"].filter((path) => existsSync(join(repo.root, path)))).toEqual([]);
  expect([(await session.undo()).undone, (await session.undo()).undone, repo.read("b.txt")]).toEqual([
    true,
    false,
    "two\n",
  ]);
});

test("nothing happens on a no, and the question can be had again", async () => {
  const repo = repository(FILES);
  const answers = [approve, () => ({ typed: "n" }), approve];
  const session = await chat(repo, [A], { answer: (question) => answers.shift()(question) });
  await session.send("Go");
  expect([(await session.undo()).undone, repo.read("a.txt")]).toEqual([false, "1\n"]);
  expect([(await session.undo()).undone, repo.read("a.txt")]).toEqual([true, "one\n"]);
});

test("a file that the user has changed since is left, and the question says so", async () => {
  const repo = repository(FILES);
  const session = await chat(repo, []);
  await session.turn("First", A);
  await session.turn("Second", [edit("a.txt", "1", "I"), write("new.txt", "x")]);
  repo.write("a.txt", "mine\n");
  await session.undo();
  expect(session.drafts().at(-1)).toMatchObject({
    paths: ["new.txt"],
    warnings: ["Left as it is: a.txt has changed since."],
  });
  expect((await session.undo()).message).toBe("Nothing was undone: a.txt has changed since.");
  expect(repo.read("a.txt")).toBe("mine\n");
});

test("a commit is never passed on a key press, and its own turn's is taken back on a yes", async () => {
  const repo = repository(FILES);
  let answer = approve;
  const session = await chat(repo, [], { answer: (question) => answer(question) });
  await session.turn("Add a test", write("new.txt", "x"));
  await session.turn("Commit", COMMIT);
  expect((await session.undo()).undone).toBe(false);
  expect(session.drafts().at(-1).restatement).toMatch(
    /^This will take 1 commit off main: \w+ Use a digit\.$/,
  );
  answer = agree;
  await session.undo();
  expect([repo.git("log", "--format=%s"), status(repo)]).toEqual(["Start", "?? new.txt"]);

  repo.commit("The user's own");
  await session.undo();
  expect(session.drafts().at(-1)).toMatchObject({
    tier: 3,
    restatement: expect.stringContaining("past a commit"),
  });
  expect([repo.git("log", "-1", "--format=%s"), status(repo)]).toEqual(["The user's own", " D new.txt"]);
});

test("a pushed commit stays, and taking its change out can be committed", async () => {
  const repo = repository(FILES);
  const session = await chat(repo, []);
  await session.turn("Fix, commit and push", A, COMMIT, call("git_push"));
  await session.undo();
  expect(session.drafts().at(-1)).toMatchObject({ tier: 3, warnings: ["The push to origin/main stays."] });
  await session.turn("Commit that", COMMIT);
  expect([repo.git("rev-list", "--count", "HEAD"), repo.git("show", "HEAD:a.txt")]).toEqual(["3", "one"]);
});

test("a staged rename, a link and a change of branch are put back", async () => {
  const repo = repository(FILES);
  symlinkSync("a.txt", join(repo.root, "link"));
  repo.commit("Link");
  const session = await chat(repo, []);
  await session.turn(
    "Go",
    shell("git switch -c topic"),
    shell("git mv b.txt c.txt"),
    script("fs.unlinkSync('link')"),
  );
  expect(status(repo)).toBe("R  b.txt -> c.txt\n D link");
  await session.undo();
  expect([repo.git("branch"), status(repo), readlinkSync(join(repo.root, "link"))]).toEqual([
    "* main\n  topic",
    "",
    "a.txt",
  ]);
});

test("work that a turn only uncovered is not taken for the turn's own", async () => {
  const repo = repository(FILES);
  repo.write("notes.log", "mine\n");
  repo.write("more.log", "mine too\n");
  const session = await chat(repo, []);
  await session.turn(
    "Go",
    script("fs.writeFileSync('.gitignore', ''); fs.renameSync('more.log', 'more.txt')"),
  );
  await session.undo();
  expect([".gitignore", "notes.log", "more.log"].map(repo.read)).toEqual(["*.log\n", "mine\n", "mine too\n"]);
});

test("a turn that used the stash is taken back, with what else it overwrote", async () => {
  const repo = repository(FILES);
  const session = await chat(repo, []);
  const overwrite = script("fs.writeFileSync('b.txt', 'gone')");
  repo.write("b.txt", "mine\n");
  await session.turn("Go", overwrite, shell("git stash"));
  await session.undo();
  expect([repo.read("b.txt"), repo.git("show", "stash:b.txt")]).toEqual(["mine\n", "gone"]);

  repo.git("stash", "-m", "Mine");
  const stash = repo.git("stash", "list", "--format=%H %gs");
  await session.turn("Pop it", shell("git stash pop"), overwrite);
  await session.undo();
  expect([status(repo), repo.git("stash", "list", "--format=%H %gs")]).toEqual(["", stash]);
});

test("after a crash in a command, undo doesn't take back older work in its place", async () => {
  const repo = repository(FILES);
  const first = await chat(repo, []);
  await first.turn("Earlier", A);
  await first.turn("Later", script("fs.writeFileSync('b.txt', '')"));
  const file = join(repo.root, ".forge/conversations", `${first.id}.jsonl`);
  const stored = readFileSync(file, "utf8");
  writeFileSync(file, stored.slice(0, stored.lastIndexOf('{"type":"executed"')));
  expect((await (await chat(repo, [], { resume: "latest" })).undo()).message).toContain("Forge was closed");
  expect(repo.read("a.txt")).toBe("1\n");
});

test("a conversation stored with no checkpoints has its edits undone, and a command's changes left", async () => {
  const repo = repository(FILES);
  const first = await chat(repo, []);
  await first.turn("Edit", A);
  await first.turn("Run", shell("cp a.txt c.txt"));
  const file = join(repo.root, ".forge/conversations", `${first.id}.jsonl`);
  const lines = readFileSync(file, "utf8").trim().split("\n");
  writeFileSync(
    file,
    lines.map((line) => JSON.stringify({ ...JSON.parse(line), checkpoint: undefined })).join("\n"),
  );
  const session = await chat(repo, [], { resume: "latest", answer: approve });
  expect((await session.undo()).message).toMatch(/^Nothing was undone: Forge has no copy of c\.txt/);
  writeFileSync(
    file,
    lines
      .slice(
        0,
        lines.findIndex((line) => line.includes('"text":"Run"')),
      )
      .join("\n")
      .replace(/,"checkpoint":.*?(?=,"versions")/, ""),
  );
  await (await chat(repo, [], { resume: "latest", answer: approve })).undo();
  expect([readFileSync(file, "utf8").includes('"checkpoint"'), repo.read("a.txt")]).toEqual([false, "one\n"]);
});

test("a credential is restored, and never written to Forge's folder", async () => {
  const text = `key = "sk-${"a1b2".repeat(8)}"\n`;
  const repo = repository({ "a.txt": text });
  const session = await chat(repo, [script("fs.writeFileSync('a.txt', 'gone')")]);
  await session.send("Go");
  const folder = join(repo.root, ".forge/undo");
  expect(readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"))).toEqual(["gone"]);
  expect((await (await chat(repo, [], { resume: "latest" })).undo()).message).toContain("no copy");
  await session.undo();
  expect(repo.read("a.txt")).toBe(text);
});

test.each(["../outside.txt", ".git/hooks/pre-commit", "linked/outside.txt"])(
  "a stored conversation can't make undo write %s",
  async (path) => {
    const repo = repository(FILES);
    symlinkSync("..", join(repo.root, "linked"));
    const first = await chat(repo, [call("delete_file", { path: "a.txt" })]);
    await first.send("Go");
    const file = join(repo.root, ".forge/conversations", `${first.id}.jsonl`);
    writeFileSync(file, readFileSync(file, "utf8").replaceAll('"a.txt"', JSON.stringify(path)));
    expect((await (await chat(repo, [], { resume: "latest" })).undo()).message).toContain(
      "not a file that undo may write",
    );
    expect(existsSync(join(repo.root, path))).toBe(false);
  },
);

test("/diff has new files, and only the name of a secret one", async () => {
  const repo = repository(FILES);
  const session = await chat(repo, [A]);
  expect((await session.diff()).title).toMatch(/^Nothing is uncommitted/);
  await session.send("Go");
  repo.write("new.txt", "fresh\n");
  repo.write(".env", "K=quince\n");
  const { diff } = await session.diff();
  expect(diff).toMatch(/^\.env: created.*\+1\n.*\+fresh/s);
  expect(diff).not.toContain("quince");
});

test("a moved file that can't go back stays where it is", async () => {
  const repo = repository(FILES);
  writeFileSync(join(repo.root, "film.bin"), Buffer.alloc(11_000_000, 1));
  const session = await chat(repo, []);
  await session.turn("Rename", shell("mv film.bin final.bin"));
  expect((await session.undo()).message).toContain("final.bin may hold what was in film.bin");
  expect(lstatSync(join(repo.root, "final.bin")).size).toBe(11_000_000);
});

test("so does one whose old name the user has taken", async () => {
  const repo = repository(FILES);
  repo.write("plan.md", "first\n");
  const session = await chat(repo, []);
  await session.turn("Rename", shell("mv plan.md old.md"));
  repo.write("plan.md", "second\n");
  await session.undo();
  expect([repo.read("old.md"), repo.read("plan.md")]).toEqual(["first\n", "second\n"]);
});

test("to pass over a turn that changed ignored files is tier 3", async () => {
  const repo = repository(FILES);
  const session = await chat(repo, []);
  await session.turn("Earlier", A);
  await session.turn("Later", script("fs.writeFileSync('x.log', 'x')"));
  await session.undo();
  expect(session.questions.at(-1).drafts[0]).toMatchObject({ kind: "undo", tier: 3 });
});

test.each([
  ["was then edited over another file", ["mv plan.md a.txt", "echo more >> a.txt"], "plan.md"],
  ["gave its name to another", ["mv plan.md old.md", "mv a.txt plan.md"], "plan.md"],
  ["moved along a chain", ["mv next.md last.md", "mv plan.md next.md"], "plan.md"],
  ["was split", ["tail -1 plan.md >> a.txt", "echo first > plan.md"], "plan.md"],
  ["has a folder in its place", ["mv plan.md old.md"], "plan.md/new.md"],
])("no line is lost of a file that %s", async (_, commands, usersFile) => {
  const repo = repository(FILES);
  repo.write("plan.md", "first\nsecond\n");
  repo.write("next.md", "third\n");
  const session = await chat(repo, []);
  await session.turn("Move", shell(commands.join(" && ")));
  repo.write(usersFile, "first\n");
  await session.undo();
  for (const line of ["second", "third"]) expect(repo.git("grep", "--untracked", line)).toContain(line);
});

test("an ignored file that a script moved over another goes back, and a file that became a folder", async () => {
  const repo = repository(FILES);
  repo.write("x.log", "mine\n");
  const session = await chat(repo, []);
  await session.turn(
    "Move",
    script(
      "fs.renameSync('x.log', 'a.txt'); fs.renameSync('b.txt', 'c'); fs.mkdirSync('b.txt'); fs.renameSync('c', 'b.txt/c')",
    ),
  );
  await session.undo();
  expect([repo.read("x.log"), status(repo)]).toEqual(["mine\n", ""]);
});

test("stashed work is named until it is back, and dropping an older entry can be undone", async () => {
  const repo = repository(FILES);
  repo.write("b.txt", "the user's\n");
  repo.git("stash");
  repo.write("a.txt", "mine\n");
  const session = await chat(repo, []);
  expect((await session.turn("Stash", shell("git stash"))).report.left).toContain("stashed in stash@{0}");
  expect((await session.turn("Drop", shell("git stash drop 'stash@{1}'"))).report.left).toContain(
    "stash@{0}",
  );
  await session.undo();
  expect(repo.git("stash", "list").split("\n")).toHaveLength(2);
  expect((await session.turn("Pop", shell("git stash pop 'stash@{1}'"))).report.left).not.toContain("stash");
});
