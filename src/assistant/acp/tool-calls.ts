import type { SessionUpdate, ToolCallContent, ToolCallUpdate, ToolKind } from "@agentclientprotocol/sdk";
import { excerpt } from "../../text/excerpt.js";
import { printable } from "../../text/printable.js";
import type { CallEvent, ConsentAnswerEvent, ResultEvent } from "../../trace/events.js";
import type { Draft } from "../consent/draft.js";
import { withAdditions } from "./additions.js";
import { draftContent, partContent } from "./draft-content.js";
import { REDRAFT } from "./editor.js";

const TOOLS: ReadonlyMap<string, readonly [string, ToolKind]> = new Map([
  ["read_file", ["Read", "read"]],
  ["search_code", ["Search the code for", "search"]],
  ["search_docs", ["Search the docs for", "search"]],
  ["run_tests", ["Run the tests", "execute"]],
  ["edit_file", ["Edit", "edit"]],
  ["edit_config", ["Edit", "edit"]],
  ["delete_file", ["Delete", "delete"]],
  ["git_commit", ["Commit", "execute"]],
  ["git_push", ["Push", "execute"]],
  ["git_force_push", ["Force-push", "execute"]],
  ["run_command", ["Run", "execute"]],
]);

/** Their output is worth a look also when all went well. */
const WITH_OUTPUT = new Set(["run_command", "run_tests", "search_code", "search_docs"]);

interface OpenCall {
  tool: string;
  /** Sent with each update: a call that waited for the next prompt is one that some editors have forgotten. */
  label: { toolCallId: string; title: string; kind: ToolKind };
  draft?: { hash: string; content: ToolCallContent[]; approved?: boolean };
}

/** A session's tool calls as an editor shows them, from draft to result. */
export class ToolCalls {
  /** By the model's id for the call, which it may use again. */
  private readonly open = new Map<string, OpenCall>();
  private count = 0;

  constructor(
    private readonly root: string,
    private readonly send: (update: SessionUpdate) => void,
  ) {}

  /** The editor's id for a call that has no result yet. */
  idOf(call: string): string {
    return this.open.get(call)?.label.toolCallId ?? call;
  }

  begin({ id, tool, input }: CallEvent): void {
    // Edits of one response are drafted together, before their calls are made.
    if (this.open.has(id)) return;
    const { path, query, command, filter } = (input ?? {}) as Record<string, unknown>;
    const subject = path ?? query ?? command ?? filter;
    const title = excerpt(`${TOOLS.get(tool)?.[0] ?? tool} ${typeof subject === "string" ? subject : ""}`);
    this.update(this.add(id, tool, title), { status: "in_progress" });
  }

  drafted(draft: Draft): void {
    const fields = draftContent(draft, this.root);
    const call = this.open.get(draft.call) ?? this.add(draft.call, draft.tool, fields.title);
    call.label.title = fields.title;
    call.draft = { hash: draft.hash, content: fields.content };
    this.update(call, fields);
  }

  answered({ draft, answer, words }: ConsentAnswerEvent): void {
    const call = this.withDraft(draft);
    if (call?.draft === undefined) return;
    call.draft.approved = answer === "approved";
    this.update(call, {
      status: answer === "approved" ? "in_progress" : undefined,
      ...withAdditions(words === REDRAFT ? { answer: "redraft" } : { answer, words }),
    });
  }

  finish({ id, output, isError, exitCode, status }: ResultEvent): void {
    const call = this.open.get(id);
    if (call === undefined) return;
    this.open.delete(id);
    if (status === "denied" || (call.draft && !call.draft.approved)) {
      this.skip(call);
      return;
    }
    const failed = Boolean(isError || exitCode || (status && status !== "ok"));
    const shown = (failed || WITH_OUTPUT.has(call.tool)) && partContent("output", printable(output));
    // Content is replaced whole, and a draft stays on show.
    const content = shown ? [...(call.draft?.content ?? []), shown] : undefined;
    this.update(call, { status: failed ? "failed" : "completed", content });
  }

  /** Nothing runs between turns. */
  endTurn(): void {
    for (const call of this.open.values()) this.skip(call);
    this.open.clear();
  }

  /** The protocol has no status for a call that didn't run, so its title says so. */
  private skip(call: OpenCall): void {
    const title = `${call.label.title} (not run)`;
    this.update(call, { title, status: "failed", ...withAdditions({ skipped: true }) });
  }

  private withDraft(hash: string): OpenCall | undefined {
    return [...this.open.values()].find((call) => call.draft?.hash === hash);
  }

  private add(id: string, tool: string, title: string): OpenCall {
    const label = { toolCallId: `call-${++this.count}`, title, kind: TOOLS.get(tool)?.[1] ?? "other" };
    const call = { tool, label };
    this.open.set(id, call);
    this.send({ sessionUpdate: "tool_call", ...label });
    return call;
  }

  private update({ label }: OpenCall, fields: Omit<ToolCallUpdate, "toolCallId">): void {
    this.send({ sessionUpdate: "tool_call_update", ...label, ...fields });
  }
}
