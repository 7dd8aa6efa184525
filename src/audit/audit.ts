import { homedir } from "node:os";
import { safeLine } from "../text/safe-line.js";
import { SCHEMA } from "../training/result.js";
import { defaultLocations } from "../transcripts/locations.js";
import { type FoundFile, findFiles, findStored } from "./find-files.js";
import { auditFiles, type PoolOptions } from "./pool.js";
import { lessonsFrom } from "./ranking.js";
import type { AuditedTranscript, AuditResult, Grouping } from "./result.js";
import { groupsOf, totalsOf } from "./summary.js";

export interface AuditOptions extends PoolOptions {
  /** Files and folders. With none, the folders where agents store their transcripts. */
  paths?: readonly string[];
  /** Only transcripts whose last event is at or after this time. */
  since?: Date;
  by?: Grouping;
}

/** Scores transcripts that agents have left on disk. It only reads. */
export async function audit(options: AuditOptions = {}): Promise<AuditResult> {
  const { paths = [], since, by } = options;
  const start = since?.getTime() ?? Number.NEGATIVE_INFINITY;
  const stored = paths.length === 0;
  const { files, skipped } = await (stored
    ? findStored(defaultLocations(process.env, homedir()))
    : findFiles(paths));
  // A log that its own agent last wrote before the period has nothing in it. A copy's time proves nothing.
  const isStale = ({ path, modified }: FoundFile): boolean =>
    stored && path.endsWith(".jsonl") && modified < start;
  const fresh = files.filter((file) => !isStale(file));
  const audits = await auditFiles(fresh, options);

  const transcripts: AuditedTranscript[] = [];
  const period = { older: files.length - fresh.length, datedByFile: 0 };
  for (const [{ path, modified }, found] of [...audits].sort(([a], [b]) => inOrder(a.path, b.path))) {
    if (found.skipped !== undefined) skipped.push({ file: path, reason: found.skipped });
    for (const transcript of found.transcripts) {
      const time = Date.parse(transcript.lastTime ?? "");
      if (Number.isNaN(time)) period.datedByFile++;
      if ((Number.isNaN(time) ? modified : time) < start) period.older++;
      else transcripts.push(transcript);
    }
  }
  return {
    schema: SCHEMA,
    totals: totalsOf(transcripts),
    lessons: lessonsFrom(transcripts),
    ...(since && { since: { time: since.toISOString(), ...period } }),
    ...(by && { by, groups: groupsOf(transcripts, by) }),
    transcripts,
    skipped: skipped
      .sort((a, b) => inOrder(a.file, b.file))
      .map(({ file, reason }) => ({ file: safeLine(file), reason })),
  };
}

/** Not `localeCompare`, whose order differs between machines. */
function inOrder(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
