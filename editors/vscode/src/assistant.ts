import { EventEmitter } from "node:events";
import {
  type ContentBlock,
  type NewSessionRequest,
  PROTOCOL_VERSION,
  type SessionInfo,
} from "@agentclientprotocol/sdk";
import type { Wait } from "../../../src/assistant/acp/additions.js";
import { messageOf } from "../../../src/input/input-error.js";
import { CAPABILITIES, type ClientParts, clientApp } from "./client-app.js";
import { type Launch, type Server, startServer } from "./server.js";

export interface AssistantParts extends ClientParts {
  launch(): Promise<Launch>;
}

export interface Request {
  /** The project's folder. A request for another folder starts a new conversation. */
  folder: string;
  /** Only what the user typed: the server takes it as their word. */
  text: string;
  attached: ContentBlock[];
}

/** Names a stored conversation. */
export interface Bookmark {
  folder: string;
  sessionId: string;
}

/** A server that dies twice within this time is left down until the next message. */
const CRASH_LOOP_MS = 30_000;

/** One conversation with the server, which is started on demand and again after it dies. */
export class Assistant extends EventEmitter<{ changed: []; bookmark: [Bookmark | undefined] }> {
  folder: string | undefined;
  /** Why the model's reply is late. */
  wait: Wait | undefined;
  private sessionId: string | undefined;
  private server: Server | undefined;
  private ready: Promise<Server> | undefined;
  /** Aborted once the user has stopped the running turn. */
  private turn: AbortController | undefined;
  private lastRequest: Request | undefined;
  /** A stored conversation was chosen, and no server has told it yet. */
  private isUntold = false;
  private lastDeath = 0;

  constructor(private readonly parts: AssistantParts) {
    super();
  }

  get busy(): boolean {
    return this.turn !== undefined;
  }

  async send(request: Request): Promise<void> {
    if (this.turn) return;
    const { folder, text, attached } = request;
    const { timeline, questions } = this.parts;
    if (this.folder !== undefined && this.folder !== folder) this.reset();
    const turn = new AbortController();
    [this.folder, this.turn, this.lastRequest] = [folder, turn, request];
    timeline.addMessage(text, attached);
    this.emit("changed");
    let server: Server | undefined;
    let isTold = false;
    try {
      server = await this.connect();
      const { sessionId } = this;
      if (turn.signal.aborted || sessionId === undefined) return;
      this.emit("bookmark", { folder, sessionId });
      const prompt: ContentBlock[] = [{ type: "text", text }, ...attached];
      await server.connection.agent.request("session/prompt", { sessionId, prompt });
      isTold = true;
      await updatesHeard();
    } catch (error) {
      isTold = !turn.signal.aborted;
      if (isTold && !server?.connection.signal.aborted) this.showError(error);
    } finally {
      if (this.turn === turn) {
        [this.turn, this.wait] = [undefined, undefined];
        questions.cancelAll();
        timeline.endTurn();
        if (!isTold && timeline.offers.length === 0) {
          timeline.add({ type: "notice", text: "Stopped." });
          timeline.offer(["retry"]);
        }
        this.emit("changed");
      }
    }
  }

  /** Sends a late request to the model again, or after a turn, the user's last message. */
  retry(): void {
    const { folder, sessionId, lastRequest } = this;
    const stored = this.parts.timeline.items.findLast((item) => item.type === "user");
    if (this.turn) this.notify("_forge/retry", {});
    else if (lastRequest) void this.send(lastRequest);
    // What was attached to it is in the model's history.
    else if (stored && folder) void this.send({ folder, text: stored.text, attached: [] });
    else if (folder && sessionId) void this.resume({ folder, sessionId });
  }

  /** A second Stop ends a server that hasn't heeded the first. */
  stop(): void {
    if (!this.turn) return;
    if (this.turn.signal.aborted) {
      this.disconnect();
      return;
    }
    this.notify("session/cancel", {});
    this.turn.abort();
    this.parts.questions.cancelAll();
  }

  filesChanged(paths: string[]): void {
    this.notify("_forge/files_changed", { paths });
  }

  /** Ends the server. The next message starts one that goes on with the conversation. */
  disconnect(): void {
    const { server } = this;
    this.turn?.abort();
    [this.server, this.ready] = [undefined, undefined];
    // A conversation is stored from its first message on.
    if (!this.isUntold && this.parts.timeline.items.length === 0) this.sessionId = undefined;
    this.parts.questions.cancelAll();
    server?.connection.close();
  }

  reset(): void {
    this.disconnect();
    [this.folder, this.sessionId, this.turn] = [undefined, undefined, undefined];
    [this.wait, this.lastRequest, this.isUntold] = [undefined, undefined, false];
    this.parts.timeline.clear();
    this.emit("bookmark", undefined);
    this.emit("changed");
  }

