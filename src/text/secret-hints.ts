import { escapePattern } from "./escape-pattern.js";
import { memo } from "./memo.js";
import type { Shape } from "./secret-shapes.js";

/** A hook masks a few short texts, and compiling a pattern for all hints would cost it a millisecond. */
const TEXTS_WORTH_A_PATTERN = 30;

/** Gives the way to pick the shapes whose hints a text holds. */
export function hinted(shapes: readonly Shape[]): (text: string) => Shape[] {
  const hintedIn = (lowerCase: string): Shape[] =>
    shapes.filter(({ hints }) => hints.some((hint) => lowerCase.includes(hint)));
  const hintedBy = memo(hintedIn);
  let anyHint: RegExp | undefined;
  let texts = 0;
  return (text) => {
    const lowerCase = text.toLowerCase();
    if (texts++ < TEXTS_WORTH_A_PATTERN) return hintedIn(lowerCase);
    anyHint ??= longestOf(shapes.flatMap(({ hints }) => hints).filter(Boolean));
    const found = new Set<string>();
    for (let match = anyHint.exec(lowerCase); match !== null; match = anyHint.exec(lowerCase)) {
      found.add(match[0]);
      anyHint.lastIndex = match.index + 1;
    }
    return hintedBy([...found].join("\n"));
  };
}

function longestOf(hints: string[]): RegExp {
  const longestFirst = hints.sort((a, b) => b.length - a.length);
  return new RegExp(longestFirst.map(escapePattern).join("|"), "g");
}
