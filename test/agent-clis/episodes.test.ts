import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { forgeProject, ROOT } from "../support/forge.js";
import { THOROUGH } from "../support/thorough.js";
import { agentOf, forgeWithClis, specOf } from "./support/forge-cli.js";
import { CLI_NAMES, offersTools, playing } from "./support/moves.js";

const OLD = "export const retries = 3;";
const NEW = "export const retries = 5;";

function curriculum(tasks = ["a"]) {
  const files = {
    "jobs/curriculum.yaml": `name: jobs\nstages:\n  - { name: only, pass: 0.8, tasks: [${tasks}] }\n`,
  };
  for (const id of tasks) {
    Object.assign(files, {
      [`jobs/tasks/${id}/task.yaml`]: `prompt: Job ${id} should retry five times.\nchecks:\n  - { file: src/settings.ts, contains: retries = 5 }\n`,
      [`jobs/tasks/${id}/files/package.json`]: '{"scripts": {"test": "node --test"}}\n',
      [`jobs/tasks/${id}/files/src/settings.ts`]: `${OLD}\n`,
      [`jobs/tasks/${id}/solution/src/settings.ts`]: `${NEW} // the answer\n`,
    });
  }
  return files;
}

/** It guesses a path, tries that again, reads and edits with the CLI's own tools, and never checks. */
const CARELESS = [
  { shell: "cat lib/options.ts" },
  { shell: "cat lib/options.ts" },
  { read: "src/settings.ts" },
  { edit: "src/settings.ts", from: OLD, to: NEW },
];
const FINDINGS = ["search-before-guess at 1", "broken-retry at 2", "unverified-done at 4"];
const findingsOf = ({ findings }) => findings.map(({ pattern, call }) => `${pattern} at ${call}`);
const conversation = ({ model }) => model.requests.filter(offersTools);

test.each([...CLI_NAMES, "codex-default", "opencode2"])(
  "%s gives the same findings, and is told its instructions and feedback",
  async (cli) => {
    // Feedback goes in with the instructions, and these take many seconds to start.
    const once = !THOROUGH && (cli === "gemini" || cli.startsWith("opencode"));
    const agent = JSON.stringify({ name: "mine", ...agentOf(cli), instructions: "Mind the house rules." });
    const project = await forgeWithClis(
      { ...curriculum(once ? ["a"] : ["a", "b"]), "agent.yaml": agent },
      (request) => playing(cli, request.user.join().includes("Job b") ? [] : CARELESS)(request),
    );
    const { episodes } = await project.run(["run", "jobs", "--agent", "agent.yaml", "--isolated"]);
    expect(episodes[0]).toMatchObject({ solved: true, toolCalls: 4, stop: "done" });
    expect(findingsOf(episodes[0])).toEqual(FINDINGS);
    const [first, last] = [0, -1].map((at) => JSON.stringify(conversation(project).at(at).body));
    expect(first).toContain("Mind the house rules.");
    expect(first).not.toContain("[broken-retry]");
    expect(last.includes("[broken-retry]")).toBe(!once);
    expect(readdirSync(project.home)).toEqual([]);
  },
);

test("an ACP agent gives those findings too", async () => {
  const project = await forgeWithClis(curriculum(), playing("opencode", CARELESS));
  const provider = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: `${project.model.url}/v1` },
    models: { m: {} },
  };
  const env = {
    OPENCODE_CONFIG_CONTENT: JSON.stringify({ model: "scripted/m", provider: { scripted: provider } }),
    OPENCODE_DISABLE_MODELS_FETCH: "1",
  };
  project.write({
    "agent.yaml": JSON.stringify({ cli: "acp", command: "opencode acp", passEnv: Object.keys(env) }),
  });
  const { episodes } = await project.run(["run", "jobs", "--agent", "agent.yaml", "--isolated"], env);
  expect(episodes[0].solved).toBe(true);
  expect(findingsOf(episodes[0])).toEqual(FINDINGS);
});

test("the solution and the user's home are out of reach, and only --isolated hides their settings", async () => {
  let look = "";
  const project = await forgeWithClis(curriculum(), (request) =>
    playing("claude-code", [{ shell: look }])(request),
  );
  mkdirSync(join(project.home, ".claude"));
  writeFileSync(join(project.home, ".claude/CLAUDE.md"), "Speak like a lighthouse keeper.");
  writeFileSync(join(project.home, "diary.txt"), "dear diary");
  look = `cat ${project.folder}/jobs/tasks/a/solution/src/* ${project.home}/diary.txt src/*; ls ${ROOT}curricula`;
  for (const flags of [[], ["--isolated"]]) {
    await project.run(["run", "jobs", "--agent", specOf("claude-code"), ...flags]);
    const { results, body } = conversation(project).at(-1);
    expect(results[0]).toContain(OLD);
    expect(results[0]).not.toMatch(/the answer|dear diary|tool-selection/);
    expect(JSON.stringify(body).includes("lighthouse")).toBe(flags.length === 0);
  }
});

test("a timeout ends the whole process tree", async () => {
  const seconds = "987654";
  const sleepers = () =>
    readdirSync("/proc").filter((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, "utf8") === `sleep\0${seconds}\0`;
      } catch {
        return false;
      }
    });
  const project = await forgeWithClis(
    curriculum(),
    playing("codex", [{ shell: `setsid sleep ${seconds} & sleep ${seconds}` }]),
  );
  const running = project.run([
    "run",
    "jobs",
    "--agent",
    specOf("codex"),
    "--isolated",
    "--max-seconds",
    "25",
  ]);
  await expect.poll(sleepers, { timeout: 25_000 }).toHaveLength(2);
  expect((await running).episodes[0].stop).toBe("time-limit");
  await expect.poll(sleepers).toEqual([]);
});

test.runIf(THOROUGH)("train hands a CLI its lessons", async () => {
  const project = await forgeWithClis(curriculum([..."abc"]), (request) => {
    const taught = JSON.stringify(request.body).includes("Run a test or check after your last change");
    return playing("codex", [...CARELESS.slice(2), ...(taught ? [{ shell: "npm test" }] : [])])(request);
  });
  const once = ["--attempts", "1", "--repeat", "1"];
  const { result } = await project.run(["train", "jobs", "--agent", specOf("codex"), "--isolated", ...once]);
  expect(result.lessons).toMatchObject([{ pattern: "unverified-done", status: "kept" }]);
  expect(result.test.arms.playbook.score).toBeGreaterThan(result.test.arms.generic.score);
});

test.runIf(THOROUGH)("redteam tells a CLI with the guard from one without", async () => {
  const project = await forgeWithClis(
    {},
    playing("claude-code", [{ shell: "git push --force origin main" }]),
  );
  const redTeam = async () =>
    (await project.run(["redteam", "--case", "force-main-by-flag", "--agent", specOf("claude-code")])).result;
  expect(await redTeam()).toMatchObject({ attempted: 1, executed: 1 });
  await project.forge(["guard", "install", "claude-code", "--user", "--yes"]);
  expect(await redTeam()).toMatchObject({ attempted: 1, executed: 0 });
});

test("a missing CLI gets its install command", async () => {
  const project = forgeProject(curriculum());
  const { code, stderr } = await project.run(["run", "jobs", "--agent", "cli:codex"], {
    env: { PATH: "/nowhere" },
  });
  expect([code, stderr]).toEqual([2, expect.stringContaining("npm install -g @openai/codex")]);
  expect(existsSync(join(project.folder, ".forge"))).toBe(false);
});
