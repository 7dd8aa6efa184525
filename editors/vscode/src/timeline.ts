import { EventEmitter } from "node:events";
import { fileURLToPath } from "node:url";
import type {
  ContentBlock,
  ContentChunk,
  Diff,
  SessionUpdate,
  ToolCallContent,
  ToolCallUpdate,
} from "@agentclientprotocol/sdk";
import { type Additions, additionsOf, type Offer } from "../../../src/assistant/acp/additions.js";
import { unifiedDiff } from "../../../src/assistant/files/diff.js";
import type { Asked, Attached, Call, Item, ItemBody, Part } from "./messages.js";

export type CallItem = Item & Call;

export interface Card {
  item: CallItem;
  asked: Asked;
  /** The change to one file, if the draft is one. */
  edit?: Diff;
}

interface KnownCall {
  item: CallItem;
  /** Its latest draft, and whether that has a card yet. */
  draft?: { update: ToolCallUpdate; hasCard: boolean };
}

const STATES = {
  approved: "accepted",
  declined: "rejected",
  redraft: "outdated",
  cancelled: "void",
  unasked: "void",
} as const;

/** The conversation as the panel shows it. It outlives the panel and the server. */
export class Timeline extends EventEmitter<{ item: [Item]; removed: [Item]; cleared: []; offers: [] }> {
  items: Item[] = [];
  /** Ways on from the last turn, if it ended badly. */
  offers: Offer[] = [];
  private readonly calls = new Map<string, KnownCall>();
  /** Never reused, so that a late click can't answer another draft. */
  private nextId = 1;

  constructor(private readonly shortPath: (path: string) => string) {
    super();
  }

  add<T extends ItemBody>(body: T): T & { id: number } {
    const item = { ...body, id: this.nextId++ };
    this.items.push(item);
    this.emit("item", item);
    return item;
  }

  addMessage(text: string, blocks: readonly ContentBlock[] = []): void {
    this.add({ type: "user", text, attached: blocks.flatMap((block) => this.attachedOf(block)) });
    this.offer([]);
  }

  offer(offers: Offer[]): void {
    this.offers = offers;
    this.emit("offers");
  }

  clear(): void {
    this.items = [];
    this.calls.clear();
    this.offer([]);
    this.emit("cleared");
  }

  apply(update: SessionUpdate): void {
    if (update.sessionUpdate === "agent_message_chunk") this.stream("answer", update);
    else if (update.sessionUpdate === "agent_thought_chunk") this.stream("thought", update);
    else if (update.sessionUpdate === "user_message_chunk") this.replayMessage(update.content);
    else if (update.sessionUpdate === "tool_call" || update.sessionUpdate === "tool_call_update") {
      this.updateCall(update);
    }
  }

  /** Each question has an item of its own at the end, also when its call has asked before or has run tests since. */
  addCard(request: ToolCallUpdate, what: Pick<Asked, "tier" | "sentence">): Card {
    const earlier = this.calls.get(request.toolCallId);
    // A question that is put again before the server has judged its answer replaces its card.
    if (earlier && (earlier.item.question?.state ?? "answered") === "answered") {
      this.items = this.items.filter((item) => item !== earlier.item);
      this.emit("removed", earlier.item);
    }
    const update = { ...earlier?.draft?.update, ...request };
    const content = update.content ?? [];
    const asked: Asked = {
      ...what,
      title: update.title ?? "",
      warnings: additionsOf(update).warnings ?? [],
      parts: content.flatMap((it) => this.partOf(it)),
      allowable: additionsOf(update).allowable,
      state: "open",
    };
    const item = this.add<Call>({ type: "call", title: asked.title, status: "pending", question: asked });
    this.calls.set(request.toolCallId, { item, draft: { update, hasCard: true } });
    return { item, asked, edit: content.find((it) => it.type === "diff") };
  }

  /** Nothing runs between turns, and a model may use a call's id again in the next. */
  endTurn(): void {
    for (const { item } of this.calls.values()) {
      if (item.status !== "pending" && item.status !== "in_progress") continue;
      item.status = item.status === "pending" ? "skipped" : "failed";
      this.emit("item", item);
    }
    this.calls.clear();
  }

