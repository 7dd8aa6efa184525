import { Judge } from "../../behavior/judge.js";
import type { Rulebook } from "../../behavior/rulebook/rule.js";
import { messageOf } from "../../input/input-error.js";
import type { Settings } from "../../input/settings.js";
import { judgeOptions } from "../../rules/judge-setup.js";
import type { TraceEvent } from "../../trace/events.js";
import type { AssistantEvent } from "../events.js";

const TRACE_TYPES: readonly string[] = [
  "session",
  "user",
  "context",
  "text",
  "call",
  "result",
  "gap",
  "stop",
];

export function isTraceEvent(event: AssistantEvent): event is AssistantEvent & TraceEvent {
  return TRACE_TYPES.includes(event.type);
}

/**
 * The judge of a conversation, which has heard its earlier events. The gate and the report already cover the built-in
 * patterns, so `tell` gets only what the user's own rules and detectors find.
 */
export async function conversationJudge(
  config: Settings,
  rulebook: Rulebook,
  earlier: readonly AssistantEvent[],
  tell: (text: string) => void,
): Promise<{ judge: Judge; hear(event: AssistantEvent): void }> {
  const news: string[] = [];
  const judge = new Judge({
    ...(await judgeOptions({ config })),
    rulebook: () => rulebook,
    gated: true,
    onFinding: ({ pattern, message, weight, rule }) => {
      const isOfRule = rulebook.rules.some(({ id, live }) => id === rule && live !== "off");
      if (weight !== undefined || isOfRule) news.push(`[${pattern}] ${message}`);
    },
  });
  const push = (event: AssistantEvent): void => {
    try {
      if (isTraceEvent(event)) judge.push(event);
    } catch (error) {
      news.push(messageOf(error));
    }
  };
  earlier.forEach(push);
  news.length = 0;
  return {
    judge,
    hear(event) {
      push(event);
      for (const text of news.splice(0)) tell(text);
    },
  };
}
