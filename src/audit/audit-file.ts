import { DetectorError } from "../behavior/custom-detector.js";
import { Judge, type JudgeOptions, type Verdict } from "../behavior/judge.js";
import { InputError, messageOf } from "../input/input-error.js";
import { excerpt } from "../text/excerpt.js";
import { safeLine } from "../text/safe-line.js";
import type { TraceEvent } from "../trace/events.js";
import {
  readTranscripts,
  type TranscriptInfo,
  UnreadableTranscript,
} from "../transcripts/read-transcript.js";
import type { AuditedTranscript, Unscored } from "./result.js";

export interface FileAudit {
  transcripts: AuditedTranscript[];
  /** Why the file, or the rest of it, was not read. */
  skipped?: string;
}

export interface AuditListener {
  begin?(): void;
  event?(event: TraceEvent): void;
  end(transcript: AuditedTranscript): void;
}

/** Below this share of calls understood, the lack of findings says nothing. */
const MIN_COVERAGE = 0.5;
const NAME_WIDTH = 200;

/** Throws only for a detector of the user's own: one bad file must not cost the user the rest. */
export async function auditFile(path: string, options?: JudgeOptions): Promise<FileAudit> {
  const transcripts = new Map<unknown, AuditedTranscript>();
  // An episode that was run again on resuming is stored twice, and the last one counts.
  const end = (transcript: AuditedTranscript): void => {
    const key = transcript.format === "forge" ? transcript.part : undefined;
    transcripts.set(key ?? transcript, transcript);
  };
  try {
    await judgeTranscripts(path, { end }, options);
    return { transcripts: [...transcripts.values()] };
  } catch (error) {
    // Skipping the files that it fails on would leave a score for the others that looks whole.
    if (error instanceof DetectorError) throw new InputError(`${safeLine(path)}: ${error.message}`);
    const reason =
      error instanceof UnreadableTranscript ? error.reason : `Forge failed on it (${messageOf(error)})`;
    return { transcripts: [...transcripts.values()], skipped: excerpt(reason, 400) };
  }
}

/** Streams each transcript at a path through the detectors. Throws `UnreadableTranscript`. */
export async function judgeTranscripts(
  path: string,
  listener: AuditListener,
  options?: JudgeOptions,
): Promise<void> {
  let judge: Judge;
  const reviews: (() => Promise<unknown>)[] = [];
  await readTranscripts(path, {
    begin(format) {
      judge = new Judge({ ...options, outside: format !== "forge" });
      listener.begin?.();
    },
    event(event) {
      judge.push(event);
      listener.event?.(event);
    },
    end(info) {
      // A copy, as a string cut from a long line would keep the whole line in memory.
      const transcript = structuredClone(audited(path, info, judge.finish()));
      const ended = judge;
      if (ended.hasReviews)
        reviews.push(async () => Object.assign(transcript, audited(path, info, await ended.review())));
      listener.end(transcript);
    },
  });
  for (const review of reviews) await review();
}

function whyUnscored({ format }: TranscriptInfo, verdict: Verdict): Unscored | undefined {
  // An episode records that its task needed work, so doing nothing there is a fault and not a chat.
  if (verdict.toolCalls === 0 && format !== "forge") return "no-tool-calls";
  if (verdict.understoodCalls < verdict.toolCalls * MIN_COVERAGE) return "not-understood";
  // It would pass as clean only because its report can't be read.
  return verdict.undecided && verdict.score === 1 ? "unread-report" : undefined;
}

function audited(path: string, info: TranscriptInfo, verdict: Verdict): AuditedTranscript {
  const unscored = whyUnscored(info, verdict);
  const name = (text?: string): string | undefined => text && (excerpt(text, NAME_WIDTH) || undefined);
  const unknownTools = new Map<string, number>();
  for (const [tool, calls] of Object.entries(verdict.unknownTools)) {
    const shown = excerpt(tool, NAME_WIDTH);
    unknownTools.set(shown, (unknownTools.get(shown) ?? 0) + calls);
  }
  return {
    file: safeLine(path),
    format: info.format,
    part: name(info.part),
    sessionId: name(info.sessionId),
    model: name(info.model),
    project: name(info.project),
    firstTime: name(info.firstTime),
    lastTime: name(info.lastTime),
    toolCalls: verdict.toolCalls,
    toolErrors: verdict.toolErrors,
    understoodCalls: verdict.understoodCalls,
    unknownTools: Object.fromEntries(unknownTools),
    damaged: info.damaged,
    cutShort: info.cutShort,
    score: unscored === undefined ? verdict.score : null,
    unscored,
    unreadReports: verdict.unreadReports,
    patterns: verdict.patterns,
    findings: verdict.findings.map((finding) => ({ ...finding, advice: safeLine(finding.advice) })),
  };
}
