import { expect, test } from "vitest";
import {
  agree,
  approve,
  call,
  chat,
  repository,
  SUM_PROJECT,
  shell,
  write,
} from "../../../test/support/assistant.js";
import { isInstall, piecesOf } from "./placement.js";

const decline = () => ({ typed: "no" });

test("a command's draft says what it will overwrite, and a key press doesn't run it", async () => {
  const repo = repository({ "SECURITY.md": "Report it.\n", "docs/old.md": "Old.\n" });
  repo.write("NOTES.md", "Mine.\nAll mine.\n");
  repo.write("docs/SECURITY.md", "Mine too.\n");
  const commands = ["mv SECURITY.md NOTES.md", "mv SECURITY.md docs", "cp SECURITY.md docs/old.md"];
  const session = await chat(repo, commands.map(shell), { answer: approve });
  await session.send("Tidy up");
  expect(session.drafts().map(({ tier, warnings }) => `${tier} ${warnings[0]}`)).toEqual([
    "3 It overwrites NOTES.md (2 lines), with work that is in no commit.",
    "3 It overwrites docs/SECURITY.md (1 line), with work that is in no commit.",
    "2 It overwrites docs/old.md (1 line), as committed.",
  ]);
  expect(repo.read("NOTES.md")).toBe("Mine.\nAll mine.\n");
});

test("git writes over an ignored file only after a typed yes, and undo brings it back", async () => {
  const repo = repository({ ".gitignore": "*.local\n", "a.md": "" });
  repo.git("switch", "-qc", "old");
  repo.write("app.local", "shared\n");
  repo.git("add", "-f", "app.local");
  repo.commit("Share the settings");
  repo.git("switch", "-q", "main");
  repo.write("app.local", "mine\n");
  const commands = [
    "git merge old",
    "git checkout -b new -",
    "git checkout old -- a.md",
    "git switch -c new",
  ];
  const declining = await chat(repo, commands.map(shell), { answer: decline });
  await declining.send("Go");
  const sentence = "This will let git overwrite the ignored app.local.";
  expect(declining.drafts().map((it) => it.restatement)).toEqual([sentence, sentence, undefined, undefined]);

  const session = await chat(repo, []);
  const { report } = await session.turn("Go", shell("git switch old"));
  expect(report.changed).toContain("changed app.local");
  expect(report.left).not.toContain("pushed");
  await session.undo();
  expect([repo.read("app.local"), repo.git("status", "-sb")]).toEqual(["mine\n", "## main...origin/main"]);

  const unforeseen = await session.turn("Go", shell("git branch new old && git switch new"));
  expect(unforeseen.report.changed).toContain("changed app.local");
});

test.each([
  [".venv/bin/pip install x", true],
  [".venv/bin/python3.12 -m pip -q install x", true],
  ["uv pip install x", true],
  ["pnpm --filter web add -D x", true],
  ["pnpm -w add x", true],
  ["npm -w web i x", true],
  ["yarn", true],
  ["yarn workspace web add x", true],
  ["go mod tidy", true],
  ["npm run install", false],
  ["pnpm tool add", false],
  ["tools/pip install x", false],
  ["python setup.py install", false],
])("%s is an install: %s", (command, expected) => {
  expect(isInstall(command.split(" "))).toBe(expected);
});

test("a list is split only where its pieces mean the same apart", () => {
  const pieces = piecesOf("cd web && pnpm add 'a;b' | tail || true\nX=1 pnpm test");
  expect(pieces.map(({ operator, text, setup }) => `${operator} ${text}${setup ? " (setup)" : ""}`)).toEqual([
    "; cd web (setup)",
    "&& pnpm add 'a;b' | tail",
    "|| true",
    "; X=1 pnpm test",
  ]);
  for (const command of [
    "a; echo $?",
    "a & b",
    "set -e; a",
    "X=$(a); b",
    "cat <<X\nX\na",
    "if a; then cd b; fi; c",
  ])
    expect(piecesOf(command)).toBeUndefined();
});

test("moving or formatting a test draws no warning about tests", async () => {
  const commands = [
    "git mv sum.test.js add.test.js",
    "npx prettier --write sum.test.js",
    "mv sum.test.js off.txt",
  ];
  const session = await chat(repository(SUM_PROJECT), commands.map(shell), { answer: decline });
  await session.send("Go");
  expect(session.drafts().map(({ warnings }) => warnings.join().includes("weaken"))).toEqual([
    false,
    false,
    true,
  ]);
});

test("a command is allowed word for word, by the user, and its changes can still be undone", async () => {
  const repo = repository({ "tick.cjs": "require('fs').appendFileSync('n.md', 'x')" });
  const answer = (question) => ({ ...approve(question), allow: true });
  const session = await chat(repo, [], { answer });
  await session.turn("Once", shell("node tick.cjs"));
  await session.turn(
    "Again",
    shell("node tick.cjs"),
    shell("node tick.cjs 2"),
    shell("echo x > m.md"),
    shell("echo x > m.md"),
  );
  expect(
    session
      .drafts()
      .map(({ command }) => command)
      .slice(0, 3),
  ).toEqual(["node tick.cjs", "node tick.cjs 2", "echo x > m.md"]);
  expect(session.drafts()[2].allowable).toBeUndefined();
  await session.undo();
  expect(repo.read("n.md")).toBe("x");

  for (const command of ["git push", "cat .env", "git commit --allow-empty -m x", "sed -i s/a/b/ tick.cjs"])
    expect(await session.allow(command)).toMatch(/always asked|can't be allowed/);
  expect(await session.allow("node tick.cjs 3")).toContain("is allowed");
  const asked = session.questions.length;
  await session.turn("Third", shell("node tick.cjs 3"));
  expect([session.questions.length - asked, repo.read("n.md")]).toEqual([0, "xx"]);
});

test("the report keeps a commit that the turn left behind on a branch", async () => {
  const commit = call("git_commit", { message: "Add" });
  const replies = [shell("git switch -c topic"), write("a.md", "x"), commit, shell("git switch main")];
  const { report } = await (await chat(repository({}), replies)).send("Commit it on a branch");
  expect(report.left).toBe("a commit on another branch is not pushed");
});

test("a failure that was mended leaves the report, and one that wasn't stays", async () => {
  const repo = repository({
    "gen.cjs": "require('fs').readFileSync('in.md')",
    "other.cjs": "process.exit(1)",
  });
  const replies = [
    shell("node other.cjs"),
    shell("node gen.cjs"),
    write("in.md", "x"),
    shell("node gen.cjs --all"),
  ];
  const session = await chat(repo, [...replies, call("git_commit", { message: "Add" })], { answer: agree });
  const { report } = await session.send("Generate and commit");
  expect(report.left).toBe("Run `node other.cjs` (failed); the commit is not pushed");
  expect(report.tests).toBe("not run, as only docs changed");
});