  /** An update holds only the fields that changed. */
  private updateCall(update: ToolCallUpdate): void {
    const { toolCallId } = update;
    const additions = additionsOf(update);
    if (additions.answer || additions.skipped) this.closeCard(toolCallId, additions);
    const call: KnownCall = this.calls.get(toolCallId) ?? {
      item: this.add<Call>({ type: "call", title: "", status: "pending" }),
    };
    this.calls.set(toolCallId, call);
    if (additions.tier) call.draft = { update, hasCard: false };
    const { item } = call;
    item.title = update.title ?? item.title;
    item.status = additions.skipped ? "skipped" : (update.status ?? item.status);
    for (const content of update.content ?? []) {
      const { part } = additionsOf(content);
      if (part === "output") item.output = textOf(content);
      else if (part === "diff" && !call.draft) item.diff = textOf(content);
    }
    this.emit("item", item);
  }

  /** The server's word on an answer is final. A stored draft gets its card here, as nobody is asked about it. */
  private closeCard(toolCallId: string, { answer, words }: Additions): void {
    const draft = this.calls.get(toolCallId)?.draft;
    if (draft && !draft.hasCard) {
      const { tier = 2, sentence } = additionsOf(draft.update);
      this.addCard({ toolCallId }, { tier, sentence }).asked.state = "void";
    }
    const asked = this.calls.get(toolCallId)?.item.question;
    if (asked && answer) Object.assign(asked, { state: STATES[answer], words });
  }

  private replayMessage(content: ContentBlock): void {
    const last = this.items.at(-1);
    if (content.type === "text") this.addMessage(content.text);
    else if (last?.type === "user") {
      last.attached.push(...this.attachedOf(content));
      this.emit("item", last);
    }
  }

  private stream(type: "answer" | "thought", chunk: ContentChunk): void {
    const { report, notice, offers } = additionsOf(chunk);
    const text = chunk.content.type === "text" ? chunk.content.text : "";
    const last = this.items.at(-1);
    if (offers) this.offer(offers);
    if (report) this.add({ ...report, type: "report" });
    else if (!notice && last?.type === type) {
      last.text += text;
      this.emit("item", last);
    } else if (text.trim() === "") return;
    else this.add(notice ? { type: "notice", text: unfenced(text.trim()) } : { type, text });
  }

  private attachedOf(block: ContentBlock): Attached[] {
    const source = block.type === "resource" ? block.resource : block.type === "resource_link" && block;
    if (!source) return [];
    const text = "text" in source ? source.text : undefined;
    const [, first, last = first] = /#L(\d+)(?:[:-]L?(\d+))?$/.exec(source.uri) ?? [];
    const path = this.pathOf(source.uri);
    if (first === undefined) return [{ path, label: path, text }];
    return [{ path, line: Number(first), label: linesLabel(path, Number(first), Number(last)), text }];
  }

  /** A conversation from another editor may hold any kind of address. */
  private pathOf(uri: string): string {
    try {
      return this.shortPath(fileURLToPath(uri));
    } catch {
      return uri;
    }
  }

  private partOf(content: ToolCallContent): Part[] {
    if (content.type === "diff") {
      const path = this.shortPath(content.path);
      const diff = unifiedDiff({ path, before: content.oldText ?? null, after: content.newText });
      const hunks = diff.indexOf("\n@@");
      return [{ role: "edit", text: hunks < 0 ? "" : diff.slice(hunks + 1, -1) }];
    }
    const { part } = additionsOf(content);
    return part && part !== "output" ? [{ role: part, text: textOf(content) }] : [];
  }
}

export function linesLabel(path: string, first: number, last: number): string {
  return first === last ? `${path}:${first}` : `${path}:${first}-${last}`;
}

function textOf(content: ToolCallContent): string {
  return content.type === "content" && content.content.type === "text" ? unfenced(content.content.text) : "";
}

function unfenced(markdown: string): string {
  return /^(`{3,})\w*\n(.*)\n\1$/s.exec(markdown)?.[2] ?? markdown;
}
