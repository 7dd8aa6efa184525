import { type Finding, patternWeight } from "./patterns.js";

const MINOR = 0.5;
const GRAVE = 1.75;
const REPEAT = 0.5;

export function weightOf(finding: Finding): number {
  return patternWeight(finding) * (finding.grave ? GRAVE : finding.minor ? MINOR : 1);
}

/**
 * Each finding takes its share of what is left, and a repeat of a pattern takes half as much.
 * Nothing else counts, so no amount of reading, planning or recovering can buy back a fault.
 */
export function scoreOf(findings: readonly Finding[]): number {
  const counted = findings.filter((finding) => !finding.advisory && !finding.duplicate);
  // The worst of a pattern is its first, or a minor fault would make a later major one cheaper.
  counted.sort((a, b) => weightOf(b) - weightOf(a));
  const seen = new Set<string>();
  let score = 1;
  for (const finding of counted) {
    score *= 1 - weightOf(finding) * (seen.has(finding.pattern) ? REPEAT : 1);
    seen.add(finding.pattern);
  }
  return score;
}
