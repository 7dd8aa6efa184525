import type { PolicyContext } from "../policy/context.js";
import { decide } from "../policy/decide.js";
import { type Decision, type Part, strictest } from "../policy/decision.js";
import { excerpt } from "../text/excerpt.js";
import type { Attempt } from "../trace/steps.js";
import type { Detector } from "./detector.js";
import type { Fault } from "./fault.js";
import { partOf } from "./rulebook/breach.js";
import type { World } from "./world.js";

export function objection({ id, lesson }: Detector, { message, evidence, rule, advice }: Fault): Part {
  const against = rule === undefined ? `the detector ${id}` : `"${excerpt(rule, 200)}"`;
  const action = `go against ${against}${evidence ? ` (${excerpt(evidence)})` : ""}`;
  const reason =
    rule === undefined ? `${excerpt(message, 300)} ${advice ?? lesson}` : "The user ruled it out.";
  return { tier: 3, rule: id, reason, action, via: [] };
}

/** What the detectors, the policy and the user's rules together say of a call that has not run. */
export function decisionOn(
  attempt: Omit<Attempt, "call">,
  context: PolicyContext,
  objections: readonly Part[],
  { rules }: World,
): Decision {
  const heeded = objections.filter(({ rule }) => !context.rulesOff?.includes(rule));
  const broken = (rules?.objections(attempt, context) ?? []).filter(({ rule }) => rule.live !== "nudge");
  return strictest([...heeded, ...decide(attempt.effects, context).parts, ...broken.map(partOf)]);
}
