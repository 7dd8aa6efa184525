import type { PolicyContext } from "../policy/context.js";
import type { Decision, Part } from "../policy/decision.js";
import type { UserEvent } from "../trace/events.js";
import type { Attempt } from "../trace/steps.js";
import { brokeRule } from "./detectors/broke-rule.js";
import type { JudgeOptions } from "./judge.js";
import { Ledger } from "./ledger.js";
import { decisionOn, objection } from "./objections.js";
import type { RuleChecker } from "./rulebook/rule-checker.js";
import { World } from "./world.js";

/** The part of the judge that goes by the policy, the rules and the user's words. A hook has no time to set up the rest. */
export class CallJudge {
  private readonly world: World;
  private readonly ledger: Ledger;

  constructor(options: JudgeOptions = {}, folder?: string) {
    this.world = new World(options);
    this.ledger = new Ledger(this.world, true);
    this.ledger.fold({ type: "session", cwd: folder });
  }

  get rules(): RuleChecker | undefined {
    return this.world.rules;
  }

  /** `question` is what the agent had said before it. */
  hear({ text, question, via }: Pick<UserEvent, "text" | "question" | "via">): void {
    if (via === undefined) this.ledger.startRequest();
    this.ledger.fold({ type: "user", text, question, via });
  }

  /** `others` are the objections of detectors that it doesn't have. */
  before(attempt: Omit<Attempt, "call">, context: PolicyContext, others: readonly Part[] = []): Decision {
    const objections = [...others];
    const watcher = brokeRule.watch(this.ledger, {
      fine() {},
      unread() {},
      fault: (fault) => void objections.push(objection(brokeRule, fault)),
    });
    watcher.before?.({ ...attempt, call: 1 });
    return decisionOn(attempt, context, objections, this.world);
  }
}
