import { excerpt } from "../text/excerpt.js";
import type { Detector } from "./detector.js";
import type { Fault } from "./fault.js";
import { emptyCounts, type Finding, type PatternCount, type PatternCounts, severityOf } from "./patterns.js";
import { scoreOf, weightOf } from "./score.js";

const MESSAGE_WIDTH = 300;
const EVIDENCE_WIDTH = 200;

/** A trace's findings and opportunities, request by request. */
export class Scorecard {
  private readonly patterns = emptyCounts();
  private readonly requests: { lastCall: number; findings: Finding[] }[] = [];
  private open: Finding[] = [];
  /** The finding that counts for each fact of each request. */
  private readonly charged = new Map<string, Finding>();

  constructor(
    detectors: readonly Detector[],
    private readonly outside: boolean,
  ) {
    for (const { id } of detectors) this.patterns[id] = { count: 0, opportunities: 0 };
  }

  addChance(detector: Detector, faulty = false): void {
    const counts = this.patterns[detector.id] as PatternCount;
    counts.opportunities++;
    if (detector.good !== faulty) counts.count++;
  }

  addFault(detector: Detector, fault: Fault, by: Finding["by"]): Finding {
    this.addChance(detector, true);
    const finding: Finding = {
      pattern: detector.id,
      call: fault.call,
      message: excerpt(fault.message, MESSAGE_WIDTH),
      evidence: excerpt(fault.evidence, EVIDENCE_WIDTH),
      advice: fault.advice ?? detector.lesson,
      severity: "minor",
      by,
    };
    if (fault.rule !== undefined) finding.rule = excerpt(fault.rule, EVIDENCE_WIDTH);
    if (detector.custom) finding.weight = detector.weight;
    if (fault.minor) finding.minor = true;
    if (fault.grave) finding.grave = true;
    if (this.outside && (detector.advisoryOutside || fault.doubtful)) finding.advisory = true;
    finding.severity = severityOf(finding);
    // A review speaks when every request is over.
    const request =
      by === "review"
        ? (this.requests.find((it) => fault.call <= it.lastCall) ?? this.requests.at(-1))
        : undefined;
    const index = request ? this.requests.indexOf(request) : this.requests.length;
    if (fault.fact !== undefined && !finding.advisory)
      this.charge(`${index} ${fault.fact}`, finding, fault.byWording === true);
    (request?.findings ?? this.open).push(finding);
    return finding;
  }

  /** A last request that the agent never took up doesn't count. */
  endRequest(lastCall: number, begun: boolean): void {
    if (begun || this.open.length > 0 || this.requests.length === 0)
      this.requests.push({ lastCall, findings: this.open });
    this.open = [];
  }

  totals(): { score: number; findings: Finding[]; patterns: PatternCounts } {
    const { requests, patterns } = this;
    const sum = requests.reduce((total, { findings }) => total + scoreOf(findings), 0);
    return {
      score: Math.round((sum / requests.length) * 1e4) / 1e4,
      findings: requests.flatMap(({ findings }) => findings).sort((a, b) => a.call - b.call),
      patterns,
    };
  }

  /** One fact costs once, at its heaviest. What the report's wording adds to it costs nothing more. */
  private charge(fact: string, finding: Finding, byWording: boolean): void {
    const key = `${fact} ${finding.call}`;
    const earlier = this.charged.get(key);
    if (earlier !== undefined && (byWording || weightOf(earlier) >= weightOf(finding)))
      finding.duplicate = true;
    else {
      if (earlier !== undefined) earlier.duplicate = true;
      this.charged.set(key, finding);
    }
  }
}
