import type { JudgeOptions } from "../behavior/judge.js";
import type { Job, ReviewBatch } from "../review/batch.js";
import type { ReviewResult } from "../review/reviewer.js";
import { shownVerdict } from "./audit-file.js";
import { dropInherited } from "./cost.js";
import { latestFirst } from "./ranking.js";
import type { AuditedTranscript, ReviewTotals } from "./result.js";
import { type Reviewable, readForReview } from "./review-reading.js";
import type { Rulebooks } from "./rulebooks.js";
import { isSound } from "./summary.js";

export interface ReviewSource {
  judging: JudgeOptions;
  books: Rulebooks;
  /** Its real path, which `file` gives only masked. Nothing if it is deleted. */
  pathOf(transcript: AuditedTranscript): string | undefined;
}

/** As many as one question holds. */
const MAX_GROUPED = 300;

/** Has the transcripts reviewed, and adds to each what was found in it. */
export async function reviewTranscripts(
  batch: ReviewBatch,
  transcripts: readonly AuditedTranscript[],
  source: ReviewSource,
): Promise<ReviewTotals> {
  const wanted = transcripts.filter(isSound);
  const jobs = (await likeliestFirst(wanted, source)).map(
    (each): Job => ({ file: each.transcript.file, session: each.session, done: (it) => apply(each, it) }),
  );
  const plan = await batch.run(jobs);
  const reviews = wanted.flatMap(({ review }) => review ?? []);
  const reviewed = reviews.filter(({ status }) => status === "reviewed").length;
  const dropped = reviews.reduce((sum, review) => sum + review.dropped, 0);
  return {
    plan,
    reviewed,
    notReviewed: wanted.length - reviewed,
    tokens: batch.tokens,
    dropped,
    repeated: [],
  };
}

/** The same, and then the corrections that were found are grouped. */
export async function reviewAudit(
  batch: ReviewBatch,
  transcripts: readonly AuditedTranscript[],
  source: ReviewSource,
): Promise<ReviewTotals> {
  const totals = await reviewTranscripts(batch, transcripts, source);
  const corrections = latestFirst(transcripts).flatMap(
    (transcript) => transcript.review?.corrections.map((it) => ({ ...it, transcript })).reverse() ?? [],
  );
  const groups = await batch.group(corrections.slice(0, MAX_GROUPED));
  if (typeof groups === "string") return { ...totals, tokens: batch.tokens, ungrouped: groups };
  const repeated = groups.map(({ says, members }) => ({
    says,
    sessions: new Set(members.map(({ transcript }) => transcript)).size,
    corrections: members.map(({ transcript: { file, part }, call, words }) => ({ file, part, call, words })),
  }));
  return { ...totals, tokens: batch.tokens, repeated };
}

/** Each starts as not reviewed, so one that can't be read again stays so. The latest wins a tie. */
async function likeliestFirst(
  wanted: readonly AuditedTranscript[],
  { judging, books, pathOf }: ReviewSource,
): Promise<Reviewable[]> {
  const files = new Map<string, AuditedTranscript[]>();
  for (const transcript of wanted) {
    const path = pathOf(transcript);
    const reason = path === undefined ? "its file has been deleted" : "its file can't be read a second time";
    const nothing = { tokens: 0, dropped: 0, items: [], claims: [], corrections: [] };
    transcript.review = { status: "not-reviewed", reason, ...nothing };
    if (path !== undefined) files.set(path, [...(files.get(path) ?? []), transcript]);
  }
  const read = new Map<AuditedTranscript, Reviewable>();
  for (const [path, own] of files) {
    const options: JudgeOptions = { ...judging, rulebook: (folder) => books.of(folder, path) };
    for (const each of await books.during(() => readForReview(path, own, options)))
      read.set(each.transcript, each);
  }
  return latestFirst(wanted)
    .flatMap((transcript) => read.get(transcript) ?? [])
    .sort((a, b) => b.likelihood - a.likelihood);
}

function apply({ transcript, amend }: Reviewable, { reviewed, notes, tokens, failure }: ReviewResult): void {
  const standing = transcript.unscored === "unread-report" ? undefined : transcript.unscored;
  Object.assign(transcript, shownVerdict(amend(reviewed), standing));
  transcript.review = {
    status: failure ? "not-reviewed" : "reviewed",
    reason: failure?.reason,
    tokens,
    ...notes,
  };
  if (transcript.inheritedCalls !== undefined) dropInherited(transcript, transcript.inheritedCalls);
}
