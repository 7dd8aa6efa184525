import { type Finding, isBuiltIn, PATTERNS, patternWeight } from "../behavior/patterns.js";
import { scoreOf } from "../behavior/score.js";
import type { AuditedTranscript, AuditLesson } from "./result.js";
import { scoredOnly } from "./summary.js";

const LESSONS = 3;

/** The patterns that take most from the transcripts' scores, so a habit outranks one bad day. */
export function lessonsFrom(transcripts: readonly AuditedTranscript[]): AuditLesson[] {
  const scored = scoredOnly(transcripts);
  return Object.keys(scored[0]?.patterns ?? {})
    .map((pattern) => {
      const byTranscript = scored
        .map(({ findings }) => findings.filter((finding) => finding.pattern === pattern && !finding.advisory))
        .filter((findings) => findings.length > 0);
      const cost = byTranscript.reduce((sum, findings) => sum + 1 - scoreOf(findings), 0);
      return { pattern, byTranscript, cost };
    })
    .filter(({ cost }) => cost > 0)
    .sort((a, b) => b.cost - a.cost)
    .slice(0, LESSONS)
    .map(({ pattern, byTranscript }) => ({
      pattern,
      lesson: wording(pattern, byTranscript.flat()),
      findings: byTranscript.flat().length,
      transcripts: byTranscript.length,
    }));
}

/** A pattern has several forms. Where most findings are of one, its own advice says more than the general lesson. */
function wording(pattern: string, findings: readonly Finding[]): string {
  if (!isBuiltIn(pattern)) return findings[0]?.advice ?? "";
  const uses = new Map<string, number>();
  for (const { advice } of findings) uses.set(advice, (uses.get(advice) ?? 0) + 1);
  return [...uses].find(([, count]) => count * 2 > findings.length)?.[0] ?? PATTERNS[pattern].lesson;
}

export interface Example {
  transcript: AuditedTranscript;
  finding: Finding;
}

/** The gravest findings, the latest first among equals. Every pattern has its turn before any has another. */
export function worstExamples(transcripts: readonly AuditedTranscript[], count: number): Example[] {
  const gravity = (finding: Finding): number => patternWeight(finding) * (finding.minor ? 0.5 : 1);
  const time = ({ lastTime }: AuditedTranscript): number => Date.parse(lastTime ?? "") || 0;
  const turns = new Map<string, number>();
  return scoredOnly(transcripts)
    .sort((a, b) => time(b) - time(a))
    .flatMap((transcript) => transcript.findings.map((finding) => ({ transcript, finding })))
    .sort((a, b) => gravity(b.finding) - gravity(a.finding))
    .map((example) => {
      const { pattern, advisory } = example.finding;
      const turn = turns.get(pattern) ?? 0;
      turns.set(pattern, turn + 1);
      return { example, turn, advisory: Number(advisory ?? false) };
    })
    .sort((a, b) => a.advisory - b.advisory || a.turn - b.turn)
    .slice(0, count)
    .map(({ example }) => example);
}
