import type { Rewrite } from "../flow.js";

/** Reads up to an unescaped delimiter. `end` is the index after it. */
export function delimited(
  text: string,
  from: number,
  delimiter: string,
): { body: string; end: number } | undefined {
  for (let at = from; at < text.length; at++) {
    if (text[at] === delimiter) return { body: text.slice(from, at), end: at + 1 };
    if (text[at] === "\\") at++;
  }
  return undefined;
}

/** A POSIX basic expression in the extended syntax, where the backslash on `(){}+?|` means the opposite. */
export function extendedSyntax(basic: string): string {
  return basic.replace(/\\[\s\S]|[(){}+?|]/g, (token) => {
    if (token.length === 1) return `\\${token}`;
    return /[(){}+?|]/.test(token) ? token.slice(1) : token;
  });
}

function unescaped(text: string): string {
  return text.replace(/\\([\s\S])/g, (_, letter: string) => ({ n: "\n", t: "\t" })[letter] ?? letter);
}

/** What a pattern matches: plain text where it has no wildcard. A dot inside a name, as in `os.path`, is none. */
export function matched(pattern: string): Pick<Rewrite, "old" | "regex"> {
  if (pattern === "") return {};
  const bare = pattern.replace(/\\[^a-zA-Z0-9<>]|\\[nt]/g, "_").replace(/(?<=[\w'"])\.(?=[a-zA-Z_])/g, "_");
  return /[\\.*+?^$()[\]{}|]/.test(bare) ? { old: pattern, regex: true } : { old: unescaped(pattern) };
}

/** A replacement that refers to what was matched is left as written, and makes the edit a regular expression's. */
export function substitution(pattern: string, replacement: string, refersBack: RegExp): Rewrite {
  const dynamic = refersBack.test(replacement.replace(/\\[^0-9g]/g, ""));
  if (dynamic) return { old: pattern || undefined, regex: true, new: replacement };
  return { ...matched(pattern), new: unescaped(replacement) };
}
