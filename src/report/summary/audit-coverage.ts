import type { AuditResult, Skipped, Totals, Unscored } from "../../audit/result.js";
import { unreviewed } from "../../audit/summary.js";
import { localTime } from "../../audit/time.js";
import { MAPPED_EFFECTS } from "../../input/tool-mapping.js";
import { plural } from "../../text/plural.js";
import { figure } from "../numbers.js";
import { percent } from "../terminal.js";
import { reviewCoverage } from "./audit-review.js";
import { groupBy, listSections } from "./figures.js";
import type { Figure, Section } from "./model.js";

export const UNSCORED_WORDS: Readonly<Record<Unscored, string>> = {
  "no-tool-calls": "no tool calls",
  "not-understood": "most calls not understood",
  "no-results": "its format records no results, so no failure can show",
  "unread-report": "a report in a language that Forge can't read",
  "lost-report": "its work ends at a damaged line, which may have held the report",
  deleted: "deleted since an earlier Forge or other rules judged it, so only its cost and corrections count",
};
const MAX_TOOLS = 8;
const MAX_FILES = 5;

/** What the audit could not see, so that a quiet report is not taken for a clean bill. */
export function coverageSections(result: AuditResult, settingsFile: string): Section[] {
  const { totals, transcripts, skipped } = result;
  const { understoodCalls, toolCalls, coverage, damagedLines } = totals;
  const understood = `Understood ${percent(coverage ?? 0)} of calls (${figure(understoodCalls)} of ${figure(toolCalls)}).`;
  const unscored = transcripts.flatMap(({ file, unscored }) =>
    unscored ? [{ file, reason: UNSCORED_WORDS[unscored] }] : [],
  );
  const damaged = transcripts.flatMap(({ file, damaged: { count, lines } }) => {
    const reason =
      count === 1 ? `line ${lines[0]}` : `lines ${lines.join(", ")}${count > lines.length ? ", …" : ""}`;
    return count > 0 ? [{ file, reason }] : [];
  });
  const deleted = transcripts.filter((each) => each.deleted).length;
  const items = [
    ...(coverage === null ? [] : [{ text: understood }]),
    ...unknownTools(totals, settingsFile),
    ...reviewCoverage(result),
    ...withReasons(
      `Not reviewed: ${plural(result.review?.notReviewed ?? 0, "session")}`,
      unreviewed(transcripts),
    ),
    ...withReasons(`Not scored: ${plural(unscored.length, "session")}`, unscored),
    ...period(result),
    ...(deleted > 0
      ? [{ text: `From the cache: ${plural(deleted, "session")} that an agent has deleted.` }]
      : []),
    ...withReasons(`Damaged: ${plural(damagedLines, "line")} could not be read`, damaged),
    ...withReasons(`Skipped: ${plural(skipped.length, "file")}`, skipped),
  ];
  return listSections("Coverage", items);
}

function unknownTools(totals: Totals, settingsFile: string): Figure[] {
  const tools = Object.entries(totals.unknownTools).sort((a, b) => b[1] - a[1]);
  const [busiest] = tools;
  if (busiest === undefined) return [];
  const named = tools.slice(0, MAX_TOOLS).map(([tool, calls]) => `${tool || '""'} (${figure(calls)})`);
  if (tools.length > MAX_TOOLS) named.push(`and ${figure(tools.length - MAX_TOOLS)} more`);
  return [
    {
      text: `Unknown tools: ${named.join(", ")}.`,
      detail: `To have one judged, say what it does in ${settingsFile}. EFFECT is one of ${MAPPED_EFFECTS.join(", ")} (it leaves the project alone).`,
      command: `{ "tools": { ${JSON.stringify(busiest[0])}: "EFFECT" } }`,
    },
  ];
}

function period({ since, until }: AuditResult): Figure[] {
  const parts = [
    since && `${plural(since.older, "session")} from before ${localTime(since.time)}`,
    until && `${plural(until.newer, "session")} from after ${localTime(until.time)}`,
  ].filter(Boolean);
  const undated = (since ?? until)?.datedByFile;
  const detail = undated
    ? `${plural(undated, "session")} with no time went by the file's modification time.`
    : undefined;
  return parts.length > 0 ? [{ text: `Left out: ${parts.join(", and ")}.`, detail }] : [];
}

/** Each file with its reason or, when they are many, each reason with its count. */
function withReasons(title: string, files: readonly Skipped[]): Figure[] {
  if (files.length === 0) return [];
  if (files.length <= MAX_FILES)
    return [{ text: title, detail: files.map(({ file, reason }) => `${file}: ${reason}`).join("\n") }];
  const kindOf = ({ reason }: Skipped): string =>
    reason
      .replace(/ at line \d+$/, "")
      .replace(/^line \d+/, "a line")
      .replace(/^lines [\d, …]+$/, "several lines");
  const reasons = [...groupBy(files, kindOf)].sort((a, b) => b[1].length - a[1].length);
  const lines = reasons
    .slice(0, MAX_TOOLS)
    .map(([reason, { length }]) => `${figure(length).padStart(figure(files.length).length)} × ${reason}`);
  if (reasons.length > MAX_TOOLS) lines.push(`… and ${plural(reasons.length - MAX_TOOLS, "more reason")}`);
  return [{ text: `${title}, which --json names`, detail: lines.join("\n") }];
}
