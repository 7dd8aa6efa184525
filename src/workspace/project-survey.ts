import { statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { isAgentSettings, isGitInternal, isPipelineFile } from "../policy/places.js";
import { isSecretPath } from "../policy/secret-paths.js";
import { entriesOf, isWithin, realPath } from "./disk.js";

const BUILD_OUTPUT_MARKS = ["pyvenv.cfg", ".rustc_info.json"];

/** Real, absolute paths. */
export interface Survey {
  /** Files, apart from installed dependencies. Links are left out. */
  files: string[];
  /** Secret files, whatever else names the same content, and sockets and pipes, which lead out of a sandbox. */
  secrets: Set<string>;
  /** What something outside the sandbox obeys: git, CI, an agent. Only the outermost of each. */
  controls: string[];
  bytecodeFolders: string[];
}

/** One walk over a project, ignored files included, since that is where secrets are. `top` is a real path. */
export function surveyProject(top: string): Survey {
  const survey: Survey = { files: [], secrets: new Set(), controls: [], bytecodeFolders: [] };
  const links: string[] = [];
  const start = top === "/" ? 1 : top.length + 1;
  const pending = [top];
  for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
    const entries = entriesOf(folder);
    const has = (name: string) => entries.some((entry) => entry.name === name);
    if (folder !== top && has("HEAD") && has("objects") && has("refs")) survey.controls.push(folder);
    if (folder !== top && BUILD_OUTPUT_MARKS.some(has)) continue;
    const inControl = isControl(folder.slice(start));
    for (const entry of entries) {
      const path = join(folder, entry.name);
      if (!inControl && isControl(path.slice(start))) survey.controls.push(path);
      if (entry.isSymbolicLink()) links.push(path);
      else if (entry.isFile()) {
        survey.files.push(path);
        if (isSecretPath(path.slice(start))) survey.secrets.add(path);
      } else if (!entry.isDirectory()) survey.secrets.add(path);
      else if (entry.name === "__pycache__") survey.bytecodeFolders.push(path);
      else if (entry.name !== ".git" && entry.name !== "node_modules") pending.push(path);
    }
  }
  for (const link of links)
    for (const file of secretsBehind(link, top, survey.files)) survey.secrets.add(file);
  for (const file of hardLinksTo(survey.secrets, survey.files)) survey.secrets.add(file);
  return survey;
}

function isControl(path: string): boolean {
  return isGitInternal(path) || isAgentSettings(path) || isPipelineFile(path);
}

/** With `.env -> config/local`, the secret is in a file whose own name says nothing. */
function secretsBehind(link: string, top: string, files: string[]): string[] {
  const target = realPath(link);
  const name = relative(top, link);
  if (target === undefined || !isWithin(top, target)) return [];
  if (!statSync(target).isDirectory()) return isSecretPath(name) ? [target] : [];
  if (!isSecretPath(`${name}/file`)) return [];
  return files.filter((file) => isWithin(target, file) && isSecretPath(name + file.slice(target.length)));
}

function hardLinksTo(secrets: Set<string>, files: string[]): string[] {
  const sharedInode = (path: string) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats && stats.nlink > 1 ? stats.ino : undefined;
  };
  const inodes = new Set([...secrets].map(sharedInode));
  inodes.delete(undefined);
  return inodes.size === 0 ? [] : files.filter((file) => inodes.has(sharedInode(file)));
}

/**
 * Python trusts a cached file while its source keeps its size and the second of its last change. So a source that
 * changed after it was compiled, without moving to a later second, may be run as it was before.
 */
export function mayHoldStaleBytecode(folder: string): boolean {
  return entriesOf(folder).some(({ name }) => {
    const compiled = statSync(join(folder, name), { throwIfNoEntry: false });
    const source = statSync(join(dirname(folder), `${name.split(".")[0]}.py`), { throwIfNoEntry: false });
    if (!compiled || !source) return false;
    return source.ctimeMs >= compiled.mtimeMs && Math.floor(source.mtimeMs / 1000) * 1000 <= compiled.mtimeMs;
  });
}
