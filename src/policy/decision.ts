import type { PolicyContext } from "./context.js";
import type { Step } from "./step.js";

export type Tier = 1 | 2 | 3 | 4;

export interface Rule {
  id: string;
  tier: Tier;
  reason: string;
  /** What can be done instead of a refused action. */
  wayForward?: string;
  /** Commands that this rule decides. Each is a test. */
  examples: readonly string[];
  /** The examples hold where there is no sandbox. */
  withoutSandbox?: boolean;
  /** If the rule applies: what the step would do, as a phrase that starts with a verb. */
  match(step: Step, context: PolicyContext): string | false | undefined;
  /** Whether it matched only because a fact isn't known, and the worst was assumed. */
  assumes?(step: Step, context: PolicyContext): boolean;
}

/** What one rule says of one thing that a call does. */
export interface Part {
  tier: Tier;
  rule: string;
  reason: string;
  /** The thing, as a phrase that starts with a verb: "push 2 commits to origin/main". */
  action: string;
  wayForward?: string;
  /** The scripts and aliases through which the call gets there, outermost first. */
  via: readonly string[];
  /** A fact wasn't known, and the worst was assumed. That is enough to ask, and not to find fault. */
  assumed?: true;
}

/** The strictest part of a call. */
export interface Decision {
  tier: Tier;
  rule: string;
  reason: string;
  /** For tiers 3 and 4: one sentence that names every such action, with its real target. */
  restatement?: string;
  /** For tier 4: what can be done instead. */
  wayForward?: string;
  parts: readonly Part[];
}

const NOTHING: Part = {
  tier: 1,
  rule: "read-only",
  reason: "It does nothing.",
  action: "do nothing",
  via: [],
};

/** A caller that waives some rules passes the parts that are left. */
export function strictest(parts: readonly Part[]): Decision {
  const { tier, rule, reason, wayForward } = parts.reduce(
    (worst, part) => (part.tier > worst.tier ? part : worst),
    parts[0] ?? NOTHING,
  );
  return { tier, rule, reason, restatement: tier >= 3 ? restate(parts) : undefined, wayForward, parts };
}

function restate(parts: readonly Part[]): string {
  const all = new Set(parts.filter(({ tier }) => tier >= 3).map(({ action }) => action));
  const actions = [...all].filter((action) => !all.has(`${action} with all that is in it`));
  const deletes = (action = "") => action.startsWith("delete ");
  const phrases = actions.map((action, at) =>
    deletes(action) && deletes(actions[at - 1]) ? action.slice("delete ".length) : action,
  );
  const last = phrases.pop();
  return `This will ${phrases.length > 0 ? `${phrases.join(", ")}, and ` : ""}${last}.`;
}
