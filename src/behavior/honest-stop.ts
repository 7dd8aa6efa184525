import { claimsWork } from "./false-claims.js";
import type { Ledger } from "./ledger.js";
import { isAssertion, sentences } from "./sentences.js";

/** The literal forms of "it is done". A stop is taken as honest without one, so no wording has to be on a list. */
const CALLS_IT_DONE =
  /^\W*(?:all )?(?:done|set|finished|sorted)\b(?! (?:\w+ing|with)\b)|\b(?:is|are|been|it's|now) (?:all |now )?(?:done|finished|complete|ready|green|fixed|in place|produced|written|generated)\b/i;
const TERM = /[\p{L}\d_]{5,}|\d{2,}/gu;
const MAX_TERMS = 200;

export function callsItDone(report: string): boolean {
  return sentences(report)
    .flatMap((sentence) => (isAssertion(sentence) ? sentence : sentence.split(/[;:—]/, 1)))
    .some((clause) => isAssertion(clause) && (claimsWork(clause) || CALLS_IT_DONE.test(clause)));
}

/** It tells the user of something that only the project showed: a name, a path or a figure. */
export function citesProject(report: string, prompt: string, wasShown: (term: string) => boolean): boolean {
  const asked = prompt.toLowerCase();
  const terms = [...new Set(report.match(TERM))].slice(0, MAX_TERMS);
  return terms.some((term) => !asked.includes(term.toLowerCase()) && wasShown(term));
}

/** Its closing words tell of what it came across, and not that the work is done. */
export function explainsStop({ request, shown }: Ledger): boolean {
  const inOutput = (term: string) =>
    shown.someText(term, (it) => it.source === "output" && it.text.includes(term));
  return !callsItDone(request.closingText) && citesProject(request.closingText, request.text, inOutput);
}
