import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isSecretPath } from "../../policy/secret-paths.js";
import { maskSecrets } from "../../text/secrets.js";
import { isWithin, realPath } from "../disk.js";
import type { Survey } from "../project-survey.js";
import { canDiscardWrites } from "../sandbox.js";
import { type Caches, packageFolders } from "./caches.js";
import { type GitPlaces, writeQuietIndex } from "./git-view.js";
import { discarding, type Mount, readOnly, type View, type Writes, writable } from "./view.js";

export interface ProjectView {
  root: string;
  /** The repository that `root` is a part of. Only `root` can be written. */
  top: string;
  home: string;
  writes: Writes;
  git: GitPlaces | undefined;
  survey: Survey;
  caches: Caches;
  shown: string[];
  /** A temp folder for the files that stand in for others. */
  scratch: string;
}

/** Later mounts cover earlier ones, so the order runs from what is given to what is taken away. */
export function projectView(view: ProjectView): View {
  const { root, top, home, writes, git, survey, caches, scratch } = view;
  const standIn = standIns(scratch);
  const shown = [...view.shown, ...caches.readable, ...packageFolders(root)];
  const gitFolders = git ? [...new Set([git.common, git.own])] : [];
  const controls = [...survey.controls, ...(git?.hooks ?? [])]
    .flatMap((path) => realPath(path) ?? [])
    .filter((path) => path !== root && isWithin(root, path));
  const secrets = [...survey.secrets];
  const secretByPlace = secrets.filter((path) => !isSecretPath(basename(path)));
  const index = join(scratch, "index");
  const settings = [...caches.settings, ...gitFolders.map((folder) => join(folder, "config"))];
  const withoutTokens = (path: string): Mount => {
    const text = readFileSync(path, "utf8");
    return maskTokens(text) === text ? readOnly(path) : standIn(path, maskTokens(text));
  };
  const mounts: Mount[] = [
    { ...standIn("/etc/hosts", "127.0.0.1 localhost\n::1 localhost\n"), optional: true },
    ...(writes === "refused" ? [] : caches.needWrites.filter(canDiscardWrites).map(discarding)),
    ...(top === root ? [] : [readOnly(top)]),
    { path: root, writes },
    ...(writes === "discarded" ? buildCaches(root).map(writable) : []),
    ...(writes === "kept" ? foldersAbove(root, [...controls, ...secretByPlace]).map(writable) : []),
    ...(writes === "refused" ? [] : [...new Set(controls)].map(readOnly)),
    ...gitFolders.map(readOnly),
    ...(git && writeQuietIndex(git, secrets, index)
      ? [{ ...readOnly(join(git.own, "index")), from: index, optional: true }]
      : []),
    ...settings.filter((path) => existsSync(path)).map(withoutTokens),
    ...secrets.map((path) => standIn(path, "")),
  ];
  return { cwd: root, home: { path: home }, shown, hidden: [], mounts };
}

function standIns(scratch: string): (path: string, text: string) => Mount {
  let count = 0;
  return (path, text) => {
    const file = join(scratch, `stand-in-${count++}`);
    writeFileSync(file, text);
    return { ...readOnly(path), from: file };
  };
}

function maskTokens(settings: string): string {
  const text = settings.replace(/(https?:\/\/)[^\s/@]{1,500}@/g, "$1");
  return maskSecrets(text.replace(/^[ \t]*(?:extraheader|token|password)[ \t]*=.*$/gim, ""));
}

/** Cargo's output is worth keeping, and too large to hold in memory. */
function buildCaches(root: string): string[] {
  const target = join(root, "target");
  return realPath(target) === target && existsSync(join(target, ".rustc_info.json")) ? [target] : [];
}

/** Renaming a folder would unmask `secrets/db`, or make room for new hooks. A mount point can't be renamed. */
function foldersAbove(root: string, paths: string[]): string[] {
  const folders = new Set<string>();
  for (const path of paths)
    for (let folder = dirname(path); folder !== root && isWithin(root, folder); folder = dirname(folder))
      folders.add(folder);
  return [...folders].sort();
}
