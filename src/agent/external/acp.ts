import { Readable, Writable } from "node:stream";
import {
  client,
  methods,
  ndJsonStream,
  PROTOCOL_VERSION,
  type PromptRequest,
  type SessionUpdate,
  type StopReason,
} from "@agentclientprotocol/sdk";
import { messageOf } from "../../input/input-error.js";
import { fields } from "../../transcripts/fields.js";
import type { Ending } from "../agent.js";
import { AcpTrace } from "./acp-trace.js";
import type { Activity } from "./cli.js";
import type { Conversation } from "./episode.js";

const STOPS: Readonly<Record<StopReason, Ending["reason"]>> = {
  end_turn: "done",
  max_tokens: "token-limit",
  max_turn_requests: "call-limit",
  refusal: "refusal",
  cancelled: "crash",
};

/** Plays an editor that offers no files or terminal of its own, and allows each call once. */
export async function converseOverAcp(conversation: Conversation): Promise<void> {
  const { program, supervisor, sandbox, prompt, instructions, masked } = conversation;
  const unkeyed = <T>(value: T): T => JSON.parse(masked(JSON.stringify(value)));
  const trace = new AcpTrace(supervisor.event);
  const input = Readable.toWeb(program.child.stdout) as ReadableStream<Uint8Array>;
  const connection = client({ name: "forge" })
    .onNotification(methods.client.session.update, ({ params: { update } }) => {
      const activity = activityOf(update);
      if (activity) supervisor.activity(activity);
      trace.update(unkeyed(update));
    })
    .onRequest(methods.client.session.requestPermission, ({ params: { toolCall, options } }) => {
      supervisor.activity({ answered: [toolCall.toolCallId] });
      trace.call(unkeyed(toolCall));
      // "Always" could be saved to the user's settings.
      const optionId = options.find(({ kind }) => kind === "allow_once")?.optionId;
      return {
        outcome: optionId === undefined ? { outcome: "cancelled" } : { outcome: "selected", optionId },
      };
    })
    .connect(ndJsonStream(Writable.toWeb(program.child.stdin), input));
  void program.ended.then(() => connection.close());

  let ending: Ending | undefined;
  try {
    const { agent } = connection;
    await agent.request("initialize", { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} });
    const { sessionId } = await agent.request("session/new", { cwd: sandbox.cwd, mcpServers: [] });
    const texts = [instructions && `${instructions}\n\n`, prompt].filter(Boolean);
    const request: PromptRequest = {
      sessionId,
      prompt: texts.map((text) => ({ type: "text", text })),
    };
    const { stopReason } = await agent.request("session/prompt", request);
    ending = { reason: STOPS[stopReason] ?? "crash" };
  } catch (error) {
    // An error that the agent answers with has a code. Without one the connection closed, and the exit tells why.
    const { code, data } = fields(error);
    const detail = data === undefined ? "" : ` ${JSON.stringify(data)}`;
    if (typeof code === "number") supervisor.activity({ fault: masked(messageOf(error) + detail) });
    else await program.ended;
  }
  // The updates that came before the answer are handled a moment after it.
  await new Promise(setImmediate);
  trace.end();
  if (ending) supervisor.conclude(ending);
  connection.close();
}

function activityOf(update: SessionUpdate): Activity | undefined {
  if (update.sessionUpdate === "tool_call" || update.sessionUpdate === "tool_call_update") {
    const ids = [update.toolCallId];
    return {
      answered: ids,
      finished: update.status === "completed" || update.status === "failed" ? ids : [],
    };
  }
  return update.sessionUpdate.startsWith("agent_") ? { answered: [] } : undefined;
}
