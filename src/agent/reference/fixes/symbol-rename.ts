import { memoAll } from "../../../text/memo.js";
import { importsIn, resolve } from "../code/imports.js";
import {
  codeOf,
  definitionSearch,
  everyMatch,
  has,
  isSource,
  lineEnd,
  lineStart,
  whole,
} from "../code/source.js";
import type { Fix } from "../explorer.js";
import { type Renaming, renamings } from "../prompt/renaming.js";
import type { Request } from "../prompt/request.js";
import { moduleRenameFix } from "./module-rename.js";

/** Modules come first, then symbols. */
export function renames(request: Request): Fix[] {
  const all = renamings(request);
  return [
    ...all.filter(({ isModule }) => isModule).map((renaming) => moduleRenameFix(request, renaming)),
    ...all.filter(({ isModule }) => !isModule).map((renaming) => renameFix(request, renaming)),
  ];
}

function renameFix(request: Request, renaming: Renaming): Fix {
  const [from = "", to = ""] = [renaming.from, renaming.to].map((name) => name.split(/\.|::/).at(-1));
  const pattern = whole(from);
  const confined =
    /\b(?:only|just) (?:in|inside|within)\b|\b(?:local|private)\b/i.test(request.text) &&
    request.paths.length > 0;
  const asModule = moduleRenameFix(request, renaming);
  return {
    aim: `rename ${from}`,

    guess: () => ({ from: `${from}(args)`, to: `${to}(args)` }),
    *draft(explorer) {
      const first = yield* explorer.find(
        [pattern],
        (paths) => paths.some((path) => has(explorer.text(path), `${pattern}|${whole(to)}`)) && paths,
      );
      const isPrivate = first?.some(
        (path) =>
          !path.endsWith(".py") &&
          has(explorer.text(path), `^(?:async )?(?:function|const|let|fn|static) ${pattern}`) &&
          !has(explorer.text(path), `^(?:export \\{|module\\.exports|exports\\.)`),
      );
      const files = [
        ...new Set([
          ...(first ?? []),
          ...(confined || (isPrivate && request.paths.length > 0) ? [] : yield* explorer.users(pattern)),
        ]),
      ];
      const code = (path: string): string => codeOf(path, explorer.text(path));
      const definers = files.filter((path) => has(code(path), definitionSearch(from)));
      const namesModule = (path: string): boolean =>
        importsIn(path, explorer.text(path)).some(({ module }) => has(module, pattern));
      const namesSymbol = (path: string): boolean =>
        importsIn(path, explorer.text(path)).some(({ names }) => names.includes(from));
      if (definers.length === 0 && files.some(namesModule) && !files.some(namesSymbol))
        return yield* asModule.draft(explorer);

      // Another file's own symbol of the same name is not this one, nor are that file's importers.
      const home = definers.find((path) => request.paths.includes(path));
      const isDeclaration = (path: string): boolean =>
        has(code(path), `^(?:export |pub )?(?:async )?(?:${definitionSearch(from)})`);
      const namesakes = home
        ? definers.filter(
            (path) => !request.paths.includes(path) && isDeclaration(path) && !namesModuleOf(path, home),
          )
        : [];
      function namesModuleOf(path: string, file: string): boolean {
        return importsIn(path, explorer.text(path)).some(
          ({ module, names }) => names.includes(from) && resolve(path, module, [file]),
        );
      }
      for (const path of files) {
        if (namesakes.some((other) => other === path || namesModuleOf(path, other))) continue;
        explorer.put(
          path,
          renamed(path, explorer.text(path), from, to, /string|key|wire|json|message/i.test(request.caveats)),
        );
      }
    },
  };
}

/** A name that is also a plain word is renamed only in code, since prose may mean the word. */
export const renamed = memoAll(
  (path: string, text: string, from: string, to: string, keepStrings: boolean = false): string => {
    const code = codeOf(path, text);
    const distinctive = /[a-z][A-Z]|_/.test(from) || !isSource(path);
    const modules = importsIn(path, text);
    return text.replace(everyMatch(whole(from)), (found, at: number) => {
      if (modules.some(({ module, moduleStart }) => at >= moduleStart && at < moduleStart + module.length))
        return found;
      if (code.startsWith(from, at) || text[at - 1] === "`") return to;
      const line = text.slice(lineStart(text, at), lineEnd(text, at));
      const inComment = /^\s*(?:\/[/*]|\*|#)/.test(line);
      return (distinctive && (inComment || !keepStrings)) || line.includes("__all__") ? to : found;
    });
  },
);
