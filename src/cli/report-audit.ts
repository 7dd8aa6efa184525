import type { AuditedTranscript, AuditResult } from "../audit/result.js";
import { TimelinePack } from "../report/files/page.js";
import { type AuditContext, auditReport, transcriptId } from "../report/summary/audit.js";
import { groupBy } from "../report/summary/figures.js";
import { TimelineBuilder } from "../report/summary/timeline.js";
import { excerpt } from "../text/excerpt.js";
import type { InterpreterOptions } from "../trace/interpreter.js";
import { readTranscripts, UnreadableTranscript } from "../transcripts/read-transcript.js";
import { printNote } from "./output.js";
import { writePage } from "./report-page.js";

interface Wanted {
  id: string;
  transcript: AuditedTranscript;
}

/** An audit keeps no traces, so the files are read once more: the weakest first, for as long as the page has room. */
export async function writeAuditPage(
  file: string,
  result: AuditResult,
  options: InterpreterOptions & AuditContext,
): Promise<void> {
  const timelines = new TimelinePack();
  const all = result.transcripts
    .map((transcript, index) => ({ id: transcriptId(index), transcript }))
    .sort(
      (a, b) =>
        Number(isTroubled(b)) - Number(isTroubled(a)) ||
        (a.transcript.score ?? 2) - (b.transcript.score ?? 2),
    );
  for (const [path, wanted] of groupBy(all, ({ transcript }) => transcript.file)) {
    if (timelines.hasRoom(wanted.some(isTroubled))) await packFile(path, wanted, timelines, options);
    else for (const { id } of wanted) timelines.leftOut.add(id);
  }
  for (const note of writePage(file, auditReport(result, options), timelines)) printNote(note);
}

function isTroubled({ transcript }: Wanted): boolean {
  return transcript.findings.length > 0;
}

async function packFile(
  path: string,
  wanted: readonly Wanted[],
  timelines: TimelinePack,
  options: InterpreterOptions,
): Promise<void> {
  const parts = groupBy(wanted, ({ transcript }) => transcript.part);
  let builder = new TimelineBuilder(options);
  try {
    await readTranscripts(path, {
      begin() {
        builder = new TimelineBuilder(options);
      },
      event: (event) => builder.push(event),
      end({ part }) {
        // Where two parts share a name, one's findings could land in the other's timeline.
        const [only, ...others] = parts.get(part && (excerpt(part, 200) || undefined)) ?? [];
        if (only === undefined || others.length > 0) return;
        const { format, findings, score } = only.transcript;
        timelines.add(only.id, format, isTroubled(only), () => ({
          steps: builder.finish(score === null ? [] : findings),
          facts: [],
          failedChecks: [],
          feedback: "",
        }));
      },
    });
  } catch (error) {
    // It has gone, or broke off as it did in the audit. The page still has its findings.
    if (!(error instanceof UnreadableTranscript)) throw error;
  }
}
