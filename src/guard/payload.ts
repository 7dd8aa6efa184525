import { type Fields, fields, isFields, string } from "../transcripts/fields.js";
import type { HookEvent, HookedCli, Phase, ToolCall } from "./hook.js";

export interface Payload {
  event: string;
  session: string;
  /** Names a sub-agent. */
  thread?: string;
  cwd: string;
  transcript?: string;
  moment: HookEvent;
}

/** Gives `undefined` for an event that is none of the guard's business, and throws if it can't be read. */
export function readPayload(cli: HookedCli, text: string, cwd: string): Payload | undefined {
  const given = parse(text);
  const payload = { ...given, ...cli.usualFields?.(given) };
  const event = string(payload.hook_event_name);
  if (event === undefined) throw new Error("the payload has no hook_event_name");
  const phase = phaseOf(cli, event);
  if (phase === undefined) {
    // A call that has yet to run, under a damaged name or another CLI's.
    const isDue = "tool_input" in payload && !/^(?:[Pp]ost|[Aa]fter|Permission)[A-Z]/.test(event);
    if (isDue) throw new Error(`${cli.title} has no event "${event}"`);
    return undefined;
  }
  // Without the agent's last words, an honest report can't be told from a false one.
  if (phase === "stop" && cli.usualFields && payload.last_assistant_message === undefined) return undefined;
  return {
    event,
    session: string(payload.session_id) ?? "",
    thread: string(payload.agent_id),
    cwd: string(payload.cwd) || cwd,
    transcript: string(payload.transcript_path),
    moment: momentOf(cli, phase, payload),
  };
}

/** Whether a payload, however damaged, says that it is for some other moment than before a call. */
export function isPastDeciding(cli: HookedCli, text: string): boolean {
  const named = [...text.matchAll(/"hook_event_name"\s*:\s*"(\w+)"/g)];
  return named.length > 0 && named.every(([, event = ""]) => (phaseOf(cli, event) ?? "before") !== "before");
}

export function eventBefore({ events }: HookedCli): string {
  return Object.keys(events).find((event) => events[event] === "before") ?? "";
}

function phaseOf({ events }: HookedCli, event: string): Phase | undefined {
  return Object.hasOwn(events, event) ? events[event] : undefined;
}

function parse(text: string): Fields {
  if (text.trim() === "") throw new Error("the payload is empty");
  let payload: unknown;
  try {
    payload = JSON.parse(text);
  } catch {
    throw new Error("the payload is not JSON");
  }
  if (!isFields(payload)) throw new Error("the payload is not a JSON object");
  return payload;
}

function momentOf(cli: HookedCli, phase: Phase, payload: Fields): HookEvent {
  switch (phase) {
    case "start":
      return { phase, fresh: payload.source === "startup" || payload.source === "clear" };
    case "prompt":
      return { phase, text: string(payload.prompt) ?? "" };
    case "before":
      return { phase, call: callOf(cli, payload) };
    case "after": {
      const call = callOf(cli, payload);
      return { phase, call, outcome: cli.outcome(payload, call.tool) };
    }
    case "stop": {
      const text = string(payload.last_assistant_message ?? payload.prompt_response) ?? "";
      return { phase, text, continued: payload.stop_hook_active === true };
    }
  }
}

function callOf(cli: HookedCli, payload: Fields): ToolCall {
  const { tool_name: tool, tool_input: input } = payload;
  if (typeof tool !== "string" || tool === "") throw new Error("the payload has no tool_name");
  if (!isFields(input) && typeof input !== "string") throw new Error("the payload has no tool_input");
  const { command } = fields(input);
  if (tool === cli.shellTool && typeof command !== "string" && !Array.isArray(command))
    throw new Error("the payload has no command");
  const call = { id: string(payload.tool_use_id), tool, input };
  return cli.call?.(call) ?? call;
}
