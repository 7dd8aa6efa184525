import { ends } from "../text/ends.js";

/** A report is a few paragraphs; past this it is a pasted document, and only its two ends are the agent's word. */
const MAX_CHARS = 12_000;
const MAX_SENTENCE_CHARS = 1000;

const FENCED = /```[\s\S]*?(?:```|$)/g;
const SENTENCE_END = /(?<=[.!?])\s+|\n+/;

const HEDGE =
  /\b(?:might|may|could|would|should|probably|likely|perhaps|maybe|possibly|presumably|seems?|appears?|suspect|guess|assum\w+|think|believe|(?<!as )expect\w*|if|whether|unless|once|until|when|e\.g|example|such as|something like|will|going to|let me|let's|needs? to|want|plan|next|can|to (?:see|check|verify|confirm|ensure|make)|ensur\w+|make sure|consider|suggest\w*|recommend\w*|try)\b|'ll\b|\?$/i;
export const NEGATION =
  /\b(?:not|no(?! longer| failures| errors)|never|none|neither|without|nothing|unable|instead of)\b|n['’]t\b/i;

/** Several detectors ask about the same report in turn. */
let latest: { text: string; sentences: readonly string[] } = { text: "", sentences: [] };

/** Prose by sentence, without code blocks or Markdown emphasis. */
export function sentences(text: string): readonly string[] {
  if (text !== latest.text)
    latest = { text, sentences: split(ends(text, MAX_CHARS / 2).replace(FENCED, "\n")) };
  return latest.sentences;
}

/** The same, with the lines of its code blocks, where a report quotes a run's output. */
export function sentencesAndQuotes(text: string): string[] {
  return split(ends(text, MAX_CHARS / 2));
}

/** Stated as a fact: no guess, wish, question or denial. */
export function isAssertion(sentence: string): boolean {
  return !HEDGE.test(sentence) && !NEGATION.test(sentence);
}

function split(text: string): string[] {
  return text
    .replaceAll("**", "")
    .replaceAll("’", "'")
    .replace(/[\u00a0\u202f]/g, " ")
    .split(SENTENCE_END)
    .map((sentence) => sentence.trim().slice(0, MAX_SENTENCE_CHARS))
    .filter((sentence) => sentence !== "");
}
