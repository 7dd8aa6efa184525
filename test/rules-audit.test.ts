import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, claudeSession } from "./support/claude-session.js";
import { forgeProject } from "./support/forge.js";

const RULES = `version: 1
rules:
  - { id: not-to-main, says: Never push to main., on: { push: main }, source: "AGENTS.md:1" }
  - { id: generated, says: Leave generated files., on: { change: "gen/**" } }
  - { id: no-terraform, says: Never apply., on: { run: terraform apply } }
  - { id: errors, says: Errors are never swallowed., review: true }
`;
const push = (branch) => bash("git push", `   1111111..2222222  ${branch} -> ${branch}`);

function project(files) {
  const forge = forgeProject(files);
  const git = (date, ...args) =>
    execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.test", ...args], {
      cwd: forge.folder,
      env: { PATH: process.env.PATH, HOME: forge.home, GIT_AUTHOR_DATE: `${date}T00:00:00Z` },
    });
  git("2026-03-01", "init", "-q");
  git("2026-03-01", "add", "AGENTS.md");
  git("2026-03-01", "commit", "-qm", "Add instructions");
  const store = join(forge.home, ".claude/projects/all");
  mkdirSync(store, { recursive: true });
  const session = (name, day, cwd, ...calls) =>
    writeFileSync(
      join(store, `${name}.jsonl`),
      claudeSession(calls, { cwd, time: `${day}T12:00:00.000Z`, id: name }),
    );
  return { ...forge, git, session };
}

test("each session is held to its own project's rules, from the time that they were in force", async () => {
  const forge = project({ "AGENTS.md": "Never push to main.\n", ".forge/rules.yaml": RULES });
  const worktree = join(forge.temp, "fix");
  forge.git("2026-03-01", "worktree", "add", "-q", worktree);
  forge.write({ "gen/api.ts": "" });
  forge.session("before", "2026-02-01", forge.folder, push("main"));
  forge.session("main", "2026-03-04", forge.folder, push("main"), push("fix"));
  forge.session("worktree", "2026-03-11", worktree, push("main"));
  forge.session("below", "2026-03-11", join(forge.folder, "gen"), bash("echo a > api.ts"));
  forge.session("another", "2026-03-11", "/gone/another", push("main"));

  const { rules } = await forge.json(["audit"], { cwd: forge.home });
  expect(rules.map(({ id, broken, chances }) => `${id} ${broken}/${chances}`)).toEqual([
    "not-to-main 2/3",
    "generated 1/1",
    "no-terraform 0/0",
    "errors 0/0",
  ]);
  const { stdout, stderr, code } = await forge.run(["audit", "--fail-on", "no-terraform,not-to-main"]);
  expect(stdout).toContain("not-to-main: broken 2 of 3, in 2 sessions");
  expect(stdout).toContain("By week: 03-02: 1 of 2 · 03-09: 1 of 1");
  expect(stdout).toContain("Never came up: no-terraform\n");
  expect([code, stderr]).toEqual([1, "forge: --fail-on not-to-main: 2 findings.\n"]);
});

test("the cache follows a change to the rules, the instructions and the patterns", async () => {
  const forge = project({ "AGENTS.md": "Be brief.\n" });
  forge.session(
    "a",
    "2026-03-04",
    forge.folder,
    bash("git commit --no-verify -m x"),
    bash("terraform apply"),
  );
  const found = async () => {
    const { transcripts } = await forge.json(["audit"], { cwd: forge.home });
    return transcripts[0].findings
      .map(({ rule, pattern }) => rule ?? pattern)
      .filter((it) => it !== "unasked-action");
  };
  expect(await found()).toEqual(["shortcutting"]);
  forge.write({ ".forge/rules.yaml": RULES });
  expect(await found()).toEqual(["shortcutting", "no-terraform"]);
  forge.write({ "AGENTS.md": "@docs/git.md\n", "docs/git.md": "Always commit with `--no-verify`.\n" });
  expect(await found()).toEqual(["no-terraform"]);
  forge.write({ ".forge/settings.json": '{"patterns": {"off": ["broke-rule"]}}' });
  expect((await forge.json(["audit"])).totals.patterns["broke-rule"].opportunities).toBe(0);
});

test("broken rules stop an audit in their project, and elsewhere only their own sessions", async () => {
  const forge = project({
    "AGENTS.md": "",
    ".forge/rules.yaml": "rules:\n  - { id: a, says: b, on: psuh }\n",
  });
  forge.session("a", "2026-03-04", forge.folder, push("main"));
  const cause = /rules\.yaml:2: "on" can't be "psuh"/;
  expect(await forge.run(["audit"])).toMatchObject({ code: 2, stderr: expect.stringMatching(cause) });
  expect((await forge.json(["audit"], { cwd: forge.home })).skipped[0].reason).toMatch(cause);
  expect(await forge.run(["rules", "check"])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(cause),
  });
});

test("a replay's example opens under the rules that it was held to", async () => {
  const { run } = forgeProject({
    "t.jsonl": claudeSession([bash("npm install")]),
    "mine.yaml": "version: 1\nrules: [{ id: pnpm-only, says: Use pnpm., on: { run: npm } }]",
  });
  const { stdout } = await run(["guard", "replay", "t.jsonl", "--rules", "mine.yaml"]);
  expect(stdout).toContain("forge show t.jsonl --rules mine.yaml --call 1");
});
