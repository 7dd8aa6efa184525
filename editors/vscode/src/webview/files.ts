import type { Place } from "../messages.js";

const MAX_CHOICES = 8;

/** The project's files, for links and for `@`. */
export class Files {
  private readonly paths: ReadonlySet<string>;
  /** Names that only one file has. */
  private readonly byName = new Map<string, string | undefined>();

  constructor(paths: readonly string[]) {
    this.paths = new Set(paths);
    for (const path of paths) this.byName.set(nameOf(path), this.byName.has(nameOf(path)) ? undefined : path);
  }

  /** The file that `src/a.ts`, `./src/a.ts:12:3`, `src/a.ts#L12-L14` or `a.ts` names, if the project has it. */
  placeOf(text: string): Place | undefined {
    const [suffix = "", line] = /(?::|#L)(\d{1,9})(?:[:-]L?\d{1,9})?$/.exec(text) ?? [];
    const written = text.slice(0, text.length - suffix.length).replace(/^\.\//, "");
    // A bare word such as `test` is seldom meant as the script of that name.
    const path = this.paths.has(written) ? written : written.includes(".") && this.byName.get(written);
    return path ? { path, line: line === undefined ? undefined : Number(line) } : undefined;
  }

  /** Names that start with the query come first, then names that hold it, then paths that do. */
  matching(query: string): string[] {
    const wanted = query.toLowerCase();
    const ranked = [...this.paths].flatMap((path) => {
      if (!path.toLowerCase().includes(wanted)) return [];
      const at = nameOf(path).toLowerCase().indexOf(wanted);
      return { path, rank: at < 0 ? 2 : Math.min(at, 1) };
    });
    ranked.sort((a, b) => a.rank - b.rank || a.path.length - b.path.length);
    return ranked.slice(0, MAX_CHOICES).map(({ path }) => path);
  }
}

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
