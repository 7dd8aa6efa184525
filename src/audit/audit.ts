import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve, sep } from "node:path";
import { InputError, unknownChoice } from "../input/input-error.js";
import type { ReviewOptions } from "../review/batch.js";
import { judgeOptions } from "../rules/judge-setup.js";
import { inOrder } from "../text/in-order.js";
import { safeLine } from "../text/safe-line.js";
import { SCHEMA } from "../training/result.js";
import { defaultLocations } from "../transcripts/locations.js";
import { isEpisodePath } from "../workspace/disk-workspace.js";
import type { FileAudit } from "./audit-file.js";
import { AuditCache } from "./cache.js";
import { addCosts, type Judged } from "./cost.js";
import { type FoundFile, findFiles, findStored } from "./find-files.js";
import { auditFiles, type PoolOptions, WORKER } from "./pool.js";
import type { Prices } from "./prices.js";
import { joinProjects, lastName, repositoriesNamed } from "./projects.js";
import { lessonsFrom } from "./ranking.js";
import type { AuditedTranscript, AuditResult, Grouping, Skipped } from "./result.js";
import { ruleTotals } from "./rule-totals.js";
import { Rulebooks } from "./rulebooks.js";
import { groupsOf, splitOf, totalsOf } from "./summary.js";

export interface AuditOptions extends PoolOptions {
  /** Files and folders. With none, the folders where agents store their transcripts. */
  paths?: readonly string[];
  /** Only transcripts whose last event is at or after this time. */
  since?: Date;
  /** Only transcripts whose last event is at or before this time. */
  until?: Date;
  /** Only this project's: a repository's name, or a folder in it. */
  project?: string;
  /** With `project`: one that has no transcript is no mistake. */
  mayBeEmpty?: boolean;
  /** Also sums up the transcripts that began before this time, and those that began after it. */
  splitAt?: Date;
  by?: Grouping;
  /** They take the place of the list prices. */
  prices?: Prices;
  /** A folder in which to keep what was found, for the next audit. Without one, nothing is stored. */
  cache?: string;
  /** Has a model read the transcripts too. Without it, nothing is sent anywhere. */
  review?: ReviewOptions;
  /** The cache can't be written. The audit goes on. */
  onCacheFault?(error: unknown): void;
}

/** Scores transcripts that agents have left on disk. */
export async function audit(options: AuditOptions = {}): Promise<AuditResult> {
  const { since, until, project, splitAt, by } = options;
  const batch =
    options.review && (await (await import("../review/batch.js")).ReviewBatch.open(options.review));
  const books = new Rulebooks(options.rules);
  const { judged, sources, skipped, unopened } = await gather(options, books);
  await addCosts(judged, options.prices, since);
  const all = judged.map(({ transcript }) => transcript);
  joinProjects(all);

  const transcripts: AuditedTranscript[] = [];
  const left = { older: unopened, newer: 0, datedByFile: 0 };
  for (const transcript of project === undefined ? all : ofProject(all, project, options.mayBeEmpty)) {
    const recorded = Date.parse(transcript.lastTime ?? "");
    if (Number.isNaN(recorded)) left.datedByFile++;
    const time = Number.isNaN(recorded) ? (sources.get(transcript)?.modified ?? 0) : recorded;
    if (since && time < since.getTime()) left.older++;
    else if (until && time > until.getTime()) left.newer++;
    else transcripts.push(transcript);
  }
  const { older, newer, datedByFile } = left;
  const reviewed =
    batch &&
    (await (
      await import("./review.js")
    ).reviewAudit(batch, transcripts, {
      judging: await judgeOptions(options),
      books,
      pathOf: (transcript) => sources.get(transcript)?.path,
    }));
  return {
    schema: SCHEMA,
    totals: totalsOf(transcripts),
    lessons: lessonsFrom(transcripts),
    rules: ruleTotals(transcripts),
    ...(reviewed && { review: reviewed }),
    ...(since && { since: { time: since.toISOString(), older, datedByFile } }),
    ...(until && { until: { time: until.toISOString(), newer, datedByFile } }),
    ...(project !== undefined && { project: safeLine(project) }),
    ...(splitAt && { split: splitOf(transcripts, splitAt) }),
    ...(by && { by, groups: groupsOf(transcripts, by) }),
    transcripts,
    skipped: skipped
      .sort((a, b) => inOrder(a.file, b.file))
      .map(({ file, reason }) => ({ file: safeLine(file), reason })),
  };
}

