import ts from "typescript-api";
import { escapePattern } from "../../../text/escape-pattern.js";
import { readText } from "../../files/listing.js";
import { compilerSetup, createProgram } from "./compiler.js";
import { existsAtRunTime, hasFixedExports, missingMember } from "./missing-member.js";
import { missingModule } from "./missing-module.js";
import { type FileDraft, newlyUnresolved, type Resolution, type Unresolved } from "./unresolved.js";

const NO_NAME = [2304, 2552, 2662, 2663, 18004];
const NO_MODULE = [2307, 2882];
const NO_EXPORT = [2305, 2459, 2460, 2614, 2724];
const NO_MEMBER = [2339, 2551, 2576];
/** Errors that a missing dependency's types or another runtime also cause. */
const NO_TYPES = [2503, 2580, 2581, 2582, 2584, 2591, 2592, 2593, 2867, 2868, 2875, 7016, 7026];
/** Set by test runners, bundlers and other runtimes. */
const INJECTED =
  /^(?:__\w+|[A-Z][A-Z\d]*_[A-Z\d_]+|[$_]|x?describe|x?it|test|suite|context|expect|(?:before|after)(?:Each|All)?|jest|vi|cy|Cypress|jasmine|spyOn|Deno|Bun|chrome|browser|define|jQuery|React|importScripts|clients)$/;
const MAX_PROGRAM_FILES = 2000;

export function resolveTypeScript({ root, path, before, after, overlay }: FileDraft): Resolution {
  const { options, files } = compilerSetup(root, path);
  const check = (text: string, others: string[]) => {
    const drafts = new Map([...overlay, [path, text]]);
    return unresolvedIn(createProgram(root, [path, ...others], options, drafts), path, drafts);
  };
  const declares = (file: string) =>
    /\.d\.[cm]?ts$/.test(file) ||
    /\bdeclare (?:global|module)\b/.test(overlay.get(file) ?? readText(file) ?? "");
  let found = check(after, []);
  if (found === undefined) return { reason: "The file has a syntax error." };
  if (found.length === 0) return found;
  // Any file can add a global or a member, but loading them all is slow, so it is done only to confirm an alarm.
  const drafted = [...overlay.keys()].filter((file) => /\.[cm]?tsx?$/.test(file));
  const others = [...(files.length > MAX_PROGRAM_FILES ? files.filter(declares) : files), ...drafted];
  if (others.length > 0) found = check(after, others) ?? [];
  const mayBeOld = found.some(({ name }) => before.includes(name));
  return mayBeOld ? newlyUnresolved(found, check(before, others), before) : found;
}

/** Syntax errors, and for TypeScript the type errors other than the unknown names that `resolveTypeScript` weighs. */
export function compilerErrors(root: string, path: string): { line: number; message: string }[] {
  const { options, files } = compilerSetup(root, path);
  const program = createProgram(root, [path, ...files.slice(0, MAX_PROGRAM_FILES)], options, new Map());
  const file = program.getSourceFile(path);
  if (file === undefined) return [{ line: 1, message: "The file can't be read." }];
  const weighed = [NO_NAME, NO_MODULE, NO_EXPORT, NO_MEMBER, NO_TYPES].flat();
  const typed = isJavaScript(path) ? [] : program.getSemanticDiagnostics(file);
  return [
    ...program.getSyntacticDiagnostics(file),
    ...typed.filter(({ code }) => !weighed.includes(code)),
  ].map((it) => ({
    line: lineOf(file, it.start ?? 0),
    message: ts.flattenDiagnosticMessageText(it.messageText, " "),
  }));
}

const isJavaScript = (path: string) => /\.[cm]?jsx?$/.test(path);
const lineOf = (file: ts.SourceFile, position: number) =>
  file.getLineAndCharacterOfPosition(position).line + 1;

