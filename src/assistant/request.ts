import type { Assignment, Ending } from "../agent/agent.js";
import { EpisodeLimits } from "../agent/episode-limits.js";
import { runLoop } from "../agent/loop.js";
import type { Message, Model, ToolAnswer } from "../agent/model.js";
import { claimsWork } from "../behavior/false-claims.js";
import { ordersChange } from "../behavior/request.js";
import type { TraceEvent } from "../trace/events.js";
import { GatheredEdits } from "./actions/gathered-edits.js";
import type { FittedModel } from "./conversation/fitted-model.js";
import { endExchange } from "./conversation/history.js";
import type { AssistantEvent } from "./events.js";
import { Toolbox, type ToolboxParts } from "./toolbox.js";
import { Verification } from "./verification.js";

/** A person is at hand to stop the turn, so only a runaway loop is limited. */
const LIMITS = { calls: 100, tokens: Number.POSITIVE_INFINITY, seconds: Number.POSITIVE_INFINITY };

const EMPTY_REPLY = "The model sent an empty reply.";

export interface RequestParts extends Omit<ToolboxParts, "verification" | "gathered"> {
  model: FittedModel;
  system: string;
  messages: Message[];
}

/** Runs the loop on the user's latest message, and again while a failure goes back to the model. */
export async function runRequest(parts: RequestParts, signal: AbortSignal): Promise<Ending> {
  const { project, system, messages } = parts;
  const { log } = project;
  const verification = new Verification(project, parts.tests);
  const gathered = parts.gate.gathersEdits ? new GatheredEdits(project, parts.gate, signal) : undefined;
  const toolbox = new Toolbox({ ...parts, verification, gathered });
  let turn = log.events.reduce(
    (last, it) => ("turn" in it && !("thread" in it) ? Math.max(last, it.turn) : last),
    0,
  );
  let started = 0;
  let endedEmpty = false;
  let answers: ToolAnswer[] = [];

  const model: Model = {
    async respond(request) {
      turn++;
      let arrived = "";
      const streaming = {
        ...request,
        onText(text: string) {
          arrived += text;
          log.emit({ type: "text-delta", turn, text });
        },
        onRestart() {
          arrived = "";
          log.emit({ type: "text-restart", turn });
        },
      };
      const reply = await parts.model.respond(streaming, messages).catch((error) => {
        if (arrived !== "") log.emit({ type: "partial-text", turn, text: arrived });
        throw error;
      });
      toolbox.expect(reply.calls);
      endedEmpty = reply.text.trim() === "";
      [started, answers] = [0, []];
      return reply;
    },
  };
  const lastCalls = () => {
    const last = messages.at(-1);
    return last?.role === "assistant" ? last.reply.calls : [];
  };
  // The loop counts turns from 1 each time, and a conversation's go on.
  const emit = (event: TraceEvent): void => {
    if (event.type === "call") started++;
    if (event.type === "result") {
      const { id, output, isError = false } = event;
      answers.push({ id, tool: lastCalls()[answers.length]?.tool ?? "", output, isError });
    }
    const numbered = "turn" in event ? { ...event, turn } : event;
    if (gathered) gathered.record(numbered);
    else log.emit(numbered);
  };
  /** The loop leaves off in the middle of a response when it is stopped. */
  const answerTheRest = async (): Promise<void> => {
    if (lastCalls().length === 0) return;
    for (const [at, call] of lastCalls().entries()) {
      if (at >= started) emit({ type: "call", turn, ...call });
      if (at >= answers.length)
        emit({ type: "result", id: call.id, ...(await toolbox.resultAfterStop(call)) });
    }
    messages.push({ role: "tool", answers });
  };

  const assignment: Assignment = {
    prompt: "",
    feedback: "",
    tools: toolbox.tools,
    limits: LIMITS,
    signal,
    emit,
    spend: () => true,
  };
  for (;;) {
    if (signal.aborted) return { reason: "interrupted" };
    const watch = new EpisodeLimits(assignment);
    let ending: Ending;
    let turnedDown: string | undefined;
    try {
      ending = await runLoop({ model, system, messages }, assignment, watch);
    } finally {
      watch.release();
      await answerTheRest();
      endExchange(messages);
      turnedDown = await gathered?.review();
      if (turnedDown) log.emit({ type: "feedback", text: turnedDown });
    }
    // Its last words took the edits for granted.
    if (turnedDown && ending.reason === "done") continue;
    const silence = ending.reason === "done" && endedEmpty ? EMPTY_REPLY : undefined;
    const failure = await verification.beforeEnd(
      ending.reason === "done" ? lastWords(log.request) : undefined,
      signal,
    );
    if (failure === undefined)
      return signal.aborted ? { reason: "interrupted" } : { detail: silence, ...ending };
    log.emit({ type: "feedback", text: failure });
  }
}

export function lastWords(events: readonly AssistantEvent[]): string {
  return events.findLast((event) => event.type === "text")?.text ?? "";
}

/** An answer to a question needs no report. An action does, and so does an order or a claim that none followed. */
export function needsReport(events: readonly AssistantEvent[]): boolean {
  const acted = events.some(({ type }) =>
    ["draft", "refused", "blocked", "symbols", "tests", "side-effect", "discarded"].includes(type),
  );
  const tried = events.some(
    (event) => event.type === "call" && /^(?:edit|write|move|delete)_/.test(event.tool),
  );
  const ordered = events.some((event) => event.type === "user" && ordersChange(event.text));
  return acted || tried || ordered || events.some((event) => event.type === "text" && claimsWork(event.text));
}
