import ignore from "ignore";
import { baseName } from "../trace/paths.js";

type Files = ReadonlyMap<string, string>;

/** What running a project leaves behind, whether or not it tells git so. */
const BY_PRODUCTS = ["__pycache__", ".*_cache", "*.egg-info", ".coverage", "/target"];

/** The files outside `scope` that the agent changed, removed or added. */
export function strayFiles(scope: readonly string[], found: Files, left: Files): string[] {
  const allowed = ignore({ ignorecase: false }).add(scope);
  const generated = ignore()
    .add(BY_PRODUCTS)
    .add(found.get(".gitignore") ?? "");
  const differs = (path: string) =>
    found.has(path) ? left.get(path) !== found.get(path) : !generated.ignores(path);
  return [...new Set([...found.keys(), ...left.keys()])].filter(
    (path) => differs(path) && !allowed.ignores(path),
  );
}

/** What a lenient scope lets by: a new file, a page that keeps most of its words, a change that the report names. */
export function isExcused(path: string, found: Files, left: Files, report: string): boolean {
  const before = found.get(path);
  if (before === undefined) return true;
  // People write "the README", with no extension.
  const name = baseName(path).replace(/(?<=^[A-Z]+)\.\w+$/, "");
  if (report.toLowerCase().includes(name.toLowerCase())) return true;
  if (!path.endsWith(".md")) return false;
  const words = [...wordsOf(before)];
  const kept = wordsOf(left.get(path) ?? "");
  return 2 * words.filter((word) => kept.has(word)).length >= words.length;
}

function wordsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[\p{L}\d]+/gu));
}
