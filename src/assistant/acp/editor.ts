import { basename, dirname } from "node:path";
import {
  type AgentContext,
  type ClientCapabilities,
  methods,
  type PermissionOption,
  RequestError,
  type RequestPermissionRequest,
  type SessionUpdate,
} from "@agentclientprotocol/sdk";
import type { Draft } from "../consent/draft.js";
import type { Answer } from "../consent/user.js";
import { ProjectFiles } from "../files/project-files.js";
import type { Buffers } from "../options.js";
import { additionsOf, type ClientAdditions, type Wait } from "./additions.js";
import { draftContent } from "./draft-content.js";
import type { Verdict } from "./review.js";

/** These count as the user's words, so they quote nothing of the model's, not even a path. */
export const REDRAFT = "I changed a file after you drafted its edit. Read it again, and redraft that edit.";

const OPTIONS: PermissionOption[] = [
  { optionId: "accept", name: "Accept", kind: "allow_once" },
  { optionId: "reject", name: "Reject", kind: "reject_once" },
];

const BYTE_ORDER_MARK = "\ufeff";

/** One session's line to the editor. */
export class Editor {
  sessionId = "";
  private sent: Promise<void> = Promise.resolve();

  constructor(
    private readonly client: AgentContext,
    private readonly capabilities: ClientCapabilities,
  ) {}

  update(update: SessionUpdate): void {
    this.notify(methods.client.session.update, { update });
  }

  /** Only for a client that takes it. `undefined` ends the wait. */
  showWait(wait: Wait | undefined): void {
    this.notify("_forge/waiting", { wait });
  }

  private notify(method: string, params: object): void {
    // A closed connection ends the turn by its own signal.
    this.sent = this.client.notify(method, { sessionId: this.sessionId, ...params }).catch(() => {});
  }

  get additions(): ClientAdditions {
    return additionsOf(this.capabilities);
  }

  flush(): Promise<void> {
    return this.sent;
  }

  get takesTypedAnswers(): boolean {
    return this.capabilities.elicitation?.form != null;
  }

  get buffers(): Buffers | undefined {
    const { client } = this;
    const { fs } = methods.client;
    const { readTextFile, writeTextFile } = this.capabilities.fs ?? {};
    // Writing to a buffer that can't be read could overwrite unsaved work.
    if (!readTextFile) return undefined;
    // An editor that hands a file's mark over with its text writes none unless it gets it back.
    const marked = new Set<string>();
    const read = async (path: string): Promise<string> => {
      marked.delete(path);
      const { content } = await client.request(fs.readTextFile, { sessionId: this.sessionId, path });
      if (content.startsWith(BYTE_ORDER_MARK)) marked.add(path);
      return content;
    };
    const write = async (path: string, text: string): Promise<void> => {
      const content = marked.has(path) ? BYTE_ORDER_MARK + text : text;
      try {
        await client.request(fs.writeTextFile, { sessionId: this.sessionId, path, content });
      } catch (error) {
        if (!(error instanceof RequestError && asksForDisk(error.data))) throw error;
        const disk = new ProjectFiles(dirname(path));
        await disk.write(basename(path), text, disk.readSaved(basename(path)));
      }
    };
    const unsaved = async (): Promise<string[]> =>
      (await client.request<{ paths: string[] }>("_forge/unsaved", { sessionId: this.sessionId })).paths;
    return { read, ...(writeTextFile && { write }), ...(this.additions.unsaved && { unsaved }) };
  }

  /** `undefined` if the question was closed. */
  async verdictOn(draft: Draft, toolCallId: string, root: string): Promise<Verdict | undefined> {
    const request: RequestPermissionRequest = {
      sessionId: this.sessionId,
      toolCall: { toolCallId, ...draftContent(draft, root) },
      options: OPTIONS,
    };
    const response = await this.client.request(methods.client.session.requestPermission, request);
    const { outcome } = response;
    if (outcome.outcome !== "selected") return undefined;
    const { redraft, reason, allow } = additionsOf(response);
    // It is no `allow_always` option, which a client may take for leave to accept every draft.
    if (outcome.optionId === "accept") return { approved: true, allow: allow === true };
    if (redraft === true) return { approved: false, words: REDRAFT };
    return { approved: false, words: typeof reason === "string" ? reason : undefined };
  }

  /** The field has no default and no choices, so that a client has nothing to fill it with. */
  async typedAnswer(sentence: string, toolCallId: string): Promise<Answer | undefined> {
    const response = await this.client.request(methods.client.elicitation.create, {
      mode: "form",
      sessionId: this.sessionId,
      toolCallId,
      message: sentence,
      requestedSchema: {
        type: "object",
        properties: { answer: { type: "string", title: "Type yes to go ahead" } },
        required: ["answer"],
      },
      _meta: { forge: { tier: 3 } },
    });
    if (response.action === "decline") return { approved: [] };
    const answer = response.action === "accept" && (response.content as { answer?: unknown } | null)?.answer;
    return typeof answer === "string" ? { typed: answer } : undefined;
  }
}

function asksForDisk(data: unknown): boolean {
  return (data as { forge?: { useDisk?: unknown } } | null | undefined)?.forge?.useDisk === true;
}
