import { memoAll } from "../../../text/memo.js";
import { words } from "../../../text/word-lists.js";
import { importStatement, importsIn, moduleName, resolve } from "../code/imports.js";
import {
  codeOf,
  has,
  insertion,
  isSource,
  type Language,
  languageOf,
  lineEnd,
  spliced,
  whole,
} from "../code/source.js";
import { STANDARD_HOMES } from "../code/standard-library.js";
import type { Explorer, Fix } from "../explorer.js";
import { type Request, topicLeads } from "../prompt/request.js";
import type { Steps } from "../script.js";
import { homeOf } from "./wrong-import.js";

const CUE =
  /\bmissing (?:an? |its |the )?(?:\S+ )?`?(?:import|use|require)|\b(?:imports?|`use`|use \w+) (?:is |are )?missing|(?:\bnever|\bnot|n['’]t|\bwithout|\bforg[eo]t\w*(?: to)?|\bno|\bbeing) (?:been |an |the )?(?:import|brought|bring)|\b(?:not|n['’]t) (?:defined|in scope)|\bundefined name|NameError|ReferenceError|cannot find (?!module)|undeclared|\badd (?:the |an? )?(?:\w+ )?import/i;

const BUILT_IN: Record<Language, ReadonlySet<string>> = {
  script: words(
    "if for while switch catch return function async await typeof super this import require module exports console process " +
      "Math JSON Object Array String Number Boolean Date Error TypeError RangeError Map Set Promise RegExp Symbol Record Partial " +
      "Readonly Pick Omit Intl Buffer URL Request Response fetch setTimeout clearTimeout parseInt parseFloat isNaN window document",
  ),
  python: words(
    "if elif for while return not and or in is with assert yield self cls super print len range str int float bool list dict set " +
      "tuple open sum min max abs round sorted reversed enumerate zip map filter any all isinstance getattr type repr property " +
      "staticmethod classmethod next iter bytes divmod format True False None Exception",
  ),
  rust: words(
    "if for while match return fn self super crate std pub derive cfg test Self Some None Ok Err Option Result String Vec Box Default " +
      "Debug Clone Copy PartialEq Eq Hash PartialOrd Ord From Into Iterator Send Sync Fn u8 u16 u32 u64 i32 i64 f32 f64 usize str drop",
  ),
};

export function missingImport(request: Request): Fix[] {
  return CUE.test(request.text) ? [missingImportFix(request)] : [];
}

export function missingImportFix(request: Request): Fix {
  return {
    aim: "add the missing import",
    diagnosis: true,
    guess: (path) => {
      const line = importStatement(path, "", "common", ["*"]);
      return { from: line, to: `${line}\n${importStatement(path, "", "utils", request.names.slice(0, 1))}` };
    },
    *draft(explorer) {
      const lacking = (paths: readonly string[]): string[] =>
        paths.filter((path) => unbound(path, explorer.text(path), request).length > 0);
      const leads = [...request.names.slice(0, 3).map(whole), ...topicLeads(request)];
      const files = yield* explorer.find(leads, (paths) => lacking(paths).length > 0 && lacking(paths));
      const added = new Set<string>();
      for (const path of files ?? []) for (const name of yield* supply(explorer, path)) added.add(name);
      if (added.size === 0 || !/\b(?:every\w*|wherever|all|files|imports)\b/i.test(request.text)) return;
      for (const path of yield* explorer.users([...added].map(whole).join("|")))
        yield* supply(explorer, path);
    },
  };
}

/** Names that a file calls, qualifies or uses as types, and never binds. Those in the prompt take precedence. */
const unbound = memoAll((path: string, text: string, request: Request): string[] => {
  const language = languageOf(path);
  if (language === undefined) return [];
  const code = codeOf(path, text);
  const imports = importsIn(path, text);
  const body = spliced(
    code,
    imports.map((one) => ({ ...one, text: "" })),
  );
  const imported = imports
    .map(({ start, end }) => code.slice(start, end).replace(/^\s*from \S+/, ""))
    .join(" ");
  const used = body.match(/(?<![\w.]|::)(?:[A-Z]\w+|[a-z_]\w*(?=[(.]|::)|(?<=@)\w+)/g) ?? [];
  const free = [
    ...new Set([
      ...used,
      ...request.names.filter((name) => /^\w+$/.test(name) && has(body, `(?<![.:])${whole(name)}`)),
    ]),
  ].filter(
    (name) =>
      !BUILT_IN[language].has(name) &&
      !/(?:Error|Exception)$/.test(language === "python" && !request.names.includes(name) ? name : "") &&
      !has(imported, whole(name)) &&
      !isBound(body, name),
  );
  const mentioned = free.filter((name) => request.names.includes(name) || STANDARD_HOMES[language].has(name));
  return mentioned.some((name) => request.names.includes(name)) ? mentioned : free;
});

function isBound(code: string, name: string): boolean {
  const declares = String.raw`\b(?:function|class|interface|type|enum|const|let|var|def|fn|struct|trait|static|mod|mut|as|for) ${name}\b`;
  const assigns = String.raw`(?<![\w.])(?<!: |-> )${name}(?:\??:(?!:)(?!\n)| ?=(?!=)|\)? =>)|^\s+(?:async )?${name}(?:\(.*\).*\{| \{.*\},|\(.*\),|,)$`;
  const lists = String.raw`(?:\b(?:def|function) \w+\([^)]*|\b(?:const|let|for) [[{(]?[\w, ]*|\||\b(?:Some|Ok|Err|catch) ?\()\b${name}\b(?<!: ${name})`;
  return has(code, `${declares}|${assigns}|${lists}`);
}

/** Returns the names that it found a home for. */
function* supply(explorer: Explorer, path: string): Steps<string[]> {
  const { request } = explorer;
  const supplied: string[] = [];
  for (const name of unbound(path, explorer.text(path), request).slice(0, 4)) {
    const text = explorer.text(path);
    const imports = importsIn(path, text);
    const like =
      (imports.find(({ module }) => /^[.@~]/.test(module)) ?? imports.at(-1))?.module ??
      (/\.m?js$/.test(path) && !text.includes("exports") ? ".js" : "");
    const stated = request.names.includes(name)
      ? request.paths.find(
          (other) =>
            other !== path &&
            isSource(other) &&
            has(explorer.text(other), `(?:def|fn|function|class|const|struct) ${whole(name)}`),
        )
      : undefined;
    const written = request.names.includes(name)
      ? request.names.find((other) => /^(?:\.+[/\w]|crate::)/.test(other))
      : undefined;
    const standard = stated
      ? undefined
      : (written?.replace(`::${name}`, "") ?? standardHome(path, text, name));
    const home = standard ? undefined : (stated ?? (yield* homeOf(explorer, path, name)));
    const existing =
      home === undefined ? undefined : imports.find(({ module }) => resolve(path, module, [home]));
    const module =
      standard ??
      existing?.module ??
      (home &&
        moduleName(
          path,
          home,
          like.startsWith("./") || !path.endsWith(".py") || /^\.\w|^\.\.|^src/.test(like) ? like : "",
        ));
    if (module && explorer.put(path, withImport(path, text, module, name))) supplied.push(name);
  }
  return supplied;
}

function standardHome(path: string, text: string, name: string): string | undefined {
  if (name === "datetime" && /\bdatetime\.(?:datetime|date|timedelta)\b/.test(text)) return name;
  return STANDARD_HOMES[languageOf(path) ?? "script"].get(name);
}

function withImport(path: string, text: string, module: string, name: string): string {
  const imports = importsIn(path, text).filter(
    ({ start }) => !/\s/.test(text.charAt(start)) && (start === 0 || text[start - 1] === "\n"),
  );
  const same = imports.find(
    (one) =>
      one.module === module &&
      one.names.length > 0 &&
      !/ as |\btype |\bself\b|^import \w/.test(text.slice(one.start, one.end)),
  );
  if (same)
    return spliced(text, [{ ...same, text: importStatement(path, text, module, [...same.names, name]) }]);
  const isClass =
    module === "datetime" && name === module && !/\bdatetime\.(?:datetime|date|timedelta)\b/.test(text);
  const statement = isClass ? "from datetime import datetime" : importStatement(path, text, module, [name]);
  const last = imports.at(-1);
  if (last) return spliced(text, [insertion(lineEnd(text, last.end), `\n${statement}`)]);
  const header = /^(?:(?:#!.*|\/\/!.*|"""[\s\S]*?"""|["']use strict["'];?)\n+)*/.exec(text)?.[0] ?? "";
  return `${header}${statement}\n\n${text.slice(header.length)}`;
}
