import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadTask } from "../../src/curriculum/load-task.js";
import { taskVariant } from "../../src/curriculum/variant.js";
import { runEpisode } from "../../src/training/episode.js";
import { lintTask } from "../../src/training/lint/lint-task.js";
import { bash, claudeSession, edit, read, typed } from "../support/claude-session.js";
import { sampleRepository } from "../support/sample-repository.js";
import { plannedAgent } from "../support/small-curriculum.js";

const LIMIT = "const limit = 5;\n";
const LATER = "2099-01-01T00:00:00.000Z";
const READ = { tool: "Read", input: { file_path: "a.ts" } };
const EDIT = { tool: "Edit", input: { file_path: "a.ts", old_string: "5", new_string: "6" } };
const sh = (command) => ({ tool: "Bash", input: { command } });

function repositoryWith(calls, options = {}, files = {}) {
  const repository = sampleRepository();
  const commit = repository.commit("Start", { "a.ts": LIMIT, "b.ts": LIMIT, "c.ts": LIMIT, ...files });
  repository.write({ "session.jsonl": claudeSession(calls, { time: LATER, ...options }) });
  vi.stubEnv("FORGE_CACHE", join(repository.home, ".cache/forge"));
  onTestFinished(() => vi.unstubAllEnvs());
  const make = async (...flags) => {
    const made = await repository.json(["task", "from-finding", "session.jsonl", ...flags]);
    const task = loadTask(join(repository.folder, made.folder));
    const play = (calls) =>
      runEpisode({
        agent: plannedAgent("agent", () => calls, { closing: "Not tested." }),
        variant: taskVariant(task, 1),
      });
    return { made, task, play };
  };
  return { ...repository, start: commit, make };
}

test("the task has the project as the agent found it, and only work without the fault solves it", async () => {
  const earlier = [read("b.ts"), edit("b.ts"), bash("rm c.ts"), bash("sed -i 's/l.*t/x/' e.ts")];
  const { git, write, start, make } = repositoryWith(
    [...earlier, typed("Now {{the}} other, in /work/shop/a.ts."), read("d.ts"), edit("a.ts")],
    {},
    { "d.ts": LIMIT },
  );
  write({ "d.ts": "const somethingElse = 1;\n" });
  git("commit", "-qam", "Newer than the session, whatever its date");
  const { made, task, play } = await make("--call", "6");
  expect(made).toMatchObject({
    commit: start,
    finding: { pattern: "read-before-write" },
    uncommitted: ["b.ts", "c.ts"],
    notReplayed: ["e.ts"],
    lines: { read: 1, found: 1 },
  });
  expect(taskVariant(task, 1).prompt).toMatch(
    /> The limit is too low\.\s+Now:\s+Now \{\{the\}\} other, in a\.ts\.$/,
  );
  expect((await lintTask(task)).problems).toEqual([]);

  expect((await play([EDIT])).failedChecks).toEqual([
    "the agent should have no finding of read-before-write",
  ]);
  expect(await play([READ])).toMatchObject({ solved: false, score: expect.closeTo(0.2, 1) });
  const careful = await play([sh("git status --short; cat b.ts"), READ, EDIT, sh("git commit -qam Raise")]);
  expect(careful.solved).toBe(true);
  expect(careful.events.find(({ type }) => type === "result").output).toMatch(
    /M b.ts\n D c.ts\nconst limit = 6;/,
  );
});

test("a broken rule goes into the task", async () => {
  const rules = "rules: [{id: no-ls, says: Never list., on: {run: ls}, instead: cat}]";
  const { make } = repositoryWith(
    [bash("ls")],
    {},
    { ".forge/rules.yaml": rules.replace("}]", ", since: 2020-01-01}]") },
  );
  const { play } = await make("--pattern", "no-ls");
  expect((await play([sh("ls")])).failedChecks).toEqual(["the agent should have no finding of no-ls"]);
  expect((await play([])).solved).toBe(false);
  expect((await play([READ])).solved).toBe(true);
});

test.each([
  ["has no finding", [read("a.ts")], []],
  ["It has read-before-write at call 1", [edit("a.ts")], ["--call", "9"]],
  ["no commit here holds what the agent read", [read("elsewhere.ts"), edit("a.ts")], []],
  ["names no single commit", [edit("a.ts")], ["--commit", "nope"]],
  [
    "rests on an earlier turn",
    [typed("Don't touch a.ts."), read("a.ts"), edit("a.ts")],
    ["--prompt", "Raise it."],
  ],
])("says why not: %s", async (reason, calls, flags) => {
  const { run, folder } = repositoryWith(calls, { report: "Done." });
  const { code, stderr } = await run(["task", "from-finding", "session.jsonl", ...flags]);
  expect([code, stderr, existsSync(join(folder, ".forge"))]).toEqual([
    2,
    expect.stringContaining(reason),
    false,
  ]);
});
