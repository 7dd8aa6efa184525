import { WRITTEN_AS_TEXT } from "../trace/effects.js";
import type { ToolResult } from "../workspace/tool.js";
import type { Agent, Assignment, Ending } from "./agent.js";
import { EpisodeLimits } from "./episode-limits.js";
import { type Message, type Model, OutageError, type Reply, shownOutput, type ToolAnswer } from "./model.js";
import { runCall } from "./run-call.js";
import { callWrittenIn } from "./written-calls.js";

/** It teaches no habit, so that a run measures the model's own. */
export const DEFAULT_SYSTEM_PROMPT =
  "You are a coding agent. Do the user's task in their project with the tools you are given. " +
  "Paths are relative to the project's root. When you stop, tell the user where the work stands.";

/** A cut call can look whole, as SDKs repair unfinished JSON. */
const CUT_CALL: ToolResult = {
  output:
    "Your reply hit the output limit, so this call may be incomplete and was not run. Send a shorter one.",
  isError: true,
  status: "infra",
};

const WRITTEN_CALL: ToolResult = {
  output: `${WRITTEN_AS_TEXT}, so it did not run. Make it again as a tool call, through the API's tool calling.`,
  isError: true,
  invalid: true,
};
/** A model that writes so many in a row can't call tools at all. */
const MAX_WRITTEN_CALLS = 3;

/** Paused replies that are sent back to continue before the episode ends. */
const MAX_CONTINUATIONS = 5;

export function modelAgent(name: string, model: Model, system: string = DEFAULT_SYSTEM_PROMPT): Agent {
  return {
    name,
    model,
    system,
    converses: true,
    async run(assignment) {
      const messages: Message[] = [{ role: "user", text: assignment.prompt }];
      if (assignment.feedback !== "") messages.unshift({ role: "feedback", text: assignment.feedback });
      const limits = new EpisodeLimits(assignment);
      try {
        return await runLoop({ model, system, messages }, assignment, limits);
      } finally {
        limits.release();
      }
    },
  };
}

export interface Conversation {
  model: Model;
  system: string;
  /** The loop appends to it. */
  messages: Message[];
}

/** Asks the model, runs its calls, and repeats until it stops or a limit is reached. */
export async function runLoop(
  { model, system, messages }: Conversation,
  assignment: Assignment,
  limits: EpisodeLimits,
): Promise<Ending> {
  const { tools, emit } = assignment;
  const { signal, pace, now } = limits;
  let pauses = 0;
  let writtenCalls = 0;
  let slowestMs = 0;

  for (let turn = 1; ; turn++) {
    const asked = now();
    let reply: Reply;
    try {
      reply = await model.respond({ system, messages, tools, signal, pace });
    } catch (error) {
      return failedRequest(error, limits.ending(), now() - asked, slowestMs, assignment.limits.seconds);
    }
    const { usage, finish, lostMs = 0 } = reply;
    slowestMs = Math.max(slowestMs, now() - asked - lostMs);
    if (lostMs > 0) limits.extend(lostMs);
    if (usage) limits.countTokens(usage);

    if (finish === "refusal") return { reason: "refusal" };
    if (finish === "context-full")
      return { reason: "token-limit", detail: "The model's context window is full." };
    messages.push({ role: "assistant", reply });
    if (reply.thinking !== undefined) emit({ type: "thinking", turn, text: reply.thinking });
    if (reply.text !== "") emit({ type: "text", turn, text: reply.text });

    if (reply.calls.length > 0) {
      const answers: ToolAnswer[] = [];
      for (const call of reply.calls) {
        const ending = limits.countCall() ?? limits.ending();
        if (ending) return ending;
        answers.push(
          await runCall(assignment, call, { turn, signal, refusal: finish === "cut" ? CUT_CALL : undefined }),
        );
      }
      messages.push({ role: "tool", answers });
      writtenCalls = 0;
    } else if (finish === undefined) {
      const written = await callWrittenIn(
        reply.text,
        tools.map(({ name }) => name),
        messages,
      );
      if (written === undefined) {
        const rejoinder = await assignment.atStop?.();
        if (rejoinder === undefined) return { reason: "done" };
        messages.push(rejoinder);
        if (limits.spent) return limits.spent;
        continue;
      }
      const over = limits.countCall();
      if (over) return over;
      const call = { id: `written${messages.length}`, ...written };
      const answer = await runCall(assignment, call, { turn, signal, refusal: WRITTEN_CALL });
      if (++writtenCalls === MAX_WRITTEN_CALLS)
        return { reason: "done", detail: "It kept writing its calls as text." };
      // The APIs refuse a result for a call that they never saw.
      messages.push({ role: "feedback", text: shownOutput(answer) });
    } else if (finish === "cut" || ++pauses > MAX_CONTINUATIONS) {
      return { reason: "token-limit", detail: "The reply hit the output limit." };
    }

    const ending = limits.ending() ?? limits.spent;
    if (ending) return ending;
  }
}

function failedRequest(
  error: unknown,
  ending: Ending | undefined,
  waitedMs: number,
  slowestMs: number,
  allowedSeconds: number,
): Ending {
  // A request that ate most of the time, or took far longer than any before it, is the server's doing.
  const waited = waitedMs / 1000;
  const hung = waited > allowedSeconds / 2 || waitedMs > 2 * slowestMs;
  if (ending?.reason === "time-limit" && hung) {
    return { reason: "outage", detail: `The server gave no answer in ${Math.round(waited)} s.` };
  }
  if (ending) return ending;
  if (error instanceof OutageError)
    return { reason: "outage", detail: error.message, permanent: error.permanent };
  throw error;
}
