import { DETECTORS } from "./detectors/all.js";
import type { Fault } from "./fault.js";
import type { PatternId } from "./patterns.js";
import type { RuleCount } from "./rulebook/rule.js";
import type { Scorecard } from "./scorecard.js";

/** What a model's review adds to a verdict, once code has checked it. It takes nothing away. */
export interface Reviewed {
  faults: (Fault & { pattern: PatternId })[];
  /** One for each opportunity that went well. */
  fine: { pattern: PatternId; rule?: string }[];
  /** All of the session was read. */
  whole: boolean;
}

interface Amendable {
  rules?: RuleCount[];
  unreadReports: number;
  undecided: boolean;
}

/** The result holds a scorecard and no trace, so thousands can wait for their reviews. Use each once. */
export function amender<Verdict extends Amendable>(
  verdict: Verdict,
  card: Scorecard,
  off: readonly string[],
): (reviewed: Reviewed) => Verdict {
  return ({ faults, fine, whole }) => {
    for (const detector of DETECTORS) {
      if (off.includes(detector.id)) continue;
      for (const { pattern } of fine) if (pattern === detector.id) card.addChance(detector);
      for (const fault of faults) if (fault.pattern === detector.id) card.addFault(detector, fault, "review");
    }
    const rules = verdict.rules?.map((count) => {
      const [kept, broken] = [fine, faults].map((all) => all.filter(({ rule }) => rule === count.id).length);
      if (!count.review) return count;
      return { ...count, chances: (kept ?? 0) + (broken ?? 0), broken: broken ?? 0 };
    });
    return {
      ...verdict,
      ...card.totals(),
      ...(rules && { rules }),
      ...(whole && { unreadReports: 0, undecided: false }),
    };
  };
}
