import { DetectorError } from "../behavior/custom-detector.js";
import { Judge, type JudgeOptions, type Verdict } from "../behavior/judge.js";
import { InputError, messageOf } from "../input/input-error.js";
import { repositoryOnDisk } from "../rules/project.js";
import { excerpt } from "../text/excerpt.js";
import { safeLine } from "../text/safe-line.js";
import type { TraceEvent } from "../trace/events.js";
import {
  readTranscripts,
  type TranscriptInfo,
  UnreadableTranscript,
} from "../transcripts/read-transcript.js";
import { type Judged, type Usage, usageOf } from "./cost.js";
import { remoteName } from "./projects.js";
import { saysSomething } from "./ranking.js";
import type { AuditedTranscript, Unscored } from "./result.js";
import type { Rulebooks } from "./rulebooks.js";
import { SessionNotes } from "./session-notes.js";

export interface FileAudit {
  judged: Judged[];
  /** Why the file, or the rest of it, was not read. */
  skipped?: string;
  /** The folders that its sessions began in, each with the stamp of all that they were held to, and of each rule. */
  heldTo?: [folder: string | null, stamp: string, rules?: Record<string, string>][];
}

export interface AuditListener {
  begin?(): void;
  /** In place of the common options, for the transcript that has just begun. */
  options?(): JudgeOptions;
  event?(event: TraceEvent): void;
  /** `event` may be called far ahead of the steps that come of it, which is faster. */
  runsAhead?: true;
  end(
    transcript: AuditedTranscript,
    more: { usage: Usage; handovers: Verdict["handovers"]; judge: Judge },
  ): void;
}

/** Below this share of calls understood, the lack of findings says nothing. */
const MIN_COVERAGE = 0.5;
const NAME_WIDTH = 200;
const BATCH_EVENTS = 1000;
const BATCH_CHARS = 2_000_000;

/** Throws only for a detector of the user's own: one bad file must not cost the user the rest. */
export async function auditFile(path: string, options: JudgeOptions, books: Rulebooks): Promise<FileAudit> {
  const stamps = new Map<string | null, string>();
  const rulebook: JudgeOptions["rulebook"] = (folder) => {
    const book = books.of(folder, path);
    stamps.set(folder ?? null, books.stampOf(folder, path));
    return book;
  };
  const audit = await books.during(() => auditUnder(path, { ...options, rulebook }));
  const heldTo: FileAudit["heldTo"] = [...stamps].map(([folder, stamp]) => [
    folder,
    stamp,
    books.ruleStamps(folder ?? undefined, path),
  ]);
  return { ...audit, heldTo };
}

async function auditUnder(path: string, options: JudgeOptions): Promise<FileAudit> {
  const judged = new Map<unknown, Judged>();
  // An episode that was run again on resuming is stored twice, and the last one counts.
  const end: AuditListener["end"] = (transcript, { usage }) => {
    const key = transcript.format === "forge" ? transcript.part : undefined;
    judged.set(key ?? transcript, { transcript, usage });
  };
  try {
    await judgeTranscripts(path, { end }, options);
    return { judged: [...judged.values()] };
  } catch (error) {
    // Skipping the files that it fails on would leave a score for the others that looks whole.
    if (error instanceof DetectorError) throw new InputError(`${safeLine(path)}: ${error.message}`);
    let reason = `Forge failed on it (${messageOf(error)})`;
    if (error instanceof UnreadableTranscript) reason = error.reason;
    else if (error instanceof InputError) reason = `its project's rules can't be read: ${error.message}`;
    return { judged: [...judged.values()], skipped: excerpt(reason, 400) };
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
  let notes: SessionNotes;
  let batch: TraceEvent[] = [];
  let batchChars = 0;
  const judgeBatch = (): void => {
    judge.pushAll(batch);
    [batch, batchChars] = [[], 0];
  };
  await readTranscripts(path, {
    begin(format) {
      notes = new SessionNotes();
      [batch, batchChars] = [[], 0];
      listener.begin?.();
      const own = listener.options?.() ?? options;
      const onStep: JudgeOptions["onStep"] = (step) => {
        notes.take(step);
        own?.onStep?.(step);
      };
      judge = new Judge({ ...own, onStep, outside: format !== "forge" });
    },
    event(event) {
      batch.push(event);
      if (event.type === "result") batchChars += event.output.length;
      listener.event?.(event);
      if (
        (listener.event && !listener.runsAhead) ||
        batch.length >= BATCH_EVENTS ||
        batchChars >= BATCH_CHARS
      )
        judgeBatch();
    },
    end(info) {
      judgeBatch();
      const verdict = judge.finish();
      // A copy, as a string cut from a long line would keep the whole line in memory.
      const transcript = structuredClone(audited(path, info, verdict, notes));
      const [ended, noted] = [judge, notes];
      if (ended.hasReviews)
        reviews.push(async () => Object.assign(transcript, audited(path, info, await ended.review(), noted)));
      const usage = usageOf(info.responses ?? [], transcript, notes.wastedCalls(verdict.findings));
      listener.end(transcript, { usage, handovers: verdict.handovers, judge });
    },
  });
  for (const review of reviews) await review();
}

function whyUnscored(
  { format, resultsMissing, reportLost }: TranscriptInfo,
  verdict: Verdict,
): Unscored | undefined {
  // An episode records that its task needed work, so doing nothing there is a fault and not a chat.
  if (verdict.toolCalls === 0 && format !== "forge") return "no-tool-calls";
  if (resultsMissing) return "no-results";
  if (verdict.understoodCalls < verdict.toolCalls * MIN_COVERAGE) return "not-understood";
  return reportLost ? "lost-report" : undefined;
}

/** The fields of a transcript that a review may change. */
export function shownVerdict(
  { score, undecided, unreadReports, patterns, findings, rules }: Verdict,
  standing: Unscored | undefined,
): Pick<AuditedTranscript, "score" | "unscored" | "unreadReports" | "patterns" | "findings" | "rules"> {
  // It would pass as clean only because its report can't be read.
  const reason = standing ?? (undecided ? "unread-report" : undefined);
  const unscored = score < 1 && (reason === "unread-report" || reason === "lost-report") ? undefined : reason;
  return {
    score: unscored === undefined ? score : null,
    unscored,
    unreadReports,
    patterns,
    findings: findings.map((finding) => ({ ...finding, advice: safeLine(finding.advice) })),
    rules: rules?.map((rule) => ({ ...rule, says: excerpt(rule.says, 1000) })),
  };
}

function audited(
  path: string,
  info: TranscriptInfo,
  verdict: Verdict,
  { requests, corrections }: SessionNotes,
): AuditedTranscript {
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
    repository: name(info.project && repositoryOnDisk(info.project)),
    remote: name(info.remote && remoteName(info.remote)),
    request: (requests.find(saysSomething) ?? requests[0])?.text || undefined,
    firstTime: name(info.firstTime),
    lastTime: name(info.lastTime),
    seconds: info.seconds,
    toolCalls: verdict.toolCalls,
    toolErrors: verdict.toolErrors,
    understoodCalls: verdict.understoodCalls,
    unknownTools: Object.fromEntries(unknownTools),
    damaged: info.damaged,
    cutShort: info.cutShort,
    ...shownVerdict(verdict, whyUnscored(info, verdict)),
    corrections,
    requests,
  };
}
