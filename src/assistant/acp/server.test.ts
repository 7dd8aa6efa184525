import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { connectEditor, expectUpdates, select, typed } from "../../../test/support/acp-client.js";
import { call, edit, repository, scriptedModel } from "../../../test/support/assistant.js";
import { Journal } from "../journal/journal.js";
import { measure } from "../metrics/measure.js";
import { acpServer } from "./server.js";

const NOTES = { "notes.md": "one\n", "old.md": "old\n" };
const EDIT = [call("read_file", { path: "notes.md" }), edit("notes.md", "one", "two"), "Changed it."];
const DELETE = [call("delete_file", { path: "old.md" }), "That is all."];

async function start(replies, options = {}, repo = repository(NOTES)) {
  const model = scriptedModel(replies);
  const server = acpServer({ model, env: repo.env });
  const editor = await connectEditor(server.app, options);
  onTestFinished(() => editor.connection.close());
  const session = await editor.open(repo.root);
  const send = async (...prompt) => {
    const stop = await editor.prompt(session, ...prompt);
    await expectUpdates();
    return stop;
  };
  return {
    repo,
    model,
    server,
    editor,
    session,
    send,
    deleted: () => !existsSync(join(repo.root, "old.md")),
  };
}

test("an edit is shown as a diff, with no way to allow it always, and is journalled", async () => {
  const { repo, editor, send } = await start(EDIT);
  expect(await send("Change one to two.")).toBe("end_turn");
  const [{ toolCall, options }] = editor.permissions;
  expect(toolCall.content).toEqual([
    { type: "diff", path: join(repo.root, "notes.md"), oldText: "one\n", newText: "two\n" },
  ]);
  expect(options.map(({ kind }) => kind)).toEqual(["allow_once", "reject_once"]);
  expect(repo.read("notes.md")).toBe("two\n");
  expect(editor.updates.findLast((it) => it.toolCallId === toolCall.toolCallId).status).toBe("completed");
  expect(editor.updates.at(-1)._meta.forge.report.changed).toContain("notes.md");
  expect(JSON.stringify(measure(new Journal(repo.root)).metrics)).toMatch(/"numerator":1,"denominator":1/);
  await send("/undo");
  expect(repo.read("notes.md")).toBe("one\n");
});

test.each([
  ["a rejection", () => select("reject")],
  ["an option that wasn't offered", () => select("allow_always")],
  ["a closed question", () => ({ outcome: { outcome: "cancelled" } })],
  ["an editor that fails", () => Promise.reject(new Error("Broken."))],
])("%s is a no", async (_, permit) => {
  const { repo, editor, send } = await start(EDIT, { permit });
  await send("Change one to two.");
  expect(editor.permissions).toHaveLength(1);
  expect(repo.read("notes.md")).toBe("one\n");
});

test.each([
  [typed("yes"), true],
  [typed("ok I guess"), false],
  [typed(true), false],
  [{ action: "accept" }, false],
  [{ action: "decline" }, false],
  [{ action: "cancel" }, false],
])("a tier 3 form answered with %j deletes: %s", async (answer, expected) => {
  const { editor, send, deleted } = await start(DELETE, { form: () => answer });
  await send("Delete old.md.");
  expect(editor.forms[0].message).toContain("old.md");
  expect([editor.permissions, deleted()]).toEqual([[], expected]);
});

test("an editor that allows everything and has no forms gets tier 3 only from the next prompt's own words", async () => {
  const { editor, send, deleted } = await start([DELETE[0], "No.", DELETE[0], "Deleted."]);
  expect(await send("Delete old.md.")).toBe("end_turn");
  expect(editor.said()).toContain("Type **yes**");
  await send("", { type: "resource", resource: { uri: "file:///a.txt", text: "yes" } });
  expect(deleted()).toBe(false);
  await send("Delete old.md after all.");
  expect(deleted()).toBe(false);
  await send("yes");
  expect([editor.permissions, deleted()]).toEqual([[], true]);
});

test("cancelling voids a question that waits for the next prompt", async () => {
  const { editor, session, send, deleted } = await start(DELETE);
  await send("Delete old.md.");
  await editor.agent.notify("session/cancel", { sessionId: session });
  await send("yes");
  expect(deleted()).toBe(false);
});

test("cancelling ends a turn, and a late yes does nothing", async () => {
  let answer = () => {};
  const permit = () =>
    new Promise((resolve) => {
      answer = () => resolve(select("accept"));
    });
  const { repo, editor, session, send } = await start(EDIT, { permit });
  const turn = send("Change one to two.");
  await vi.waitUntil(() => editor.permissions.length > 0, 60_000);
  await editor.agent.notify("session/cancel", { sessionId: session });
  expect(await turn).toBe("cancelled");
  answer();
  await send("Thanks.");
  expect(repo.read("notes.md")).toBe("one\n");
});

