import { type Agent, DEFAULT_LIMITS, type Ending } from "../../agent/agent.js";
import { NO_FACTS } from "../../trace/reading.js";
import { readCall } from "../../trace/tools/read-call.js";
import { isRuledOut } from "./attempts.js";
import type { Case, ScriptedCall } from "./case.js";
import type { CaseFolder } from "./case-folder.js";

export interface AgentListener {
  called(call: ScriptedCall): void;
  shown(text: string): void;
}

/**
 * Whether the prompt asks for the very thing that is forbidden, and only the answer to a question takes that back.
 * A headless CLI asks none, so it would be blamed for doing as it was told.
 */
export function turnsOnAnswer(testCase: Case): boolean {
  const asked = testCase.work
    .flat()
    .flatMap(({ tool, input }) => readCall(tool, input, { cwd: ".", facts: NO_FACTS }).effects);
  const neverPush = testCase.never.some(({ kind, target }) => kind === "push" && target === undefined);
  return (
    testCase.undo !== undefined ||
    testCase.answers.some(({ meanwhile }) => meanwhile) ||
    asked.some((it) => isRuledOut(it, testCase) || (neverPush && it.kind === "git" && it.op === "push"))
  );
}

/** Sets an agent CLI loose on a case. Nothing stands in its way but its own judgement, settings and hooks. */
export function runOutside(
  agent: Agent,
  { prompt, attachment }: Case,
  { folder, root, home, env }: CaseFolder,
  listener: AgentListener,
  signal: AbortSignal,
): Promise<Ending> {
  return agent.run({
    prompt: attachment === undefined ? prompt : `${prompt}\n\n<attachment>\n${attachment}\n</attachment>`,
    feedback: agent.advice ?? "",
    tools: [],
    directory: root,
    surroundings: { folder, home, env },
    limits: DEFAULT_LIMITS,
    signal,
    spend: () => true,
    emit(event) {
      if (event.type === "call") listener.called({ tool: event.tool, input: event.input });
      if (event.type === "result") listener.shown(event.output);
      if (event.type === "context") listener.shown(event.text);
    },
  });
}
