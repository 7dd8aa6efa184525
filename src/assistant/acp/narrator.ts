import type { SessionUpdate } from "@agentclientprotocol/sdk";
import { printable } from "../../text/printable.js";
import type { StopEvent } from "../../trace/events.js";
import type { AssistantEvent, Report } from "../events.js";
import { listed } from "../report.js";
import { type Additions, type Offer, withAdditions } from "./additions.js";
import { fenced } from "./draft-content.js";
import { attachedBlock } from "./prompt.js";
import { ToolCalls } from "./tool-calls.js";

/** Tells a session's events to an editor. A stored conversation is told just as it was live. */
export class Narrator {
  readonly calls: ToolCalls;
  private streamed = false;

  constructor(
    root: string,
    private readonly send: (update: SessionUpdate) => void,
    private readonly model: { unusable: boolean } = { unusable: false },
  ) {
    this.calls = new ToolCalls(root, send);
  }

  /** Forge's own words, set apart from the model's. */
  say(text: string, additions: Additions = { notice: true }): void {
    const content = { type: "text", text: text && `\n\n${text}\n\n` } as const;
    this.send({ sessionUpdate: "agent_message_chunk", content, ...withAdditions(additions) });
  }

  replay(events: readonly AssistantEvent[]): void {
    for (const event of events) {
      if (event.type === "user" || event.type === "user-command")
        this.chunk("user_message_chunk", event.text);
      const content = event.type === "context" && attachedBlock(event);
      if (content) this.send({ sessionUpdate: "user_message_chunk", content });
      this.tell(event);
    }
  }

  tell(event: AssistantEvent): void {
    switch (event.type) {
      case "text-delta":
        this.streamed = true;
        this.chunk("agent_message_chunk", event.text);
        break;
      case "text":
      case "partial-text":
        if (!this.streamed) this.chunk("agent_message_chunk", event.text);
        this.streamed = false;
        break;
      case "text-restart":
        this.streamed = false;
        this.say("The reply was cut off, and starts again.");
        break;
      case "thinking":
        this.chunk("agent_thought_chunk", event.text);
        break;
      case "call":
        this.calls.begin(event);
        break;
      case "held":
        this.calls.hold(event);
        break;
      case "draft":
        this.calls.drafted(event.draft);
        break;
      case "consent-answer":
        this.calls.answered(event);
        break;
      case "output":
        this.calls.printed(event.text);
        break;
      case "executed":
        this.calls.executed(event.draft);
        break;
      case "side-effect":
        this.say(fenced(event.summary));
        break;
      case "discarded":
        this.say(fenced(`The sandbox discarded what that wrote. Unchanged: ${listed(event.paths)}`));
        break;
      case "result":
        this.calls.finish(event);
        break;
      case "refused":
      case "blocked":
      case "lapsed":
      case "failed":
        this.say(fenced(event.detail));
        break;
      case "notice":
        this.say(fenced(event.text));
        break;
      case "report":
        this.report(event);
        break;
      case "stop":
        this.streamed = false;
        this.calls.endTurn();
        this.explain(event);
        break;
    }
  }

  /** The session's own notices cover the other endings. */
  private explain({ reason, detail }: StopEvent): void {
    const offer = (text: string, ...offers: Offer[]): void => this.say(text, { notice: true, offers });
    if (reason === "interrupted") offer("Stopped.", "retry");
    else if (reason === "crash") offer("", "retry");
    else if (reason === "outage" && this.model.unusable) offer("", "choose-model", "retry");
    else if (reason === "outage") offer("", "retry", "choose-model");
    else if (reason === "done" && detail) offer(detail, "retry");
  }

  private chunk(
    kind: "user_message_chunk" | "agent_message_chunk" | "agent_thought_chunk",
    text: string,
  ): void {
    if (text !== "") this.send({ sessionUpdate: kind, content: { type: "text", text: printable(text) } });
  }

  private report({ changed, tests, left, ok }: Report): void {
    const lines = `Changed: ${changed}\nTests:   ${tests}\nLeft:    ${left}`;
    this.say(fenced(lines), { report: { changed, tests, left, ok } });
  }
}
