import { escapePattern } from "../../../text/escape-pattern.js";
import { memoAll } from "../../../text/memo.js";
import { editDistance, nearest } from "../../../text/nearest.js";
import { baseName } from "../../../trace/paths.js";
import {
  exportsOf,
  type Import,
  importStatement,
  importsIn,
  moduleName,
  placeOf,
  resolve,
  targetOf,
} from "../code/imports.js";
import { indentAt, isSource, isTest, languageOf, overwriting, spliced, whole } from "../code/source.js";
import { corrections } from "../code/spelling.js";
import { STANDARD_HOMES } from "../code/standard-library.js";
import { stemsOf } from "../code/words.js";
import type { Explorer, Fix } from "../explorer.js";
import { type Request, topicLeads } from "../prompt/request.js";
import { transitions } from "../prompt/transitions.js";
import type { Steps } from "../script.js";
import { renamed } from "./symbol-rename.js";

const CUE =
  /\bimport|\brequires?\b.*\b(?:path|module)\b|`use`|\buse (?:statement|path|line|declaration)|cannot find module|no module named|ModuleNotFound/i;
const ANY_IMPORT = String.raw`^\s*(?:import|from|use) |require\(`;

export function wrongImport(request: Request): Fix[] {
  return CUE.test(request.text) ? [wrongImportFix(request)] : [];
}

export function wrongImportFix(request: Request): Fix {
  return {
    aim: "correct the imports",
    diagnosis: true,
    guess: () => ({ from: 'import util from "util"', to: 'import utils from "./utils"' }),
    *draft(explorer) {
      const named = yield* explorer.named();
      if (named.some((path) => explorer.put(path, asStated(path, explorer.text(path), request)))) return;
      if (named.some((path) => explorer.put(path, respelt(path, explorer.text(path))))) return;
      const stale = new Set<string>();
      for (const path of named) yield* repair(explorer, path, stale);
      if (stale.size === 0) {
        for (const path of yield* suspects(explorer)) yield* repair(explorer, path, stale);
      }
      if (stale.size === 0) return;
      const users = yield* explorer.users([...stale].map(whole).join("|"), ({ line }) =>
        /\b(?:import|from|use|require)\b|^\s+\w+,$/.test(line),
      );
      for (const path of users) yield* repair(explorer, path, new Set());
    },
  };
}

/** The prompt may itself say which module is the right one. */
const asStated = memoAll((path: string, text: string, request: Request): string | undefined => {
  const isModule = (name: string): boolean => /^\.+[/\w]|::|^[a-z_]+\.[a-z_.]+$/.test(name);
  const imports = importsIn(path, text);
  const [change] = transitions(request.clauses, ({ kind, text: name }) => kind !== "word" && isModule(name));
  const used = (name: string): boolean => imports.some(({ module }) => module === name);
  const mentioned = request.clauses
    .flat()
    .filter((token) => token.kind !== "word" && isModule(token.text) && !path.endsWith(token.text))
    .map((token) => token.text);
  const right = change && !used(change.to.text) ? change.to.text : mentioned.find((name) => !used(name));
  const wrong =
    imports.find(({ module }) => mentioned.includes(module)) ??
    imports.find(({ names }) => names.length === 1 && request.names.includes(names[0] ?? ""));
  if (right === undefined || wrong === undefined || (isSource(right) && !right.startsWith(".")))
    return undefined;
  const module = right.replace(new RegExp(`::${escapePattern(wrong.names[0] ?? "")}$`), "");
  return pointedAt(path, text, wrong, module);
});

/** A module name with two letters swapped needs no search. */
const respelt = memoAll((path: string, text: string): string => {
  const sorted = (word: string): string => [...word].sort().join("");
  const splices = importsIn(path, text).flatMap(({ module, moduleStart }) =>
    [...module.matchAll(/[a-z]{4,}/g)].flatMap(({ 0: wrong, index }) => {
      const right =
        targetOf(path, module) &&
        corrections(wrong).find(
          ({ word }) =>
            sorted(word) === sorted(wrong) && (wrong.length > 4 || STANDARD_HOMES.python.has(word)),
        );
      return right ? [overwriting(moduleStart + index, wrong, right.word)] : [];
    }),
  );
  return spliced(text, splices);
});

/** Files with an import that leads nowhere, or else those that the prompt's words turn up. */
function* suspects(explorer: Explorer): Steps<string[]> {
  const { request } = explorer;
  if (request.paths.length > 0 && !explorer.setback()) return [];
  const hits = yield* explorer.search(ANY_IMPORT);
  const paths = hits.length > 0 ? yield* explorer.listing() : [];
  const broken = hits.filter(({ path, line }) =>
    importsIn(path, line).some((one) => leadsNowhere(path, one, paths)),
  );
  if (broken.length > 0) return yield* explorer.openAffected([...new Set(broken.map(({ path }) => path))]);
  const found = yield* explorer.find(
    topicLeads(request),
    (opened) => opened.some((path) => importsIn(path, explorer.text(path)).length > 0) && opened,
    [],
  );
  return found ?? [];
}

function leadsNowhere(path: string, { module }: Import, paths: readonly string[]): boolean {
  const target = targetOf(path, module);
  if (target === undefined || resolve(path, module, paths)) return false;
  if (paths.some((other) => other.startsWith(`${target}/`) && !path.match(/\.[jt]s$/))) return false;
  if (path.endsWith(".rs")) return module.includes("::") && !/::[A-Z]/.test(module);
  // An absolute Python import may be of an installed package.
  const [root] = target.split("/");
  return (
    !path.endsWith(".py") ||
    module.startsWith(".") ||
    paths.some((other) => `/${other}`.includes(`/${root}/`))
  );
}

