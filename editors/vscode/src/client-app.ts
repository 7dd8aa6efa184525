import { setImmediate } from "node:timers/promises";
import { type ClientApp, type ClientCapabilities, client, RequestError } from "@agentclientprotocol/sdk";
import { type Wait, withAdditions } from "../../../src/assistant/acp/additions.js";
import { messageOf } from "../../../src/input/input-error.js";
import type { Questions } from "./questions.js";
import type { Timeline } from "./timeline.js";

export interface ClientParts {
  timeline: Timeline;
  questions: Questions;
  buffers: {
    read(path: string): string | undefined;
    write(path: string, text: string): Promise<boolean>;
    unsaved(): string[];
  };
}

export interface Listener {
  /** What this server says is old news, or no longer matters. */
  isDeaf(): boolean;
  /** Aborted unless a turn is running. */
  turnSignal(): AbortSignal;
  onWait(wait: Wait | undefined): void;
}

export const CAPABILITIES: ClientCapabilities = {
  fs: { readTextFile: true, writeTextFile: true },
  elicitation: { form: {} },
  ...withAdditions({ together: true, wholeTurn: true, waiting: true, unsaved: true }),
};

const FAILED = -32603;

/** The editor's side of the protocol: what it does with each thing that the server sends. */
export function clientApp({ timeline, questions, buffers }: ClientParts, listener: Listener): ClientApp {
  /** The SDK hands a draft's update on a few ticks after it has read it, and the question needs it. */
  const whileAsking = async (signal: AbortSignal): Promise<AbortSignal> => {
    await setImmediate();
    return AbortSignal.any([signal, listener.turnSignal()]);
  };
  return client({ name: "forge-vscode" })
    .onNotification("session/update", ({ params }) => {
      if (!listener.isDeaf()) timeline.apply(params.update);
    })
    .onNotification(
      "_forge/waiting",
      (params) => params as { wait?: Wait },
      ({ params }) => {
        if (!listener.isDeaf()) listener.onWait(params.wait);
      },
    )
    .onRequest("session/request_permission", async ({ params, signal }) =>
      questions.permission(params, await whileAsking(signal)),
    )
    .onRequest("elicitation/create", async ({ params, signal }) =>
      questions.elicitation(params, await whileAsking(signal)),
    )
    .onRequest(
      "_forge/unsaved",
      () => undefined,
      () => ({ paths: buffers.unsaved() }),
    )
    .onRequest("fs/read_text_file", ({ params }) => {
      const content = buffers.read(params.path);
      // The server then reads the disk, and it knows more encodings than a guess here would.
      if (content === undefined) throw RequestError.resourceNotFound(params.path);
      return { content };
    })
    .onRequest("fs/write_text_file", async ({ params }) => {
      const written = await buffers.write(params.path, params.content).catch((error) => {
        throw new RequestError(FAILED, messageOf(error));
      });
      if (written) return {};
      throw new RequestError(FAILED, "The editor leaves this file to you.", { forge: { useDisk: true } });
    });
}
