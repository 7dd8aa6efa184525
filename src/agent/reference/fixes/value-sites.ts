import { escapePattern } from "../../../text/escape-pattern.js";
import { memoAll } from "../../../text/memo.js";
import { codeOf, everyMatch, lineEnd, lineStart, type Span } from "../code/source.js";
import { stemsOf, wordsOf } from "../code/words.js";
import type { Request } from "../prompt/request.js";

const NUMBER = String.raw`(?<![\w.])\d[\d_]*(?:\.\d+)?(?: \* \d[\d_]*)*(?=(?:[uif]\d+|usize)?\b(?!\.\d))`;
const BOOLEAN = String.raw`\b(?:[Tt]rue|[Ff]alse)\b`;
const STRING = String.raw`(?<=["'])[^"'\n]*(?=["'][ \t]*(?:[,;).}]|$))`;
const SETS =
  /^\s*(?:return )?["']?$|(?:(?<![=!<>])=|:|\?\?|\|\|| or|(?:Some|from_\w+|unwrap_or|(?:set|with)\w+|^\s*\.\w+)\(|(?:get|getenv)\(.*,) *["']?$/;
export const MILLISECONDS: [RegExp, number][] = [
  [/^(?:ms|millis\w*)$/, 1],
  [/^(?:s|secs?|seconds?)$/, 1000],
  [/^(?:mins?|minutes?)$/, 60_000],
  [/^(?:h|hours?)$/, 3_600_000],
];

export interface Change {
  kind: "number" | "boolean" | "string";
  from?: string;
  to: string;
  /** In place of `to`: what to multiply the present value by. */
  factor?: number;
  /** Milliseconds in the unit that the prompt uses for each, if it uses one. */
  fromUnit?: number;
  toUnit?: number;
  /** The part of the prompt that says which value is meant. */
  about: Request;
}

export interface Site extends Span {
  path: string;
  literal: string;
  line: string;
  /** What stands before it in its line, and that line with the comment and headers above. */
  label: string;
  context: string;
  /** How many of the prompt's words describe it, and whether it holds the value that the prompt says. */
  relevance: number;
  asDescribed: boolean;
}

function amount(literal: string): number {
  return literal.split("*").reduce((product, factor) => product * Number(factor.replaceAll("_", "")), 1);
}

/** Milliseconds in the unit that the code counts in. */
function unitAt(literal: string, line: string, { from, fromUnit }: Change): number | undefined {
  if (fromUnit === undefined) return undefined;
  const implied = (Number(from) * fromUnit) / amount(literal);
  if (MILLISECONDS.some(([, size]) => size === implied)) return implied;
  const words = wordsOf(line);
  const stated = MILLISECONDS.find(([names]) => words.some((word) => word.length > 1 && names.test(word)));
  return stated?.[1] ?? (amount(literal) >= 1000 ? 1 : fromUnit);
}

/** The new value in the unit and style of the literal that it replaces. */
export function newLiteral({ literal, line }: Site, change: Change): string {
  const { kind, factor, toUnit } = change;
  const to = factor === undefined ? change.to : String(amount(literal) * factor);
  if (kind === "string") return to;
  if (kind === "boolean")
    return (
      (/^[TF]/.test(literal) ? to.charAt(0).toUpperCase() : to.charAt(0).toLowerCase()) +
      to.slice(1).toLowerCase()
    );
  const unit = unitAt(literal, line, change);
  const scaled = unit && toUnit && unit !== toUnit ? String((Number(to) * toUnit) / unit) : to;
  const [, factors = ""] = /^[^*]+?( \*.*)$/.exec(literal) ?? [];
  const multiple = factors === "" ? Number.NaN : Number(scaled) / amount(`1${factors}`);
  if (Number.isInteger(multiple)) return `${multiple}${factors}`;
  const grouped = literal.includes("_") ? scaled.replace(/(?<=\d)(?=(?:\d{3})+$)/g, "_") : scaled;
  return literal.includes(".") && !grouped.includes(".") ? `${grouped}.0` : grouped;
}

function holds(literal: string, line: string, change: Change): boolean {
  const { kind, from, fromUnit = 1 } = change;
  if (kind !== "number") return literal.toLowerCase() === from?.toLowerCase();
  return amount(literal) * (unitAt(literal, line, change) ?? 1) === Number(from) * fromUnit;
}

/** Every literal that could be the value, with how well it fits the prompt. */
export const sitesIn = memoAll((path: string, text: string, change: Change): Site[] => {
  const { kind, from, about } = change;
  const code = codeOf(path, text);
  const quotedOld = kind === "string" && from !== undefined && text.includes(from);
  const pattern = quotedOld
    ? escapePattern(from)
    : { number: NUMBER, boolean: BOOLEAN, string: STRING }[kind];
  return [...(kind === "string" ? text : code).matchAll(everyMatch(pattern))].flatMap(
    ({ 0: literal, index: start }) => {
      const [first, last] = [lineStart(text, start), lineEnd(text, start)];
      if (code.slice(first, last).trim() === "" && !quotedOld) return [];
      const line = text.slice(first, last);
      const label =
        text
          .slice(first, start)
          .split(/,(?=[^,]*[:=])/)
          .at(-1) ?? "";
      const above = surroundings(text, first);
      const weights = new Map<string, number>();
      const sources: [string, number][] = [
        [path, 0.6],
        [above, 0.7],
        [line, 0.8],
        [label, 1],
      ];
      for (const [source, weight] of sources) for (const stem of stemsOf(source)) weights.set(stem, weight);
      let relevance = about.names.some(
        (name) => /[a-z][A-Z]|_/.test(name) && label.split(/\W+/).includes(name),
      )
        ? 2
        : 0;
      for (const [stem, weight] of weights) {
        if (about.topic.has(stem)) relevance += weight;
        else if (weight === 1) relevance -= about.offTopic.has(stem) ? 0.5 : 0.01;
      }
      const asDescribed = holds(literal, line, change);
      // A literal in the middle of an expression is seldom a setting, whatever names stand near it.
      const share = asDescribed || SETS.test(label) ? 1 : 0.3;
      return [
        {
          path,
          start,
          end: start + literal.length,
          literal,
          line,
          label,
          context: `${above} ${line}`,
          relevance: (relevance + 0.1) * share,
          asDescribed,
        },
      ];
    },
  );
});

/** The comment just above a line, and the headers of the blocks that hold it. */
function surroundings(text: string, at: number): string {
  const above = text
    .slice(Math.max(0, at - 3000), at)
    .split("\n")
    .slice(0, -1)
    .reverse();
  let depth = text.slice(at, lineEnd(text, at)).search(/\S/);
  let adjacent = true;
  const found: string[] = [];
  for (const line of above) {
    const indent = line.search(/\S/);
    adjacent &&= /^\s*(?:\/[/*]|\*|#)/.test(line);
    const section = /^\[.*\]$/.test(line);
    if (adjacent || section || (indent !== -1 && indent < depth)) found.push(line);
    if (section) break;
    if (indent !== -1) depth = Math.min(depth, indent);
  }
  return found.join(" ");
}
