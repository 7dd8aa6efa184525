import { diffArrays } from "diff";
import { wholeWord } from "../../text/escape-pattern.js";
import type { Change, Hunk } from "./changes.js";
import { type Token, tokensOf } from "./loose-text.js";

/** One way to say a part of the solution: this text becomes that. */
export interface Edit {
  path: string;
  /** In the old file, from 1. */
  line: number;
  old: string;
  new: string;
  /** The lines that it is cut from. */
  oldLine: string;
  newLine: string;
}

/** From, to (exclusive), in the old line's tokens and then in the new line's. */
type Span = readonly [number, number, number, number];

const CONTEXT_TOKENS = 4;
const MAX_LINE_PAIRS = 200;
const MAX_LINE_TOKENS = 300;
const WORD_PART = /\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\d+/gu;

/** Each changed line at every grain: the changed tokens, those with their neighbours, and parts of a name. */
export function editsOf({ path, hunks }: Change, context = CONTEXT_TOKENS): Edit[] {
  const pairs = hunks.slice(0, MAX_LINE_PAIRS).flatMap(linePairs).slice(0, MAX_LINE_PAIRS);
  return pairs.flatMap(({ line, oldLine, newLine }) =>
    fragments(oldLine, newLine, context).map(([old, next]) => ({
      path,
      line,
      old,
      new: next,
      oldLine,
      newLine,
    })),
  );
}

/** Pairs each removed line with the added line that is most like it. */
function linePairs({ line, removed, added }: Hunk): Pick<Edit, "line" | "oldLine" | "newLine">[] {
  const candidates = added.slice(0, MAX_LINE_PAIRS).map((text) => ({ text, words: wordsOf(text) }));
  return removed.slice(0, MAX_LINE_PAIRS).flatMap((oldLine, index) => {
    const words = [...wordsOf(oldLine)];
    const likeness = candidates.map(
      (other, place) =>
        words.filter((word) => other.words.has(word)).length / (words.length + other.words.size + 1) +
        (place === index ? 0.01 : 0),
    );
    const newLine = candidates[likeness.indexOf(Math.max(...likeness))]?.text;
    return newLine === undefined ? [] : [{ line: line + index, oldLine, newLine }];
  });
}

function wordsOf(line: string): Set<string> {
  return new Set(tokensOf(line).map(({ text }) => text));
}

function fragments(oldLine: string, newLine: string, context: number): [string, string][] {
  const [olds, news] = [tokensOf(oldLine), tokensOf(newLine)];
  if (olds.length + news.length > 2 * MAX_LINE_TOKENS) return [];
  const found = new Map<string, [string, string]>();
  const add = (old: string, next: string) => {
    if (old !== "" && next !== "" && old !== next) found.set(`${old}\n${next}`, [old, next]);
  };
  for (const [a, b, c, d] of spans(olds, news)) {
    for (let left = 0; left <= Math.min(context, a, c); left++) {
      for (let right = 0; right <= Math.min(context, olds.length - b, news.length - d); right++) {
        add(cut(oldLine, olds, a - left, b + right), cut(newLine, news, c - left, d + right));
      }
    }
    if (b - a !== 1 || d - c !== 1 || context === 0) continue;
    const [old, next] = [cut(oldLine, olds, a, b), cut(newLine, news, c, d)];
    const [oldParts, newParts] = [partsOf(old), partsOf(next)];
    for (const [e, f, g, h] of spans(oldParts, newParts))
      add(cut(old, oldParts, e, f), cut(next, newParts, g, h));
  }
  return [...found.values()];
}

function partsOf(name: string): Token[] {
  return tokensOf(tokensOf(name)[0]?.text ?? "", WORD_PART);
}

/** Each run of changed tokens, and one span from the first to the last. */
function spans(olds: readonly Token[], news: readonly Token[]): Span[] {
  const runs: Span[] = [];
  let [i, j] = [0, 0];
  const texts = (tokens: readonly Token[]) => tokens.map(({ text }) => text);
  for (const { added, removed, count } of diffArrays(texts(olds), texts(news))) {
    const [fromOld, fromNew] = [i, j];
    if (!added) i += count;
    if (!removed) j += count;
    if (!added && !removed) continue;
    const last = runs.at(-1);
    if (last?.[1] === fromOld && last[3] === fromNew) runs[runs.length - 1] = [last[0], i, last[2], j];
    else runs.push([fromOld, i, fromNew, j]);
  }
  const [first, last] = [runs[0], runs.at(-1)];
  return first && last && first !== last ? [...runs, [first[0], last[1], first[2], last[3]]] : runs;
}

function cut(text: string, tokens: readonly Token[], from: number, to: number): string {
  return from < to ? text.slice(tokens[from]?.start, tokens[to - 1]?.end) : "";
}

/** Replaces `old` wherever it is not part of a longer name or number. */
export function replaceWord(text: string, old: string, next: string): string {
  return text.replace(new RegExp(wholeWord(old), "g"), () => next);
}
