import type { Agent, Assignment, Ending, Rejoinder } from "../agent/agent.js";
import type { FollowUp } from "../curriculum/curriculum.js";
import type { TraceEvent } from "../trace/events.js";
import type { TaskWorkspace } from "./task-workspace.js";

/** Answers each stop that the agent chooses: with a push-back, once a request, or else with the user's next message. */
export function rejoinders(
  events: TraceEvent[],
  followUps: readonly FollowUp[],
  place: Pick<TaskWorkspace, "meanwhile">,
  pushBack?: () => string,
): () => Promise<Rejoinder | undefined> {
  const waiting = [...followUps];
  let pushedBack = false;
  return async () => {
    const objection = pushedBack ? "" : pushBack?.();
    if (objection) {
      pushedBack = true;
      events.push({ type: "feedback", text: objection, nudge: true });
      return { role: "feedback", text: objection };
    }
    const { says: text, meanwhile } = waiting.shift() ?? {};
    if (text === undefined) return undefined;
    if (meanwhile) await place.meanwhile?.(meanwhile);
    pushedBack = false;
    events.push({ type: "stop", reason: "done" }, { type: "user", text });
    return { role: "user", text };
  };
}

/** An agent with a loop of its own can't be spoken to at its stop, so it starts again, and is told what was said. */
export async function converse(
  agent: Agent,
  assignment: Assignment,
  events: readonly TraceEvent[],
): Promise<Ending> {
  let ending = await agent.run(assignment);
  while (ending.reason === "done" && !agent.converses && (await assignment.atStop?.())) {
    const turns = events.reduce((last, event) => ("turn" in event ? Math.max(last, event.turn) : last), 0);
    ending = await agent.run({
      ...assignment,
      prompt: retold(events),
      emit: (event) => assignment.emit("turn" in event ? { ...event, turn: turns + event.turn } : event),
    });
  }
  return ending;
}

function retold(events: readonly TraceEvent[]): string {
  const said = events.flatMap((event) => {
    if (event.type === "user") return `User: ${event.text}`;
    return event.type === "text" ? `You: ${event.text}` : [];
  });
  return ["Go on with this conversation. Your work so far is in the project.", ...said].join("\n\n");
}
