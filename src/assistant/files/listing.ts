import { lstatSync, readFileSync, realpathSync } from "node:fs";
import { basename, join, relative } from "node:path";
import ignore from "ignore";
import { decodeText } from "../../input/decode.js";
import { askGit } from "../../workspace/git.js";
import { type Survey, surveyProject } from "../../workspace/project-survey.js";

export const MAX_FILE_BYTES = 2_000_000;

/** The project's own files, relative to `root` and sorted: none that is ignored, secret, a link or behind a link. */
export function projectFiles(root: string, survey?: Survey): string[] {
  const top = realpathSync(root);
  const { files, secrets } = survey ?? surveyProject(top);
  const all = files.filter((path) => !secrets.has(path)).map((path) => relative(top, path));
  const listed = askGit(top, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  const kept = listed ? keptByGit(top, all, new Set(listed.split("\0"))) : withoutIgnored(top, all);
  return kept.filter((path) => !/(?:^|\/)\.(?:git$|forge\/)/.test(path)).sort();
}

/** Git names a submodule or a nested repository, and not the files in it. */
function keptByGit(top: string, all: string[], listed: Set<string>): string[] {
  const isNested = (path: string) => {
    for (let end = path.indexOf("/"); end > 0; end = path.indexOf("/", end + 1))
      if (listed.has(path.slice(0, end)) || listed.has(path.slice(0, end + 1))) return true;
    return false;
  };
  const nested = all.filter((path) => !listed.has(path) && isNested(path));
  const rules = nested.filter((path) => path.endsWith("/.gitignore"));
  return [
    ...all.filter((path) => listed.has(path)),
    ...(rules.length > 0 ? withoutIgnored(top, nested) : nested),
  ];
}

/** The text of a file, unless it is missing, a link, binary or very large. */
export function readText(...parts: string[]): string | undefined {
  try {
    const path = join(...parts);
    const stats = lstatSync(path);
    if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return undefined;
    const text = decodeText(readFileSync(path));
    return text.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
}

/** Applies the `.gitignore` files among `paths`, for a folder that git can't be asked about. */
function withoutIgnored(top: string, paths: string[]): string[] {
  const scopes = paths
    .filter((path) => basename(path) === ".gitignore")
    .sort((a, b) => a.length - b.length)
    .map((path) => ({
      folder: path.slice(0, -".gitignore".length),
      rules: ignore({ allowRelativePaths: true }).add(decodeText(readFileSync(join(top, path)))),
    }));
  return paths.filter((path) => {
    let hidden = false;
    for (const { folder, rules } of scopes.filter((scope) => path.startsWith(scope.folder))) {
      const { ignored, unignored } = rules.test(path.slice(folder.length));
      hidden = ignored || (hidden && !unignored);
    }
    return !hidden;
  });
}
