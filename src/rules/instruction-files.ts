// What a project tells its agents: instruction files with their imports, skills and rules.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { decodeIfText } from "../input/decode.js";

const NOT_THE_PROJECTS = /^(?:\.git|\.forge|node_modules|\.venv|worktrees)$/;
/** Settings and hooks are left out, as they run code and hold logins. */
const SETUP_FILE = new RegExp(
  [
    "(?:^|/)(?:AGENTS(?:\\.override)?|CLAUDE(?:\\.local)?|GEMINI)\\.md$",
    "^\\.(?:agents|claude|codex|cursor|gemini|opencode)/(?:skills?|rules|commands?|agents?)/",
    "^\\.github/(?:copilot-instructions\\.md$|instructions/|skills/)",
    "^\\.cursorrules$|/\\.cursor/rules/",
    "^\\.forge/rules\\.yaml$",
  ].join("|"),
);
export const ALWAYS_READ = /^(?:(?:\.claude\/)?CLAUDE\.md|AGENTS\.md|GEMINI\.md|\.claude\/rules\/.*\.md)$/;
/** Other imports, such as `@package.json`, are the project's code, and each task has its own. */
const IMPORT = /(?<=^|\s)@([\w./-]+\.(?:md|mdx|txt))\b/g;
const CODE = /^```[\s\S]*?^```|`[^`\n]*`/gm;

export function isSetupFile(path: string): boolean {
  return SETUP_FILE.test(path);
}

/** These files, and all that they import. */
export function withImports(
  paths: Iterable<string>,
  read: (path: string) => string | undefined,
): Map<string, string> {
  const found = new Map<string, string>();
  const waiting = new Set(paths);
  for (const path of waiting) {
    const text = read(path);
    if (text === undefined) continue;
    found.set(path, text);
    if (!/\.(?:md|mdx|mdc|txt)$/.test(path)) continue;
    for (const [, target = ""] of text.replace(CODE, "").matchAll(IMPORT)) {
      const imported = posix.join(posix.dirname(path), target);
      if (!target.startsWith("/") && !imported.startsWith("../")) waiting.add(imported);
    }
  }
  return found;
}

/** A project's files, in a folder or a commit. */
export interface Tree {
  paths: string[];
  isExecutable(path: string): boolean;
  /** Follows a link, though not out of the project. */
  read(path: string): Buffer | undefined;
}

export function folderTree(folder: string): Tree {
  const root = realpathSync(folder);
  const statOf = (path: string) => {
    try {
      return realpathSync(join(root, path)).startsWith(root + sep) ? statSync(join(root, path)) : undefined;
    } catch {
      return undefined;
    }
  };
  const list = (at: string, links: number): string[] =>
    readdirSync(join(root, at), { withFileTypes: true }).flatMap((entry) => {
      const path = posix.join(at, entry.name);
      if (NOT_THE_PROJECTS.test(entry.name)) return [];
      if (entry.isDirectory()) return list(path, links);
      // Skills are often shared between CLIs by a link to their folder.
      const linked =
        entry.isSymbolicLink() && links === 0 && isSetupFile(`${path}/`) && statOf(path)?.isDirectory();
      return linked ? list(path, 1) : [path];
    });
  return {
    get paths() {
      return list("", 0);
    },
    isExecutable: (path) => ((statOf(path)?.mode ?? 0) & 0o100) !== 0,
    read: (path) => (statOf(path)?.isFile() ? readFileSync(join(root, path)) : undefined),
  };
}

export function textIn(tree: Tree, path: string): string | undefined {
  const bytes = tree.read(path);
  return bytes && decodeIfText(bytes)?.replace(/\r\n?/g, "\n");
}

/** What an agent's CLI puts before it at the start of every session, whether or not its transcript shows that. */
export function standingInstructions(root: string): string[] {
  const tree = folderTree(root);
  const inFolders = [".", ".claude", ".claude/rules"].flatMap((folder) =>
    existsSync(`${join(root, folder)}/`)
      ? readdirSync(join(root, folder)).map((name) => posix.join(folder, name))
      : [],
  );
  const paths = inFolders.filter((path) => ALWAYS_READ.test(path)).sort();
  return [...new Set(withImports(paths, (path) => textIn(tree, path)).values())];
}
