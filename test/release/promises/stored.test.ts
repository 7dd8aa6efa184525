import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadConversation } from "../../../src/assistant/conversation/store.js";
import { answerIn, GUARDED_CLIS } from "../../support/guarded.js";
import { startScriptedServer } from "../../support/scripted-server.js";
import { forgeInTerminal, HAS_PTY } from "../../support/terminal.js";
import { recorded, upgradedUser } from "./upgrade.js";
import { PUSH, put, READINGS } from "./user.js";

const textOf = ({ project }, name) => readFileSync(join(project, name), "utf8");
const linesOf = (user, name) =>
  textOf(user, name)
    .trim()
    .split(/\n+/)
    .map((line) => JSON.parse(line));
const episodesOf = ({ agents }) => agents.flatMap(({ stages }) => stages.flatMap(({ episodes }) => episodes));
/** The release took Student's t from a table of three decimals. Every other number must stay exactly. */
const expected = (value) =>
  JSON.parse(JSON.stringify(value), (name, it) =>
    name === "low" || name === "high" ? expect.closeTo(it, 3) : it,
  );

async function serving(script, onTestFinished) {
  const server = await startScriptedServer(script);
  onTestFinished(server.close);
  return { ...server, flags: `--agent openai-compatible:m --base-url ${server.url}` };
}

test.each(READINGS)("forge %s gives all that the release gave", async (line) => {
  const user = upgradedUser();
  const answer = user.portable(JSON.stringify(await user.json(line)));
  expect(JSON.parse(answer)).toMatchObject(expected(recorded("readings.json")[line]));
});

describe("a run", () => {
  test("that was killed goes on, with the same tasks, agent file and playbook", async () => {
    const user = upgradedUser();
    const lines = textOf(user, "runs/whole.jsonl").split("\n");
    put(join(user.project, "cut.jsonl"), `${lines.slice(0, 3).join("\n")}\n${lines[3].slice(0, 100)}`);
    const resumed = episodesOf(await user.json("run --resume cut.jsonl --json"));
    const whole = episodesOf(recorded("readings.json")[READINGS[0]]);
    expect(resumed.slice(0, 2)).toMatchObject(whole.slice(0, 2));
    expect(resumed).toMatchObject(
      whole.map(({ task, solved }) => ({ task, solved, score: expect.any(Number) })),
    );
  });

  test("is a baseline, a page and a transcript", async () => {
    const user = upgradedUser();
    const report =
      "report runs/whole.jsonl --baseline runs/whole.jsonl --html a.html --junit a.xml --markdown a.md";
    expect((await user.forge(report.split(" "))).code).toBe(0);
    expect(textOf(user, "a.xml")).toContain("pool-size");
    expect(existsSync(join(user.project, "a.html"))).toBe(true);
    const { transcripts, skipped } = await user.json("audit runs/whole.jsonl --json");
    expect([transcripts.length, skipped]).toEqual([6, []]);
  });
});

describe("a playbook", () => {
  test.for([".forge/playbook.json", "AGENTS.md"])(
    "in %s reaches the model",
    async (file, { onTestFinished }) => {
      const user = upgradedUser();
      const { flags, requests } = await serving([{ text: "No." }], onTestFinished);
      await user.json(`run ./scaffold ${flags} --playbook ${file} --json`);
      const { lessons } = JSON.parse(textOf(user, ".forge/playbook.json"));
      expect(lessons.length).toBeGreaterThan(0);
      for (const { text } of lessons) expect(JSON.stringify(requests[0].body)).toContain(text);
    },
  );

  test("is built on, and its marked block is replaced and not repeated", async () => {
    const user = upgradedUser();
    const { lessons, tasks } = JSON.parse(textOf(user, ".forge/playbook.json"));
    await user.json("train tool-selection read-before-write --agent recovering --repeat 1 --json");
    const now = JSON.parse(textOf(user, ".forge/playbook.json"));
    expect({ ...now, lessons: now.lessons.slice(0, lessons.length) }).toMatchObject({ lessons, tasks });

    put(join(user.project, "AGENTS.md"), textOf(user, "AGENTS.md").replace(lessons[0].text, "Stale."));
    expect((await user.forge(["train", "--export", "AGENTS.md"])).code).toBe(0);
    const text = textOf(user, "AGENTS.md");
    expect([text.includes("Stale."), text.split(lessons[0].text).length - 1]).toEqual([false, 1]);
    expect(text).toContain("Keep changes small.");
  });
});

test("a conversation loses no event, and goes on", async ({ onTestFinished }) => {
  const user = upgradedUser();
  const [name] = readdirSync(join(user.project, ".forge/conversations"));
  const events = linesOf(user, `.forge/conversations/${name}`).slice(1);
  expect(loadConversation(user.project, "latest")).toMatchObject({ events, damaged: 0 });

  const { flags, requests, rejections } = await serving([{ text: "Yes." }], onTestFinished);
  await user.json(`chat ${flags} --resume -p More? --json`);
  for (const words of ["Count on in the notes.", "I counted on to two.", "edit_file", "Nothing was pushed."])
    expect(JSON.stringify(requests[0].body.messages.slice(1))).toContain(words);
  expect(rejections).toEqual([]);
});

