import { type Finding, isBuiltIn, PATTERNS, patternWeight } from "../behavior/patterns.js";
import { scoreOf } from "../behavior/score.js";
import type { AuditedTranscript, AuditLesson, Request } from "./result.js";
import { scoredOnly, soundFindings } from "./summary.js";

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

/** Serious findings first. Each session has its turn before any has another, then each pattern, then each message. The latest wins a tie. */
export function worstExamples(transcripts: readonly AuditedTranscript[], count: number): Example[] {
  const rank = ({ finding }: Example): number =>
    finding.advisory ? 2 : Number(finding.severity !== "serious");
  const gravity = ({ finding }: Example): number =>
    patternWeight(finding) * (finding.minor ? 0.5 : finding.grave ? 2 : 1);
  const inTurns = (examples: Example[], keyOf: (example: Example) => unknown): Example[] => {
    const turns = new Map<unknown, number>();
    const taken = examples.map((example) => {
      const turn = turns.get(keyOf(example)) ?? 0;
      turns.set(keyOf(example), turn + 1);
      return { example, turn };
    });
    return taken
      .sort((a, b) => rank(a.example) - rank(b.example) || a.turn - b.turn)
      .map(({ example }) => example);
  };
  const all = latestFirst(transcripts)
    .flatMap((transcript) => soundFindings(transcript).map((finding) => ({ transcript, finding })))
    .filter(({ finding }) => !finding.duplicate)
    .sort((a, b) => rank(a) - rank(b) || gravity(b) - gravity(a));
  const byMessage = inTurns(all, ({ finding }) => finding.message);
  const byPattern = inTurns(byMessage, ({ finding }) => finding.pattern);
  return inTurns(byPattern, ({ transcript }) => transcript).slice(0, count);
}

export function latestFirst<Dated extends { lastTime?: string }>(transcripts: readonly Dated[]): Dated[] {
  const time = ({ lastTime }: Dated): number => Date.parse(lastTime ?? "") || 0;
  return transcripts.toSorted((a, b) => time(b) - time(a));
}

/** "Yes" and "/clear" say nothing of the work. */
export function saysSomething({ text }: Request): boolean {
  return text.length >= 16;
}

/** The request that the agent was working on at a call. */
export function requestAt({ requests = [], request }: AuditedTranscript, call: number): string | undefined {
  return requests.findLast((each) => each.call < call && saysSomething(each))?.text ?? request;
}
