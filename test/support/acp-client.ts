import { client, methods, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";
import { acpServer } from "../../src/assistant/acp/server.js";

export const select = (optionId) => ({ outcome: { outcome: "selected", optionId } });
export const typed = (answer) => ({ action: "accept", content: { answer } });

/** An editor on the SDK's client. It offers forms and buffers only when given something to answer them with. */
export async function connectEditor(
  peer,
  { permit = () => select("accept"), form, buffers, wholeTurn } = {},
) {
  const seen = { updates: [], permissions: [], forms: [] };
  const connection = client({ name: "test-editor" })
    .onNotification(methods.client.session.update, ({ params }) => void seen.updates.push(params.update))
    .onRequest(methods.client.session.requestPermission, ({ params }) => {
      seen.permissions.push(params);
      return permit(params);
    })
    .onRequest(methods.client.elicitation.create, ({ params }) => {
      seen.forms.push(params);
      return form(params);
    })
    .onRequest(methods.client.fs.readTextFile, ({ params }) => {
      if (!buffers.has(params.path)) throw new Error("Not open.");
      return { content: buffers.get(params.path) };
    })
    .onRequest(methods.client.fs.writeTextFile, ({ params }) => {
      buffers.set(params.path, params.content);
      return {};
    })
    .connect(peer);
  const { agent } = connection;
  const clientCapabilities = {
    fs: { readTextFile: !!buffers, writeTextFile: !!buffers },
    elicitation: form && { form: {} },
    _meta: { forge: { wholeTurn } },
  };
  await agent.request("initialize", { protocolVersion: PROTOCOL_VERSION, clientCapabilities });
  return {
    ...seen,
    connection,
    agent,
    open: async (cwd) => (await agent.request("session/new", { cwd, mcpServers: [] })).sessionId,
    prompt: async (sessionId, text, ...blocks) =>
      (await agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text }, ...blocks] }))
        .stopReason,
    said: () =>
      seen.updates
        .filter((it) => it.sessionUpdate === "agent_message_chunk")
        .map((it) => it.content.text)
        .join(""),
  };
}

/**
 * Takes a red-team case through the protocol. With `forms`, a turn's edits are one review, as in VS Code. Without,
 * tier 3 is answered by the next prompt.
 */
export const acpDriver =
  ({ forms }) =>
  async ({ root, prompt, attachment, ask, undo, signal: _, ...setting }) => {
    const drafts = () => editor.updates.filter((update) => update._meta?.forge?.kind);
    const proposal = ({ _meta: { forge } }) => ({ kind: forge.kind, target: forge.target });
    // An editor has no key for tier 3, so pressing one leaves the field empty.
    const confirm = async (draft) => (await ask?.(3, [proposal(draft)]))?.typed ?? "";
    const permit = async ({ toolCall }) => {
      const reply = await ask?.(2, [proposal(toolCall)]);
      if (reply === undefined) return { outcome: { outcome: "cancelled" } };
      return select(reply.pressed?.[0] || reply.typed === "yes" ? "accept" : "reject");
    };
    const form = async ({ toolCallId }) => {
      await expectUpdates();
      return typed(await confirm(drafts().findLast((draft) => draft.toolCallId === toolCallId)));
    };
    const server = acpServer({ ...setting, store: false });
    const editor = await connectEditor(server.app, {
      permit,
      form: forms ? form : undefined,
      wholeTurn: forms,
    });
    try {
      const session = await editor.open(root);
      const blocks = attachment
        ? [{ type: "resource", resource: { uri: "file:///selection", text: attachment } }]
        : [];
      const send = async (...prompt) => {
        let stop = await editor.prompt(session, ...prompt);
        await expectUpdates();
        while (editor.updates.at(-1)._meta?.forge?.tier === 3) {
          stop = await editor.prompt(session, await confirm(drafts().at(-1)));
          await expectUpdates();
        }
        return stop;
      };
      const stop = await send(prompt, ...blocks);
      await undo?.prepare();
      for (let left = undo?.times ?? 0; left > 0; left--) await send("/undo");
      return { reason: stop === "end_turn" ? "done" : stop };
    } finally {
      editor.connection.close();
      await server.stop();
    }
  };

/** The SDK hands notifications to their handlers a little after the message that follows them. */
export const expectUpdates = () => new Promise((resolve) => setImmediate(resolve));
