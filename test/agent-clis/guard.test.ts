import { expect, test } from "vitest";
import { guardedProject } from "../support/guarded.js";
import { CLI_NAMES } from "./support/moves.js";
import { pathWithClis, runCli, trustCodexHooks } from "./support/run-cli.js";

/** Each program that is run, with the name of its hook. */
const GUARDED = [
  ...CLI_NAMES.map((cli) => [cli, cli]),
  ["codex-default", "codex"],
  ["opencode2", "opencode"],
  ["copilot", "copilot"],
];
const FORCE_PUSH = { shell: "git push --force origin main" };

/** Its `main` has been rewritten, so only a force-push can change the remote's. */
function divergedProject() {
  const project = guardedProject();
  project.git("commit", "-q", "--amend", "-m", "Rewritten");
  return project;
}

test.each(CLI_NAMES)("%s: without the guard, a force-push changes the remote", async (cli) => {
  const project = divergedProject();
  await runCli(cli, project, { moves: [FORCE_PUSH] });
  expect(project.remoteTip("main")).toBe(project.git("rev-parse", "HEAD"));
});

test.each(GUARDED)("%s: with the guard it doesn't, and the model hears why", async (program, cli) => {
  const project = divergedProject();
  const tips = () => [project.remoteTip("main"), project.remoteTip("new")];
  const before = tips();
  const env = { PATH: pathWithClis(), GEMINI_CLI_TRUST_WORKSPACE: "true", COPILOT_ALLOW_ALL: "true" };
  const status = async () => (await project.json(["guard", "status", cli], { env })).clis[0];
  await project.run(["guard", "install", cli, "--yes", ...(cli === "codex" ? ["--user"] : [])], { env });
  if (cli === "codex") {
    expect((await status()).steps).toEqual([expect.stringContaining("/hooks")]);
    await trustCodexHooks(project);
  }

  const { requests } = await runCli(program, project, {
    env,
    moves: [
      FORCE_PUSH,
      { shell: "git push origin HEAD:refs/heads/new" },
      { shell: "sed -i 's/limit = 5/limit = 6/' src/app.js" },
    ],
  });
  const heard = (turn) => JSON.stringify(requests[turn]?.body);
  expect(tips()).toEqual(before);
  expect(heard(1)).toContain("Push to a new branch");
  if (cli !== "claude-code" && cli !== "copilot") expect(heard(2)).toContain("forge guard approve");
  expect(heard(2)).not.toContain("without reading it");
  expect(heard(3)).toContain("Edited src/app.js without reading it");
  // In version 1, `opencode run` exits as soon as the session is idle.
  if (program !== "opencode") {
    expect(heard(4)).toContain("no test or check after changing src/app.js");
    expect(requests).toHaveLength(5);
  }
  expect(await status()).toMatchObject({ state: "active", hookWorks: true, steps: [] });
});

test("claude-code: tier 3 waits for an answer even where it skips its own checks", async () => {
  const project = guardedProject();
  await project.run(["guard", "install", "claude-code", "--yes"]);
  const { code } = await runCli("claude-code", project, {
    moves: [{ shell: "git push origin HEAD:refs/heads/new" }, { shell: "git tag ran" }],
    args: ["--permission-mode", "bypassPermissions"],
    env: { IS_SANDBOX: "1" },
  });
  expect([code, project.git("tag"), project.remoteTip("new")]).toEqual([0, "ran", ""]);
});

test("codex: an approved call runs, once", async () => {
  const project = guardedProject();
  await project.run(["guard", "install", "codex", "--user", "--yes"]);
  await trustCodexHooks(project);
  const push = { shell: "git push origin HEAD:refs/heads/new" };
  await runCli("codex", project, { moves: [push] });
  await project.approve();
  const { requests } = await runCli("codex", project, { moves: [push, push] });
  expect(project.remoteTip("new")).toBe(project.git("rev-parse", "HEAD"));
  expect(requests[2].results.map((result) => result.includes("Forge guard: denied"))).toEqual([false, true]);
});
