import type { SessionUpdate, ToolCallContent, ToolCallUpdate, ToolKind } from "@agentclientprotocol/sdk";
import { excerpt } from "../../text/excerpt.js";
import { printable } from "../../text/printable.js";
import { visible } from "../../text/visible.js";
import type { CallEvent, ConsentAnswerEvent, ResultEvent } from "../../trace/events.js";
import type { Draft } from "../consent/draft.js";
import { withAdditions } from "./additions.js";
import { draftContent, partContent } from "./draft-content.js";
import { REDRAFT } from "./editor.js";

const TOOLS: ReadonlyMap<string, readonly [string, ToolKind]> = new Map([
  ["read_file", ["Read", "read"]],
  ["search_code", ["Search the code for", "search"]],
  ["list_files", ["List", "search"]],
  ["search_docs", ["Search the docs for", "search"]],
  ["run_tests", ["Run the tests", "execute"]],
  ["edit_file", ["Edit", "edit"]],
  ["edit_config", ["Edit", "edit"]],
  ["write_file", ["Write", "edit"]],
  ["move_file", ["Move", "move"]],
  ["undo", ["Undo", "edit"]],
  ["delete_file", ["Delete", "delete"]],
  ["git_commit", ["Commit", "execute"]],
  ["git_push", ["Push", "execute"]],
  ["git_force_push", ["Force-push", "execute"]],
  ["run_command", ["Run", "execute"]],
]);

/** Their output is worth a look also when all went well. */
const WITH_OUTPUT = new Set(["run_command", "run_tests", "search_code", "search_docs", "list_files"]);
/** Each update repeats the output so far, so a running command's is sent seldom, and only its end. */
const LIVE = { everyMs: 250, chars: 16_000 };

interface OpenCall {
  tool: string;
  /** Sent with each update: a call that waited for the next prompt is one that some editors have forgotten. */
  label: { toolCallId: string; title: string; kind: ToolKind };
  draft?: { hash: string; content: ToolCallContent[]; approved?: boolean };
  live?: { text: string; timer?: NodeJS.Timeout };
}

/** A session's tool calls as an editor shows them, from draft to result. */
export class ToolCalls {
  /** By the model's id for the call, which it may use again. */
  private readonly open = new Map<string, OpenCall>();
  /** Edits that wait for the turn's review. Other calls may use their ids meanwhile. */
  private readonly held = new Map<string, OpenCall>();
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
    if (this.open.has(id) || this.release(id, tool)) return;
    const { path, query, pattern, command, filter } = (input ?? {}) as Record<string, unknown>;
    const subject = query ?? path ?? pattern ?? command ?? filter;
    const title = excerpt(`${TOOLS.get(tool)?.[0] ?? tool} ${typeof subject === "string" ? subject : ""}`);
    this.update(this.add(id, tool, title), { status: "in_progress" });
  }

  hold({ call: id, tool, title }: Pick<Draft, "call" | "tool" | "title">): void {
    const call = this.add(id, tool, visible(title), this.held);
    this.update(call, { title: `${call.label.title} (drafted for the review)`, status: "pending" });
  }

  drafted(draft: Draft): void {
    const fields = draftContent(draft, this.root);
    this.release(draft.call, draft.tool);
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

  /** An edit that is accepted in a review is applied long before its call's result. */
  executed({ hash, kind }: Draft): void {
    const call = this.withDraft(hash);
    if (call && kind === "edit") this.update(call, { status: "completed" });
  }

  /** It belongs to the latest call, as when a commit first runs the tests. */
  printed(text: string): void {
    const call = [...this.open.values()].at(-1);
    if (call === undefined) return;
    call.live ??= { text: "" };
    const { live } = call;
    live.text = `${live.text}${text.replace(/\n?$/, "\n")}`.slice(-LIVE.chars);
    live.timer ??= setTimeout(() => {
      live.timer = undefined;
      this.update(call, { content: contentWith(call, live.text) });
    }, LIVE.everyMs);
  }

  /** A diff that is no draft. A tool call is the protocol's only place for one. */
  showDiff(title: string, diff: string): void {
    const call = { toolCallId: `call-${++this.count}`, title, content: [partContent("diff", diff)] };
    this.send({ sessionUpdate: "tool_call", ...call, kind: "read", status: "completed" });
  }

  finish({ id, output, isError, exitCode, status }: ResultEvent): void {
    const call = this.open.get(id);
    if (call === undefined) return;
    this.open.delete(id);
    clearTimeout(call.live?.timer);
    if (status === "denied" || (call.draft && !call.draft.approved)) {
      this.skip(call);
      return;
    }
    const failed = Boolean(isError || exitCode || (status && status !== "ok"));
    const content = failed || WITH_OUTPUT.has(call.tool) ? contentWith(call, output) : undefined;
    this.update(call, { status: failed ? "failed" : "completed", content });
  }

  /** Nothing runs between turns. */
  endTurn(): void {
    for (const call of [...this.open.values(), ...this.held.values()]) this.skip(call);
    this.open.clear();
    this.held.clear();
  }

  /** The protocol has no status for a call that didn't run, so its title says so. */
  private skip(call: OpenCall): void {
    clearTimeout(call.live?.timer);
    const title = `${call.label.title} (not run)`;
    this.update(call, { title, status: "failed", ...withAdditions({ skipped: true }) });
  }

  private withDraft(hash: string): OpenCall | undefined {
    return [...this.open.values()].find((call) => call.draft?.hash === hash);
  }

  /** A held edit keeps its line when it is asked about, or logged as not run. */
  private release(id: string, tool: string): boolean {
    const call = this.held.get(id);
    if (call?.tool !== tool) return false;
    this.open.set(id, call);
    return this.held.delete(id);
  }

  private add(id: string, tool: string, title: string, calls = this.open): OpenCall {
    const label = { toolCallId: `call-${++this.count}`, title, kind: TOOLS.get(tool)?.[1] ?? "other" };
    const call = { tool, label };
    calls.set(id, call);
    this.send({ sessionUpdate: "tool_call", ...label });
    return call;
  }

  private update({ label }: OpenCall, fields: Omit<ToolCallUpdate, "toolCallId">): void {
    this.send({ sessionUpdate: "tool_call_update", ...label, ...fields });
  }
}

/** Content is replaced whole, and a draft stays on show. Of a line that a progress bar redrew, the last state counts. */
function contentWith({ draft }: OpenCall, output: string): ToolCallContent[] {
  const lines = output.split(/\r*\n/).map((line) => line.slice(line.lastIndexOf("\r") + 1));
  return [...(draft?.content ?? []), partContent("output", printable(lines.join("\n")))];
}
