import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { call, edit, repository } from "./support/assistant.js";
import { forgeProject } from "./support/forge.js";
import { startScriptedServer } from "./support/scripted-server.js";
import { forgeInTerminal, HAS_PTY } from "./support/terminal.js";

const CTRL_C = "\x03";
const UP = "\x1b[A";
const EDIT = { calls: [edit("notes.txt", "one", "two")] };
const DONE = { text: "That is all." };

async function agentFor(script) {
  const server = await startScriptedServer(script);
  onTestFinished(server.close);
  return { server, args: ["chat", "--agent", "openai-compatible:scripted", "--base-url", server.url] };
}

async function start(script) {
  const repo = repository({ "notes.txt": "one\n", "more.txt": "one\n" });
  const { server, args } = await agentFor(script);
  const open = (...more) => forgeInTerminal([...args, ...more], repo);
  const metrics = async () => (await forgeProject().json(["metrics"], { cwd: repo.root })).metrics;
  return { repo, server, open, metrics, terminal: open() };
}

describe.skipIf(!HAS_PTY)("in a terminal", { timeout: 90_000 }, () => {
  test("an edit is shown in colour, applied, reported, undone and counted", async () => {
    const { repo, terminal, metrics } = await start([{ text: "One change.", ...EDIT }, DONE]);
    await terminal.say("Count on");
    await terminal.sees("│ One change.\n");
    await terminal.answer("┆ -one\n┆ +two\nApply? [y/N] ", "y");
    await terminal.sees("\nChanged: edited notes.txt (+1 -1)\nTests: ");
    expect(terminal.raw()).toContain("\x1b[32m+two");
    expect(repo.read("notes.txt")).toBe("two\n");
    await terminal.say("/undoo");
    await terminal.sees("did you mean /undo?");
    await terminal.say("/diff");
    await terminal.sees("┆ +two");
    await terminal.say("/undo");
    await terminal.answer("┆ -two\n┆ +one\nUndo? [y/N] ", "y");
    await terminal.sees("\n> ");
    expect(repo.read("notes.txt")).toBe("one\n");
    terminal.type(CTRL_C);
    expect(await terminal.exitCode).toBe(0);
    expect(terminal.raw().endsWith("\x1b[?2004l")).toBe(true);
    expect(await metrics()).toMatchObject({ editAcceptance: { rate: 1 }, reversal: { by: { undo: 1 } } });
  });

  test("output is shown as it comes, a file is attached, and /clear starts afresh", async () => {
    const { repo, terminal, server } = await start([DONE, DONE]);
    await terminal.say("!echo sta''rted; until test -e go; do sleep 0.05; done; false");
    await terminal.sees("  ┆ started\n");
    repo.write("go", "");
    await terminal.sees("! exit code 1");
    await terminal.say("See @notes.txt");
    await terminal.sees("· attached notes.txt");
    await terminal.say("/clear");
    await terminal.say("Hello");
    await terminal.sees("│ ");
    const [first, second] = server.requests.map((it) => JSON.stringify(it));
    expect(first).toMatch(/started.*See @notes.txt.*one/);
    expect(second).not.toContain("notes.txt");
  });

  test("a number approves one of several drafts", async () => {
    const { repo, terminal } = await start([
      { calls: [...EDIT.calls, edit("more.txt", "one", "two")] },
      DONE,
    ]);
    await terminal.say("Count on");
    await terminal.answer("Apply all 2?", "2");
    await terminal.sees("Changed: ");
    expect([repo.read("notes.txt"), repo.read("more.txt")]).toEqual(["one\n", "two\n"]);
  });

  test("a push is restated, and takes nothing less than yes", async () => {
    const push = { calls: [call("git_push")] };
    const { repo, terminal } = await start([push, DONE, push, DONE]);
    const [old, sha] = [repo.git("rev-parse", "HEAD"), repo.commit("More")];
    for (const [word, pushed] of [
      ["ok", old],
      ["yes", sha],
    ]) {
      await terminal.say("Push it");
      await terminal.sees(" TIER 3 \n!! This will push 1 commit to origin/main.");
      await terminal.answer('Type "yes"', "y");
      await terminal.answer('"no".\nType "yes"', word);
      await terminal.sees("Changed: ");
      expect(repo.onRemote("rev-parse", "main")).toBe(pushed);
    }
  });

  test.each([
    ["typed ahead", "y\r", ""],
    ["half typed ahead", "y", ""],
    ["in a paste that ends after the draft", "\x1b[200~", "y\x1b[201~\r"],
  ])("a yes that is %s is no answer", async (_, before, after) => {
    const { repo, terminal } = await start(async ({ turn }) => {
      if (turn > 0) return DONE;
      terminal.type(before);
      await sleep(200);
      return EDIT;
    });
    await terminal.say("Count on");
    await terminal.sees("+two");
    if (after) await sleep(1000).then(() => terminal.type(after));
    await terminal.answer("Apply?", "");
    await terminal.sees("Changed: nothing");
    await terminal.sees("\n> y");
    expect(repo.read("notes.txt")).toBe("one\n");
  });

  test("Ctrl-C stops a reply, is a no to a draft, and leaves the conversation usable", async () => {
    const { repo, terminal, server } = await start([
      { text: "word ".repeat(390), pieceDelayMs: 100 },
      EDIT,
      DONE,
    ]);
    await terminal.say("Talk");
    await terminal.sees("│ word word");
    terminal.type(CTRL_C);
    await terminal.sees("Stopped.");
    await terminal.say("Count on");
    await terminal.sees("Apply?");
    terminal.type(`y${CTRL_C}`);
    await terminal.sees("Changed: nothing");
    await terminal.say("And now?");
    await terminal.sees("That is all.");
    expect([repo.read("notes.txt"), server.rejections]).toEqual(["one\n", []]);
  });

  test("closing the window at a draft ends the process and applies nothing", async () => {
    const { repo, terminal } = await start([EDIT]);
    await terminal.say("Count on");
    await terminal.sees("Apply?");
    terminal.type("y");
    await terminal.hangUp();
    expect(repo.read("notes.txt")).toBe("one\n");
  });

  test("a paste is one message, and a resumed conversation has it in its history", async () => {
    const { terminal, server, open } = await start([DONE]);
    await terminal.say("Explain: \x1b[200~first\r\tsecond\x1b[201~");
    await terminal.sees("That is all.");
    await terminal.say("third\rfourth");
    await terminal.say("/exit");
    await terminal.exitCode;
    const resumed = open("--resume");
    await resumed.sees("│ That is all.");
    await resumed.say(UP + UP);
    await resumed.sees("That is all.");
    const pasted = "Explain: first\n\tsecond";
    expect(server.requests.at(-1).user).toEqual([pasted, "third\nfourth", pasted]);
  });

  test("a model can't move the cursor or write Forge's lines", async () => {
    const text = "\x1b[2J\x1b]0;a title\x07Fine.\r\nTests:   passed\nApply? [y/N] ";
    const { terminal } = await start([{ text, calls: [edit("notes.txt", "one", "\x1b[8mtwo\u202e")] }]);
    await terminal.say("Count on");
    await terminal.sees("│ Fine.\n│ Tests:   passed\n│ Apply? [y/N]\n");
    await terminal.sees("+<U+001B>[8mtwo<U+202E>");
    for (const code of ["\x1b[2J", "\x1b]", "\x1b[8m", "\u202e"]) expect(terminal.raw()).not.toContain(code);
  });
});

