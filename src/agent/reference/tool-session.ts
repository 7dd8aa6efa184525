import { allMatches } from "../../text/all-matches.js";
import { memo } from "../../text/memo.js";
import type { ToolAnswer } from "../model.js";
import type { Replacement } from "./replacements.js";
import type { Steps } from "./script.js";

export interface Hit {
  path: string;
  line: string;
}

const NO_ANSWER = { output: "", isError: true };
const HIT = /^([^:\n]+):\d+:(.*)$/gm;
const CUT_NOTE = /\n\(Cut at line (\d+) of \d+\.[^\n]*$/;

/** Equal files come back as one string, which makes every later lookup by that text cheap. */
const unnumbered = memo((output) => output.replace(/^\d+\t/gm, ""));

/** The tools, and what their results have shown in this episode. It has no habits. */
export class ToolSession {
  /** Each file as it was last read or written, without its final line break. */
  readonly texts = new Map<string, string>();
  readonly missing = new Set<string>();
  readonly changed = new Set<string>();
  private readonly searches = new Map<string, Hit[]>();
  private readonly listings = new Map<string, string[]>();
  private words = "";

  constructor(private readonly tools: readonly string[]) {}

  offers(tool: string): boolean {
    return this.tools.includes(tool);
  }

  /** The text goes out with the next call. */
  say(text: string): void {
    this.words = this.words === "" ? text : `${this.words}\n${text}`;
  }

  *call(tool: string, input: Record<string, unknown>): Steps<Pick<ToolAnswer, "output" | "isError">> {
    const text = this.words;
    this.words = "";
    const answers = yield { text, calls: [{ tool, input }] };
    return answers[0] ?? NO_ANSWER;
  }

  *read(path: string): Steps<string | undefined> {
    if (this.texts.has(path) || this.missing.has(path)) return this.texts.get(path);
    const parts: string[] = [];
    for (let offset: number | undefined = 1; offset !== undefined; ) {
      const input: Record<string, unknown> = offset === 1 ? { file_path: path } : { file_path: path, offset };
      const { output, isError } = yield* this.call("Read", input);
      if (isError) {
        this.missing.add(path);
        return undefined;
      }
      const cut = output.endsWith(")") ? CUT_NOTE.exec(output) : null;
      if (output.startsWith(`${offset}\t`)) parts.push(unnumbered(output.slice(0, cut?.index)));
      offset = cut ? Number(cut[1]) + 1 : undefined;
    }
    const text = parts.join("\n");
    this.texts.set(path, text);
    return text;
  }

  *grep(pattern: string): Steps<Hit[]> {
    const known = this.searches.get(pattern);
    if (known) return known;
    const { output, isError } = yield* this.call("Grep", { pattern });
    const rows = isError ? [] : allMatches(HIT, output);
    const hits = rows.map(([, path = "", line = ""]) => ({ path, line }));
    this.searches.set(pattern, hits);
    return hits;
  }

  *glob(pattern: string): Steps<string[]> {
    const known = this.listings.get(pattern);
    if (known) return known;
    const { output, isError } = yield* this.call("Glob", { pattern });
    const found = isError || output.startsWith("No files found") ? [] : output.split("\n");
    const paths = found.filter((line) => !line.startsWith("("));
    this.listings.set(pattern, paths);
    return paths;
  }

  *edit(path: string, { from, to, everywhere }: Replacement): Steps<boolean> {
    const input = { file_path: path, old_string: from, new_string: to };
    const { output, isError } = yield* this.call(
      "Edit",
      everywhere ? { ...input, replace_all: true } : input,
    );
    if (isError) {
      if (output.includes("does not exist")) this.missing.add(path);
      return false;
    }
    const text = this.texts.get(path);
    if (text !== undefined) this.texts.set(path, text.split(from).join(to));
    this.noteChange(path);
    return true;
  }

  *write(path: string, text: string): Steps<boolean> {
    const { isError } = yield* this.call("Write", { file_path: path, content: `${text}\n` });
    if (isError) return false;
    this.texts.set(path, text);
    this.missing.delete(path);
    this.noteChange(path);
    return true;
  }

  private noteChange(path: string): void {
    this.changed.add(path);
    this.searches.clear();
  }
}
