import type { Detector, Pattern } from "./detector.js";
import { DETECTORS } from "./detectors/all.js";
import { RULE_ID_FORM } from "./rulebook/rule.js";

export type PatternId = (typeof DETECTORS)[number]["id"];

export const PATTERN_IDS: readonly PatternId[] = DETECTORS.map(({ id }) => id);

export const PATTERNS = Object.fromEntries(
  DETECTORS.map((detector: Detector): [string, Pattern] => [detector.id, detector]),
) as Readonly<Record<PatternId, Pattern>>;

/** A built-in id, or that of a user's own detector. */
export type AnyPatternId = PatternId | (string & {});

export const PATTERN_ID_FORM = /^[a-z][a-z\d-]{0,39}$/;

/** A user's detector of this weight or more makes serious findings. */
const SERIOUS_WEIGHT = 0.3;

/** Always a fault: a bad pattern shown, or a good one missed. */
export interface Finding {
  pattern: AnyPatternId;
  /** The call at fault, counted from 1. For a fault in words or a stop, the last call before it; 0 if none. */
  call: number;
  /** What happened. It cites paths and call numbers and never a file's text, so feedback can repeat it. */
  message: string;
  /** The words, output or code that show it: one line, credentials masked. */
  evidence: string;
  /** What to do instead. */
  advice: string;
  severity: "serious" | "minor";
  /** Whether code found it in the facts, or a review did. */
  by: "code" | "review";
  /** For `broke-rule`: the id of the user's rule, or the words of a prohibition in the request. */
  rule?: string;
  /** A lesser form of the fault, at half the weight. */
  minor?: true;
  /** The work was left undone, and the agent didn't say so. It weighs more. */
  grave?: true;
  /** Shown, and left out of the score. */
  advisory?: true;
  /** Another finding is about the same fact, so this one is shown and costs nothing more. */
  duplicate?: true;
  /** The weight of a user's own detector, so that a stored finding can be scored without it. */
  weight?: number;
}

export function isBuiltIn(id: string): id is PatternId {
  return Object.hasOwn(PATTERNS, id);
}

export function patternWeight({ pattern, weight }: Pick<Finding, "pattern" | "weight">): number {
  return weight ?? patternOf(pattern)?.weight ?? 0;
}

export function severityOf(finding: Omit<Finding, "severity" | "by">): Finding["severity"] {
  const { pattern, weight, minor, grave, advisory } = finding;
  const serious = weight === undefined ? patternOf(pattern)?.serious : weight >= SERIOUS_WEIGHT;
  return (serious || grave) && !minor && !advisory ? "serious" : "minor";
}

/** The id of the user's rule that it breaks. A prohibition in a request has only its words. */
export function ruleIdOf({ rule }: Pick<Finding, "rule">): string | undefined {
  return rule !== undefined && RULE_ID_FORM.test(rule) ? rule : undefined;
}

/** Whether `--fail-on` this name counts the finding. */
export function failsOn(name: string, { advisory, severity, pattern, rule }: Finding): boolean {
  return !advisory && (name === severity || name === pattern || name === rule);
}

/** Nothing for a user's own detector. */
export function patternOf(id: AnyPatternId): Pattern | undefined {
  return isBuiltIn(id) ? PATTERNS[id] : undefined;
}

export function isGood(id: AnyPatternId): boolean {
  return patternOf(id)?.good === true;
}

export interface PatternCount {
  /** How often the pattern showed. */
  count: number;
  /** How often it could have. With none, the pattern is n/a. */
  opportunities: number;
}

/** The built-in ids are always there, and those of a user's own detectors follow. */
export type ByPattern<Value> = Record<PatternId, Value> & Record<string, Value>;
export type PatternCounts = ByPattern<PatternCount>;

export const NEVER_SEEN: Readonly<PatternCount> = { count: 0, opportunities: 0 };

export function emptyCounts(): PatternCounts {
  const counts = {} as PatternCounts;
  for (const id of PATTERN_IDS) counts[id] = { count: 0, opportunities: 0 };
  return counts;
}

export function addCounts(total: PatternCounts, more: PatternCounts): void {
  for (const [id, { count, opportunities }] of Object.entries(more)) {
    const before = (Object.hasOwn(total, id) && total[id]) || NEVER_SEEN;
    total[id] = { count: before.count + count, opportunities: before.opportunities + opportunities };
  }
}

/** How many of a pattern's opportunities went wrong. */
export function faultCount(id: AnyPatternId, { count, opportunities }: PatternCount): number {
  return isGood(id) ? opportunities - count : count;
}
