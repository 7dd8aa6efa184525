import { posix } from "node:path";
import { memoAll } from "../../../text/memo.js";
import { codeOf, languageOf, type Span } from "./source.js";

/** One import statement. `module` is as written: `./a.js`, `..a.b` or `crate::a`. */
export interface Import extends Span {
  module: string;
  moduleStart: number;
  /** What it takes from the module by name, before any `as`. */
  names: string[];
}

const STATEMENTS = {
  script:
    /^(?:import|export)\s(?<names>[^;"'=()]*?)from\s*["'](?<module>[^"'\n]+)["'];?|(?:^(?:const|let|var) (?<required>[^=;]+)= )?\b(?:require\(|import[ (]|mock\()["'](?<called>[^"'\n]+)["']\)?;?/dgm,
  python:
    /^[ \t]*(?:from (?<module>[\w.]+) import (?<names>\([^)]*\)|[^\n#]+)|import (?<called>[\w.]+).*)/dgm,
  rust: /^[ \t]*(?:pub(?:\(\w+\))? )?use (?<module>[\w:]+)::(?<names>\{[^;]*\}|[\w* ]+);/dgm,
};

export const importsIn = memoAll((path: string, text: string): Import[] => {
  const language = languageOf(path);
  if (language === undefined) return [];
  const code = codeOf(path, text);
  return [...text.matchAll(STATEMENTS[language])].flatMap((match) => {
    const { module, called, names, required } = match.groups ?? {};
    const end = match.index + match[0].length;
    if (code.slice(match.index, end).trim() === "") return [];
    const list = names ?? required ?? "";
    const listed = language === "script" ? (/\{([^}]*)\}/.exec(list)?.[1] ?? "") : list;
    const taken = listed.split(",").flatMap((item) => /\w+/.exec(item.replace(/\btype /, ""))?.[0] ?? []);
    const [moduleStart = 0] = match.indices?.groups?.[module === undefined ? "called" : "module"] ?? [];
    return [
      {
        start: match.index,
        end,
        module: module ?? called ?? "",
        moduleStart,
        names: taken.filter((name) => name !== "self"),
      },
    ];
  });
});

/** A file's place as a module: its path without extension, and without `index`, `mod` or `__init__`. */
export const placeOf = memoAll((path: string): string => {
  return path
    .replace(/\.(?:[cm]?[jt]sx?|py|rs)$/, "")
    .replace(/\/(?:index|mod|__init__|lib(?<=src\/lib)(?=$))$/, "");
});

function crateRoot(path: string): string {
  return /^(?:.*\/)?src(?=\/)/.exec(path)?.[0] ?? "src";
}

/** The place that an import refers to; for an absolute Python import or an alias, the end of that place. */
export const targetOf = memoAll((importer: string, module: string): string | undefined => {
  const folder = posix.dirname(importer);
  if (importer.endsWith(".py")) {
    const dots = module.length - module.replace(/^\.+/, "").length;
    const rest = module.slice(dots).replaceAll(".", "/");
    return dots === 0 ? rest : posix.join(folder, "../".repeat(dots - 1), rest).replace(/\/$/, "");
  }
  if (importer.endsWith(".rs")) {
    const [first, ...rest] = module.split("::");
    if (first === "super")
      return posix.join(placeOf(importer), "..", ...rest.map((part) => (part === "super" ? ".." : part)));
    if (first === "self") return posix.join(placeOf(importer), ...rest);
    return first === "crate" ? posix.join(crateRoot(importer), ...rest) : undefined;
  }
  if (/^[@~]\//.test(module)) return placeOf(module.slice(2));
  return module.startsWith(".") ? placeOf(posix.join(folder, module)).replace(/\/$/, "") : undefined;
});

/** The file among `paths` that an import leads to. */
export function resolve(importer: string, module: string, paths: readonly string[]): string | undefined {
  const target = targetOf(importer, module);
  if (target === undefined) return undefined;
  const alike = paths.filter((path) => path === target || languageOf(path) === languageOf(importer));
  const roots = module.startsWith(".") ? [] : ["src", "lib", posix.dirname(importer)];
  const places = [target, ...roots.map((root) => `${root}/${target}`)];
  return alike.find((path) => places.includes(placeOf(path)));
}

/** How `importer` would refer to `file`, in the style of `like`, another of its imports. */
export const moduleName = memoAll((importer: string, file: string, like: string = ""): string => {
  const place = placeOf(file);
  const relative = posix.relative(posix.dirname(importer), place);
  if (importer.endsWith(".rs"))
    return ["crate", ...place.slice(crateRoot(file).length).split("/").slice(1)].join("::");
  if (importer.endsWith(".py")) {
    const ups = relative.split("../").length;
    if (like.startsWith(".")) return ".".repeat(ups) + relative.replaceAll("../", "").replaceAll("/", ".");
    return (like.startsWith("src.") ? place : place.replace(/^src\//, "")).replaceAll("/", ".");
  }
  const extension = /\.[cm]?[jt]sx?$/.exec(like)?.[0];
  if (/^[@~]\//.test(like)) return `${like.slice(0, 2)}${place.replace(/^src\//, "")}${extension ?? ""}`;
  const exact = posix.relative(posix.dirname(importer), file).replace(/\.\w+$/, extension ?? "");
  const written = extension === undefined ? relative : exact;
  return written.startsWith("..") ? written : `./${written}`;
});

/** A whole statement, with the quotes and semicolon that `text` favours. */
export function importStatement(
  importer: string,
  text: string,
  module: string,
  names: readonly string[],
): string {
  const list = names.join(", ");
  if (importer.endsWith(".py")) return module === list ? `import ${module}` : `from ${module} import ${list}`;
  if (importer.endsWith(".rs")) return `use ${module}::${names.length > 1 ? `{${list}}` : list};`;
  const quote = /(?:from |require\()'/.test(text) ? "'" : '"';
  const end = /;$/m.test(text) ? ";" : "";
  const taken = module === `node:${list}` ? list : `{ ${list} }`;
  const isCommonJs = /\brequire\(|\bmodule\.exports\b/.test(text);
  return isCommonJs
    ? `const ${taken} = require(${quote}${module}${quote})${end}`
    : `import ${taken} from ${quote}${module}${quote}${end}`;
}

/** The names that a module offers to others. */
export const exportsOf = memoAll((path: string, text: string): string[] => {
  const code = codeOf(path, text);
  const declared = code.matchAll(
    /^(?:(?:export|pub(?:\(\w+\))?) )?(?:(?:default|async|abstract|declare) )*(?:function\*?|class|interface|type|enum|const|let|var|def|fn|struct|trait|static|mod) (\w+)|^(?:exports\.)?(\w+) ?[:=]/gm,
  );
  const passedOn = code.matchAll(
    /^(?:export (?:type )?\{|module\.exports = \{|pub use |from \S+ import \(?)([^;})]*?)(?:[;})]|(?<![,({])$)/gm,
  );
  return [
    ...[...declared].map((match) => match[1] ?? match[2] ?? ""),
    ...[...passedOn].flatMap((match) => match[1]?.match(/\w+/g) ?? []),
  ];
});
