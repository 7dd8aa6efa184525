import { posix } from "node:path";
import { baseName } from "../../../trace/paths.js";
import { importStatement, importsIn, moduleName, placeOf, resolve } from "../code/imports.js";
import {
  codeOf,
  everyMatch,
  has,
  isSource,
  languageOf,
  overwriting,
  spliced,
  whole,
} from "../code/source.js";
import type { Fix } from "../explorer.js";
import type { Renaming } from "../prompt/renaming.js";
import type { Request } from "../prompt/request.js";

/** `src/a/b.ts`, `a.b` and `crate::a::b` as a place: `src/a/b`, `a/b` and `a/b`. */
function asPlace(name: string): string {
  return placeOf(name)
    .replace(/^[./]+|^crate::|\/$/g, "")
    .replace(/::|\.(?!.*\/)/g, "/");
}

export function moduleRenameFix(request: Request, renaming: Renaming): Fix {
  const [oldPlace, newPlace] = [asPlace(renaming.from), asPlace(renaming.to)];
  const [from, to] = [baseName(oldPlace), baseName(newPlace)];
  const ends = (place: string, end: string): boolean => `/${place}`.endsWith(`/${end}`);
  const importers = request.paths.filter(
    (path) => ![oldPlace, newPlace].some((place) => ends(placeOf(path), place)),
  );
  return {
    aim: `point the imports of ${from} at its new name`,

    guess: (path) => ({
      from: importStatement(path, "", from, ["*"]),
      to: importStatement(path, "", to, ["*"]),
    }),
    *draft(explorer) {
      const named = yield* explorer.named(importers);
      const files = [
        ...new Set([
          ...named,
          ...(yield* explorer.users(whole(from), ({ path, line }) => refersTo(path, line, from))),
        ]),
      ];
      if (files.length === 0) return;
      const paths = yield* explorer.listing();
      const sources = paths.filter(isSource);
      // "Moved a.py into b" names its new folder, and it keeps its own name.
      const inFolder = sources.find((path) => ends(placeOf(path), `${newPlace}/${from}`));
      if (
        inFolder !== undefined &&
        /\b(?:into|under|folder|directory|package)\b/.test(request.text) &&
        !/renam/i.test(request.text)
      ) {
        const move = { from, to: from, others: paths, target: inFolder };
        for (const path of files) explorer.put(path, repointed(path, explorer.text(path), move));
        return;
      }
      const target = sources.find((path) => ends(placeOf(path), newPlace));
      const original = sources.find((path) => ends(placeOf(path), oldPlace));
      // No tool moves a file: the best it can do is to copy one that is still under its old name.
      if (target === undefined && original !== undefined) {
        const text = yield* explorer.consult(original);
        explorer.put(posix.join(posix.dirname(original), to + posix.extname(original)), text);
      }
      const others = paths.filter(
        (path) =>
          !(
            path === original &&
            (oldPlace.includes("/") || !target || posix.dirname(path) === posix.dirname(target))
          ),
      );
      const staysPut =
        !newPlace.includes("/") ||
        ends(posix.dirname(oldPlace), posix.dirname(newPlace)) ||
        ends(posix.dirname(newPlace), posix.dirname(oldPlace));
      for (const path of files)
        explorer.put(
          path,
          repointed(path, explorer.text(path), { from, to, others, target: staysPut ? undefined : target }),
        );
    },
  };
}

function refersTo(path: string, line: string, name: string): boolean {
  return (
    !isSource(path) ||
    /\b(?:import|from|require|use|mod|mock|patch)\b/.test(line) ||
    has(line, `${whole(name)}::|^\\s+${whole(name)},`)
  );
}

interface Move {
  from: string;
  to: string;
  /** The new file, when it is in another folder. */
  target: string | undefined;
  /** The project's files without the old one. An import that leads to one of them is of a namesake. */
  others: readonly string[];
}

function repointed(path: string, text: string, { from, to, target, others }: Move): string {
  const name = everyMatch(`(?<![\\w-])${whole(from)}(?![\\w-])`);
  const language = languageOf(path);
  if (language === undefined) return text.replace(name, to);
  const isLocal = (module: string): boolean =>
    language === "script" ? /^[.@~]\.?\//.test(module) : !/^(?:std|core)\b/.test(module);
  const imports = importsIn(path, text);
  const stale = imports.filter(
    ({ module }) => module.search(name) !== -1 && isLocal(module) && !resolve(path, module, others),
  );
  const updated = spliced(
    text,
    stale.map(({ module, moduleStart }) =>
      overwriting(moduleStart, module, target ? moduleName(path, target, module) : module.replace(name, to)),
    ),
  );
  if (language === "script") return updated;

  // In Python and Rust the module's name is also a name in the code.
  const boundHere = imports.some(
    ({ names, module }) =>
      names.includes(from) || (names.length === 0 && stale.some((one) => one.module === module)),
  );
  const uses =
    language === "rust"
      ? `(?<=\\bmod )${whole(from)}|(?<!std::)${whole(from)}(?=::)|(?<=^[ \\t]*(?:pub )?use (?!std)[^;]*)${whole(from)}(?=[,;} ])`
      : `${whole(from)}(?=\\.)|(?<=^[ \\t]*from \\S+ import [\\w, (]*)${whole(from)}`;
  if (language === "python" && (!boundHere || stale.some(({ names }) => names.includes(from))))
    return updated;
  const found = [...codeOf(path, updated).matchAll(everyMatch(uses))];
  const splices = found.map(({ index }) => overwriting(index, from, to));
  return spliced(updated, splices);
}