/** Mends each import of a file, and notes the names that were stale, as other files may use them too. */
function* repair(explorer: Explorer, path: string, stale: Set<string>): Steps<void> {
  const imports = importsIn(path, explorer.text(path));
  const mend = (one: Import, text: string | undefined, name: string): void => {
    if (explorer.put(path, text)) stale.add(name || one.module);
  };
  const standard = imports.find((one) => misplacedStandard(path, one));
  if (standard)
    return mend(
      standard,
      pointedAt(path, explorer.text(path), standard, misplacedStandard(path, standard) ?? ""),
      "",
    );

  const paths = imports.length > 0 ? yield* explorer.listing() : [];
  if (paths.length === 0) return;
  const dangling = imports.filter((one) => leadsNowhere(path, one, paths));
  const mentions = ({ names }: Import): boolean =>
    names.some((name) => explorer.request.names.includes(name));
  const doubtful =
    dangling.length > 0 ? dangling : imports.some(mentions) ? imports.filter(mentions) : imports;
  for (const { module } of doubtful) {
    const one = importsIn(path, explorer.text(path)).find((current) => current.module === module);
    if (!one) continue;
    const file = resolve(path, module, paths);
    const offered = file === undefined ? "" : ((yield* explorer.consult(file)) ?? "");
    if (/export \*|import \*|::\*/.test(offered) || /^(?:std|core)\b/.test(module)) continue;
    const exported = file === undefined ? [] : exportsOf(file, offered);
    const isSubmodule = (name: string): boolean =>
      paths.some((other) => placeOf(other).endsWith(`${targetOf(path, module)}/${name}`));
    const absent = one.names.filter((name) => !exported.includes(name) && !isSubmodule(name));
    const isDangling = dangling.some((other) => other.module === module);
    const isOutdated =
      /legacy|deprecated|old|v1|stub|mock/.test(module) &&
      (mentions(one) || imports.length === 1 || /legacy|deprecated/.test(module));
    if (file === undefined && !isDangling && !path.endsWith(".py")) continue;
    const [name] = isOutdated ? one.names : absent;
    if (name === undefined && !isDangling) continue;
    if (file === undefined && !isDangling && STANDARD_HOMES.python.has(name ?? "")) continue;

    const home =
      (name === undefined ? undefined : yield* homeOf(explorer, path, name, file)) ??
      (isDangling ? likeliestFile(path, module, paths) : undefined);
    const text = explorer.text(path);
    if (home !== undefined) {
      const moved = file === undefined || isOutdated ? one.names : absent;
      mend(
        one,
        pointedAt(path, text, one, moduleName(path, home, module), moved),
        file ? (name ?? "") : baseName(targetOf(path, module) ?? ""),
      );
    } else if (name !== undefined) {
      const successor = closest(
        name,
        exported.filter((other) => !one.names.includes(other)),
      );
      if (successor) mend(one, renamed(path, text, name, successor), name);
    }
  }
}

/** The file that defines a name, preferring live code. */
export function* homeOf(
  explorer: Explorer,
  importer: string,
  name: string,
  except?: string,
): Steps<string | undefined> {
  const hits = (yield* explorer.definitions(name)).filter(
    ({ path, line }) =>
      path !== importer &&
      path !== except &&
      languageOf(path) === languageOf(importer) &&
      !/^\s|require\(/.test(line),
  );
  const isLive = (path: string): boolean => !isTest(path) && !/legacy|deprecated|old|archive|mock/.test(path);
  const offered = hits.filter(({ path, line }) => path.endsWith(".py") || /^(?:export|pub)\b/.test(line));
  return (offered.find(({ path }) => isLive(path)) ?? hits.find(({ path }) => isLive(path)) ?? hits[0])?.path;
}

function misplacedStandard(path: string, { module, names }: Import): string | undefined {
  const homes = STANDARD_HOMES[languageOf(path) ?? "script"];
  const home = homes.get(names[0] ?? "");
  if (home === undefined || [module, `node:${module}`].includes(home) || home === names[0]) return undefined;
  const isAmbiguous = /^(?:Ordering|fs|io|fmt)$/.test(names[0] ?? "");
  const isStandard =
    module.startsWith("std::") ||
    (path.endsWith(".py") && home !== "typing" && [...homes.values()].includes(module));
  return (isStandard && !isAmbiguous) || editDistance(module, home) <= 1 ? home : undefined;
}

function likeliestFile(importer: string, module: string, paths: readonly string[]): string | undefined {
  const files = paths.filter(
    (path) => path !== importer && languageOf(path) === languageOf(importer) && !isTest(path),
  );
  const nameOf = (path: string): string => baseName(placeOf(path));
  const name = closest(baseName(targetOf(importer, module) ?? ""), files.map(nameOf));
  return files.find((path) => nameOf(path) === name);
}

/** By spelling, or failing that by shared words, or the only one there is. */
function closest(name: string, choices: readonly string[]): string | undefined {
  const shared = (choice: string): number =>
    stemsOf(choice).filter((stem) => stemsOf(name).includes(stem)).length;
  const [best] = choices.toSorted((a, b) => shared(b) - shared(a));
  return (
    nearest(name, choices) ??
    (best !== undefined && (shared(best) > 0 || choices.length === 1) ? best : undefined)
  );
}

/** The text with an import's `moved` names taken from another module. */
function pointedAt(path: string, text: string, one: Import, module: string, moved = one.names): string {
  const staying = one.names.filter((name) => !moved.includes(name));
  if (staying.length === 0) return spliced(text, [overwriting(one.moduleStart, one.module, module)]);
  const statements = [
    importStatement(path, text, one.module, staying),
    importStatement(path, text, module, moved),
  ];
  return spliced(text, [
    { ...one, text: statements.map((line) => indentAt(text, one.start) + line).join("\n") },
  ]);
}
