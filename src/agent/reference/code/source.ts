import { escapePattern, wholeWord } from "../../../text/escape-pattern.js";
import { memo } from "../../../text/memo.js";

/** `script` is TypeScript and JavaScript. */
export type Language = "script" | "python" | "rust";

export function languageOf(path: string): Language | undefined {
  if (path.endsWith(".py")) return "python";
  if (path.endsWith(".rs")) return "rust";
  return /\.[cm]?[jt]sx?$/.test(path) ? "script" : undefined;
}

export function isSource(path: string): boolean {
  return languageOf(path) !== undefined;
}

export function isTest(path: string): boolean {
  return /(?:^|\/)(?:tests?|__tests__)\/|(?:^|\/)test_|[._](?:test|spec)\.\w+$/.test(path);
}

export const whole = memo(wholeWord);

/** Compiled once. Use it only with `search`, `match`, `matchAll` and `replace`, which keep no position. */
export const everyMatch: (pattern: string) => RegExp = memo((pattern) => new RegExp(pattern, "gm"));

export function has(text: string, pattern: string): boolean {
  return text.search(everyMatch(pattern)) !== -1;
}

export function firstMatch(text: string, pattern: string): RegExpExecArray | undefined {
  return text.matchAll(everyMatch(pattern)).next().value;
}

const DEFINERS = "function|class|interface|type|enum|const|let|var|def|fn|struct|trait|static";

export function definitionSearch(name: string): string {
  return `\\b(?:${DEFINERS}) ${whole(name)}|^${escapePattern(name)} ?[:=]`;
}

const QUOTED = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const SLASH_COMMENT = String.raw`//.*|/\*[^]*?\*/`;
const PROSE: Record<Language, RegExp> = {
  script: new RegExp(`${SLASH_COMMENT}|${QUOTED}|\`(?:\\\\.|[^\`\\\\])*\``, "g"),
  python: new RegExp(`#.*|"""[^]*?"""|'''[^]*?'''|${QUOTED}`, "g"),
  rust: new RegExp(String.raw`${SLASH_COMMENT}|"(?:\\[^]|[^"\\])*"|'(?:\\.|[^'\\])'`, "g"),
};

function blanker(language: Language): (text: string) => string {
  const blank = (text: string): string => text.replace(/[^\n]/g, " ");
  return memo(
    (text) =>
      text.replace(PROSE[language], (found, at: number) => {
        if (/^[/#]/.test(found)) return blank(found);
        const inside = found.slice(1, -1);
        const interpolates =
          found[0] === "`" || language === "rust" || (language === "python" && text[at - 1] === "f");
        const kept = interpolates
          ? inside.replace(/(\{[^{}]*\})|[^\n]/g, (_, code?: string) => code ?? " ")
          : blank(inside);
        return `${found[0]}${kept}${found.at(-1)}`;
      }),
    1000,
  );
}

const BLANKERS = { script: blanker("script"), python: blanker("python"), rust: blanker("rust") };

/** The text with comments and the insides of strings blanked, so that every offset still holds. */
export function codeOf(path: string, text: string): string {
  return BLANKERS[languageOf(path) ?? "python"](text);
}

/** The offset of the bracket that closes the one at `open`, in blanked code. */
export function closing(code: string, open: number): number {
  let depth = 0;
  for (let at = open; at < code.length; at++) {
    const char = code.charAt(at);
    if ("([{".includes(char)) depth++;
    else if (")]}".includes(char) && --depth === 0) return at;
  }
  return code.length;
}

/** Where the indented block under the line at `header` ends. */
export function blockEnd(text: string, header: number): number {
  const depth = indentAt(text, header).length;
  let end = lineEnd(text, header);
  for (let at = end; at < text.length; ) {
    const next = lineEnd(text, at + 1);
    const first = text.slice(at + 1, next).search(/\S/);
    if (first !== -1 && first <= depth) break;
    if (first !== -1) end = next;
    at = next;
  }
  return end;
}

export function lineStart(text: string, at: number): number {
  return at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1;
}

export function lineEnd(text: string, at: number): number {
  const end = text.indexOf("\n", at);
  return end === -1 ? text.length : end;
}

export function indentAt(text: string, at: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, at), lineEnd(text, at)))?.[0] ?? "";
}

export interface Span {
  start: number;
  end: number;
}

export interface Splice extends Span {
  text: string;
}

export function insertion(at: number, text: string): Splice {
  return { start: at, end: at, text };
}

/** Puts `text` in the place of `old`, which stands at `start`. */
export function overwriting(start: number, old: string, text: string): Splice {
  return { start, end: start + old.length, text };
}

/** Applies splices whose offsets all refer to `text`. Of two that overlap, the earlier holds. */
export function spliced(text: string, splices: readonly Splice[]): string {
  let result = "";
  let at = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start)) {
    if (splice.start < at) continue;
    result += text.slice(at, splice.start) + splice.text;
    at = splice.end;
  }
  return result + text.slice(at);
}