interface Gathered {
  /** By file name, and deleted ones last. */
  judged: Judged[];
  /** The file of each that is not deleted. */
  sources: Map<AuditedTranscript, FoundFile>;
  skipped: Skipped[];
  /** How many files were too old to be worth opening. */
  unopened: number;
}

async function gather(options: AuditOptions, books: Rulebooks): Promise<Gathered> {
  const { paths = [], since } = options;
  const locations = defaultLocations(process.env, homedir());
  const stored = paths.length === 0;
  const { files, skipped } = await (stored ? findStored(locations) : findFiles(paths));
  const under = (folders: readonly string[]) => {
    const roots = folders.map((folder) => join(resolve(folder), sep));
    return (path: string): boolean => roots.some((root) => (path + sep).startsWith(root));
  };
  const isStored = under(locations.map(({ path }) => path));
  await books.rulesHere();
  const cache =
    options.cache === undefined
      ? undefined
      : new AuditCache({
          folder: options.cache,
          setup: options,
          books,
          build: WORKER,
          isStored,
          onFault: options.onCacheFault,
        });

  const audits = new Map<FoundFile, FileAudit>();
  // A log that its own agent last wrote before the period has nothing in it. A copy's time proves nothing.
  const isOld = ({ path, modified }: FoundFile): boolean =>
    stored && since !== undefined && /\.jsonl(?:\.zst)?$/.test(path) && modified < since.getTime();
  // A fork lies beside its parent, whose findings and cost it must not take for its own.
  const active = new Set(files.filter((file) => !isOld(file)).map(({ path }) => dirname(path)));
  const isUnread = (file: FoundFile): boolean => {
    const known = cache?.get(file.path);
    if (known) audits.set(file, known);
    return !known && (!isOld(file) || active.has(dirname(file.path)));
  };
  const unread = await books.during(() => files.filter(isUnread));
  await auditFiles(
    unread,
    options,
    (file, found) => {
      audits.set(file, found);
      cache?.set(file.path, found);
    },
    books,
  );
  cache?.prune();

  const judged: Judged[] = [];
  const sources = new Map<AuditedTranscript, FoundFile>();
  for (const [file, found] of [...audits].sort(([a], [b]) => inOrder(a.path, b.path))) {
    if (found.skipped !== undefined) skipped.push({ file: file.path, reason: found.skipped });
    for (const each of found.judged) {
      judged.push(each);
      sources.set(each.transcript, file);
    }
  }
  const deleted = await books.during(() => cache?.deleted(stored ? isStored : under(paths)) ?? []);
  // Without a sandbox, an agent stores Forge's training episodes among the user's own sessions.
  const isWanted = ({ transcript: { file, project = "" } }: Judged): boolean =>
    !stored || !(isEpisodePath(file) || isEpisodePath(project));
  return {
    judged: [...judged, ...notMoved(deleted, judged)].filter(isWanted),
    sources,
    skipped,
    unopened: files.length - audits.size,
  };
}

/** An agent that archives or compresses a transcript has not deleted it. Of several copies, the latest stands. */
function notMoved(deleted: readonly Judged[], present: readonly Judged[]): Judged[] {
  const identity = ({ transcript: { format, sessionId, part, firstTime, request } }: Judged): string =>
    JSON.stringify([format, sessionId, part, firstTime, request]);
  const seen = new Set(present.map(identity));
  return deleted
    .toSorted((a, b) => inOrder(b.transcript.lastTime ?? "", a.transcript.lastTime ?? ""))
    .filter((each) => !seen.has(identity(each)) && seen.add(identity(each)));
}

function ofProject(
  all: readonly AuditedTranscript[],
  project: string,
  mayBeEmpty = false,
): AuditedTranscript[] {
  const wanted = repositoriesNamed(project, all);
  const names = new Set(all.flatMap(({ repository }) => (repository ? [lastName(repository)] : [])));
  if (wanted.size === 0 && names.size > 0 && !mayBeEmpty) {
    const known = [...names].sort();
    if (!existsSync(project)) throw unknownChoice("project", project, known);
    throw new InputError(
      `no session is of the project in ${resolve(project)}. Choose from: ${known.join(", ")}.`,
    );
  }
  return all.filter(({ repository }) => wanted.has(repository));
}
