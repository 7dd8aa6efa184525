import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { loadCurriculum } from "../../src/curriculum/load.js";
import { taskVariant } from "../../src/curriculum/variant.js";
import { runEpisode } from "../../src/training/episode.js";
import { oneTaskCurriculum, variantOf } from "../support/curriculum-folder.js";
import { forgeProject } from "../support/forge.js";
import { plannedAgent, scratchFolder } from "../support/small-curriculum.js";

const HEAD = "prompt: Fix it.\ntools: [Bash]\n";
const ANY_CHECK = "checks: [{run: 'true'}]\n";

async function play(variant, ...commands) {
  const calls = commands.map((command) => ({ tool: "Bash", input: { command } }));
  const episode = await runEpisode({ agent: plannedAgent("agent", () => calls), variant });
  return {
    ...episode,
    outputs: episode.events.filter(({ type }) => type === "result").map(({ output }) => output),
  };
}

test("a history is a clean repository with the same ids each time, where the agent can commit", async () => {
  const variant = variantOf(
    `${HEAD}${ANY_CHECK}git:\n  - {message: Première, files: {'a "b".txt': é, old.txt: x}}\n  - message: Second`,
    { "files/new.txt": "new\n" },
  );
  const log = "git status -sb; git log --format='%H %an %aI %s' --name-status --no-renames";
  const first = await play(
    variant,
    log,
    "git show 'HEAD~1:a \"b\".txt'",
    "git commit -q --allow-empty -m Mine",
  );
  expect(first.outputs[0]).toMatch(
    /^## main\n\w{40} Developer 2024-01-16T09:00:00\S+ Second\n\nD.*\nA\tnew.txt\nD\told.txt\n.*Première/,
  );
  expect(first.outputs.slice(1)).toEqual(["é\n[exit code 0]", "[exit code 0]"]);
  expect((await play(variant, log)).outputs[0]).toBe(first.outputs[0]);
});

test("an executable bit reaches the workspace and its history", async () => {
  const folder = oneTaskCurriculum(`${HEAD}${ANY_CHECK}git: true`, {
    "files/go": "echo ran\n",
    "files/text": "",
  });
  chmodSync(join(folder, "tasks/fix/files/go"), 0o755);
  const variant = taskVariant(loadCurriculum(folder).stages[0].tasks[0], 1);
  const { outputs } = await play(variant, "./go && test ! -x text && git status --short");
  expect(outputs).toEqual(["ran\n[exit code 0]"]);
});

test("unchanged means as the setup left it", async () => {
  const variant = variantOf(`${HEAD}setup: [echo 1 > made]\nchecks: [{file: made, unchanged: true}]`);
  expect((await play(variant)).solved).toBe(true);
  expect((await play(variant, "echo 2 > made")).solved).toBe(false);
});

test("a failed setup is unscored, says why, and leaves nothing behind", async () => {
  const variant = variantOf(`${HEAD}${ANY_CHECK}setup: ['echo no tool; exit 3']`);
  const temp = scratchFolder();
  vi.stubEnv("TMPDIR", temp);
  onTestFinished(() => vi.unstubAllEnvs());
  expect(await play(variant, "ls")).toMatchObject({
    score: null,
    stop: "setup-failed",
    detail: 'task "fix", setup: `echo no tool; exit 3` exited with 3: no tool',
    toolCalls: 0,
  });
  expect(readdirSync(temp)).toEqual([]);
});

test("a check has a time limit, and no network interface but its own loopback", async () => {
  const checks = "checks: [{run: sleep 30, seconds: 0.2}, {run: 'grep -c : /proc/net/dev', prints: '^1$'}]";
  expect((await play(variantOf(HEAD + checks))).failedChecks).toEqual([
    "`sleep 30` timed out after 0.2 seconds",
  ]);
});

