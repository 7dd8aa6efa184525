import type { SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk";
import { structuredPatch } from "diff";
import type { TraceEvent } from "../../trace/events.js";
import { NO_FACTS } from "../../trace/reading.js";
import { readCall } from "../../trace/tools/read-call.js";
import { refusal } from "../../transcripts/call-result.js";
import { contentText, fields, number } from "../../transcripts/fields.js";

interface OpenCall extends ToolCallUpdate {
  turn: number;
  /** The title that it was announced with, which some agents make the tool's name. */
  firstTitle?: string | null;
}

const TOOLS_BY_KIND: Readonly<Record<string, readonly string[]>> = {
  read: ["read_file"],
  edit: ["apply_patch", "edit_file", "write_file"],
  delete: ["delete_file"],
  search: ["grep"],
  execute: ["shell"],
  think: ["think"],
  fetch: ["web_fetch"],
  switch_mode: ["think"],
};

/** Turns the updates of an ACP session into a trace. A call is told in pieces, so it is passed on when it ends. */
export class AcpTrace {
  private readonly open = new Map<string, OpenCall>();
  private readonly closed = new Set<string>();
  private turn = 1;
  private prompted = false;
  private words: { type: "text" | "thinking"; turn: number; text: string } | undefined;

  constructor(private readonly emit: (event: TraceEvent) => void) {}

  update(update: SessionUpdate): void {
    switch (update.sessionUpdate) {
      case "agent_message_chunk":
      case "agent_thought_chunk": {
        const type = update.sessionUpdate === "agent_message_chunk" ? "text" : "thinking";
        if (this.words?.type !== type) this.flush();
        this.words ??= { type, turn: this.speaking(), text: "" };
        this.words.text += contentText(update.content);
        break;
      }
      case "plan":
        this.flush();
        this.emit({ type: "thinking", turn: this.speaking(), text: planText(update.entries) });
        break;
      case "tool_call":
      case "tool_call_update":
        this.call(update);
        break;
    }
  }

  call(update: ToolCallUpdate): void {
    const id = update.toolCallId;
    if (this.closed.has(id)) return;
    this.flush();
    const known = this.open.get(id) ?? { toolCallId: id, turn: this.speaking(), firstTitle: update.title };
    const news = Object.fromEntries(Object.entries(update).filter(([, value]) => value != null));
    // A result replaces the content, and with it the diff that was shown for approval.
    const diffs =
      diffsOf(update).length > 0 ? [] : (known.content ?? []).filter(({ type }) => type === "diff");
    const content = update.content ? [...diffs, ...update.content] : known.content;
    const call: OpenCall = { ...known, ...news, content };
    this.open.set(id, call);
    if (call.status === "completed" || call.status === "failed") this.close(call);
  }

  end(): void {
    for (const call of this.open.values()) this.close(call);
    this.flush();
  }

  private close(call: OpenCall): void {
    const { toolCallId: id, turn, status } = call;
    this.open.delete(id);
    this.closed.add(id);
    const { tool, input } = plainCall(call);
    this.emit({ type: "call", id, turn, tool, input });
    if (status !== "completed" && status !== "failed") return;
    this.prompted = true;
    const raw = fields(call.rawOutput);
    const shown = (call.content ?? []).flatMap((part) => (part.type === "content" ? [part.content] : []));
    const output = contentText(raw.output ?? raw.aggregated_output ?? raw.error) || contentText(shown);
    const exitCode = number(raw.exit_code ?? raw.exitCode ?? fields(raw.metadata).exit);
    const isError = status === "failed" || (exitCode ?? 0) !== 0;
    const refused = status === "failed" && exitCode === undefined ? refusal(output) : undefined;
    // What the model was shown is the agent's to tell or not.
    const untold = output === "" && call.kind !== "edit" && exitCode === undefined;
    this.emit({ type: "result", id, output, isError, exitCode, truncated: untold || undefined, ...refused });
  }

  private speaking(): number {
    if (this.prompted) this.turn++;
    this.prompted = false;
    return this.turn;
  }

  private flush(): void {
    if (this.words?.text.trim()) this.emit(this.words);
    this.words = undefined;
  }
}

function planText(entries: readonly { content: string }[]): string {
  return entries.map(({ content }, index) => `${index + 1}. ${content}`).join("\n");
}

function diffsOf({ content }: ToolCallUpdate) {
  return (content ?? []).filter((part) => part.type === "diff");
}

/** The call as a tool that Forge can read: by its own name and arguments, or else by its kind, place and diff. */
function plainCall(call: OpenCall): { tool: string; input: unknown } {
  const { name, firstTitle, kind, rawInput, locations } = call;
  const named = [name, firstTitle].find((tool) => tool && rawInput && isUnderstood(tool, rawInput));
  if (named) return { tool: named, input: rawInput };
  const diffs = diffsOf(call);
  if (diffs.length > 0) {
    const patch = ["*** Begin Patch", ...diffs.flatMap(patchLines), "*** End Patch"].join("\n");
    return { tool: "apply_patch", input: patch };
  }
  const path = locations?.[0]?.path;
  const input = path === undefined || kind === "execute" ? (rawInput ?? {}) : { path, ...fields(rawInput) };
  const tool = TOOLS_BY_KIND[kind ?? ""]?.find((candidate) => isUnderstood(candidate, input));
  return tool
    ? { tool, input }
    : { tool: `acp:${kind ?? "other"}`, input: rawInput ?? { title: call.title } };
}

function isUnderstood(tool: string, input: unknown): boolean {
  const [effect] = readCall(tool, input, { cwd: ".", facts: NO_FACTS }).effects;
  if (effect?.kind === "opaque") return false;
  if (effect?.kind === "edit") return effect.new !== undefined || tool === "apply_patch";
  return effect?.kind !== "overwrite" || effect.content !== undefined;
}

/** A diff may hold the whole file, of which the agent needed to see only the lines that it changed. */
function patchLines({ path, oldText, newText }: ReturnType<typeof diffsOf>[number]): string[] {
  const whole = (text: string) => (text === "" || text.endsWith("\n") ? text : `${text}\n`);
  const { hunks } = structuredPatch(path, path, whole(oldText ?? ""), whole(newText), "", "", { context: 0 });
  if (!oldText) return [`*** Add File: ${path}`, ...hunks.flatMap(({ lines }) => lines)];
  return [`*** Update File: ${path}`, ...hunks.flatMap(({ lines }) => ["@@", ...lines])];
}
