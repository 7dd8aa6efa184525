import { readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { PROTOCOL_VERSION } from "@agentclientprotocol/sdk";
import { expect, onTestFinished, test, vi } from "vitest";
import { OutageError } from "../../../src/agent/model.js";
import { acpServer } from "../../../src/assistant/acp/server.js";
import { expectUpdates } from "../../../test/support/acp-client.js";
import { call, edit, repository, scriptedModel, shell } from "../../../test/support/assistant.js";
import { CAPABILITIES, clientApp } from "./client-app.js";
import { Questions } from "./questions.js";
import { Timeline } from "./timeline.js";

const FILES = { "a.md": "one\n\n\n\n\n\n\n\nnine\n", "b.md": "two\n" };

/** The extension's side of the protocol, with no editor around it, and the real server on the other. */
async function connect(replies, repo = repository(FILES), stored = undefined) {
  const model = scriptedModel(replies);
  const timeline = new Timeline((path) => relative(repo.root, path));
  const questions = new Questions(timeline);
  const unsaved = new Map();
  const buffers = {
    read: (path) => unsaved.get(path),
    write: async () => false,
    unsaved: () => [...unsaved.keys()],
  };
  const listener = { isDeaf: () => false, turnSignal: () => new AbortController().signal, onWait() {} };
  const connection = clientApp({ timeline, questions, buffers }, listener).connect(
    acpServer({ model, env: repo.env, sandbox: false }).app,
  );
  onTestFinished(() => connection.close());
  const { agent } = connection;
  await agent.request("initialize", { protocolVersion: PROTOCOL_VERSION, clientCapabilities: CAPABILITIES });
  const place = { cwd: repo.root, mcpServers: [], sessionId: stored };
  const { sessionId = stored } = await agent.request(stored ? "session/load" : "session/new", place);
  await expectUpdates();
  const waiting = (count) => vi.waitUntil(() => questions.all.length === count, 60_000);
  return {
    ...{ repo, model, timeline, questions, unsaved, sessionId, waiting },
    async send(text, ...attached) {
      timeline.addMessage(text, attached);
      await agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text }, ...attached] });
      await expectUpdates();
    },
    reply: (at, reply) => questions.reply(questions.all[at].item.id, reply),
    async stop() {
      await agent.notify("session/cancel", { sessionId });
      questions.cancelAll();
    },
    /** What the panel would draw. A card's call is not drawn by its title. */
    shown: () => timeline.items.map(({ id, ...item }) => (item.question ? { ...item, title: "" } : item)),
    reloaded: () => connect([], repo, sessionId),
  };
}

test("a turn's drafts wait together, and are answered in any order, with a reason", async () => {
  const first = () => ({ text: "First.", calls: [{ id: "a", ...edit("a.md", "one", "1") }] });
  const editor = await connect([first, edit("b.md", "two", "2"), "Done."]);
  const turn = editor.send("Use digits.");
  await editor.waiting(2);
  const shown = editor.shown().map(({ text, question }) => text ?? question.title);
  expect(shown).toEqual(["Use digits.", "First.", "Done.", "Edit a.md", "Edit b.md"]);
  editor.reply(1, { choice: "accept" });
  editor.reply(0, { choice: "reject", reason: "Words read better here" });
  await turn;
  expect([editor.repo.read("a.md"), editor.repo.read("b.md")]).toEqual([FILES["a.md"], "2\n"]);
  expect(JSON.stringify(editor.model.requests.at(-1).messages)).toContain("Words read better here");
});

test("a conversation comes back as it was shown, with selections and answers, and no failure", async () => {
  const editor = await connect([
    edit("b.md", "two", "2"),
    "It is a digit now.",
    call("delete_file", { path: "a.md" }),
    shell("cat b.md"),
    "Both stay.",
    edit("b.md", "two", "II"),
  ]);
  const uri = pathToFileURL(join(editor.repo.root, "a.md")).href;
  const selection = { type: "resource", resource: { uri: `${uri}#L1:2`, text: "one\n\n" } };
  const first = editor.send("Tidy up.", selection, { type: "resource_link", uri, name: "a.md" });
  await editor.waiting(1);
  editor.reply(0, { choice: "reject", reason: "No digits" });
  await editor.waiting(1);
  editor.reply(0, { choice: "type", text: "keep it" });
  await first;
  const second = editor.send("Roman, then.");
  await editor.waiting(1);
  await editor.stop();
  await second;

  const later = await editor.reloaded();
  expect(later.shown()).toEqual(editor.shown());
  expect(later.shown()[0].attached.map(({ label }) => label)).toEqual(["a.md:1-2", "a.md"]);
  const calls = later.shown().filter(({ type }) => type === "call");
  expect(calls.map(({ status, question }) => [status, question?.state, question?.words])).toEqual([
    ["skipped", "rejected", "No digits"],
    ["skipped", "rejected", "keep it"],
    ["completed", undefined, undefined],
    ["skipped", "void", undefined],
  ]);
  expect(calls[2].output).toContain("two");
  expect(later.timeline.offers).toEqual(["retry"]);
});

test("a draft that waited at a crash comes back as not answered", async () => {
  const editor = await connect([edit("b.md", "two", "2")]);
  const turn = editor.send("Use digits.");
  await editor.waiting(1);
  const file = join(editor.repo.root, `.forge/conversations/${editor.sessionId}.jsonl`);
  const atCrash = readFileSync(file);
  await editor.stop();
  await turn;
  writeFileSync(file, atCrash);
  expect((await editor.reloaded()).shown().slice(2)).toMatchObject([
    { status: "skipped", question: { state: "void" } },
    { type: "notice", text: "Stopped." },
    { type: "notice", text: expect.stringContaining("Edit b.md: not applied") },
  ]);
});

