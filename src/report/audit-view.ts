import type { AuditedTranscript, AuditResult } from "../audit/result.js";
import { scoredOnly } from "../audit/summary.js";
import { localDay } from "../audit/time.js";
import { plural } from "../text/plural.js";
import { figure, intervalWords } from "./numbers.js";
import { renderSection } from "./section-view.js";
import { type AuditContext, examples, faultRates, groupTable, lessons } from "./summary/audit.js";
import { coverageSections } from "./summary/audit-coverage.js";
import { percent, type Terminal, wrap } from "./terminal.js";

export interface AuditView extends Terminal, AuditContext {
  examples: number;
}

export function renderAudit(result: AuditResult, view: AuditView): string[] {
  const { totals, transcripts, by, groups } = result;
  const sections = [
    ...(totals.scored > 0 ? [faultRates(scoredOnly(transcripts), [])] : []),
    ...(by && groups?.length ? [groupTable(groups, by)] : []),
    ...examples(result, view.examples, view),
    ...lessons(result),
    ...coverageSections(result, view.settingsFile),
  ];
  return [...renderHeadline(result, view), ...sections.flatMap((section) => renderSection(section, view))];
}

function renderHeadline({ totals, transcripts }: AuditResult, { colors, width }: Terminal): string[] {
  const { score, interval, scored, findings, toolCalls } = totals;
  if (transcripts.length === 0) return [colors.bold("No transcript to audit.")];
  const formats = new Map<string, number>();
  for (const { format } of transcripts) formats.set(format, (formats.get(format) ?? 0) + 1);
  const kinds = [...formats]
    .sort((a, b) => b[1] - a[1])
    .map(([format, count]) => (formats.size > 1 ? `${format}\u00a0${figure(count)}` : format));
  const read = `${plural(transcripts.length, "transcript")} (${kinds.join(", ")}), ${plural(toolCalls, "tool call")}${span(transcripts)}`;
  const details = wrap(read, width).map((line) => colors.dim(line.replaceAll("\u00a0", " ")));
  if (score === null)
    return [colors.bold(colors.yellow("No score: no transcript could be scored.")), ...details];

  const title = `Score ${percent(score)}`;
  const faulty = transcripts.filter((each) => each.score !== null && each.findings.length > 0).length;
  const range = interval === null ? "" : ` (95% interval ${intervalWords(interval, percent)})`;
  const where = scored > 1 ? ` in ${figure(faulty)} of ${plural(scored, "scored transcript")}` : "";
  const found = findings === 0 ? "no findings" : plural(findings, "finding") + where;
  const [first = "", ...rest] = wrap(`${title}${range}: ${found}`, width);
  return [colors.bold(title) + first.slice(title.length), ...rest, ...details];
}

function span(transcripts: readonly AuditedTranscript[]): string {
  const times = transcripts
    .flatMap(({ firstTime, lastTime }) => [Date.parse(firstTime ?? ""), Date.parse(lastTime ?? "")])
    .filter((time) => !Number.isNaN(time))
    .sort((a, b) => a - b);
  if (times.length === 0) return "";
  const [first, last] = [times[0], times.at(-1)].map((time) => localDay(new Date(time ?? 0)));
  return first === last ? `, on ${first}` : `, ${first} to ${last}`;
}
