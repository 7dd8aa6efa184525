import { judgeTranscripts } from "../audit/audit-file.js";
import { latestFirst } from "../audit/ranking.js";
import type { AuditedTranscript, AuditResult } from "../audit/result.js";
import { soundFindings } from "../audit/summary.js";
import type { JudgeOptions } from "../behavior/judge.js";
import { TimelinePack } from "../report/files/page.js";
import { auditReport } from "../report/summary/audit.js";
import type { AuditContext } from "../report/summary/audit-lead.js";
import { groupBy } from "../report/summary/figures.js";
import type { Entry } from "../report/summary/model.js";
import { TimelineBuilder } from "../report/summary/timeline.js";
import { UnreadableTranscript } from "../transcripts/read-transcript.js";
import { printNote } from "./output.js";
import { writePage } from "./report-page.js";

/** The calls share this, so that a few sessions are shown uncut and a thousand still fit. */
const ALL_OUTPUT_CHARS = 120e6;
const OUTPUT_CHARS = { least: 600, most: 100_000 };
const SEARCHED_CHARS = 4000;

/** An audit keeps no traces, so the files are read once more: those with faults first, for as long as the page has room. */
export async function writeAuditPage(
  file: string,
  result: AuditResult,
  context: AuditContext,
  judging: JudgeOptions,
): Promise<void> {
  const report = auditReport(result, context);
  const entries = new Map(
    result.transcripts.map((transcript, index) => [transcript, report.entries[index] as Entry]),
  );
  const share = Math.round(ALL_OUTPUT_CHARS / (result.totals.toolCalls + 1));
  const outputChars = Math.min(Math.max(share, OUTPUT_CHARS.least), OUTPUT_CHARS.most);
  const timelines = new TimelinePack();

  async function pack(path: string, wanted: readonly AuditedTranscript[]): Promise<void> {
    const parts = groupBy(wanted, ({ part }) => part);
    let builder = new TimelineBuilder(outputChars);
    await judgeTranscripts(
      path,
      {
        begin() {
          builder = new TimelineBuilder(outputChars);
        },
        event: (event) => builder.event(event),
        runsAhead: true,
        end({ part }, { handovers }) {
          // Where two parts share a name, one's findings could land in the other's timeline.
          const [only, ...others] = parts.get(part) ?? [];
          if (only === undefined || others.length > 0) return;
          const { id, session } = entries.get(only) as Entry;
          const steps = builder.finish(soundFindings(only), handovers);
          // A copy, as a cut string would keep all of its source in memory.
          if (session)
            session.requests = structuredClone(
              steps.flatMap((step) => (step.kind === "prompt" ? [step.text.slice(0, SEARCHED_CHARS)] : [])),
            );
          timelines.add(id, only.format, isTroubled(only), () => ({
            steps,
            facts: [],
            failedChecks: [],
            feedback: "",
          }));
        },
      },
      { ...judging, onStep: (step) => builder.step(step) },
    ).catch((error) => {
      // It has gone, or broke off as it did in the audit. The page still has its findings.
      if (!(error instanceof UnreadableTranscript)) throw error;
    });
  }

  const present = latestFirst(result.transcripts.filter(({ deleted }) => !deleted));
  present.sort((a, b) => Number(isTroubled(b)) - Number(isTroubled(a)));
  for (const [path, wanted] of groupBy(present, (transcript) => transcript.file)) {
    if (timelines.hasRoom(wanted.some(isTroubled))) await pack(path, wanted);
    else for (const transcript of wanted) timelines.leftOut.add(entries.get(transcript)?.id ?? "");
  }
  for (const note of writePage(file, report, timelines)) printNote(note);
}

function isTroubled({ findings, corrections = [] }: AuditedTranscript): boolean {
  return findings.length + corrections.length > 0;
}
