import { EventEmitter } from "node:events";
import type {
  CreateElicitationRequest,
  CreateElicitationResponse,
  Diff,
  RequestPermissionRequest,
  RequestPermissionResponse,
  ToolCallUpdate,
} from "@agentclientprotocol/sdk";
import { withAdditions } from "../../../src/assistant/acp/additions.js";
import type { Asked, Reply } from "./messages.js";
import type { Card, Timeline } from "./timeline.js";

export type Question = Card;

const STATES = { accept: "accepted", reject: "rejected", redraft: "outdated", type: "answered" } as const;

/** The drafts that wait for the user, for as long as it takes. Whatever ends one without their reply is a no. */
export class Questions extends EventEmitter<{ changed: []; agreed: [Diff] }> {
  /** When a draft last came or went. */
  since = 0;
  private readonly waiting = new Map<Question, (reply: Reply | undefined) => void>();

  constructor(private readonly timeline: Timeline) {
    super();
  }

  get all(): Question[] {
    return [...this.waiting.keys()];
  }

  find(id: number): Question | undefined {
    return this.all.find(({ item }) => item.id === id);
  }

  async permission(
    request: RequestPermissionRequest,
    signal: AbortSignal,
  ): Promise<RequestPermissionResponse> {
    const reply = await this.ask(request.toolCall, { tier: 2 }, signal);
    const kind = reply?.choice === "accept" ? "allow_once" : "reject_once";
    const option = reply && request.options.find((it) => it.kind === kind);
    if (!option) return { outcome: { outcome: "cancelled" } };
    const outcome = { outcome: "selected", optionId: option.optionId } as const;
    if (reply.choice === "redraft") return { outcome, ...withAdditions({ redraft: true }) };
    if (reply.choice === "accept" && reply.allow) return { outcome, ...withAdditions({ allow: true }) };
    const reason = reply.choice === "reject" && reply.reason;
    return reason ? { outcome, ...withAdditions({ reason }) } : { outcome };
  }

  /** The words go to the server as they were typed. It alone judges whether they are a yes. */
  async elicitation(
    request: CreateElicitationRequest,
    signal: AbortSignal,
  ): Promise<CreateElicitationResponse> {
    if (request.mode !== "form") return { action: "cancel" };
    const toolCallId = String(("toolCallId" in request && request.toolCallId) || crypto.randomUUID());
    const reply = await this.ask({ toolCallId }, { tier: 3, sentence: request.message }, signal);
    if (reply?.choice === "type") return { action: "accept", content: { answer: reply.text } };
    return { action: reply ? "decline" : "cancel" };
  }

  reply(id: number, reply: Reply): void {
    const question = this.find(id);
    const notForTier = question?.asked.tier === 3 ? "accept" : "type";
    if (!question || reply.choice === notForTier) return;
    const isTooLate = reply.choice === "accept" && question.asked.stale;
    this.waiting.get(question)?.(isTooLate ? { choice: "redraft" } : reply);
  }

  cancelAll(): void {
    for (const close of [...this.waiting.values()]) close(undefined);
  }

  markStale({ item, asked }: Question, stale: boolean): void {
    if (Boolean(asked.stale) === stale) return;
    asked.stale = stale;
    this.timeline.emit("item", item);
  }

  private ask(
    call: ToolCallUpdate,
    what: Pick<Asked, "tier" | "sentence">,
    signal: AbortSignal,
  ): Promise<Reply | undefined> {
    if (signal.aborted) return Promise.resolve(undefined);
    const question = this.timeline.addCard(call, what);
    const { item, asked, edit } = question;
    return new Promise((resolve) => {
      const cancel = (): void => close(undefined);
      const close = (reply: Reply | undefined): void => {
        signal.removeEventListener("abort", cancel);
        this.waiting.delete(question);
        asked.state = reply ? STATES[reply.choice] : "void";
        if (edit && (reply?.choice === "accept" || reply?.choice === "type")) this.emit("agreed", edit);
        this.timeline.emit("item", item);
        this.changed();
        resolve(reply);
      };
      signal.addEventListener("abort", cancel);
      this.waiting.set(question, close);
      this.changed();
    });
  }

  private changed(): void {
    this.since = Date.now();
    this.emit("changed");
  }
}
