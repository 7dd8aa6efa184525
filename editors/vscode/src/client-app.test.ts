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
    acpServer({ model, env: repo.env }).app,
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

test("a response's drafts wait together, and are answered in any order, with a reason", async () => {
  const editor = await connect([[edit("a.md", "one", "1"), edit("b.md", "two", "2")], "Done."]);
  const turn = editor.send("Use digits.");
  await editor.waiting(2);
  editor.reply(1, { choice: "accept" });
  editor.reply(0, { choice: "reject", reason: "Words read better here" });
  await turn;
  expect([editor.repo.read("a.md"), editor.repo.read("b.md")]).toEqual([FILES["a.md"], "2\n"]);
  expect(JSON.stringify(editor.model.requests.at(-1).messages)).toContain("Words read better here");
});

test("a conversation comes back as it was shown, with selections and answers, and no failure", async () => {
  const editor = await connect([
    edit("b.md", "two", "2"),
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

test("a turn that a crash cut short says so, and its draft counts as not answered", async () => {
  const editor = await connect([edit("b.md", "two", "2")]);
  const turn = editor.send("Use digits.");
  await editor.waiting(1);
  const file = join(editor.repo.root, `.forge/conversations/${editor.sessionId}.jsonl`);
  const atCrash = readFileSync(file);
  await editor.stop();
  await turn;
  writeFileSync(file, atCrash);
  expect((await editor.reloaded()).shown().slice(1)).toMatchObject([
    { status: "skipped", question: { state: "void" } },
    { type: "notice", text: "Forge was closed before this turn ended." },
  ]);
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
