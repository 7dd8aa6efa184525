import { blockEnd, closing, languageOf, type Span } from "./source.js";

/** A function in blanked code. With no declared return type, `typeStart` equals `typeEnd`. */
export interface Definition {
  name: string;
  start: number;
  parameters: string;
  typeStart: number;
  typeEnd: number;
  bodyStart: number;
  bodyEnd: number;
}

const HEADS = {
  script:
    /\bfunction\*? (\w+)(?:<[^(]*>)?\(|\b(?:const|let) (\w+) = (?:async )?\(|^[ \t]+(?:(?:public|private|protected|static|async|get) )*(?!if|for|while|switch|return|catch)(\w+)\(/gm,
  python: /\bdef (\w+)\(/g,
  rust: /\bfn (\w+)(?:<[^(]*>)?\(/g,
};

/** What follows the parameters: the arrow or colon, the type, and the start of the body. */
const TAILS = {
  script: /(?:(: *)([^{=;\n]+?|\{[^}\n]*\}(?:\[\])?))? *(\{|=> *\{?)/y,
  python: /(?:( *-> *)([^:\n]+))?(:)/y,
  rust: /(?:(\s*-> *)([^{;]+?))?\s*(?:where[^{;]*)?(\{)/y,
};

export function functionsIn(path: string, code: string): Definition[] {
  const language = languageOf(path);
  if (language === undefined) return [];
  return [...code.matchAll(HEADS[language])].flatMap((head) => {
    const open = head.index + head[0].length - 1;
    const close = closing(code, open);
    TAILS[language].lastIndex = close + 1;
    const [tail, arrow = "", type = "", opener = ""] = TAILS[language].exec(code) ?? [];
    if (tail === undefined) return [];
    const typeStart = close + 1 + arrow.length;
    const bodyStart = close + 1 + tail.length;
    const bodyEnd = opener.endsWith("{") ? closing(code, bodyStart - 1) : blockEnd(code, close);
    const name = head[1] ?? head[2] ?? head[3] ?? "";
    const parameters = code.slice(open + 1, close);
    return [
      {
        name,
        start: head.index,
        parameters,
        typeStart,
        typeEnd: typeStart + type.length,
        bodyStart,
        bodyEnd,
      },
    ];
  });
}

/** The expressions that a function returns: after `return`, and a Rust body's last. */
export function returnedBy(path: string, code: string, { bodyStart, bodyEnd }: Definition): Span[] {
  const spans = [...code.slice(bodyStart, bodyEnd).matchAll(/\breturn /g)].map(({ index }) => {
    const start = bodyStart + index + "return ".length;
    return { start, end: expressionEnd(code, start, path.endsWith(".rs") ? ";," : ";\n") };
  });
  const isExpression = languageOf(path) === "script" && code[bodyStart - 1] !== "{";
  if (!isExpression && !path.endsWith(".rs")) return spans;
  let start = bodyStart;
  for (let at = bodyStart; at < bodyEnd && !isExpression; at++) {
    if ("([{".includes(code.charAt(at))) at = closing(code, at);
    const endsStatement =
      code[at] === ";" || (code[at] === "}" && /^\s*\n\s*[^\s.?]/.test(code.slice(at + 1, bodyEnd)));
    if (endsStatement) start = at + 1;
  }
  return [...spans, ...trimmed(code, start, bodyEnd)];
}

/** The span without the white space at its ends, or none if it holds nothing else. */
function trimmed(code: string, start: number, end: number): Span[] {
  const text = code.slice(start, end);
  return text.trim() === "" ? [] : [{ start: start + text.search(/\S/), end: start + text.trimEnd().length }];
}

/** The first of `stops` outside brackets, or the bracket that closes the enclosing pair. */
export function expressionEnd(code: string, start: number, stops: string): number {
  for (let at = start; at < code.length; at++) {
    const char = code.charAt(at);
    if ("([{".includes(char)) at = closing(code, at);
    else if (stops.includes(char) || ")]}".includes(char)) return at;
  }
  return code.length;
}

/** The comma-separated items between the bracket at `open` and its mate, trimmed. */
export function itemsIn(code: string, open: number): Span[] {
  const close = closing(code, open);
  const items: Span[] = [];
  for (let at = open + 1; at < close; ) {
    const end = expressionEnd(code, at, ",");
    items.push(...trimmed(code, at, end));
    at = end + 1;
  }
  return items;
}
