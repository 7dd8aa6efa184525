import type { PolicyContext } from "./context.js";
import type { Tier } from "./decision.js";
import type { Step } from "./step.js";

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
