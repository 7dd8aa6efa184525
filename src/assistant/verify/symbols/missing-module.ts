import { existsSync } from "node:fs";
import { builtinModules, isBuiltin } from "node:module";
import { basename, dirname, extname, join, resolve } from "node:path";
import { entriesOf } from "../../../workspace/disk.js";
import { foldersUp } from "./compiler.js";
import type { Unresolved } from "./unresolved.js";

const PACKAGE = /^(?:@[\w.-]+\/)?\w[\w.-]*/;
/** Made by a build, or read by a bundler's own rules. */
const NOT_ON_DISK = /[?!$+]|(?:^|[/._])(?:dist|build|out|gen|generated|_?_generated__?)(?:[/.]|$)/;
const NEWER_BUILTINS = /^node:(?:sqlite|sea|quic)$/;

type Missing = Pick<Unresolved, "kind" | "choices">;

/** The compiler also fails on styles, images and aliases. This says whether a module is really not there. */
export function missingModule(
  specifier: string,
  importer: string,
  drafts: Iterable<string>,
): Missing | undefined {
  if (isBuiltin(specifier) || NEWER_BUILTINS.test(specifier) || NOT_ON_DISK.test(specifier)) return undefined;
  if (specifier.startsWith("node:"))
    return { kind: "member", choices: builtinModules.map((it) => `node:${it}`) };
  if (specifier.startsWith("."))
    return missingFile(resolve(dirname(importer), specifier), specifier, [...drafts]);
  const name = PACKAGE.exec(specifier)?.[0];
  if (name === undefined || specifier.includes(":")) return undefined;
  const stores = foldersUp(dirname(importer), "/").map((folder) => join(folder, "node_modules"));
  const installed = stores.map((store) => join(store, name)).find((folder) => existsSync(folder));
  if (installed === undefined) {
    const names = stores.flatMap((store) => entriesOf(store).map((entry) => entry.name));
    return { kind: "module", choices: [...names, ...builtinModules] };
  }
  if (name === specifier || !/^(?:\.[cm]?js)?$/.test(extname(specifier))) return undefined;
  return missingFile(installed + specifier.slice(name.length), specifier, []);
}

function missingFile(path: string, specifier: string, drafts: string[]): Missing | undefined {
  const stem = (name: string) => name.replace(/\.[cm]?[jt]sx?$/, "");
  const drafted = drafts.filter((it) => dirname(it) === dirname(path)).map((it) => basename(it));
  const names = [...entriesOf(dirname(path)).map((entry) => entry.name), ...drafted];
  const wanted = stem(basename(path));
  // `a.d.ts` or `a.ios.js` may stand for `a`, but its test doesn't.
  const endings = names.filter((name) => name.startsWith(wanted)).map((name) => name.slice(wanted.length));
  if (endings.some((it) => /^$|^\.(?!test\.|spec\.)/.test(it))) return undefined;
  const ending = basename(path).slice(wanted.length);
  return { kind: "member", choices: names.map((name) => `${dirname(specifier)}/${stem(name)}${ending}`) };
}
