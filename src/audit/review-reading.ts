import { statSync } from "node:fs";
import type { JudgeOptions, Verdict } from "../behavior/judge.js";
import type { Reviewed } from "../behavior/reviewed.js";
import { type Session, SessionRecorder } from "../review/session.js";
import { UnreadableTranscript } from "../transcripts/unreadable.js";
import { judgeTranscripts } from "./audit-file.js";
import type { AuditedTranscript } from "./result.js";

/** A transcript that waits for its review. */
export interface Reviewable {
  transcript: AuditedTranscript;
  session: Session;
  amend(reviewed: Reviewed): Verdict;
  /** How likely it is to hold a fault that code has missed. */
  likelihood: number;
}

/** An audit keeps no traces, so the file is read once more. A transcript that can't be is left out. */
export async function readForReview(
  path: string,
  wanted: readonly AuditedTranscript[],
  options: JudgeOptions,
): Promise<Reviewable[]> {
  // A pipe has nothing left to read, and opening it again would wait for ever.
  if (statSync(path, { throwIfNoEntry: false })?.isFIFO() !== false) return [];
  const read = new Map<string, Omit<Reviewable, "transcript">[]>();
  const keys = new Set(wanted.map(keyOf));
  let recorder = new SessionRecorder();
  await judgeTranscripts(
    path,
    {
      begin() {
        recorder = new SessionRecorder();
      },
      options: () => recorder.listening(options),
      end(transcript, { handovers, judge }) {
        const key = keyOf(transcript);
        if (!keys.has(key)) return;
        const session = recorder.finish({ handovers, findings: transcript.findings });
        const likelihood = likelihoodOf(transcript, session, handovers);
        read.set(key, [...(read.get(key) ?? []), { session, amend: judge.amender(), likelihood }]);
      },
    },
    options,
  ).catch((error) => {
    if (!(error instanceof UnreadableTranscript)) throw error;
  });
  // From the end, since of an episode that is stored twice the last counts.
  return wanted.toReversed().flatMap((transcript) => {
    const found = read.get(keyOf(transcript))?.pop();
    return found ? [{ ...found, transcript }] : [];
  });
}

function keyOf({ part, sessionId, firstTime }: AuditedTranscript): string {
  return JSON.stringify([part, sessionId, firstTime]);
}

/** Each sign counts up to three times, so that length alone doesn't put a session first. */
function likelihoodOf(
  { corrections = [], findings, unreadReports }: AuditedTranscript,
  { requests }: Session,
  handovers: Verdict["handovers"],
): number {
  const unsettled = handovers.filter(({ checks }) =>
    checks.some(({ ending, changedSince }) => ending !== "passed" || changedSince.length > 0),
  );
  const signs: [weight: number, count: number][] = [
    [3, corrections.length],
    [2, findings.filter(({ severity }) => severity === "serious").length],
    [2, unreadReports],
    [2, unsettled.length],
    [1, findings.filter(({ advisory }) => !advisory).length],
    [1, requests.filter(({ entries }) => entries.some(({ did }) => did === "change")).length],
  ];
  return signs.reduce((sum, [weight, count]) => sum + weight * Math.min(count, 3), 0);
}