test("an accepted edit is on the disk while its neighbours wait, and outlasts a stop", async () => {
  const editor = await connect([
    [edit("a.md", "one", "1"), edit("a.md", "nine", "9"), edit("b.md", "two", "2")],
  ]);
  const turn = editor.send("Use digits.");
  await editor.waiting(3);
  const { item } = editor.questions.all[1];
  editor.reply(1, { choice: "accept" });
  await vi.waitUntil(() => item.status === "completed", 60_000);
  await editor.stop();
  await turn;
  expect([editor.repo.read("a.md"), editor.repo.read("b.md")]).toEqual([
    FILES["a.md"].replace("nine", "9"),
    "two\n",
  ]);
  const cards = (await editor.reloaded()).shown().filter(({ question }) => question);
  expect(cards.map(({ status }) => status)).toEqual(["completed", "skipped", "skipped"]);
});

test("an answer that was stopped half way comes back once", async () => {
  const half = ({ onText, signal }) => {
    onText("Half an ans");
    return new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  };
  const editor = await connect([half]);
  const turn = editor.send("Explain.");
  await vi.waitUntil(() => editor.timeline.items.length > 1, 60_000);
  await editor.stop();
  await turn;
  expect(editor.shown().map(({ text }) => text)).toEqual(["Explain.", "Half an ans", "Stopped."]);
  expect((await editor.reloaded()).shown()).toEqual(editor.shown());
});

test("/diff shows a turn's changes, and /undo takes them back after a card", async () => {
  const editor = await connect([edit("b.md", "two", "2"), "Done."]);
  const accepted = async (text) => {
    const turn = editor.send(text);
    await editor.waiting(1);
    const { asked } = editor.questions.all[0];
    editor.reply(0, { choice: "accept" });
    await turn;
    return asked;
  };
  await accepted("Use digits.");
  await editor.send("/diff");
  expect(editor.shown().at(-1).diff).toContain("-two\n+2");
  expect((await accepted("/undo")).parts).toEqual([
    { role: "diff", text: expect.stringContaining("-2\n+two") },
  ]);
  expect([editor.repo.read("b.md"), editor.model.requests.length]).toEqual(["two\n", 2]);
});

test("a command's output shows while it runs, and an allowed one isn't asked about again", async () => {
  const command = shell("sh wait.sh");
  const repo = repository({
    "wait.sh": "echo started; until [ -e go.md ]; do sleep 0.05; done; echo ended\n",
  });
  const editor = await connect([command, command, "Ran it twice."], repo);
  const turn = editor.send("Run it twice.");
  await editor.waiting(1);
  const { item, asked } = editor.questions.all[0];
  expect(asked.allowable).toBe(true);
  editor.reply(0, { choice: "accept", allow: true });
  await vi.waitUntil(() => item.output === "started", 60_000);
  repo.write("go.md", "");
  await turn;
  const outputs = editor.shown().flatMap(({ question, output }) => (question ? output : []));
  expect(outputs).toEqual(Array(2).fill(expect.stringContaining("started\nended")));
});

test("a y at tier 3 brings the card back, and leaves one in the log", async () => {
  const editor = await connect([call("delete_file", { path: "b.md" }), "Deleted."]);
  const turn = editor.send("Delete b.md.");
  await editor.waiting(1);
  editor.reply(0, { choice: "type", text: "y" });
  await editor.waiting(1);
  expect(editor.questions.all[0].asked.sentence).toMatch(/b\.md.*whole word/);
  editor.reply(0, { choice: "type", text: "yes" });
  await turn;
  expect(editor.shown().filter(({ question }) => question)).toMatchObject([{ status: "completed" }]);
});

test("a search sees an unsaved buffer, and a command's card warns that it won't", async () => {
  const editor = await connect([call("search_code", { query: "unsaved" }), shell("touch c.md"), "Done."]);
  editor.unsaved.set(join(editor.repo.root, "b.md"), "two\nstill unsaved\n");
  const turn = editor.send("Look.");
  // With no sandbox, a search is asked about too.
  await editor.waiting(1);
  editor.reply(0, { choice: "accept" });
  await editor.waiting(1);
  expect(editor.questions.all[0].asked.warnings).toContainEqual(expect.stringMatching(/unsaved.*b\.md/));
  editor.reply(0, { choice: "reject" });
  await turn;
  expect(editor.shown()[1].output).toContain("still unsaved");
});

const fails = (permanent) => () => Promise.reject(new OutageError("It said no.", permanent));

test.each([
  ["an answer", "Hello.", "Hello.", []],
  ["an empty reply", " \n", "The model sent an empty reply.", ["retry"]],
  ["an outage", fails(false), "It said no.", ["retry", "choose-model"]],
  ["a refused key", fails(true), "It said no.", ["choose-model", "retry"]],
])("after %s, the panel explains and offers what fits", async (_, reply, text, offers) => {
  const { send, timeline } = await connect([reply, "Again."]);
  await send("Hello?");
  expect([timeline.items.at(-1).text, timeline.offers]).toEqual([expect.stringContaining(text), offers]);
  await send("Hello?");
  expect(timeline.offers).toEqual([]);
});
