import { isWord } from "../../agent/reference/code/spelling.js";
import { isCode } from "../../behavior/file-kinds.js";
import type { Change } from "./changes.js";
import { type Edit, editsOf } from "./edits.js";
import { type LooseText, type Place, squash, tokensOf } from "./loose-text.js";

/** An edit whose old and new text are both in a text. */
export interface StatedEdit extends Edit {
  /**
   * A `value` (a number, name, type or string) may be the request itself, which is fair if its place must be found.
   * The other kinds spell out what the agent was meant to work out.
   */
  kind: "value" | "typo" | "code" | "command";
}

const FILLER = "(?:an?|the|just|plain|it|be|read|say)*";
const FORWARD = new RegExp(
  `^[,;:(]?(?:to|with|into|by|for|becomes?|(?:it|which|that)?(?:should|must)|-*->|=*=>|→|⇒|⟶|➜|>|/|\\||#)${FILLER}:?$`,
);
const BACKWARD = new RegExp(`^[,(]?(?:insteadof|ratherthan|inplaceof|not|for|replaces?)${FILLER}$`);
const BRACKETS = /^[\])}>*]+(?=\s)|(?<=\s)[[({<*]+$/g;
const CUE =
  /(?:\b(?:to|with|into|be|use|write|read|say|mean|becomes?|new(?=:)|after(?=:))|[-=]>|→)(?: an?| the)?[\s:'"`‘“*]*$/i;
const LONG_WORD = /^\p{L}{4,}$/u;
const OPERATOR =
  /[=+*%!?]|&&|\|\||\s[-<>/]\s|\w\([^)]|\w\[[^\]]|\w["']?: \S|^(?:return|import|from|await|not) /;

export function statedEdits(text: LooseText, changes: readonly Change[]): StatedEdit[] {
  return changes
    .flatMap((change) => editsOf(change))
    .flatMap((edit) => {
      const kind = kindIn(text, edit);
      return kind === undefined ? [] : [{ ...edit, kind }];
    })
    .sort((a, b) => b.old.length - a.old.length);
}

/** Whether the words before a place announce it as what is wanted. */
export function isCued(text: LooseText, { start }: Place): boolean {
  return CUE.test(text.before(start));
}

function kindIn(text: LooseText, edit: Edit): StatedEdit["kind"] | undefined {
  const pairs = placesOf(text, edit);
  if (pairs.length === 0) return undefined;
  if (pairs.some(([old, next]) => isSubstitution(text, old, next))) return "command";
  const stands = (place: Place, words: string) => isDistinctive(words) || text.isQuotedAlone(place);
  const linked = pairs.some(([old, next]) => areLinked(text, old, next));
  const told = pairs.some(([, next]) => isCued(text, next) || text.isQuotedAlone(next));
  const slip = isTypo(edit, text.source);
  const areRare = [edit.old, edit.new].every((words) => LONG_WORD.test(words));
  if (slip && (linked || (told && (areRare || edit.old.length > 5)))) return "typo";
  // However the sentence joins them, they didn't both get there by chance.
  if (areRare || (slip && edit.old.length > 5)) return "value";
  // Short words, digits and operators turn up in any prose, so they count only when set apart or announced.
  const meant = pairs.some(
    ([old, next]) =>
      (stands(old, edit.old) && stands(next, edit.new)) ||
      ((stands(old, edit.old) || /^\d$/.test(edit.old)) && isCued(text, next)),
  );
  if (!linked && !meant) return undefined;
  return !isData(edit) && (isExpression(edit.old) || isExpression(edit.new)) ? "code" : "value";
}

function placesOf(text: LooseText, edit: Edit): [Place, Place][] {
  // An edit of case or quoting alone can only be told from its exact spelling.
  const exact = squash(edit.old) === squash(edit.new);
  const find = (words: string) =>
    text.find(words).filter(({ start, end }) => !exact || text.source.slice(start, end) === words);
  const olds = find(edit.old);
  const news = olds.length === 0 ? [] : find(edit.new);
  const within = (place: Place, others: Place[]) =>
    others.some(({ start, end }) => start <= place.start && place.end <= end);
  return olds
    .filter((old) => !within(old, news))
    .flatMap((old) => news.filter((next) => !within(next, olds)).map((next): [Place, Place] => [old, next]));
}

function areLinked({ source }: LooseText, old: Place, next: Place): boolean {
  const [from, to, link] = old.end <= next.start ? [old, next, FORWARD] : [next, old, BACKWARD];
  return (
    to.start - from.end < 40 && link.test(squash(source.slice(from.end, to.start).replace(BRACKETS, "")))
  );
}

function isSubstitution(text: LooseText, old: Place, next: Place): boolean {
  const delimiter = text.source.slice(old.end, next.start);
  return /^[/|#@]$/.test(delimiter) && new RegExp(`(?<![a-z])s[${delimiter}]$`).test(text.before(old.start));
}

function isDistinctive(words: string): boolean {
  if (/^[\d.,_]+$/.test(words)) return words.length > 1;
  const tokens = tokensOf(words);
  if (tokens.length === 1) return /_|\p{L}\d|\p{Ll}\p{Lu}|^\p{Lu}{3,}$|^.{9}/u.test(words);
  return tokens.length > 2 && /\w/.test(words);
}

function isExpression(words: string): boolean {
  return tokensOf(words).length > 2 && !isPlainValue(words) && OPERATOR.test(words);
}

/** A type, an address or a returned constant: what a request may ask for in so many words. */
export function isPlainValue(words: string): boolean {
  return (
    /^(?:[A-Z][a-z][\w.:]*|list|dict|set|tuple)[<[][^=(]*$|^\w+:\/\//.test(words) ||
    /^return (?:-?[\d.]+|none|null|nil|undefined|true|false|\[\]|\{\}|(["']).*\1)$/i.test(words)
  );
}

/** Within a string or a setting's value, punctuation is not code. */
function isData({ path, new: words, newLine }: Edit): boolean {
  const before = newLine.slice(0, newLine.indexOf(words));
  if (!isCode(path) && /[:=]/.test(before)) return true;
  return ['"', "'", "`"].some(
    (quote) => before.split(quote).length % 2 === 0 && !words.includes(quote) && !words.includes("{"),
  );
}

/** A slip of the fingers, and not a new name that happens to be close to the old one. */
export function isTypo(edit: Pick<Edit, "old" | "new">, request: string): boolean {
  const [old, next] = differingWord(edit.old.toLowerCase(), edit.new.toLowerCase());
  if (old === next || !/^[\p{L}_]{3,60}$/u.test(old) || !/^[\p{L}_]{3,60}$/u.test(next)) return false;
  const spare = [...next];
  const extra = [...old].filter((letter) => {
    const at = spare.indexOf(letter);
    return at < 0 || spare.splice(at, 1).length === 0;
  });
  const differences = Math.max(extra.length, spare.length);
  if (/typo|spel[lt]/i.test(request)) return differences <= (old.length > 6 ? 2 : 1);
  if (/renam/i.test(request)) return false;
  if (differences <= 1 && isWord(next) && !isWord(old)) return true;
  if (old[0] !== next[0]) return false;
  const undoubled = (word: string) => word.replace(/(.)\1/gu, "$1");
  // Short words that differ by a letter are often two real words, and another ending is another form.
  const innerSlip = differences === 1 && old.length > 6 && old.at(-1) === next.at(-1);
  return differences === 0 || innerSlip || undoubled(old) === undoubled(next);
}

/** Of two phrases that differ in one word, that word in each. */
function differingWord(old: string, next: string): [string, string] {
  const [olds, news] = [old.split(" "), next.split(" ")];
  const pairs = olds.flatMap((word, at): [string, string][] =>
    word === news[at] ? [] : [[word, news[at] ?? ""]],
  );
  return (olds.length === news.length && pairs.length === 1 && pairs[0]) || [old, next];
}
