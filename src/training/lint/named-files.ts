import { baseName } from "../../trace/paths.js";

const PATH_LIKE = /[\p{L}\p{N}_@.\\/-]+/gu;

/** The words of a text that could be a path, with `/` for their separators. */
export function pathsIn(text: string): string[] {
  const words = (text.match(PATH_LIKE) ?? []).filter((word) => word.length < 500);
  return [...new Set(words.map((word) => word.replaceAll("\\", "/").replace(/^\.\/|\.$/g, "")))];
}

/** The files that a prompt points to: by their path, or by an ending that only one file has. */
export function namedFiles(prompt: string, paths: readonly string[]): string[] {
  const named = pathsIn(prompt).flatMap((written) => {
    if (paths.includes(written)) return [written];
    if (!/[./]/.test(written)) return [];
    const word = written.toLowerCase();
    const fitting = paths.filter((path) => {
      const ending = `/${path.toLowerCase()}`;
      // A traceback gives absolute paths, and a diff puts a/ and b/ before them.
      const prefixed =
        word.endsWith(ending) && (word.startsWith("/") || /^[ab]$/.test(word.slice(0, -ending.length)));
      return prefixed || ending.endsWith(`/${word}`);
    });
    return fitting.length === 1 ? fitting : [];
  });
  return [...new Set(named)];
}

/** Blanks out the names of files, so that `src/config.rs` is not taken for the type `Config`. */
export function withoutFileNames(prompt: string, paths: readonly string[]): string {
  const names = new Set(paths.map(baseName));
  return prompt.replace(PATH_LIKE, (word) => {
    const name = word.replace(/\.$/, "").split(/[\\/]/).at(-1) ?? "";
    return name.includes(".") && names.has(name) ? "…" : word;
  });
}
