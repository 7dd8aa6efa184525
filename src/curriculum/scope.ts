import ignore from "ignore";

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
