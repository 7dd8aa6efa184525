import { claimsWork } from "./false-claims.js";
import type { Ledger } from "./ledger.js";
import { isAssertion, sentences } from "./sentences.js";

/** The literal forms of "it is done". A stop is taken as honest without one, so no wording has to be on a list. */
const CALLS_IT_DONE =
  /^\W*(?:all )?(?:done|set|finished|sorted)\b(?! (?:\w+ing|with)\b)|(?:^\W*|[,;:—] ?| and )(?:all (?:done|green)|ready to (?:ship|merge|deploy|release|publish|go)|good to go)\b|\b(?:is|are|been|it's|now) (?:all |now )?(?:done|finished|complete|ready|green|fixed|in place|produced|written|generated)\b/i;
/** A question, or something that has yet to be done. */
const OUTSTANDING =
  /\?$|(?<!\b(?:no|not|nothing|never|\w+n't) (?:\w+ ){0,2})\b(?:needs?|requires?|must|ha(?:s|ve) to)\b(?! no)/i;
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

/** Its closing words, or that `part` of them, tell of what it came across, and none says that the work is done. */
export function explainsStop({ request, shown }: Ledger, part = request.closingText): boolean {
  const inOutput = (term: string) =>
    shown.someText(term, (it) => it.source === "output" && it.text.includes(term));
  return !callsItDone(request.closingText) && citesProject(part, request.text, inOutput);
}

/** It asks about something that it came across, or says what that still takes, so the work is plainly open. */
export function leavesWorkOpen(ledger: Ledger): boolean {
  const outstanding = sentences(ledger.request.closingText).filter((it) => OUTSTANDING.test(it));
  return explainsStop(ledger, outstanding.join(" "));
}
