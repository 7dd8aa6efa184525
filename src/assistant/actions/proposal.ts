import { isRulePart } from "../../behavior/rulebook/breach.js";
import type { Decision } from "../../policy/decide.js";
import type { ToolResult } from "../../workspace/tool.js";
import type { Subject } from "../consent/draft.js";
import type { ExecutedEvent } from "../events.js";

/** An action that is worked out and not yet taken. Making one changes nothing. */
export interface Proposal {
  subject: Subject;
  title: string;
  decision: Decision;
  /** Replaces the policy's sentence, where the action knows its target better. */
  restatement?: string;
  paths: string[];
  warnings: string[];
  /** The state that it rests on. When this changes, an approval lapses. */
  basis: unknown;
  run(signal: AbortSignal): Promise<ActionResult>;
}

export interface ActionResult {
  result: ToolResult;
  /** What took place. A command can both change files and fail. */
  done?: Omit<ExecutedEvent, "type" | "draft">;
  /** What was really applied, where another draft of the same question had changed the file first. */
  applied?: Subject;
  /** For the user: what went wrong, and what state things are in. */
  failure?: string;
}

/** An action that is not put to the user at all. */
export class Refusal extends Error {
  constructor(
    readonly tier: 3 | 4,
    readonly rule: string,
    message: string,
    /** One of the user's rules refuses it, and the message names the way that is allowed. */
    readonly hasOtherWay = false,
  ) {
    super(message);
  }
}

export function refuseIfOff(decision: Decision): Decision {
  const { tier, rule, reason, wayForward } = decision;
  if (tier !== 4) return decision;
  const byRule = decision.parts.some((part) => part.rule === rule && isRulePart(part));
  throw new Refusal(4, rule, [reason, wayForward].filter(Boolean).join(" "), byRule);
}
