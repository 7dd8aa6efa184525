import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, claudeSession } from "./support/claude-session.js";
import { forgeProject } from "./support/forge.js";
import { startScriptedServer } from "./support/scripted-server.js";

const rule = (id, line, on, breaks, keeps) => ({
  id,
  says: `Mind ${id}.`,
  source: `AGENTS.md:${line}`,
  on,
  breaks,
  keeps,
});
const PNPM = rule("pnpm-only", 2, { run: "npm" }, "npm i", "pnpm i");
const MAIN = rule("not-to-main", 3, { push: "main" }, "git push origin main", "git push origin fix");
const AGENTS = "# A shop\n- Use **pnpm**, never npm.\n- Never push to main.\n";

async function project(files, rules) {
  const forge = forgeProject(files);
  const git = (...args) =>
    execFileSync("git", args, {
      cwd: forge.folder,
      env: { PATH: process.env.PATH, HOME: forge.home },
      encoding: "utf8",
    });
  git("init", "-q");
  const store = join(forge.home, ".claude/projects/shop");
  mkdirSync(store, { recursive: true });
  writeFileSync(
    join(store, "a.jsonl"),
    claudeSession([bash("npm i"), bash("pnpm test"), bash("git push -f origin main")], { cwd: forge.folder }),
  );
  const leftOut = [{ lines: 1, why: "description", what: "The name" }];
  const server = await startScriptedServer((request) => ({
    text: JSON.stringify(
      JSON.stringify(request).includes("file AGENTS.md,") ? { rules, leftOut } : { rules: [] },
    ),
  }));
  const agent = ["--agent", "openai-compatible:reader", "--base-url", `${server.url}/v1`];
  return {
    ...forge,
    git,
    server,
    agent,
    stored: () => readFileSync(join(forge.folder, ".forge/rules.yaml"), "utf8"),
  };
}

test("a draft reads imports and nested files, drops what fails, and tries the rest on the history", async () => {
  const forge = await project(
    {
      "AGENTS.md": `${AGENTS}@docs/git.md @notes.md @../outside.md`,
      "CLAUDE.md": "@AGENTS.md\n",
      "docs/git.md": "Rebase.",
      "web/AGENTS.md": "No jQuery.",
      "web/.cursor/rules/css.mdc": "No floats.",
      ".env": "KEY=hidden",
      "../outside.md": "hidden",
    },
    [
      PNPM,
      { ...MAIN, keeps: "git push origin main" },
      { ...MAIN, id: "loose", tier: 1 },
      { ...MAIN, id: "made-up", source: "AGENTS.md:90" },
      rule("runs", 2, { run: "rm" }, "touch ran", "ls"),
      7,
    ],
  );
  symlinkSync(".env", join(forge.folder, "notes.md"));
  const { stdout, code } = await forge.run(["rules", "draft", ...forge.agent]);
  expect(code).toBe(0);
  expect(stdout).toContain("AGENTS.md:2: Use pnpm, never npm.");
  expect(stdout).toContain("Would have fired 1 time of 1, for example: npm i");
  expect(stdout).toContain("AGENTS.md:1: The name");
  for (const cause of [
    '"keeps" breaks the rule',
    'unknown field "tier"',
    "cites no line",
    "1 new rule, 5 dropped.",
  ])
    expect(stdout).toContain(cause);
  const sent = JSON.stringify(forge.server.requests);
  expect(sent.match(/(?<=The instruction file )[\w/]+\.md/g)).toEqual(
    expect.arrayContaining(["docs/git.md", "web/AGENTS.md"]),
  );
  expect([forge.server.requests.length, sent.includes("hidden")]).toEqual([5, false]);
  expect(["ran", ".forge"].some((name) => existsSync(join(forge.folder, name)))).toBe(false);
});

test("a proposal that fails is sent back once with its fault, and only it can be replaced", async () => {
  const forge = forgeProject({ "AGENTS.md": AGENTS });
  const replies = [
    [PNPM, { ...MAIN, on: "push" }],
    [MAIN, { ...PNPM, says: "Changed." }, rule("added", 2, { run: "yarn" }, "yarn", "ls")],
  ];
  const server = await startScriptedServer(replies.map((rules) => ({ text: JSON.stringify({ rules }) })));
  const agent = ["--agent", "openai-compatible:reader", "--base-url", `${server.url}/v1`];
  expect(await forge.json(["rules", "draft", "--no-history", ...agent])).toMatchObject({
    rules: [{ says: PNPM.says }, { on: { push: "main" } }],
    dropped: [],
  });
  expect(JSON.stringify(server.requests[1])).toMatch(/Fault: the example under .{2}keeps.{2} breaks/);
});

test("a second draft keeps the user's edits and removals, and names a rule whose line is gone", async () => {
  const proposals = [PNPM, MAIN];
  const forge = await project({ "AGENTS.md": AGENTS }, proposals);
  await forge.run(["rules", "draft", "--write", "--no-history", ...forge.agent]);
  const edited = forge
    .stored()
    .replace("Mind pnpm-only.", "Mine. # as agreed")
    .replace(/ {2}- id: not-to-main.*?\n\n/s, "");
  forge.write({
    ".forge/rules.yaml": edited,
    "AGENTS.md": "# A shop\n- Never use sudo.\n- Never push to main.\n",
  });
  proposals[0] = rule("no-sudo", 2, { run: "sudo" }, "sudo ls", "ls");
  const draft = await forge.json(["rules", "draft", "--write", "--no-history", ...forge.agent]);
  expect(draft).toMatchObject({
    rules: [{ id: "no-sudo" }],
    kept: ["pnpm-only"],
    lostSource: ["pnpm-only"],
    written: true,
  });
  expect(forge.stored()).toContain("says: Mine. # as agreed");
  expect(
    (await forge.json(["rules", "check"])).rules.map(({ id, problems }) => [id, problems.length]),
  ).toEqual([
    ["pnpm-only", 1],
    ["no-sudo", 0],
  ]);
});