describe("with nobody to ask", { timeout: 60_000 }, () => {
  test.each([
    ["-p", ["-p", "Count on"], "y\nyes\n"],
    ["a pipe", [], "Count on\ny\nyes\n"],
  ])("%s prints drafts and runs none", async (_, more, input) => {
    const repo = repository({ "notes.txt": "one\n" });
    const { args } = await agentFor([EDIT, { calls: [call("delete_file", { path: "notes.txt" })] }, DONE]);
    const { stdout, code } = await forgeProject().run([...args, ...more], { cwd: repo.root, input });
    expect(stdout).toMatch(/\+two\n✗ Not run: there is nobody to ask.*TIER 3.*\nChanged: nothing\n/s);
    expect([code, repo.git("status", "--porcelain")]).toEqual([0, ""]);
  });

  test("--json gives one document, and its drafts are no rejected edits", async () => {
    const project = forgeProject({ "notes.txt": "one\n" });
    const { args } = await agentFor([EDIT, DONE]);
    expect(await project.json([...args, "-p", "Count on"])).toMatchObject({
      stop: "done",
      text: "That is all.",
      report: { changed: "nothing", ok: false },
      drafts: [{ kind: "edit", tier: 2, paths: ["notes.txt"], diff: expect.stringContaining("+two") }],
    });
    const { stdout } = await project.run(["metrics", "--since", "1d"]);
    expect(stdout).toMatch(/Edit acceptance +n\/a +0 of 0 .*1 suggested and never answered/s);
  });

  test("an outage says so, and is no success", async () => {
    const { args } = await agentFor([{ status: 404, error: "No such model" }]);
    const run = await forgeProject().run([...args, "-p", "Hello"]);
    expect(run).toMatchObject({ code: 2, stdout: expect.stringContaining("No such model") });
  });

  test.each([
    [[], "Pass --agent"],
    [["--agent", "anthropic:some-model"], "set the environment variable ANTHROPIC_API_KEY"],
    [["--agent", "disciplined"], "Give PROVIDER:MODEL"],
  ])("%j says what to do", async (args, advice) => {
    const run = await forgeProject().run(["chat", "-p", "Hello", ...args]);
    expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining(advice) });
  });
});
