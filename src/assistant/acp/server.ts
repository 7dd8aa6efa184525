import { isAbsolute } from "node:path";
import {
  type AgentApp,
  type AgentContext,
  agent,
  type ClientCapabilities,
  methods,
  type NewSessionRequest,
  PROTOCOL_VERSION,
  RequestError,
} from "@agentclientprotocol/sdk";
import { InputError } from "../../input/input-error.js";
import { listConversations } from "../conversation/store.js";
import { projectFiles } from "../files/listing.js";
import type { SessionOptions } from "../options.js";
import { COMMANDS } from "./command-list.js";
import { Conversation } from "./conversation.js";
import { Editor } from "./editor.js";

export type ServerOptions = Omit<SessionOptions, "root" | "resume" | "user" | "buffers" | "onEvent">;

export interface Server {
  app: AgentApp;
  /** Stops every turn. Drafts that were waiting are void. */
  stop(): Promise<void>;
}

const INVALID_PARAMS = -32602;
const NO_MCP = "Forge doesn't use MCP servers: its consent rules can't tell what their tools do.";

/** The SDK would report any other error as "Internal error". */
async function explained<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof InputError ? new RequestError(INVALID_PARAMS, error.message) : error;
  }
}

function sessionIdOf(params: unknown): string {
  return String((params as { sessionId?: unknown } | null | undefined)?.sessionId);
}

/** The assistant over the Agent Client Protocol, for one connection. */
export function acpServer(options: ServerOptions): Server {
  const conversations = new Map<string, Conversation>();
  let capabilities: ClientCapabilities = {};

  async function open(
    { cwd, mcpServers }: NewSessionRequest,
    client: AgentContext,
    resume?: string,
  ): Promise<string> {
    if (!isAbsolute(cwd)) throw new InputError(`${cwd}: the project's folder must be an absolute path.`);
    if (resume !== undefined) await conversations.get(resume)?.cancel();
    const editor = new Editor(client, capabilities);
    const conversation = await Conversation.open({ ...options, root: cwd, resume }, editor);
    const { session, narrator } = conversation;
    conversations.set(session.id, conversation);
    narrator.replay(session.events);
    await editor.flush();
    // A client knows a new session only once it has the answer.
    setImmediate(() => {
      editor.update({ sessionUpdate: "available_commands_update", availableCommands: [...COMMANDS] });
      if (mcpServers.length > 0) narrator.say(NO_MCP);
    });
    return session.id;
  }

  function conversationOf(id: string): Conversation {
    const conversation = conversations.get(id);
    if (conversation === undefined)
      throw new InputError(`There is no open session "${id}". Start or load one.`);
    return conversation;
  }

  const { session } = methods.agent;
  const app = agent({ name: "forge" })
    .onRequest(methods.agent.initialize, ({ params }) => {
      capabilities = params.clientCapabilities ?? {};
      return {
        protocolVersion: PROTOCOL_VERSION,
        agentCapabilities: {
          loadSession: true,
          promptCapabilities: { embeddedContext: true },
          sessionCapabilities: { list: {} },
        },
        authMethods: [],
      };
    })
    .onRequest(session.new, ({ params, client }) =>
      explained(async () => ({ sessionId: await open(params, client) })),
    )
    .onRequest(session.load, ({ params, client }) =>
      explained(() => open(params, client, params.sessionId).then(() => ({}))),
    )
    .onRequest(session.list, ({ params }) => {
      const cwd = params.cwd ?? process.cwd();
      const stored = listConversations(cwd);
      return {
        sessions: stored.map(({ id, title, updated }) => ({ sessionId: id, cwd, title, updatedAt: updated })),
      };
    })
    .onRequest(session.prompt, ({ params, signal }) =>
      explained(async () => {
        const conversation = conversationOf(params.sessionId);
        const cancel = (): void => void conversation.cancel();
        signal.addEventListener("abort", cancel);
        try {
          return { stopReason: await conversation.prompt(params.prompt) };
        } finally {
          signal.removeEventListener("abort", cancel);
        }
      }),
    )
    .onNotification(session.cancel, ({ params }) => void conversations.get(params.sessionId)?.cancel())
    .onNotification("_forge/files_changed", sessionIdOf, ({ params }) =>
      conversations.get(params)?.filesChanged(),
    )
    .onNotification("_forge/retry", sessionIdOf, ({ params }) => conversations.get(params)?.model.retry())
    .onRequest("_forge/files", sessionIdOf, ({ params }) =>
      explained(async () => ({ paths: projectFiles(conversationOf(params).session.root) })),
    );

  return {
    app,
    async stop() {
      await Promise.all([...conversations.values()].map((conversation) => conversation.cancel()));
    },
  };
}
