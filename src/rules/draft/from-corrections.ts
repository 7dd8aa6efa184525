import type { WrittenRule } from "../schema.js";
import { citedPlace } from "../sources.js";
import type { Document } from "./documents.js";
import { type Draft, freeId } from "./draft.js";

/** Something that the user has had to say more than once. */
export interface Repeated {
  says: string;
  /** Each time, in their own words. The latest is first. */
  words: readonly string[];
}

const ID_WORDS = 4;

/** One line for each, so that the line which a proposal cites names its correction. */
export function correctionsDocument(repeated: readonly Repeated[]): Document {
  return { path: "corrections", text: repeated.map(({ says }) => says).join("\n") };
}

/**
 * Gives each proposal the user's words as its source, and offers what code can't check as a rule for review.
 * `known` are the proposals that were left out because the user has such a rule already.
 */
export function settleCorrections(
  draft: Draft,
  repeated: readonly Repeated[],
  { known, existing }: { known: readonly WrittenRule[]; existing: readonly WrittenRule[] },
): void {
  if (draft.unread.length > 0) return;
  const proposed = draft.rules.splice(0);
  draft.leftOut = [];
  for (const [index, { says, words }] of repeated.entries()) {
    const isOwn = ({ source }: WrittenRule): boolean => citedPlace(String(source))?.line === index + 1;
    // The earliest words stay the same as the history grows, so a later draft knows the correction again.
    const origin = { source: `you said it ${words.length} times`, quote: words.at(-1) };
    const own = proposed.filter(isOwn);
    draft.rules.push(...own.map((rule) => ({ ...rule, ...origin })));
    if (own.length > 0 || known.some(isOwn)) continue;
    const name =
      says
        .toLowerCase()
        .match(/[a-z\d]{1,15}/g)
        ?.slice(0, ID_WORDS)
        .join("-") ?? "correction";
    draft.rules.push({
      id: freeId(name, [...existing, ...proposed, ...draft.rules]),
      says,
      review: true,
      ...origin,
    });
  }
}
