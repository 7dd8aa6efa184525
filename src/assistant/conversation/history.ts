import type { Message, Reply, ToolAnswer, ToolCall } from "../../agent/model.js";
import { maskSecrets } from "../../text/secrets.js";
import type { AssistantEvent, Happening } from "../events.js";
import { reportLines } from "../report.js";

const STOPPED = "[Forge] The user stopped that request. Do no more of it, unless they ask again.";

/** Adds what an event tells the model, other than its own replies and their results. */
export function addToHistory(messages: Message[], event: Happening): void {
  const message = messageFor(event);
  if (message === undefined) return;
  endExchange(messages);
  // With no reply between them, a stopped request and the next would reach the model as one message.
  if (event.type === "stop" && messages.at(-1)?.role !== "assistant") messages.push(stopped());
  messages.push(message);
}

function messageFor(event: Happening): Message | undefined {
  const note = (text: string): Message => ({ role: "feedback", text: maskSecrets(text) });
  switch (event.type) {
    case "user":
      return { role: "user", text: maskSecrets(event.text) };
    case "feedback":
      return note(event.text);
    case "context":
      return note(
        `<attachment${event.path ? ` path=${JSON.stringify(event.path)}` : ""}>\n${event.text}\n</attachment>`,
      );
    case "stop":
      return event.reason === "interrupted" ? note(STOPPED) : undefined;
    case "undo":
      return note(`[Forge] The user undid your last change to ${event.path}.`);
    case "executed":
      return (
        event.undid && note(`[Forge] The user ${event.summary}. Read these files again before you edit them.`)
      );
    case "report":
      return event.ok ? undefined : note(`[Forge] The user was shown:\n${reportLines(event).join("\n")}`);
    default:
      return undefined;
  }
}

/**
 * The model's history from a stored conversation. Thinking is left out: it is signed for one provider and masking
 * would break the seal, and providers need it back only within the request that it belongs to.
 */
export function historyOf(events: readonly AssistantEvent[]): Message[] {
  const messages: Message[] = [];
  let open: { turn: number; reply: Reply; answers: ToolAnswer[] } | undefined;
  const close = (): void => {
    if (open && open.answers.length > 0) messages.push({ role: "tool", answers: open.answers });
    open = undefined;
  };
  for (const event of events) {
    if ("thread" in event && event.thread !== undefined) continue;
    if (event.type === "text" || event.type === "call") {
      // A response whose edits were held for a review has only its text here, and two replies in a row would be refused.
      if (open?.reply.calls.length === 0) open.turn = event.turn;
      if (open?.turn !== event.turn) close();
      if (open === undefined) {
        open = { turn: event.turn, reply: { text: "", calls: [] }, answers: [] };
        messages.push({ role: "assistant", reply: open.reply });
      }
      if (event.type === "text") open.reply.text = [open.reply.text, event.text].filter(Boolean).join("\n\n");
      else open.reply.calls.push({ id: event.id, tool: event.tool, input: event.input });
    } else if (event.type === "result") {
      const call = open?.reply.calls.findLast(({ id }) => id === event.id);
      if (call)
        open?.answers.push({
          id: call.id,
          tool: call.tool,
          output: event.output,
          isError: event.isError ?? false,
        });
    } else if (event.type === "stop" && event.reason === "done" && open?.answers.length) {
      // Held edits are logged after the model's last words.
      close();
      messages.push({ role: "assistant", reply: { text: "(done)", calls: [] } });
    } else if (messageFor(event) !== undefined) {
      close();
      addToHistory(messages, event);
    }
  }
  close();
  endExchange(messages);
  return messages;
}

/** Some chat templates refuse a user's message straight after a tool's. */
export function endExchange(messages: Message[]): void {
  if (messages.at(-1)?.role === "tool") messages.push(stopped());
}

function stopped(): Message {
  return { role: "assistant", reply: { text: "(stopped)", calls: [] } };
}

/** A crash left the latest request with no end. */
export function isUnended(events: readonly AssistantEvent[]): boolean {
  return events.findLast(({ type }) => type === "user" || type === "stop")?.type === "user";
}

/** Calls that a crash left with no result. */
export function openCalls(events: readonly AssistantEvent[]): (ToolCall & { thread?: string })[] {
  const open = new Map<string, ToolCall>();
  for (const event of events) {
    if (event.type === "call") open.set(event.id, event);
    if (event.type === "result") open.delete(event.id);
  }
  return [...open.values()];
}