function unresolvedIn(
  program: ts.Program,
  path: string,
  drafts: ReadonlyMap<string, string>,
): Unresolved[] | undefined {
  const file = program.getSourceFile(path);
  if (file === undefined || program.getSyntacticDiagnostics(file).length > 0) return undefined;
  const checker = program.getTypeChecker();
  const inJavaScript = isJavaScript(path);
  // Globals may come from a page's other scripts, or from types that aren't installed.
  const knowsGlobals =
    (ts.isExternalModule(file) || /\brequire\(|\bexports\b/.test(file.text) || !inJavaScript) &&
    !program.getOptionsDiagnostics().some(({ code }) => code === 2688);
  return program.getSemanticDiagnostics(file).flatMap(({ code, start = 0 }): Unresolved[] => {
    const node = nodeAt(file, start);
    if (!ts.isIdentifier(node) && !ts.isStringLiteralLike(node)) return [];
    const name = node.text;
    const use = { name, line: lineOf(file, start), owner: "" };
    if (NO_MODULE.includes(code)) {
      const missing = !ts.findAncestor(node, ts.isTryStatement) && missingModule(name, path, drafts.keys());
      return missing ? [{ ...use, ...missing }] : [];
    }
    if (NO_EXPORT.includes(code)) return missingExport(node, checker).map((it) => ({ ...use, ...it }));
    if (NO_MEMBER.includes(code)) {
      const missing = !(inJavaScript && isProbed(file, name)) && missingMember(node, checker, inJavaScript);
      return missing ? [{ ...use, ...missing }] : [];
    }
    if (!NO_NAME.includes(code) || !knowsGlobals || isGlobal(file, name)) return [];
    const inScope = checker.getSymbolsInScope(
      node,
      ts.SymbolFlags.Value | ts.SymbolFlags.Type | ts.SymbolFlags.Alias,
    );
    return [{ ...use, kind: "name", choices: inScope.map((symbol) => symbol.name) }];
  });
}

/** The smallest node at a position. Comments hold none, so a name in JSDoc is never an alarm. */
function nodeAt(node: ts.Node, position: number): ts.Node {
  const child = node.forEachChild((it) => (it.getStart() <= position && position < it.end ? it : undefined));
  return child ? nodeAt(child, position) : node;
}

function missingExport(
  node: ts.Identifier | ts.StringLiteralLike,
  checker: ts.TypeChecker,
): Omit<Unresolved, "name" | "line">[] {
  const statement = ts.findAncestor(
    node,
    (it) => ts.isImportDeclaration(it) || ts.isExportDeclaration(it) || ts.isVariableDeclaration(it),
  );
  const specifier =
    statement && ts.isVariableDeclaration(statement)
      ? (statement.initializer as ts.CallExpression | undefined)?.arguments?.[0]
      : (statement as ts.ImportDeclaration | undefined)?.moduleSpecifier;
  if (specifier === undefined || !ts.isStringLiteralLike(specifier)) return [];
  const module = checker.getSymbolAtLocation(specifier);
  if (!module?.declarations?.some(hasFixedExports) || existsAtRunTime(specifier.text, "", node.text))
    return [];
  if (module.declarations.some((it) => reExportsUnknown(it, checker, new Set()))) return [];
  const members = [
    ...checker.getExportsOfModule(module),
    ...checker.getTypeAtLocation(specifier).getProperties(),
  ];
  return [
    { kind: "member", owner: `module ${specifier.text}`, choices: members.map((symbol) => symbol.name) },
  ];
}

/** `export * from` a module without types can export anything. */
function reExportsUnknown(module: ts.Node, checker: ts.TypeChecker, seen: Set<ts.Node>): boolean {
  if (!ts.isSourceFile(module) || seen.has(module)) return false;
  seen.add(module);
  return module.statements.filter(ts.isExportDeclaration).some(({ exportClause, moduleSpecifier }) => {
    if (exportClause || !moduleSpecifier) return false;
    const [source] = checker.getSymbolAtLocation(moduleSpecifier)?.declarations ?? [];
    return !source || !hasFixedExports(source) || reExportsUnknown(source, checker, seen);
  });
}

/** A file that tests for a member, assigns it or names it in a string knows more about it than its types do. */
function isProbed({ text }: ts.SourceFile, name: string): boolean {
  const word = escapePattern(name);
  return new RegExp(`\\.${word}(?![\\w$(])|["']${word}["']`).test(text);
}

function isGlobal({ text }: ts.SourceFile, name: string): boolean {
  const word = escapePattern(name);
  const declared = `typeof \\(?${word}\\b|/\\* *globals? [^*]{0,2000}\\b${word}\\b|\\b(?:globalThis|global|window|self)\\.${word}\\b`;
  return INJECTED.test(name) || name in globalThis || new RegExp(declared).test(text);
}