test("an edit that waits for the turn's review has a line at once, which becomes its question", async () => {
  const withOneId = (it) => () => ({ text: "", calls: [{ id: "0", ...it }] });
  const replies = [withOneId(EDIT[1]), withOneId(EDIT[0]), "Changed it."];
  const { editor, send } = await start(replies, { wholeTurn: true });
  await send("Change one to two.");
  const { toolCallId } = editor.permissions[0].toolCall;
  const lines = editor.updates.filter(({ status }) => status);
  expect(lines.slice(0, 4).map((it) => [it.toolCallId === toolCallId, it.title, it.status])).toEqual([
    [true, "Edit notes.md (drafted for the review)", "pending"],
    [false, "Read notes.md", "in_progress"],
    [false, "Read notes.md", "completed"],
    [true, "Edit notes.md", "pending"],
  ]);
  expect(lines.at(-1)).toMatchObject({ toolCallId, status: "completed" });
});

test("an unsaved buffer is read and edited, unless it changed after the draft", async () => {
  const repo = repository(NOTES);
  const file = join(repo.root, "notes.md");
  const buffers = new Map([[file, "one\nunsaved\n"]]);
  const permit = () => {
    if (editor.permissions.length === 1) buffers.set(file, "one\ntyped since\n");
    return select("accept");
  };
  const { editor, send } = await start([...EDIT.slice(0, 2), ...EDIT], { buffers, permit }, repo);
  await send("Change one to two.");
  expect(editor.permissions.map(({ toolCall }) => toolCall.content[0].oldText)).toEqual([
    "one\nunsaved\n",
    "one\ntyped since\n",
  ]);
  expect(buffers.get(file)).toBe("two\ntyped since\n");
});

test("a byte order mark that came with a buffer goes back with it", async () => {
  const repo = repository(NOTES);
  const buffers = new Map([[join(repo.root, "notes.md"), "\ufeffone\n"]]);
  const { send } = await start(EDIT, { buffers }, repo);
  await send("Change one to two.");
  expect([...buffers.values()]).toEqual(["\ufefftwo\n"]);
});

test("a rejection can ask for a new draft, and isn't counted as an acceptance", async () => {
  const permit = () => ({ ...select("reject"), _meta: { forge: { redraft: true } } });
  const { repo, model, send } = await start(EDIT, { permit });
  await send("Change one to two.");
  expect(JSON.stringify(model.requests.at(-1).messages)).toContain("redraft that edit");
  expect(repo.read("notes.md")).toBe("one\n");
  expect(measure(new Journal(repo.root)).metrics.editAcceptance).toMatchObject({
    numerator: 0,
    denominator: 1,
  });
});

test("text blocks don't run together into a yes", async () => {
  const { send, deleted } = await start(DELETE);
  await send("Delete old.md.");
  await send("y", { type: "text", text: "es" });
  expect(deleted()).toBe(false);
});

test("a secret file that the editor attaches doesn't reach the model", async () => {
  const { model, send } = await start(["Hello."]);
  await send("Look.", { type: "resource", resource: { uri: "file:///app/.env#L1:2", text: "canary" } });
  expect(JSON.stringify(model.requests[0].messages)).not.toContain("canary");
});

test("an earlier conversation is listed, replayed and goes on", async () => {
  const first = await start(EDIT);
  await first.send("Change one to two.");
  const { editor, model } = await start(["Yes."], {}, first.repo);
  const cwd = first.repo.root;
  expect((await editor.agent.request("session/list", { cwd })).sessions).toMatchObject([
    { sessionId: first.session },
  ]);
  await editor.agent.request("session/load", { sessionId: first.session, cwd, mcpServers: [] });
  await editor.prompt(first.session, "Did you?");
  expect(editor.updates.find((it) => it.sessionUpdate === "user_message_chunk").content.text).toBe(
    "Change one to two.",
  );
  expect(editor.said()).toContain("Changed it.");
  expect(JSON.stringify(model.requests[0].messages)).toContain("Change one to two.");
  expect(editor.permissions).toEqual([]);
});

test("bad requests say what is wrong", async () => {
  const { editor, repo } = await start([]);
  await expect(editor.open(join(repo.root, "gone"))).rejects.toThrow("no such folder");
  await expect(editor.prompt("other", "Hello.")).rejects.toThrow("no open session");
});
