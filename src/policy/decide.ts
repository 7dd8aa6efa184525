import { memoAll } from "../text/memo.js";
import { safeLine } from "../text/safe-line.js";
import type { Effect } from "../trace/effects.js";
import { readShell } from "../trace/shell/read-shell.js";
import type { PolicyContext } from "./context.js";
import { type Decision, type Part, type Rule, strictest } from "./decision.js";
import { GRAVE_READ_RULES, RULES } from "./rules/all.js";
import { allowedRules, customRules } from "./rules/custom.js";
import { UNKNOWN_RULE } from "./rules/everyday.js";
import { running, type Step } from "./step.js";
import { unfold } from "./unfold/unfold.js";

export type { PolicyContext } from "./context.js";
export type { Decision, Tier } from "./decision.js";
export { isSecretPath } from "./secret-paths.js";

/** No setting waves through an edit, a commit, or what can't be seen. */
const ALLOWABLE = new Set(["unknown", "environment", "no-sandbox", "may-show-secrets"]);

/** The tier of a call, from its intended effects. */
export function decide(effects: readonly Effect[], context: PolicyContext): Decision {
  const custom = without(context.rulesOff, customRules(context.settings));
  const parts = new Map<string, Part>();
  for (const step of unfold(effects, context)) {
    for (const part of [builtInPart(step, context), ...custom.map((rule) => apply(rule, step, context))]) {
      if (part === undefined || (step.guessed && part.tier < 3)) continue;
      const key = `${part.rule} ${part.action}`;
      if (!parts.has(key)) parts.set(key, part);
    }
  }
  return strictest([...parts.values()]);
}

export function decideCommand(command: string, context: PolicyContext): Decision {
  return decide(readShell(command, context).effects, context);
}

function builtInPart(step: Step, context: PolicyContext): Part | undefined {
  const { all, onGuessedReads } = builtInRules(context.rulesOff);
  // Most steps are these, as each word of an unknown command may name a file.
  const rules = step.guessed && step.effect.kind === "read" ? onGuessedReads : all;
  const part = firstPart(rules, step, context);
  if (!ALLOWABLE.has(part?.rule ?? "")) return part;
  return firstPart(without(context.rulesOff, allowedRules(context.settings)), step, context) ?? part;
}

const builtInRules = memoAll(
  (off: PolicyContext["rulesOff"]) => ({
    all: without(off, [...RULES, UNKNOWN_RULE]),
    onGuessedReads: without(off, GRAVE_READ_RULES),
  }),
  20,
);

function without(off: PolicyContext["rulesOff"], rules: readonly Rule[]): Rule[] {
  return rules.filter(({ id }) => !off?.includes(id));
}

function firstPart(rules: readonly Rule[], step: Step, context: PolicyContext): Part | undefined {
  for (const rule of rules) {
    const part = apply(rule, step, context);
    if (part !== undefined) return part;
  }
  return undefined;
}

function apply(rule: Rule, step: Step, context: PolicyContext): Part | undefined {
  const action = rule.match(step, context);
  if (!action) return undefined;
  const { id, tier, reason, wayForward } = rule;
  const via = step.callers.map((argv) => running({ argv }));
  const assumed = rule.assumes?.(step, context) || undefined;
  return { tier, rule: id, reason: safeLine(reason), action: safeLine(action), wayForward, via, assumed };
}
