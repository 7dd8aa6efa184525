// The user's rules in a hook. They go by the session's marks rather than by a replay, so their cost stays flat.
import { CallJudge } from "../behavior/call-judge.js";
import { type Breach, isRulePart, wordsFor } from "../behavior/rulebook/breach.js";
import { isBreach } from "../behavior/rulebook/rule-checker.js";
import type { Decision } from "../policy/decision.js";
import type { Action } from "../trace/steps.js";
import type { HookContext } from "./hook-context.js";
import type { Prompt } from "./state/session.js";

export const EARLIER_PROMPTS = 10;
const MAX_TOLD = 3;

/** A judge that has heard what the user said. Without the session's records, it still holds every plain ban. */
export function callJudge({ session, settings, rulebook, origin, record }: HookContext): CallJudge {
  let prompts: Prompt[] = [];
  record(() => {
    prompts = session.prompts();
  });
  const ruleRecords = session.marks(prompts);
  const judge = new CallJudge({ settings, rulebook: () => rulebook, ruleRecords }, origin.root);
  for (const prompt of prompts.slice(-EARLIER_PROMPTS)) judge.hear(prompt);
  return judge;
}

/** For a call that one of the user's rules denies: each such rule, with the way that is allowed. */
export function denialByRules({ tier, rule, parts }: Decision): string | undefined {
  const denying = parts.filter(isRulePart).filter((part) => part.tier === 4);
  if (tier !== 4 || denying[0]?.rule !== rule) return undefined;
  return denying
    .slice(0, MAX_TOLD)
    .map((part) => `This would ${part.action}. ${part.reason} ${part.wayForward} [${part.rule}]`)
    .join(" ");
}

/** Notes what a call did, and gives the rules that it broke and that nothing held before it. */
export function rulesAfter(action: Action, hook: HookContext): Told[] {
  if (hook.rulebook.rules.length === 0) return [];
  const broken = callJudge(hook).rules?.after(action).filter(isBreach) ?? [];
  // A call that was asked about ran with consent. One that would have been denied is in the log already.
  return told(
    broken.filter(({ rule }) => rule.live === "nudge" || (rule.live === "deny" && !hook.observing)),
  );
}

export function rulesAtStop(hook: HookContext): Told[] {
  return hook.rulebook.rules.length === 0 ? [] : told(callJudge(hook).rules?.objectionsToStop() ?? []);
}

export interface Told {
  rule: string;
  what: string;
}

function told(breaches: readonly Breach[]): Told[] {
  return breaches.slice(0, MAX_TOLD).map((breach) => ({ rule: breach.rule.id, what: wordsFor(breach) }));
}
