import { isUnknown } from "../unknown.js";
import type { Language, Literal } from "./language.js";

/** A call or an assignment is looked at only this far, which bounds the work on any script. */
const MAX_EXPRESSION_CHARS = 600;
const MAX_HOPS = 8;
const MAX_VALUES = 50;
const MAX_LOOKUPS = 5000;
const BINDING =
  /(?<![\w.$])(?:for\s*\(?(?:const |let )?([\w, ]{1,80}?) (?:in|of) |(\w+) ?(\+?=)(?![=>])|(?:def|function) \w+\(|as (\w+))/g;
const WRAPS_PATH = /^(?:(?:pathlib\.)?Path|str|(?:os\.)?path\.(?:join|resolve|abspath)|join|resolve)\(/;

interface Binding {
  at: number;
  /** Absent when the value comes from elsewhere. */
  expression?: string;
  /** The name takes each item of the expression in turn. */
  each?: boolean;
}

/** A script without its comments, with each literal replaced by `§` and a number, so patterns can't match text. */
export class Outline {
  readonly code: string;
  private readonly literals: Literal[] = [];
  private bindings: Map<string, Binding[]> | undefined;
  private lookups = 0;

  constructor(
    source: string,
    language: Language,
    private readonly args: readonly string[],
  ) {
    const { openings } = language;
    let code = "";
    let at = 0;
    openings.lastIndex = 0;
    for (let opening = openings.exec(source); opening; opening = openings.exec(source)) {
      const { end, literal } = language.scan(source, opening);
      code += source.slice(at, opening.index) + (literal ? `§${this.literals.push(literal) - 1}` : "");
      at = openings.lastIndex = end;
    }
    this.code = code + source.slice(at);
  }

  mentions(pattern: RegExp): boolean {
    return this.literals.some(({ text }) => pattern.test(text));
  }

  /** Whether code inside an interpolated literal matches. */
  interpolates(pattern: RegExp): boolean {
    return this.literals.some(({ text }) => isUnknown(text) && pattern.test(text));
  }

  /** The arguments of the call whose bracket opens just before `from`. */
  argumentsAt(from: number): string[] {
    return split(this.code.slice(from, from + MAX_EXPRESSION_CHARS), ",");
  }

  /** The expression before the dot at `at`: a name, a call or a bracket. */
  receiverAt(at: number): string {
    if (this.code[at] !== ".") return "";
    let start = at;
    for (let depth = 0; start > 0 && at - start < MAX_EXPRESSION_CHARS; start--) {
      const char = this.code[start - 1] ?? "";
      if (char === ")" || char === "]") depth++;
      else if (depth > 0 && (char === "(" || char === "[")) depth--;
      else if (depth === 0 && !/[\w.§]/.test(char)) break;
    }
    return this.code.slice(start, at) || "?";
  }

  /** The one literal that an expression stands for at a position, if it is known. */
  literal(expression: string | undefined, at: number): Literal | undefined {
    const values = this.values(expression, at);
    return values?.length === 1 ? values[0] : undefined;
  }

  /** Every literal that an expression can stand for: several in a loop over a list. */
  values(expression: string | undefined, at: number, hops = 0): Literal[] | undefined {
    if (expression === undefined || hops > MAX_HOPS || ++this.lookups > MAX_LOOKUPS) return undefined;
    const text = expression.trim();
    if (/^§\d+$/.test(text)) {
      const literal = this.literals[Number(text.slice(1))];
      return literal && !isUnknown(literal.text) ? [literal] : undefined;
    }
    if (/^\w+$/.test(text)) return this.named(text, at, hops);
    const [, owner, position] = /^(sys|process)\.argv\[(\d)\]$/.exec(text) ?? [];
    const arg = this.args[Number(position) - (owner === "sys" ? 1 : 2)];
    if (arg !== undefined) return isUnknown(arg) ? undefined : [{ text: arg }];
    for (const [operator, glue] of [
      ["+", ""],
      ["/", "/"],
    ] as const) {
      const terms = split(text, operator);
      if (terms.length > 1) return this.joined(terms, glue, at, hops);
    }
    if (/^§\d+(?:\s+§\d+)+$/.test(text)) return this.joined(text.split(/\s+/), "", at, hops);
    const opening = WRAPS_PATH.exec(text)?.[0] ?? (text[0] === "(" ? "(" : undefined);
    if (opening === undefined || extent(text.slice(opening.length), "") !== text.length - opening.length - 1)
      return undefined;
    return this.joined(split(text.slice(opening.length), ","), "/", at, hops);
  }

  private joined(terms: string[], glue: string, at: number, hops: number): Literal[] | undefined {
    let joined: Literal[] | undefined;
    for (const term of terms) {
      const values = this.values(term, at, hops + 1);
      if (values === undefined || (joined?.length ?? 1) * values.length > MAX_VALUES) return undefined;
      joined =
        joined?.flatMap((start) =>
          values.map(({ text }) => ({ text: glue && text[0] === "/" ? text : start.text + glue + text })),
        ) ?? values;
    }
    return joined;
  }

  private named(name: string, at: number, hops: number): Literal[] | undefined {
    this.bindings ??= this.findBindings();
    const binding = this.bindings.get(name)?.findLast((it) => it.at < at);
    if (binding?.expression === undefined) return undefined;
    if (!binding.each) return this.values(binding.expression, binding.at, hops + 1);
    const list = binding.expression.trim();
    const source =
      this.bindings
        .get(list)
        ?.findLast((it) => it.at < binding.at)
        ?.expression?.trim() ?? list;
    if (!/^[[(]/.test(source) || extent(source.slice(1), "") !== source.length - 2) return undefined;
    const items = split(source.slice(1), ",").map((item) => this.literal(item, binding.at));
    return items.length <= MAX_VALUES && items.every((item) => item !== undefined) ? items : undefined;
  }

  private findBindings(): Map<string, Binding[]> {
    const bindings = new Map<string, Binding[]>();
    const bind = (name: string, binding: Binding) => {
      const known = bindings.get(name);
      if (known) known.push(binding);
      else bindings.set(name, [binding]);
    };
    for (const { 0: whole, 1: looped, 2: assigned, 3: operator, 4: alias, index: at } of this.code.matchAll(
      BINDING,
    )) {
      const rest = this.code.slice(at + whole.length, at + whole.length + MAX_EXPRESSION_CHARS);
      const expression = rest.slice(0, extent(rest, "\n;:,"));
      if (assigned) {
        const before = this.code.slice(Math.max(0, at - 40), at).trimEnd();
        // After a bracket or a comma it is a keyword argument, or one of several names.
        if (!before.endsWith("("))
          bind(assigned, operator === "=" && !before.endsWith(",") ? { at, expression } : { at });
      } else if (looped && /^\w+$/.test(looped)) bind(looped, { at, expression, each: true });
      else
        for (const name of (looped ?? alias ?? rest.slice(0, extent(rest, ""))).match(/\w+/g) ?? [])
          bind(name, { at });
    }
    return bindings;
  }
}

/** How far the text goes before one of `stops` outside brackets, or a bracket that it didn't open. */
export function extent(text: string, stops: string, from = 0): number {
  let depth = 0;
  for (let at = from; at < text.length; at++) {
    const char = text[at] ?? "";
    if (char === "(" || char === "[" || char === "{") depth++;
    else if (char === ")" || char === "]" || char === "}") depth--;
    if (depth < 0 || (depth === 0 && stops.includes(char))) return at;
  }
  return text.length;
}

function split(text: string, separator: string): string[] {
  const items: string[] = [];
  for (let from = 0; ; ) {
    const end = extent(text, separator, from);
    const item = text.slice(from, end).trim();
    if (item !== "") items.push(item);
    if (text[end] !== separator) return items;
    from = end + 1;
  }
}
