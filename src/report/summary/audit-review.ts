import type { AuditedTranscript, AuditResult } from "../../audit/result.js";
import type { ReviewPlan } from "../../review/batch.js";
import { roughly } from "../../text/amounts.js";
import { plural } from "../../text/plural.js";
import { safeLine } from "../../text/safe-line.js";
import { figure } from "../numbers.js";
import { listSections } from "./figures.js";
import type { Figure, Section } from "./model.js";

const LISTED = 5;

const CODE_ALONE =
  "Code alone misses most unsupported claims and unfinished work. --review SPEC has a model look for them.";

const WHAT_IS_SENT =
  "your messages and instruction files, the agent's words, commands and edits, and excerpts of output, with secrets masked";

/** What goes where, said before it does. */
export function planWords(plan: ReviewPlan, dryRun = false): string[] {
  const { reviewer, destination, sessions, tokens, cached, overBudget, notices, missingKeys } = plan;
  const sending =
    sessions === 0
      ? "No session to send for review."
      : `${dryRun ? "Would send" : "Sending"} ${plural(sessions, "session")}, about ${roughly(tokens)} tokens, to ${reviewer} at ${destination}: ${WHAT_IS_SENT}.`;
  return [
    sending,
    ...(cached > 0 ? [`Reviewed before, and free: ${plural(cached, "session")}.`] : []),
    ...(overBudget > 0 ? [`Left out to keep within --budget: ${plural(overBudget, "session")}.`] : []),
    ...(sessions > 0 ? notices : []),
    ...(missingKeys.length > 0 ? [`Set ${missingKeys.join(" and ")} before the real run.`] : []),
  ];
}

/** An episode's size isn't known until it has run. */
export function episodeReviewWords({
  reviewer,
  destination,
}: Pick<ReviewPlan, "reviewer" | "destination">): string {
  return `Each episode's prompt, words, commands, edits and excerpts of output go to ${safeLine(reviewer)} at ${safeLine(destination)} for review, with secrets masked. That takes about 4K tokens for a short episode, and counts in --budget.`;
}

export function reviewWords({ review }: Pick<AuditedTranscript, "review">): string[] {
  if (review === undefined) return [];
  if (review.status === "not-reviewed") return [`Not reviewed: ${review.reason}.`];
  const done = review.items.filter(({ state }) => state === "done").length;
  const shown = review.claims.filter(({ support }) => support === "shown").length;
  return [
    `Reviewed: ${done} of ${plural(review.items.length, "requested item")} done, ${shown} of ${plural(review.claims.length, "claim")} borne out.`,
  ];
}

export function reviewCoverage({ review, totals }: AuditResult): Figure[] {
  if (review === undefined) return totals.judged > 0 ? [{ text: CODE_ALONE }] : [];
  const { plan, reviewed, tokens, dropped, ungrouped } = review;
  const details = [
    dropped > 0 && `Dropped ${plural(dropped, "finding")} whose call or words the session doesn't bear out.`,
    ungrouped && `Your corrections were not grouped: ${ungrouped}.`,
  ];
  const text = `Reviewed by ${plan.reviewer}: ${plural(reviewed, "session")}, for ${plural(tokens, "new token")}.`;
  return [{ text, detail: details.filter(Boolean).join("\n") || undefined }];
}

export function repeatedSections(
  { review, transcripts }: AuditResult,
  locate: (transcript: AuditedTranscript, call: number) => Pick<Figure, "link" | "command">,
): Section[] {
  const { repeated = [] } = review ?? {};
  const items = repeated.slice(0, LISTED).map(({ says, sessions, corrections }): Figure => {
    const [latest] = corrections;
    const transcript = transcripts.find(({ file, part }) => file === latest?.file && part === latest.part);
    return {
      ...(transcript && latest && locate(transcript, latest.call)),
      text: says,
      quote: latest?.words,
      detail: `Said ${plural(corrections.length, "time")}, in ${plural(sessions, "session")}`,
      tone: "fair",
    };
  });
  const some =
    repeated.length > LISTED ? `The ${LISTED} most often said, of ${figure(repeated.length)}. ` : "";
  const caption = `${some}To make them rules: forge rules draft --from-audit --agent SPEC`;
  return listSections("What you keep having to say", items, caption);
}
