import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative } from "node:path";
import ts from "typescript-api";
import { isSecretPath } from "../../../policy/secret-paths.js";
import { isWithin } from "../../../workspace/disk.js";

const MAX_CACHED_FILES = 3000;
const parsed = new Map<string, { stamp: string; file: ts.SourceFile | undefined }>();

export interface Setup {
  options: ts.CompilerOptions;
  /** The files that the project's settings name. */
  files: string[];
}

/** The nearest settings, widened so that a name is missing only if no version or module system has it. */
export function compilerSetup(root: string, path: string): Setup {
  const own = projectSettings(root, path);
  const lib = ["lib.esnext.d.ts", "lib.dom.d.ts", ...(own?.options.lib ?? [])];
  const options: ts.CompilerOptions = {
    strict: false,
    jsx: ts.JsxEmit.Preserve,
    types: ["*"],
    typeRoots: foldersUp(dirname(path), "/").map((folder) => join(folder, "node_modules/@types")),
    ...own?.options,
    lib: [...new Set(lib)],
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    customConditions: ["node", ...(own?.options.customConditions ?? [])],
    allowImportingTsExtensions: true,
    allowJs: true,
    checkJs: true,
    noCheck: false,
    noEmit: true,
    skipLibCheck: true,
  };
  return { options, files: own?.fileNames ?? [] };
}

export function foldersUp(folder: string, top: string): string[] {
  if (!isWithin(top, folder)) return [];
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUp(dirname(folder), top)];
}

function projectSettings(root: string, path: string): ts.ParsedCommandLine | undefined {
  const read = (file: string) =>
    ts.getParsedCommandLineOfConfigFile(file, {}, { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} });
  const file = foldersUp(dirname(path), root)
    .flatMap((folder) => [join(folder, "tsconfig.json"), join(folder, "jsconfig.json")])
    .find(ts.sys.fileExists);
  const nearest = file === undefined ? undefined : read(file);
  const referenced = nearest?.projectReferences?.map((it) => read(ts.resolveProjectReferencePath(it))) ?? [];
  const holds = (it?: ts.ParsedCommandLine) => it?.fileNames.some((name) => dirname(name) === dirname(path));
  return [nearest, ...referenced].find(holds) ?? nearest;
}

/** A program in which `drafts` stand in for the files on disk. It reads files and runs none of them. */
export function createProgram(
  root: string,
  roots: string[],
  options: ts.CompilerOptions,
  drafts: ReadonlyMap<string, string>,
): ts.Program {
  const host = ts.createCompilerHost(options, true);
  // Most of a declaration file is comments, which give no types there.
  host.jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeInfo;
  const parse = host.getSourceFile;
  const isSecret = (path: string) => isSecretPath(relative(root, ts.sys.realpath?.(path) ?? path));
  host.getCurrentDirectory = () => root;
  host.readFile = (path) => drafts.get(path) ?? (isSecret(path) ? undefined : ts.sys.readFile(path));
  host.fileExists = (path) => drafts.has(path) || ts.sys.fileExists(path);
  host.directoryExists = (path) =>
    ts.sys.directoryExists(path) || [...drafts.keys()].some((it) => isWithin(path, it));
  host.getSourceFile = (path, language) => {
    if (drafts.has(path)) return parse(path, language);
    const stats = statSync(path, { throwIfNoEntry: false });
    const stamp = `${stats?.ctimeMs} ${stats?.size}`;
    if (parsed.size > MAX_CACHED_FILES) parsed.clear();
    if (parsed.get(path)?.stamp !== stamp) parsed.set(path, { stamp, file: parse(path, language) });
    return parsed.get(path)?.file;
  };
  const hasNodeTypes = foldersUp(dirname(roots[0] ?? root), "/").some((folder) =>
    ts.sys.directoryExists(join(folder, "node_modules/@types/node")),
  );
  const ownTypes = () =>
    join(dirname(createRequire(import.meta.url).resolve("@types/node/package.json")), "index.d.ts");
  const types = hasNodeTypes ? [...(options.types ?? []), "node"] : options.types;
  return ts.createProgram(hasNodeTypes ? roots : [...roots, ownTypes()], { ...options, types }, host);
}
