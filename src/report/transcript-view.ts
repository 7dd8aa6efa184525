import type { OpenTranscript } from "../audit/open-transcript.js";
import type { AuditedTranscript } from "../audit/result.js";
import { localDay } from "../audit/time.js";
import { plural } from "../text/plural.js";
import { renderSteps, type TraceView } from "./steps.js";
import { UNSCORED_WORDS } from "./summary/audit-coverage.js";
import { reviewWords } from "./summary/audit-review.js";
import { table } from "./table.js";
import { heading, percent, type Terminal, wrap } from "./terminal.js";

const MAX_NAMED_CALLS = 20;

export function renderTranscript({ transcript, events }: OpenTranscript, view: TraceView): string[] {
  const { file, part, format, model, project, findings, damaged } = transcript;
  const calls = [...new Set(findings.map(({ call }) => call))];
  const named = calls.slice(0, MAX_NAMED_CALLS).join(", ") + (calls.length > MAX_NAMED_CALLS ? ", …" : "");
  const facts = [
    [format, model, project, day(transcript)].filter(Boolean).join(", "),
    outcome(transcript) + (calls.length > 0 ? ` (at ${calls.length > 1 ? "calls" : "call"} ${named})` : ""),
    ...reviewWords(transcript),
    ...(damaged.count > 0 ? [`${plural(damaged.count, "damaged line")} could not be read.`] : []),
  ];
  return [
    heading(part === undefined ? file : `${file}, part ${part}`, view),
    ...facts.flatMap((fact) => wrap(fact, view.width)),
    "",
    ...renderSteps(events, findings, view),
  ];
}

export function renderTranscriptList(
  transcripts: readonly AuditedTranscript[],
  { colors }: Terminal,
): string[] {
  const titles = ["Part", "Model", "Date", "Outcome"].map((text) => ({ text, paint: colors.bold }));
  const rows = transcripts.map((each) => [each.part ?? "", each.model ?? "", day(each), outcome(each)]);
  return table([titles, ...rows], Number.POSITIVE_INFINITY);
}

function day({ lastTime }: AuditedTranscript): string {
  const time = new Date(lastTime ?? Number.NaN);
  return Number.isNaN(time.getTime()) ? "" : localDay(time);
}

function outcome({ score, unscored, toolCalls, findings }: AuditedTranscript): string {
  const verdict =
    unscored === undefined ? `Score ${percent(score ?? 0)}` : `Not scored (${UNSCORED_WORDS[unscored]})`;
  return `${verdict}, ${plural(toolCalls, "call")}, ${plural(findings.length, "finding")}`;
}
