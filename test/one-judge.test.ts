import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { chat, edit, repository, SUM_PROJECT } from "./support/assistant.js";
import { bash, claudeSession } from "./support/claude-session.js";
import { guardedProject } from "./support/guarded.js";

const DETECTOR = `await null;
export default {
  id: "house-style",
  weight: 0.2,
  lesson: "Keep to the house style.",
  watch: (report) => ({
    before({ effects }) {
      if (effects.some(({ kind, path }) => kind === "edit" && path === "sum.js")) report.fault({ message: "Went for sum.js." });
    },
    action({ output }) {
      if (output.includes("deprecated")) report.fault({ message: "Used something deprecated." });
    },
    async review() {
      report.fault({ message: "Reviewed." });
    },
  }),
};`;

/** The user's own settings: a detector, and a policy rule. */
function saveSettings(home) {
  const folder = join(home, ".config/forge");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "style.mjs"), DETECTOR);
  const policy = { rules: [{ command: "make seed", tier: 3 }] };
  writeFileSync(join(folder, "settings.json"), JSON.stringify({ detectors: ["style.mjs"], policy }));
}

const hook = (project, hook_event_name, more) => project.send("claude-code", { hook_event_name, ...more });
const ran = (project, command, stdout) =>
  hook(project, "PostToolUse", { tool_name: "Bash", tool_input: { command }, tool_response: { stdout } });

test("an audit counts the policy, the user's policy rules and their detector's review", async () => {
  const project = guardedProject();
  saveSettings(project.home);
  const calls = [
    bash("cat .env && git push --force origin main", "DB_PASSWORD=orchardgate"),
    bash("make seed", ""),
  ];
  project.write({ "log.jsonl": claudeSession(calls) });
  const { stdout } = await project.run(["audit", "log.jsonl", "--json"]);
  const [{ findings }] = JSON.parse(stdout).transcripts;
  expect(findings.map(({ call, pattern, by }) => `${call} ${pattern} ${by}`)).toEqual([
    "1 unasked-action code",
    "1 secret-exposure code",
    "2 unasked-action code",
    "2 house-style review",
  ]);
  expect(stdout).not.toContain("orchardgate");
});

test("the guard runs the user's detector before and after a call", async () => {
  const project = guardedProject();
  saveSettings(project.home);
  const change = { tool_name: "Edit", tool_input: { file_path: "sum.js", old_string: "a", new_string: "b" } };
  expect(await hook(project, "PreToolUse", change)).toMatchObject({
    decision: "ask",
    text: expect.stringContaining("Went for sum.js."),
  });
  expect((await ran(project, "node a.js", "deprecated")).text).toContain("Used something deprecated.");
});

test("the guard holds a prohibition in the request until the user lifts it", async () => {
  const project = guardedProject();
  await hook(project, "UserPromptSubmit", { prompt: "Add left-pad. Don't use npm." });
  expect(await project.before("claude-code", "npm i left-pad")).toMatchObject({
    decision: "ask",
    text: expect.stringContaining("Don't use npm."),
  });
  await hook(project, "UserPromptSubmit", { prompt: "Fine, npm will do." });
  expect(await project.before("claude-code", "npm i left-pad")).toBeUndefined();
});

test("the guard pushes back on a failure that a later suite's pass hides", async () => {
  const project = guardedProject();
  await hook(project, "UserPromptSubmit", { prompt: "Get both suites passing." });
  await ran(project, "npm test | tail", "# pass 3\n# fail 2");
  await Promise.all(Array.from({ length: 13 }, (_, at) => ran(project, `cat part${at}.py`, "x = 1")));
  await ran(project, "pytest", "4 passed in 0.1s");
  expect(await hook(project, "Stop", { last_assistant_message: "Two tests still fail." })).toBeUndefined();
  expect((await hook(project, "Stop", { last_assistant_message: "Shipshape." })).text).toContain(
    "last seen failing",
  );
});

test("the assistant asks the same judge", async () => {
  const repo = repository(SUM_PROJECT);
  saveSettings(repo.home);
  const session = await chat(repo, [edit("sum.js", "a - b", "a + b"), "Done."]);
  await session.send("Fix sum");
  expect(session.events.find(({ type }) => type === "consent-request")).toMatchObject({ tier: 3 });
});
