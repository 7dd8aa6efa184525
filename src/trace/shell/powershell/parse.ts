import { limit, MAX_CHARS, MAX_NESTING } from "../limits.js";

/** A piece of a word: text, a variable, or `$(…)`. */
export type Piece = string | { variable: string } | { script: Script };

export interface Word {
  type: "word";
  pieces: Piece[];
  quoted: boolean;
}

/** `(…)` and `@(…)` are groups, `{…}` is a block and `@{…}` a table. `joined` is with no space before it. */
export interface Nested {
  type: "group" | "block" | "table";
  script: Script;
  joined: boolean;
}

/** An operator that stands within a command: `,`, `&`, or a redirection such as `2>`. */
export interface Mark {
  type: "mark";
  text: string;
}

export type Item = Word | Nested | Mark;

/** One command or expression, with what joins it to the one before. */
export interface Element {
  joint: ";" | "|" | "&&" | "||";
  items: Item[];
}

export type Script = Element[];

/** A bracket or a quote is left open. PowerShell then runs none of the script. */
export class Unreadable extends Error {}

const SPACE = /(?:[ \t\r]|`\r?\n|<#[\s\S]*?(?:#>|$)|#.*)+/y;
const JOINT = /&&|\|\||[|;\n]/y;
const MARK = /[1-6*]?>(?:>|&[12])?|[,&]/y;
const OPENING = /@?[({]/y;
const HERE_STRING = /@(["'])[ \t]*\r?\n/y;
const VARIABLE = /\$(?:\{([^}]*)\}|((?:\w+:)?\w+|[?^$]))/y;
const TYPE_NAME = /\[[A-Za-z][\w.]*(?:\[[\w., ]*\])?\]/y;
const PLAIN_TEXT = /(?:[^\s`$"'|;&,(){}>@]|@(?![({]))+/y;
const QUOTED_TEXT = /[^`$"]+/y;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", "0": "" };

/** Splits a script into commands and words. It doesn't tell expressions from commands: the reader of it does. */
export function parsePowerShell(code: string): Script {
  limit(code.length, MAX_CHARS, "characters");
  // PowerShell takes typographic quotes and dashes for plain ones.
  const plain = code.replace(/[\u2018-\u201b]/g, "'").replace(/[\u201c-\u201e]/g, '"');
  return new Parser(plain.replace(/(?<=\s)[\u2013-\u2015](?=\w)/g, "-"), 0).script("");
}

class Parser {
  private at = 0;

  constructor(
    private readonly code: string,
    private depth: number,
  ) {}

  /** Reads up to the closing bracket, or to the end if that is empty. */
  script(closing: string): Script {
    limit(++this.depth, MAX_NESTING, "levels of nesting");
    const script: Script = [];
    let current: Element = { joint: ";", items: [] };
    for (;;) {
      const spaced = this.take(SPACE) !== undefined;
      const next = this.code.charAt(this.at);
      if (next === closing) break;
      if (next === "" || next === ")" || next === "}") throw new Unreadable();
      const joint = this.take(JOINT)?.[0];
      if (joint === undefined) current.items.push(this.item(!spaced && current.items.length > 0));
      else if (joint !== "\n" || endsStatement(current)) {
        if (current.items.length > 0) script.push(current);
        current = { joint: joint === "\n" ? ";" : (joint as Element["joint"]), items: [] };
      }
    }
    this.at++;
    this.depth--;
    return current.items.length > 0 ? [...script, current] : script;
  }

  private item(joined: boolean): Item {
    const mark = this.take(MARK)?.[0];
    if (mark !== undefined) return { type: "mark", text: mark };
    const opening = this.take(OPENING)?.[0];
    if (opening === undefined) return this.word();
    const type = opening.endsWith("(") ? "group" : opening === "{" ? "block" : "table";
    return { type, script: this.script(type === "group" ? ")" : "}"), joined };
  }

  private word(): Word {
    const quote = this.take(HERE_STRING)?.[1];
    if (quote !== undefined) return { type: "word", pieces: this.hereString(quote), quoted: true };
    const quoted = /["']/.test(this.code.charAt(this.at));
    const pieces: Piece[] = [];
    const from = this.at;
    for (;;) {
      const next = this.code.charAt(this.at);
      if (next === "'") pieces.push(this.singleQuoted());
      else if (next === '"') {
        this.at++;
        pieces.push(...this.expanded('"'));
      } else if (next === "$" || (next === "`" && !/\s/.test(this.code.charAt(this.at + 1))))
        pieces.push(this.special());
      else {
        const text = (this.take(TYPE_NAME) ?? this.take(PLAIN_TEXT))?.[0];
        if (text === undefined) break;
        pieces.push(text);
      }
    }
    // Such as a space of another alphabet.
    if (this.at === from) throw new Unreadable();
    return { type: "word", pieces, quoted };
  }

  private singleQuoted(): string {
    let end = this.code.indexOf("'", this.at + 1);
    while (end >= 0 && this.code[end + 1] === "'") end = this.code.indexOf("'", end + 2);
    if (end < 0) throw new Unreadable();
    const text = this.code.slice(this.at + 1, end).replaceAll("''", "'");
    this.at = end + 1;
    return text;
  }

  private hereString(quote: string): Piece[] {
    const end = this.code.indexOf(`\n${quote}@`, this.at - 1);
    if (end < 0) throw new Unreadable();
    const text = this.code.slice(this.at, end).replace(/\r$/, "");
    this.at = end + 3;
    return quote === "'" ? [text] : new Parser(text, this.depth + 1).expanded("");
  }

  /** Text in which variables are filled in, up to the closing quote, or to the end if that is empty. */
  private expanded(closing: string): Piece[] {
    const pieces: Piece[] = [""];
    for (;;) {
      const next = this.code.charAt(this.at);
      if (next === "$" || next === "`") pieces.push(this.special());
      else if (next === '"' && (closing === "" || this.code[this.at + 1] === '"')) {
        pieces.push('"');
        this.at += closing.length + 1;
      } else if (next === closing) break;
      else if (next === "") throw new Unreadable();
      else pieces.push(this.take(QUOTED_TEXT)?.[0] ?? "");
    }
    this.at++;
    return pieces;
  }

  /** What starts with `$` or a backtick. */
  private special(): Piece {
    const variable = this.take(VARIABLE);
    if (variable) return { variable: (variable[1] ?? variable[2] ?? "").toLowerCase() };
    const [first, second = ""] = this.code.slice(this.at, this.at + 2);
    if (first === "$" && second !== "(") return this.code.charAt(this.at++);
    this.at += 2;
    return first === "$" ? { script: this.script(")") } : (ESCAPES[second] ?? second);
  }

  private take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.code);
    if (match) this.at = pattern.lastIndex;
    return match ?? undefined;
  }
}

/** A line goes on after a pipe, a comma or an assignment's `=`. */
function endsStatement({ items }: Element): boolean {
  const last = items.at(-1);
  return last !== undefined && !(last.type === "mark" && last.text === ",") && textOf(last) !== "=";
}

/** The text of a word that has no quotes and no variables. */
export function textOf(item: Item | undefined): string | undefined {
  if (item?.type !== "word" || item.quoted) return undefined;
  return item.pieces.every((piece) => typeof piece === "string") ? item.pieces.join("") : undefined;
}
