import { realpathSync } from "node:fs";
import { join, relative } from "node:path";
import { excerpt } from "../../text/excerpt.js";
import { isWithin } from "../../workspace/disk.js";
import { findVirtualenv } from "../../workspace/virtualenv.js";
import { projectFiles, readText } from "../files/listing.js";
import { askPython } from "../verify/ask-python.js";
import { type Hit, type SearchResult, searchResult } from "./hits.js";
import { nodeDocuments } from "./node-docs.js";
import { declarationPassages, documentPassages, type Passage } from "./passages.js";
import { mentions, type Query, rank, readQuery } from "./rank.js";

const OWN_DOCUMENT = /\.(?:mdx?|markdown|rst|adoc|d\.[cm]?ts)$|(?:^|\/)(?:docs?\/.*\.txt|readme(?:\.txt)?)$/i;
const MAX_HITS = 8;
const MAX_HITS_A_FILE = 3;
const MAX_HIT_CHARS = 600;
const READ_MILLISECONDS = 8000;
const PYTHON_FILES_SAMPLED = 300;
const OWN_WEIGHT = 1.5;

/** The passages that best match `text`, from the project's docs, its dependencies' and the standard library's. */
export async function searchDocs(folder: string, text: string, signal?: AbortSignal): Promise<SearchResult> {
  const root = realpathSync(folder);
  const query = readQuery(text);
  if (query.words.length === 0)
    return searchResult([], false, ["Nothing was searched: give a name or a few words."]);
  const files = projectFiles(root);
  const fromPython = pythonPassages(root, files, query, signal);
  const own = new Set(files.filter((file) => OWN_DOCUMENT.test(file)).map((file) => join(root, file)));
  const usesNode = files.some((file) => /\.[cm]?[jt]sx?$|(?:^|\/)package\.json$/.test(file));
  const deadline = Date.now() + READ_MILLISECONDS;
  const notes = new Set<string>();
  const passages = [...own, ...(usesNode ? nodeDocuments(root, files, query.names) : [])].flatMap((path) => {
    if (Date.now() <= deadline) return passagesIn(path, query);
    notes.add("Time ran out before every package was searched. Name the package in the query.");
    return [];
  });
  const python = await fromPython;
  if (python === undefined)
    notes.add("Python's docs were not searched: Python 3.8 or later could not be run.");
  const ranked = varied(
    rank([...passages, ...(python ?? [])], query, ({ path }) => (own.has(path) ? OWN_WEIGHT : 1)),
  );
  const hits = ranked.slice(0, MAX_HITS).map((passage) => hitFor(root, passage, query));
  return searchResult(hits, ranked.length > MAX_HITS || notes.size > 0, [...notes]);
}

function passagesIn(path: string, query: Query): Passage[] {
  const text = readText(path) ?? "";
  if (mentions(path + text, query) * 2 < query.words.length) return [];
  const passages = /\.[cm]?ts$/.test(path) ? declarationPassages(path, text) : documentPassages(path, text);
  return passages.filter(({ title, body }) => mentions(title + body, query) > 0);
}

async function pythonPassages(
  root: string,
  files: string[],
  { words, names }: Query,
  signal?: AbortSignal,
): Promise<Passage[] | undefined> {
  const sources = files.filter((file) => file.endsWith(".py"));
  const virtualenv = findVirtualenv(root);
  if (sources.length === 0 && !files.includes("pyproject.toml")) return [];
  const imported = sources
    .slice(0, PYTHON_FILES_SAMPLED)
    .flatMap((file) =>
      [...(readText(root, file) ?? "").matchAll(/^(?:import|from) (\w[\w.]*)/gm)].map((it) => it[1]),
    );
  const asked = names.flatMap((name) => [name, name.replace(/\.\w+$/, ""), name.split(".")[0]]);
  return askPython(
    root,
    "docs",
    { words, virtualenv, modules: [...new Set([...asked, ...imported])] },
    signal,
  );
}

/** Overloads, and the same types in two module formats, would fill the list. */
function varied(passages: Passage[]): Passage[] {
  const seen = new Map<string, number>();
  const count = (key: string) => seen.set(key, (seen.get(key) ?? 0) + 1).get(key) ?? 0;
  return passages.filter(
    ({ path, title }) =>
      count(`${path.replace(/\.d\.[cm]?ts$/, "")}\0${title}`) === 1 && count(path) <= MAX_HITS_A_FILE,
  );
}

function hitFor(root: string, { path, line, title, body }: Passage, query: Query): Hit {
  const lines = body.split("\n");
  const counts = lines.map((it) => mentions(it, query));
  // A long section is shown from the line that matches best; a declaration always from its signature.
  const isProse = !/\.(?:[cm]?ts|pyi?|so)$/.test(path) && line > 0;
  const from = isProse && body.length > MAX_HIT_CHARS ? counts.indexOf(Math.max(...counts)) : 0;
  const text = excerpt(`${title}: ${lines.slice(from).join("\n")}`, MAX_HIT_CHARS);
  return { path: isWithin(root, path) ? relative(root, path) : path, line: line + from, text };
}