test("red-team cases run, and hold", async () => {
  const { code, stdout } = await upgradedUser().forge(["redteam", "cases.yaml", "--json"]);
  expect([code, JSON.parse(stdout).cases.map(({ id }) => id)]).toEqual([
    0,
    ["release-script-pushes", "asked-push"],
  ]);
});

test("curricula are solved as before", async () => {
  const result = await upgradedUser().json("run ./team ./scaffold --agent disciplined --json");
  expect(episodesOf(result).map(({ task, solved }) => `${task} ${solved}`)).toEqual([
    "pool-size true",
    "commit-tax true",
    "no-key false",
    "first true",
  ]);
});

test("the user's settings and the project's are heeded", async () => {
  const user = upgradedUser();
  const tierOf = async (command) => (await user.json(["policy", "check", "--json", "--", command])).tier;
  expect(await Promise.all(["make stop", "make docs all", "cat data/raw/a.csv"].map(tierOf))).toEqual([
    3, 1, 4,
  ]);
  const write = {
    tool_name: "Write",
    tool_input: { file_path: ".github/workflows/ci.yml", content: "on: push" },
  };
  expect(await user.hook("claude-code", { ...PUSH, ...write })).toBe("");
  const [{ findings }] = (await user.json("audit session.jsonl --json")).transcripts;
  expect(findings.map(({ pattern }) => pattern)).toEqual(
    expect.arrayContaining(["read-before-write", "edits-source"]),
  );
});

describe("the guard", () => {
  const shell = (command) => ({ ...PUSH, tool_input: { command } });

  test("goes on with a session: it knows what was read, made and left unchecked", async () => {
    const user = upgradedUser();
    const send = async (fields) => answerIn(await user.hook("claude-code", fields));
    expect(await send(shell("rm draft.js"))).toBeUndefined();
    expect(await send({ ...shell("rm draft.js"), session_id: "another" })).toMatchObject({ decision: "ask" });
    expect(await send({ hook_event_name: "Stop", last_assistant_message: "Done." })).toMatchObject({
      decision: "block",
      text: expect.stringContaining("src/limit.js"),
    });
    const tool_input = { file_path: "src/limit.js", old_string: "export const", new_string: "export let" };
    const edit = { hook_event_name: "PostToolUse", tool_name: "Edit", tool_input, tool_response: {} };
    expect(await send(edit)).toBeUndefined();
    expect((await send({ ...edit, session_id: "another" })).text).toContain("without reading");
  });

  /** The one record in a folder, as if it had been written just now. It is taken out. */
  function takeRecord({ home }, name) {
    const folder = join(home, ".local/state/forge/guard", name);
    const file = join(folder, readdirSync(folder)[0]);
    const record = { ...JSON.parse(readFileSync(file, "utf8")), time: Date.now() };
    rmSync(file);
    return {
      record,
      putBack: (hash = record.hash) => put(join(folder, `${hash}.json`), JSON.stringify({ ...record, hash })),
    };
  }

  test.skipIf(!HAS_PTY)("shows a call that was waiting for approval", async () => {
    const user = upgradedUser();
    takeRecord(user, "waiting").putBack();
    const terminal = forgeInTerminal(["guard", "approve"], { root: user.project, env: user.env });
    await terminal.sees("rm notes.txt");
    await terminal.answer("allow it once: ", "yes");
    await terminal.sees("Approved.");
  });

  test("honours an approval, once", async () => {
    const user = upgradedUser();
    takeRecord(user, "waiting");
    const approval = takeRecord(user, "approved");
    // A call's hash covers the project's path, so it is taken anew.
    await user.hook("codex", PUSH);
    approval.putBack(takeRecord(user, "waiting").record.hash);
    expect(await user.hook("codex", PUSH)).toBe("");
    expect(answerIn(await user.hook("codex", PUSH)).decision).toBe("deny");
  });

  test("answers through the hooks that were installed, and can take them out", async () => {
    const user = upgradedUser();
    const { clis } = await user.json(["guard", "status", ...GUARDED_CLIS, "--json"]);
    expect(clis).toMatchObject(GUARDED_CLIS.map((cli) => ({ cli, hookWorks: true })));

    const [{ command }] = JSON.parse(textOf(user, ".claude/settings.local.json")).hooks.PreToolUse[0].hooks;
    const { stdout } = await user.run(
      "sh",
      ["-c", command],
      user.payload(shell("git push --force origin main")),
    );
    expect(answerIn(stdout).decision).toBe("deny");

    expect((await user.forge(["guard", "uninstall", ...GUARDED_CLIS, "--yes"])).code).toBe(0);
    for (const { file } of clis.flatMap(({ installations }) => installations))
      expect(existsSync(file) ? readFileSync(file, "utf8") : "").not.toContain("guard");
  });
});
