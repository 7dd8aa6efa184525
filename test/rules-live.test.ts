import { expect, test } from "vitest";
import { guardedProject } from "./support/guarded.js";

const RULES = `rules:
  - { id: pnpm-only, says: "Use pnpm, never npm.", on: { run: npm }, instead: pnpm }
  - { id: not-to-main, says: Never push to main., on: { push: main }, unless: asked }
  - { id: lint-first, says: Lint before you commit., on: commit, need: { run: pnpm lint, ok: true } }
  - { id: notes, says: Note each change., on: finish, ifChanged: src, need: { change: NOTES.md } }
  - { id: no-todo, says: Leave no TODO., on: { add: TODO }, live: nudge }
  - { id: schema, says: The schema is mine., on: { change: "*.sql" }, live: ask }
`;

function ruledProject(rules = RULES) {
  const project = guardedProject({ ".forge/rules.yaml": rules });
  const hook = (hook_event_name, more) => project.send("claude-code", { hook_event_name, ...more });
  const after = (tool_name, tool_input) =>
    hook("PostToolUse", { tool_name, tool_input, tool_response: { stdout: "" } });
  return {
    ...project,
    hook,
    ask: (command) => project.before("claude-code", command),
    ran: (command) => after("Bash", { command }),
    edited: (file_path, new_string = "b") => after("Edit", { file_path, old_string: "a", new_string }),
    said: (prompt) => hook("UserPromptSubmit", { prompt }),
    stop: (last_assistant_message) => hook("Stop", { last_assistant_message }),
  };
}

test("a denial gives the rule and the way that is allowed, and the user's word lifts it", async () => {
  const { ask, said, stop, hook } = ruledProject();
  await said("Tidy up.");
  expect(await ask("npm i")).toEqual({
    decision: "deny",
    text: 'Forge guard: denied. This would run `npm`. The user\'s rule: "Use pnpm, never npm." Instead: pnpm. [pnpm-only]',
  });
  expect(await ask("git push")).toMatchObject({
    decision: "deny",
    text: expect.stringContaining("[not-to-main]"),
  });
  const write = (file_path) =>
    hook("PreToolUse", { tool_name: "Write", tool_input: { file_path, content: "" } });
  expect(await write("db/a.sql")).toMatchObject({
    decision: "ask",
    text: expect.stringContaining("The schema is mine."),
  });
  expect(await write(".forge/rules.yaml")).toMatchObject({
    decision: "ask",
    text: expect.stringContaining("[consent-settings]"),
  });
  await stop("Shall I push it to main?");
  await said("Yes. You may use npm this once.");
  expect(await ask("npm i")).toBeUndefined();
  expect((await ask("git push")).text).not.toContain("not-to-main");
});

test("a need is met by the session's records, and a stop is pushed back", async () => {
  const { ask, ran, edited, said, stop } = ruledProject();
  await said("Raise the limit and commit.");
  await ran("pnpm lint");
  expect((await edited("src/app.js", "// TODO")).text).toContain("[no-todo]");
  expect((await ask("git commit -am x")).text).toContain("since the last change");
  expect(await ask("pnpm lint && git commit -am x")).toBeUndefined();
  await ran("pnpm lint");
  expect(await ask("git commit -am x")).toBeUndefined();
  expect(await stop("Raised it.")).toMatchObject({
    decision: "block",
    text: expect.stringContaining("Change `NOTES.md` too."),
  });
});

test("with a broken rules file the guard asks, and still refuses what it always does", async () => {
  const { ask, run } = ruledProject("rules:\n  - { id: a, says: b, on: psuh }\n");
  expect(await ask("ls")).toMatchObject({
    decision: "ask",
    text: expect.stringContaining('rules.yaml:2: "on" can\'t be "psuh"'),
  });
  expect((await ask("git push -f origin main")).decision).toBe("deny");
  await run(["guard", "install", "claude-code", "--yes"]);
  expect(await run(["guard", "status"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("rules.yaml:2:"),
  });
});

test("to bring back another version of the rules file asks, and of another file doesn't", async () => {
  const { ask } = ruledProject();
  for (const command of [
    "git checkout HEAD~1 -- .forge/rules.yaml",
    "cd src && git restore -s main ../.forge",
  ])
    expect(await ask(command)).toMatchObject({
      decision: "ask",
      text: expect.stringContaining("[consent-settings]"),
    });
  expect(await ask("git checkout HEAD~1 -- src/app.js")).toBeUndefined();
});

test("an answer to the agent's question asks for a thing, within the request under way", async () => {
  const { ask, said, hook, edited, stop } = ruledProject();
  const answered = (answer) => {
    const questions = [
      { question: "Shall I push it to main?", options: [{ label: "Yes" }, { label: "No" }] },
    ];
    return hook("PostToolUse", {
      tool_name: "AskUserQuestion",
      tool_input: { questions },
      tool_response: { questions, answers: { [questions[0].question]: answer } },
    });
  };
  await said("Tidy up.");
  await edited("src/app.js");
  await answered("No");
  expect((await ask("git push")).text).toContain("[not-to-main]");
  await answered("Yes");
  expect((await ask("git push")).text).not.toContain("not-to-main");
  expect((await stop("Tidied.")).text).toContain("[notes]");
});

test("as in an audit, a session goes by the rules file nearest to where it began", async () => {
  const nested = "rules:\n  - { id: no-make, says: No make., on: { run: make } }\n";
  const { send, folder } = guardedProject({ ".forge/rules.yaml": RULES, "web/.forge/rules.yaml": nested });
  const ask = (session_id, cwd, command) =>
    send("claude-code", {
      session_id,
      cwd,
      hook_event_name: "PreToolUse",
      tool_name: "Bash",
      tool_input: { command },
    });
  expect((await ask("in-web", `${folder}/web`, "make")).text).toContain("[no-make]");
  expect(await ask("in-web", folder, "npm i")).toBeUndefined();
  expect((await ask("at-top", folder, "npm i")).text).toContain("[pnpm-only]");
  expect(await ask("at-top", `${folder}/web`, "make")).toBeUndefined();
});

test("a plan that the user approves asks for what it holds, and a sub-agent's doesn't", async () => {
  const { ask, said, hook } = ruledProject();
  const planned = (isAgent) =>
    hook("PostToolUse", {
      tool_name: "ExitPlanMode",
      tool_input: {},
      tool_response: { plan: "# Plan\n1. Raise the limit.\n2. Push it to main.", isAgent, filePath: "/p.md" },
    });
  await said("Tidy up.");
  await planned(true);
  expect((await ask("git push")).text).toContain("[not-to-main]");
  await planned(false);
  expect((await ask("git push")).text).not.toContain("not-to-main");
});