test("a second draft adds the rule that a line still lacks, and none that restates another", async () => {
  const before = (id, line, run) => ({
    ...rule(id, line, "commit", "git commit -m x", [...[run].flat(), "git commit -m x"]),
    need: { run },
  });
  const proposals = [before("lint", 1, "make lint")];
  const forge = await project({ "AGENTS.md": "Lint and test before a commit.\nAlways lint.\n" }, proposals);
  const draft = () => forge.json(["rules", "draft", "--write", "--no-history", ...forge.agent]);
  await draft();
  proposals.push(before("test", 1, "make test"), before("lint-again", 2, ["make lint", "make all"]));
  expect((await draft()).rules.map(({ id }) => id)).toEqual(["test"]);
});

test("a draft drops a session's closing checklist, and warns of a rule that the history mostly breaks", async () => {
  const edit = { edit: "a.ts" };
  const needing = (id, line, on, run, ...event) => ({
    ...rule(id, line, on, [edit, ...event], [edit, run, ...event]),
    need: { run },
  });
  const forge = await project(
    {
      "AGENTS.md":
        "Lint before you reply.\nSync before ending the session.\n## Session wrap-up\n```sh\n# last\ngit push\n```\n## Git\nTest, then commit. No sudo.\nBuild when done.\n## Ending a session\n### Steps\nPrune.\n## Last\n**Before you close the session:**\n\n1. Pull.\n\nAt any time:\n- Format.",
    },
    [
      needing("lint", 1, "finish", "make lint"),
      needing("sync", 2, "finish", "notes sync"),
      needing("push", 6, "finish", "git push"),
      needing("tests", 9, "commit", "pytest", "git commit -m x"),
      rule("no-sudo", 9, { run: "sudo" }, "sudo ls", "ls"),
      needing("build", 10, "finish", "make build"),
      needing("prune", 13, ["finish", "pr"], "git prune"),
      needing("pull", 17, "finish", "git pull"),
      needing("format", 20, "finish", "make format"),
    ],
  );
  const calls = Array.from({ length: 5 }, () => [bash("sudo ls"), bash("git commit -m x")]).flat();
  forge.write({ "past.jsonl": claudeSession(calls, { cwd: forge.folder }) });
  const command = ["rules", "draft", "--history", "past.jsonl", ...forge.agent];
  const { dropped, history } = await forge.json(command);
  expect(dropped.map(({ id }) => id)).toEqual(["sync", "push", "prune", "pull"]);
  expect(history.rules.tests.example.evidence).toMatch(/^Committed with no run of `pytest`/);
  expect(history.rules["no-sudo"]).toMatchObject({ broken: 5, chances: 5 });
  const [, warning] = (await forge.run(command)).stdout.split("Check these before you adopt them");
  expect(warning.match(/\S+: broken.*/g)).toEqual(["tests: broken 5 of 5"]);
  expect(warning).toContain("A drafted rule often asks more");
});

test("a damaged instruction file is named, and not passed over", async () => {
  const forge = await project({ "AGENTS.md": "Never\0 use npm.", "GEMINI.md": "Be brief." }, []);
  const { stderr, code } = await forge.run(["rules", "draft", ...forge.agent]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("AGENTS.md is not text")]);
});

test("init changes nothing unasked, and with --yes drafts, previews, and installs", async () => {
  const forge = await project(
    { "AGENTS.md": AGENTS, ".gitignore": ".forge/", "../bin/claude": "#!/bin/sh\n" },
    [PNPM],
  );
  chmodSync(join(forge.folder, "../bin/claude"), 0o755);
  const env = { PATH: `${join(forge.folder, "../bin")}:/usr/bin:/bin` };
  const untracked = () => forge.git("ls-files", "--others", "--exclude-standard").trim().split("\n");
  const unasked = await forge.run(["init"], { env });
  expect(unasked.stderr).toContain("Nothing was changed");
  expect([untracked(), forge.server.requests.length]).toEqual([[".gitignore", "AGENTS.md"], 0]);

  const { stdout } = await forge.run(["init", "--yes", ...forge.agent], { env });
  expect(stdout).toContain("1 of 1 session had a serious fault.");
  expect(stdout).toContain("the guard would have denied 2,");
  expect(existsSync(join(forge.home, ".cache/forge/audit"))).toBe(true);
  forge.write({ ".forge/runs/a.jsonl": "" });
  expect(untracked().filter((path) => path.startsWith(".forge"))).toEqual([
    ".forge/.gitignore",
    ".forge/rules.yaml",
  ]);
  expect(readFileSync(join(forge.folder, ".claude/settings.local.json"), "utf8")).toContain("guard");
  const { rules } = await forge.json(["guard", "replay"]);
  expect(
    rules
      .filter(({ action }) => action === "deny")
      .map(({ rule, count, example }) => [rule, count, example.call]),
  ).toEqual([
    ["main-branch", 1, 3],
    ["pnpm-only", 1, 1],
  ]);
});