  /** Goes on with a stored conversation, which the server tells again. */
  async resume(bookmark: Bookmark): Promise<void> {
    this.reset();
    [this.folder, this.sessionId, this.isUntold] = [bookmark.folder, bookmark.sessionId, true];
    this.emit("bookmark", bookmark);
    await this.connect().catch((error) => this.sessionId === bookmark.sessionId && this.showError(error));
    this.emit("changed");
  }

  async stored(folder: string): Promise<SessionInfo[]> {
    this.folder ??= folder;
    const { connection } = await this.connect();
    return (await connection.agent.request("session/list", { cwd: folder })).sessions;
  }

  /** The project's own files, without ignored and secret ones. */
  async files(folder: string): Promise<string[]> {
    this.folder ??= folder;
    const { agent } = (await this.connect()).connection;
    return (await agent.request<{ paths: string[] }>("_forge/files", { sessionId: this.sessionId })).paths;
  }

  get isConnected(): boolean {
    return this.server !== undefined;
  }

  private showError(error: unknown): void {
    const { timeline } = this.parts;
    timeline.add({ type: "error", text: messageOf(error) });
    // What keeps a server from starting is mostly its model's name or key.
    timeline.offer(this.ready ? ["retry"] : ["choose-model", "retry"]);
  }

  private notify(method: string, params: object): void {
    const { server, sessionId } = this;
    // A dead server is reported where its end is noticed.
    if (sessionId) server?.connection.agent.notify(method, { sessionId, ...params }).catch(() => {});
  }

  private connect(): Promise<Server> {
    if (this.ready) return this.ready;
    const ready: Promise<Server> = this.parts
      .launch()
      .then((launch) => {
        if (this.ready !== ready) throw new Error("The start was called off.");
        return this.start(launch);
      })
      .catch((error) => {
        if (this.ready === ready) [this.server, this.ready] = [undefined, undefined];
        throw error;
      });
    this.ready = ready;
    return ready;
  }

  private async start(launch: Launch): Promise<Server> {
    const { timeline } = this.parts;
    // A loaded conversation is told again, which is old news after a restart.
    let deaf = !this.isUntold;
    const app = clientApp(this.parts, {
      isDeaf: () => deaf || this.server !== server,
      turnSignal: () => this.turn?.signal ?? AbortSignal.abort(),
      onWait: (wait) => {
        this.wait = wait;
        this.emit("changed");
      },
    });
    const server: Server = startServer(launch, app);
    const { connection } = server;
    this.server = server;
    try {
      await connection.agent.request("initialize", {
        protocolVersion: PROTOCOL_VERSION,
        clientCapabilities: CAPABILITIES,
      });
      if (this.isUntold) timeline.clear();
      this.sessionId = await this.openSession(server);
    } catch (error) {
      const reason = connection.signal.aborted ? await server.ended : "";
      connection.close();
      throw new Error(`Forge couldn't start: ${reason.replace(/^forge: /, "") || messageOf(error)}`);
    }
    await updatesHeard();
    timeline.endTurn();
    // A message that was sent meanwhile comes after what was told.
    const sent = this.isUntold && this.turn && this.lastRequest;
    if (sent) timeline.addMessage(sent.text, sent.attached);
    [deaf, this.isUntold] = [false, false];
    void connection.closed.then(() => (this.server === server ? this.revive(server) : undefined));
    return server;
  }

  private async openSession({ connection }: Server): Promise<string> {
    const { sessionId } = this;
    const place: NewSessionRequest = { cwd: this.folder ?? "", mcpServers: [] };
    if (sessionId !== undefined) {
      try {
        await connection.agent.request("session/load", { ...place, sessionId });
        return sessionId;
      } catch (error) {
        if (connection.signal.aborted) throw error;
        const text = `The model starts afresh, as the conversation couldn't be loaded: ${messageOf(error)}`;
        this.parts.timeline.add({ type: "notice", text });
        this.emit("bookmark", undefined);
      }
    }
    return (await connection.agent.request("session/new", place)).sessionId;
  }

  private async revive(dead: Server): Promise<void> {
    const { timeline } = this.parts;
    if (this.turn) timeline.offer(["retry"]);
    this.disconnect();
    const again = Date.now() - this.lastDeath < CRASH_LOOP_MS;
    this.lastDeath = Date.now();
    const next = again ? "Your next message starts it again." : "Restarting it.";
    timeline.add({ type: "error", text: `Forge's server stopped. No waiting draft was run. ${next}` });
    const restart = again ? undefined : this.connect().then(() => "The server is running again.", messageOf);
    for (const text of [await dead.ended, await restart]) if (text) timeline.add({ type: "notice", text });
  }
}

/** The SDK hands notifications on a few ticks after it has read them. */
function updatesHeard(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}