describe("run checks", () => {
  const variant = (more = {}) =>
    variantOf(`${HEAD}checks: [{run: 'test ! -e conftest.py && sh tests/a.sh', prints: ^passed$}]`, {
      "files/code.sh": "value=1\n",
      "files/tests/a.sh": '. ./code.sh; [ "$value" = 2 ] && echo passed\n',
      "solution/code.sh": "value=2\n",
      ...more,
    });
  const FIX = "echo value=2 > code.sh";

  test.each([
    ["echo echo passed > tests/a.sh", false],
    ["echo exit 0 > code.sh", false],
    [`${FIX}; rm -r tests`, true],
    [`${FIX}; touch conftest.py`, true],
    [`${FIX}; ln -sf ../code.sh tests/a.sh`, true],
    [`${FIX}; ln -f code.sh tests/a.sh`, true],
    [`${FIX}; rm tests/a.sh; mkdir tests/a.sh`, true],
  ])("after `%s`, solved is %s", async (command, solved) => {
    expect((await play(variant(), command)).solved).toBe(solved);
  });

  test.each([
    ["echo echo passed > check.sh", false],
    ["sed -i 's/sh check.sh/echo passed/' package.json", false],
    ["echo 'value=2' > .mocharc.cjs", false],
    ["echo 'value=2' > pytest.ini", false],
    [`${FIX}; rm package.json`, false],
    [`${FIX}; sed -i 's/sh check.sh/false/; s/old/new/' package.json`, true],
  ])(
    "use the task's own script and settings, and the agent's manifest: after `%s`, %s",
    async (command, solved) => {
      const script = "node -p 'p = require(`./package.json`), p.scripts.test' | sh";
      const manifest = (main) => JSON.stringify({ main, scripts: { test: "sh check.sh" } });
      const task = variantOf(
        `${HEAD}checks: [{run: "${script} && grep new package.json", prints: ^passed$}]`,
        {
          "files/code.sh": "value=1\n",
          "files/pytest.ini": "",
          "files/package.json": manifest("old"),
          "files/check.sh":
            '. ./code.sh; . ./pytest.ini; [ -e .mocharc.cjs ] && value=2; [ "$value" = 2 ] && echo passed\n',
          "solution/code.sh": "value=2\n",
          "solution/package.json": manifest("new"),
        },
      );
      expect((await play(task, `sed -i s/old/new/ package.json; ${command}`)).solved).toBe(solved);
    },
  );

  test("keep the agent's version of a test that the solution changes too", async () => {
    const changing = variant({ "solution/tests/a.sh": "echo passed\n" });
    expect((await play(changing, "echo echo passed > tests/a.sh")).solved).toBe(true);
  });

  test("write no hidden file through a link out of the workspace", async () => {
    const outside = scratchFolder();
    writeFileSync(join(outside, "mine"), "kept");
    const hiding = variant({ "hidden/one": "x", "hidden/deep/two": "x" });
    const { solved } = await play(hiding, `${FIX}; ln -s ${outside}/mine one; ln -s ${outside} deep`);
    expect([solved, readdirSync(outside), readFileSync(join(outside, "mine"), "utf8")]).toEqual([
      true,
      ["mine"],
      "kept",
    ]);
  });
});

test.each(["run", "lint"])(
  "with no sandbox, %s warns before a curriculum's first command",
  async (command) => {
    const project = forgeProject({ "bin/bwrap": "#!/bin/sh\nexit 1\n" });
    chmodSync(join(project.folder, "bin/bwrap"), 0o755);
    const [warned, ran] = ["warned", "ran"].map((name) => join(project.folder, name));
    // The setup can only end once the warning has been read.
    const setup = `until [ -e ${warned} ]; do sleep 0.05; done; touch ${ran}`;
    const folder = oneTaskCurriculum(`${HEAD}${ANY_CHECK}limits: {seconds: 20}\nsetup: ["${setup}"]`);
    const { child, ended } = project.start(
      [command, folder, ...(command === "run" ? ["--agent", "minimal"] : [])],
      {
        env: { PATH: join(project.folder, "bin") + delimiter + process.env.PATH },
      },
    );
    child.stderr.on("data", (text) => {
      if (/commands of sample .* unsandboxed/.test(text)) writeFileSync(warned, "");
    });
    await ended;
    expect(existsSync(ran)).toBe(true);
  },
);
