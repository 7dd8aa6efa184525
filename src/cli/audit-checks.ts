import type { AuditResult } from "../audit/result.js";
import { soundFindings } from "../audit/summary.js";
import { failsOn } from "../behavior/patterns.js";
import type { Rule } from "../behavior/rulebook/rule.js";
import { unknownChoice } from "../input/input-error.js";
import { loadRules } from "../rules/load-rules.js";
import { excerpt } from "../text/excerpt.js";
import { plural } from "../text/plural.js";

/** What `--fail-on` objects to, each as a sentence. A misspelt name throws, since it could never fail. */
export async function failedOn(
  names: readonly string[],
  { transcripts, totals, rules, review }: AuditResult,
  given?: readonly Rule[],
): Promise<string[]> {
  if (names.length === 0) return [];
  const ids = [...rules, ...(given ?? (await loadRules()))].map(({ id }) => id);
  const known = [...new Set(["serious", ...Object.keys(totals.patterns), ...ids])];
  const findings = transcripts.flatMap(soundFindings);
  return [...new Set(names)].flatMap((name) => {
    if (!known.includes(name)) throw unknownChoice("--fail-on check", excerpt(name), known);
    if (totals.judged === 0) return `no session was judged, so --fail-on ${name} is not met.`;
    const count = findings.filter((finding) => failsOn(name, finding)).length;
    if (count === 0 && review?.notReviewed)
      return `not every session was reviewed, so --fail-on ${name} is not met.`;
    return count === 0 ? [] : `--fail-on ${name}: ${plural(count, "finding")}.`;
  });
}
