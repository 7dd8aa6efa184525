import { realpathSync } from "node:fs";
import { join, posix, relative, resolve } from "node:path";
import { InputError } from "../../input/input-error.js";
import { readSmallText } from "../../input/small-text.js";
import { isSecretPath } from "../../policy/secret-paths.js";
import { normalisePath } from "../../trace/paths.js";
import { folderTree, isSetupFile, textIn, withImports } from "../instruction-files.js";

/** Text to draft rules from. */
export interface Document {
  /** From the project's root. */
  path: string;
  text: string;
}

const MAX_DOCUMENTS = 100;
/** A skill or a command holds only while it is in use. */
const NOT_STANDING = /^\.\w+\/(?:skills?|commands?|agents?)\/|^\.forge\/|\.rules$/;
const POINTER_CHARS = 400;
const NAMED_FILE = /[\w./-]+\.md\b/g;

/** The instruction files among the project's `paths`. */
export function instructionPaths(paths: readonly string[]): string[] {
  const depth = (path: string): number => path.split("/").length;
  const found = paths.filter((path) => isSetupFile(path) && !NOT_STANDING.test(path));
  return [...new Set(found)].sort().sort((a, b) => depth(a) - depth(b));
}

/** Those files, and what they import or only point to. Nothing outside the project, and no secret file, is followed. */
export function readDocuments(
  root: string,
  paths: readonly string[],
  named: readonly string[] = [],
): Document[] {
  const tree = folderTree(root);
  const given = new Map(
    named.map((file) => [normalisePath(relative(root, resolve(file))), readSmallText(file, "Markdown")]),
  );
  const read = (path: string): string | undefined => {
    const text = given.get(path) ?? textIn(tree, path);
    return text === undefined || isSecretPath(normalisePath(realpathSync(join(root, path))))
      ? undefined
      : text;
  };
  const starts = named.length > 0 ? [...given.keys()] : paths;
  const damaged = starts.find(
    (path) => /\.mdc?$/.test(path) && tree.read(path) && textIn(tree, path) === undefined,
  );
  if (damaged !== undefined)
    throw new InputError(`${damaged} is not text. Save it as UTF-8, or name the other files.`);
  const pointedTo = starts.flatMap((path) => {
    const text = read(path) ?? "";
    const names = text.length > POINTER_CHARS ? [] : (text.match(NAMED_FILE) ?? []);
    return names.map((name) => posix.join(posix.dirname(path), name));
  });
  const documents = new Map<string, Document>();
  // CLAUDE.md is often a link to AGENTS.md, or a copy.
  for (const [path, text] of withImports([...starts, ...pointedTo], read)) {
    const key = `${posix.dirname(path)} ${text}`;
    if (text.replace(/^\s*@\S+$/gm, "").trim() !== "" && !documents.has(key))
      documents.set(key, { path, text });
  }
  if (documents.size > MAX_DOCUMENTS)
    throw new InputError(
      `there are ${documents.size} instruction files, and a draft reads ${MAX_DOCUMENTS}. Name some.`,
    );
  return [...documents.values()];
}
