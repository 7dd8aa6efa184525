import type { RuleCount } from "../behavior/rulebook/rule.js";
import type { AuditedTranscript, RuleTotal } from "./result.js";
import { isSound } from "./summary.js";
import { weekOf } from "./time.js";

/** Two projects may each have a rule of one id. */
export function ruleKey({ id, says }: Pick<RuleCount, "id" | "says">): string {
  return `${id} ${says}`;
}

/** The most often broken first, and otherwise in the order of their file. */
export function ruleTotals(transcripts: readonly AuditedTranscript[]): RuleTotal[] {
  const totals = new Map<string, RuleTotal>();
  for (const transcript of transcripts) {
    const week = weekOf(transcript.lastTime);
    for (const count of transcript.rules ?? []) {
      const total = totals.get(ruleKey(count)) ?? {
        ...count,
        chances: 0,
        broken: 0,
        transcripts: 0,
        weeks: [],
      };
      totals.set(ruleKey(count), total);
      if (count.chances === 0 || !isSound(transcript)) continue;
      if (count.broken > 0) total.transcripts++;
      if (week !== undefined && !total.weeks.some((it) => it.week === week))
        total.weeks.push({ week, chances: 0, broken: 0 });
      for (const sum of [total, ...total.weeks.filter((it) => it.week === week)]) {
        sum.chances += count.chances;
        sum.broken += count.broken;
      }
    }
  }
  for (const { weeks } of totals.values()) weeks.sort((a, b) => (a.week < b.week ? -1 : 1));
  return [...totals.values()].sort((a, b) => b.broken - a.broken);
}
