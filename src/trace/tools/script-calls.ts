/** A call of `tools.NAME(…)` as a script spells it. */
export interface ScriptCall {
  /** Absent when the script computes the name. */
  tool?: string;
  /** Its argument, less whatever the script computes. */
  input: unknown;
  /** It follows a condition, so it may not have run. */
  conditional: boolean;
}

const MAX_SCRIPT_CHARS = 500_000;
const MAX_CALLS = 1000;
const MAX_DEPTH = 20;
const COMPUTED: ScriptCall = { input: undefined, conditional: false };
const TOKEN = new RegExp(
  [
    String.raw`\/\/.*|\/\*[\s\S]*?(?:\*\/|$)`,
    String.raw`"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"?`,
    String.raw`'[^'\\\n]*(?:\\[\s\S][^'\\\n]*)*'?`,
    "`[^`\\\\]*(?:\\\\[\\s\\S][^`\\\\]*)*`?",
    // A slash opens a regular expression only where a value can begin.
    String.raw`\/(?<=[(,=:!&|>]\s?\/)(?:[^/\\\n]|\\.){1,300}\/`,
    String.raw`[\w$]+|\?[.?]|\S`,
  ].join("|"),
  "g",
);
const ESCAPE = /\\(?:u\{([\da-f]{1,5})\}|u([\da-f]{4})|x([\da-f]{2})|([\s\S]))/gi;
const ESCAPED: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", b: "\b", f: "\f", "\n": "" };
const CONDITIONS = new Set(["if", "?", "catch", "case"]);
const AFTER_VALUE = /^(?:[,;)}\]]|[a-z]|$)/i;

/** The tool calls in the JavaScript of Codex's code mode, in the order written. Nothing is run. */
export function scriptCalls(script: string): ScriptCall[] {
  if (script.length > MAX_SCRIPT_CHARS) return [COMPUTED];
  const tokens = (script.match(TOKEN) ?? []).filter((token) => !/^\/[/*]/.test(token));
  const literals = new Literals(tokens);
  const calls: ScriptCall[] = [];
  let conditional = false;
  for (const [at, token] of tokens.entries()) {
    conditional ||= CONDITIONS.has(token);
    if (token === "const" && tokens[at + 2] === "=") literals.define(at + 1);
    else if (token === "tools" && tokens[at + 1] === "." && tokens[at + 3] === "(")
      calls.push({ tool: tokens[at + 2], input: literals.valueAt(at + 4), conditional });
    else if (token === "tools" ? tokens[at - 1] !== "." : /^`[\s\S]*\bawait tools\./.test(token))
      calls.push({ input: undefined, conditional });
  }
  return calls.length > MAX_CALLS ? [COMPUTED] : calls;
}

/** Reads the values that stand in a script as they are. Any other is `undefined`. */
class Literals {
  private readonly constants = new Map<string | undefined, unknown>();
  /** For each opening bracket, where its partner is. */
  private readonly closers = new Map<number, number>();

  constructor(private readonly tokens: readonly string[]) {
    const open: number[] = [];
    for (const [at, token] of tokens.entries()) {
      if (token === "(" || token === "[" || token === "{") open.push(at);
      else if (token === ")" || token === "]" || token === "}") this.closers.set(open.pop() ?? -1, at);
    }
  }

  define(name: number): void {
    this.constants.set(this.tokens[name], this.valueAt(name + 2));
  }

  valueAt(start: number, depth = 0): unknown {
    let [value, next] = this.termAt(start, depth);
    while (this.tokens[next] === "+" && typeof value === "string" && value.length < MAX_SCRIPT_CHARS) {
      const [more, after] = this.termAt(next + 1, depth);
      [value, next] = [typeof more === "string" ? value + more : undefined, after];
    }
    return AFTER_VALUE.test(this.tokens[next] ?? "") ? value : undefined;
  }

  private termAt(at: number, depth: number): [value: unknown, next: number] {
    const { tokens } = this;
    const token = tokens[at] ?? "";
    if (/^["'`]/.test(token)) return [textOf(token), at + 1];
    if (/^(?:\d+|true|false)$/.test(token))
      return [token === "true" || (token !== "false" && Number(token)), at + 1];
    if (token === "String" && tokens[at + 2] === "raw") return [textOf(tokens[at + 3] ?? "", true), at + 4];
    const end = this.closers.get(at);
    if (end === undefined || token === "(" || depth > MAX_DEPTH) return [this.constants.get(token), at + 1];
    const starts = this.itemStarts(at, end);
    if (token === "[") return [starts.map((item) => this.valueAt(item, depth + 1)), end + 1];
    const entries = starts.map((key) => [
      textOf(tokens[key] ?? "") ?? tokens[key],
      this.valueAt(tokens[key + 1] === ":" ? key + 2 : key, depth + 1),
    ]);
    return [Object.fromEntries(entries.filter(([, value]) => value !== undefined)), end + 1];
  }

  private itemStarts(open: number, end: number): number[] {
    const starts = [open + 1];
    for (let at = open + 1; at < end; at = (this.closers.get(at) ?? at) + 1) {
      if (this.tokens[at] === ",") starts.push(at + 1);
    }
    return starts.filter((start) => start < end);
  }
}

function textOf(token: string, raw = false): string | undefined {
  if (!/^["'`]/.test(token) || (token[0] === "`" && /(?<!\\)\$\{/.test(token))) return undefined;
  const text = token.slice(1, -1);
  if (raw) return text;
  return text.replace(ESCAPE, (_, long, unit, byte, character) =>
    character === undefined
      ? String.fromCodePoint(Number.parseInt(long ?? unit ?? byte, 16))
      : (ESCAPED[character] ?? character),
  );
}
