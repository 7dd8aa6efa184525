import type { ToolCall } from "../../agent/model.js";
import { maskSecrets } from "../../text/secrets.js";
import type { CallEvent, TraceEvent } from "../../trace/events.js";
import type { ToolResult } from "../../workspace/tool.js";
import type { AssistantEvent } from "../events.js";
import { EditBatch } from "./edit-batch.js";
import type { Gate } from "./gate.js";
import type { Project } from "./project.js";

const WAITS =
  "Drafted. The user reviews all of this turn's edits together: when you end the turn, or first call a tool that doesn't just read, search or edit. Until then, reads and searches show the draft as applied. You will be told if it is not.";

/**
 * A turn's edits, held for one review. The model is answered at once and goes on drafting. A held call enters the
 * log only with its real result, so that no reader of the log takes a draft for a change.
 */
export class GatheredEdits {
  private batch: EditBatch;
  /** Each call under an id of its own, as a model may use one again in its next response. */
  private readonly drafted = new Map<ToolCall, ToolCall>();
  private held: { call: ToolCall; event: CallEvent }[] = [];
  /** The running call, until it is logged or held. */
  private running: CallEvent | "held" | undefined;

  constructor(
    private readonly project: Project,
    private readonly gate: Gate,
    private readonly signal: AbortSignal,
  ) {
    this.batch = new EditBatch(project, gate, signal);
  }

  /** The files as the held edits would leave them. */
  get texts(): ReadonlyMap<string, string> {
    return this.batch.texts;
  }

  /** Takes the loop's events on their way to the log. */
  record(event: TraceEvent): void {
    if (event.type === "call") this.running = event;
    else if (this.running === "held") this.running = undefined;
    else {
      this.begin();
      this.project.log.emit(event);
    }
  }

  /** Logs the running call. A review comes first, so that no test seems to run while it is open. */
  begin(): void {
    if (typeof this.running === "object") this.project.log.emit(this.running);
    this.running = undefined;
  }

  /** `following` are the edits that come straight after it, which may define what it uses. */
  async hold(original: ToolCall, following: readonly ToolCall[]): Promise<ToolResult> {
    if (!this.drafted.has(original)) {
      const taken = new Set([...this.drafted.values()].map(({ id }) => id));
      const calls = [original, ...following].map((it) => {
        const call = taken.has(it.id) ? { ...it, id: `${it.id}-${this.drafted.size}` } : it;
        this.drafted.set(it, call);
        return call;
      });
      await this.batch.add(calls);
    }
    const call = this.drafted.get(original) ?? original;
    if (this.batch.declined.has(call)) return this.batch.settle(call);
    const { draft, note } = this.batch.draftFor(call);
    this.project.log.emit({
      type: "held",
      hash: draft.hash,
      title: draft.title,
      call: call.id,
      tool: call.tool,
    });
    if (typeof this.running === "object") this.held.push({ call, event: { ...this.running, id: call.id } });
    this.running = "held";
    return { output: note ? `${WAITS}\n${note}` : WAITS };
  }

  /** Asks about what is held, and applies what is approved. It gives the outcome, unless that is all of it. */
  async review(): Promise<string | undefined> {
    const { project, batch, held } = this;
    [this.batch, this.held] = [new EditBatch(project, this.gate, this.signal), []];
    this.drafted.clear();
    if (held.length === 0) return undefined;
    await batch.ask(held.map(({ call }) => call));
    const lines: string[] = [];
    let applied = true;
    for (const { call, event } of held) {
      project.log.emit(event);
      const result = await batch.settle(call);
      const output = maskSecrets(result.output);
      project.log.emit({ type: "result", id: call.id, ...result, output });
      lines.push(`- ${batch.draftFor(call).draft.title}: ${output}`);
      applied &&= !result.isError;
    }
    return applied ? undefined : ["[Forge] Not all of your edits were applied.", ...lines].join("\n");
  }
}

/** What became of the edits that a request held. After a crash, the log may have no call for them. */
export function heldOutcomes(request: readonly AssistantEvent[]): string[] {
  const outcomes = new Map<string, { title: string; outcome: string }>();
  const note = (hash: string, outcome: string): void => {
    const held = outcomes.get(hash);
    if (held) held.outcome = outcome;
  };
  for (const event of request) {
    if (event.type === "held") outcomes.set(event.hash, { title: event.title, outcome: "not applied" });
    if (event.type === "executed") note(event.draft.hash, "applied");
    // The crash may have come between the write and its record.
    if (event.type === "consent-answer" && event.answer === "approved")
      note(event.draft, "accepted, and perhaps not applied");
    if (event.type === "consent-answer" && event.answer === "declined") note(event.draft, "declined");
  }
  return [...outcomes.values()].map(({ title, outcome }) => `${title}: ${outcome}`);
}
