import { relative, resolve, sep } from "node:path";
import { setImmediate as yieldToEvents } from "node:timers/promises";
import picomatch from "picomatch";
import { escapePattern } from "../../text/escape-pattern.js";
import { excerpt } from "../../text/excerpt.js";
import { maskSecrets } from "../../text/secrets.js";
import { withTimeLimit } from "../../text/time-limit.js";
import { ToolError } from "../../workspace/tool.js";
import { projectFiles, readText } from "../files/listing.js";
import { type Hit, type SearchResult, searchResult } from "./hits.js";

const MAX_HITS = 100;
const MAX_FILES = 500;
const MAX_NAME_HITS = 20;
const MAX_QUERY_CHARS = 1000;
const MAX_LINE_CHARS = 240;
const FILES_AT_ONCE = 200;
const SEARCH_MILLISECONDS = 20_000;

const tooSlow = (): Error => new ToolError("The pattern is too slow. Leave out nested repeats.");

interface Scope {
  within?: string;
  /** These texts stand in for the disk's. */
  unsaved?: ReadonlyMap<string, string>;
  /** Files that may not be on the disk yet. */
  added?: readonly string[];
}

/** Lines that match `query` as a regular expression or hold it as plain text, then files with it in their name. */
export async function searchCode(
  root: string,
  query: string,
  signal?: AbortSignal,
  { within, unsaved, added }: Scope = {},
): Promise<SearchResult> {
  if (query.trim() === "" || query.length > MAX_QUERY_CHARS)
    return searchResult([], false, [
      `Nothing was searched: give a query of 1 to ${MAX_QUERY_CHARS} characters.`,
    ]);
  const files = filesMatching(root, within ?? "", added);
  if (files.length === 0 && within) return searchResult([], false, [`No file matches ${excerpt(within)}.`]);
  const pattern = compile(query);
  const deadline = Date.now() + SEARCH_MILLISECONDS;
  const hits: Hit[] = [];
  const notes: string[] = [];
  let at = 0;
  while (at < files.length && hits.length <= MAX_HITS && !signal?.aborted && Date.now() < deadline) {
    const texts = files
      .slice(at, at + FILES_AT_ONCE)
      .map((path) => [path, unsaved?.get(path) ?? readText(root, path) ?? ""] as const);
    const searched = searchInTime(hits, texts, pattern);
    // One long line, as of a minified file, must not cost the other files' matches.
    if (searched === 0) notes.push(`Skipped ${files[at]}: the pattern is too slow there. Use fewer repeats.`);
    at += searched || 1;
    await yieldToEvents();
  }
  if (hits.length > MAX_HITS) notes.push(`Only the first ${MAX_HITS} matches are shown. Narrow the query.`);
  else if (at < files.length) notes.push("The search stopped before the last file.");
  const named = files.filter((path) => path.toLowerCase().includes(query.toLowerCase()));
  const byName = named.slice(0, MAX_NAME_HITS).map((path) => ({ path, line: 0, text: "(file name)" }));
  const truncated = notes.length > 0 || named.length > MAX_NAME_HITS;
  return searchResult([...hits.slice(0, MAX_HITS), ...byName], truncated, notes);
}

/** Gives the number of files that it got through. */
function searchInTime(hits: Hit[], texts: readonly (readonly [string, string])[], pattern: RegExp): number {
  let [searched, kept] = [0, hits.length];
  try {
    withTimeLimit(() => {
      for (const [path, text] of texts) {
        addMatches(hits, path, text, pattern);
        [searched, kept] = [searched + 1, hits.length];
      }
    }, tooSlow);
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    hits.length = kept;
  }
  return searched;
}

export function listFiles(root: string, pattern: string, added?: readonly string[]): string {
  const files = filesMatching(root, pattern, added);
  const rest = files.length > MAX_FILES ? [`[${files.length - MAX_FILES} more. Narrow the pattern.]`] : [];
  return [...files.slice(0, MAX_FILES), ...rest].join("\n") || "No files found";
}

/** `pattern` is a file, a folder or a glob. A glob with no slash matches at any depth. */
function filesMatching(root: string, pattern: string, added: readonly string[] = []): string[] {
  const files = [...new Set([...projectFiles(root), ...added])].sort();
  const wanted = relative(root, resolve(root, pattern)).replaceAll(sep, "/");
  const under = files.filter((path) => wanted === "" || path === wanted || path.startsWith(`${wanted}/`));
  if (under.length > 0 || wanted === "" || wanted.length > MAX_QUERY_CHARS) return under;
  const matches = picomatch(wanted.includes("/") ? wanted : `**/${wanted}`, { dot: true });
  return withTimeLimit(() => files.filter((path) => matches(path)), tooSlow);
}

/** `items[0]` is a valid pattern, but whoever asks for it means the text. A query in lower case ignores case. */
function compile(query: string): RegExp {
  const source = query.replace(/^\(\?i\)(?=.)/, "");
  const literal = escapePattern(source);
  const flags = source !== query || source === source.toLowerCase() ? "gim" : "gm";
  try {
    const pattern = new RegExp(source, flags);
    // `a || b` has an empty alternative, which every line would match.
    if (source === literal || pattern.test("")) return new RegExp(literal, flags);
    return new RegExp(`${source}|${literal}`, flags);
  } catch {
    return new RegExp(literal, flags);
  }
}

function addMatches(hits: Hit[], path: string, text: string, pattern: RegExp): void {
  let line = 1;
  let start = 0;
  pattern.lastIndex = 0;
  while (hits.length <= MAX_HITS && start < text.length) {
    const match = pattern.exec(text);
    if (match === null) return;
    let end = text.indexOf("\n", start);
    for (; end >= 0 && end < match.index; end = text.indexOf("\n", start))
      [line, start] = [line + 1, end + 1];
    if (end < 0) end = text.length;
    hits.push({ path, line, text: around(text.slice(start, end), match.index - start) });
    [line, start] = [line + 1, end + 1];
    pattern.lastIndex = start;
  }
}

function around(line: string, column: number): string {
  const from = line.length > MAX_LINE_CHARS ? Math.max(0, column - MAX_LINE_CHARS / 3) : 0;
  const shown = maskSecrets(line.slice(from, from + 3 * MAX_LINE_CHARS)).trimEnd();
  return (from > 0 ? "…" : "") + shown.slice(0, MAX_LINE_CHARS) + (shown.length > MAX_LINE_CHARS ? "…" : "");
}
