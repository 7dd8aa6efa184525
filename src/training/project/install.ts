import { constants, cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { readIfPossible } from "../../curriculum/checks.js";
import { putFile, removeFile } from "../../curriculum/restore.js";
import type { Variant } from "../../curriculum/variant.js";
import { excerpt } from "../../text/excerpt.js";
import { shellWords } from "../../text/shell-word.js";
import {
  DEPENDENCY_FOLDERS,
  type Dependencies,
  GO_BUILDS,
  SCRATCH_FOLDERS,
} from "../../workspace/dependencies.js";
import { entriesOf, realPath } from "../../workspace/disk.js";
import type { DiskWorkspace } from "../../workspace/disk-workspace.js";
import { sandboxMovesPaths } from "../../workspace/sandbox.js";
import { runCommand } from "../../workspace/task-sandbox.js";
import { WORKSPACE_ROOT } from "../../workspace/workspace-path.js";
import { SetupError } from "../setup-error.js";
import { cachedFolder } from "./cache.js";
import { download } from "./download.js";
import { type Installer, installersFor } from "./installers.js";

const COPY = { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };

const VERSION_FILES = [
  ".python-version",
  ".nvmrc",
  ".tool-versions",
  "rust-toolchain",
  "rust-toolchain.toml",
];
/** Asking costs a sandbox, and every episode of a run gets the same answer. */
const probes = new Map<string, string>();

/** Installs what the workspace's project declares, unless the cache has it. `twin` makes a second such workspace. */
export async function installedFor(
  { id, dependencies: wanted = {} }: Variant,
  workspace: DiskWorkspace,
  twin: () => DiskWorkspace,
  signal?: AbortSignal,
): Promise<Omit<Dependencies, "mounted">> {
  const prefix = wanted.folder ? `${wanted.folder}/` : "";
  const files = workspace
    .files()
    .flatMap((path) => (path.startsWith(prefix) ? path.slice(prefix.length) : []));
  const read = (path: string) => readIfPossible(workspace, prefix + path) ?? "";
  const installers = installersFor({ files, read, has: (path) => files.includes(path) });
  const steps = [
    ...installers.flatMap(({ prepare }) => prepare ?? []),
    ...(wanted.install === undefined ? installers.map(({ install }) => install) : [wanted.install]),
  ];
  const what = `Task "${excerpt(id)}": installing its dependencies`;
  if (steps.length === 0) {
    throw new SetupError(
      `${what} failed: ${prefix || "its project"} declares none for npm, pnpm, yarn, pip, uv, Go or Cargo. Set "folder" or "install" under "dependencies", or remove that.`,
    );
  }
  const command = [...(prefix ? [shellWords("cd", `./${prefix}`)] : []), ...steps].join(" && ");
  const versions = await versionsOf(installers, workspace);
  const key = [command, installers.map(({ inputs }) => inputs), versions, process.platform, process.arch];
  const install = async (draft: string) => {
    const place = twin();
    const { directory } = place;
    try {
      const settings = installers.flatMap((installer) => installer.settings);
      // Some projects keep such a folder among their tests' data.
      const committed = installedIn(directory);
      await download(command, { what, directory, settings, seconds: wanted.seconds, signal });
      for (const path of installedIn(directory))
        if (!committed.includes(path)) keep(directory, path, join(draft, path));
    } finally {
      place.dispose();
    }
  };
  const cache = await cachedFolder("dependencies", key, install, signal);
  return { cache, paths: installedIn(cache) };
}

async function versionsOf(installers: readonly Installer[], workspace: DiskWorkspace): Promise<string> {
  const line = installers.map(({ version }) => version).join("; ");
  // A version manager picks by these files.
  const pins = VERSION_FILES.map((name) => readIfPossible(workspace, name));
  const key = JSON.stringify([line, pins, process.env.PATH]);
  const known =
    probes.get(key) ?? (await runCommand(line, { directory: workspace.directory, seconds: 60 })).output;
  probes.set(key, known);
  return known;
}

/** The deepest first, as Node looks for them. A link is not followed, since an install could point one anywhere. */
function installedIn(root: string): string[] {
  const found: string[] = [];
  const folders = [""];
  for (const folder of folders) {
    for (const { name } of entriesOf(join(root, folder)).filter((entry) => entry.isDirectory()))
      (DEPENDENCY_FOLDERS.includes(name) ? found : folders).push(join(folder, name));
  }
  return found.reverse();
}

function keep(directory: string, path: string, target: string): void {
  cpSync(join(directory, path), target, COPY);
  if (path.endsWith(".venv")) makeMovable(target, path, sandboxMovesPaths() ? WORKSPACE_ROOT : directory);
  // A mount needs a folder to stand on.
  for (const name of path.endsWith("node_modules") ? SCRATCH_FOLDERS : []) {
    removeFile(target, name);
    mkdirSync(join(target, name));
  }
}

/** A virtualenv names the folder that it was made in: in its scripts' first lines, and for the project itself. */
function makeMovable(venv: string, path: string, madeIn: string): void {
  const rewrite = (folder: string, names: RegExp, change: (text: string) => string) => {
    for (const entry of entriesOf(join(venv, folder))) {
      if (!entry.isFile() || !names.test(entry.name)) continue;
      const file = join(venv, folder, entry.name);
      writeFileSync(file, change(readFileSync(file, "latin1")), "latin1");
    }
  };
  const isFolder = (parent: string, name: string) =>
    entriesOf(join(venv, parent)).some((entry) => entry.name === name && entry.isDirectory());
  if (isFolder("", "bin"))
    rewrite("bin", /^/, (text) => text.replace(/^#!.*\/\.venv\/bin\/python.*/, "#!/usr/bin/env python3"));
  for (const { name } of isFolder("", "lib") ? entriesOf(join(venv, "lib")) : []) {
    if (!isFolder("lib", name) || !isFolder(`lib/${name}`, "site-packages")) continue;
    const packages = `lib/${name}/site-packages`;
    const up = relative(join("/", path, packages), "/");
    // A path file takes relative lines. One that imports a finder gets the project's own folder beside it.
    rewrite(packages, /\.pth$/, (text) =>
      text.includes("__editable__") ? `${text}\n../../../..\n` : text.replaceAll(madeIn, up),
    );
  }
}

/** Makes the folders that mounts stand on, or else fresh copies. */
export function layDependencies({ cache, paths, mounted }: Dependencies, directory: string): void {
  const lay = (path: string, source?: string) => {
    removeFile(directory, path);
    // This replaces any link on the way.
    putFile(directory, join(path, ".keep"), "", false);
    if (source !== undefined) cpSync(source, join(directory, path), COPY);
  };
  for (const path of paths) {
    lay(path, mounted ? undefined : join(cache, path));
    const builds = join(cache, path, "go-build");
    if (realPath(builds) === join(realPath(cache) ?? cache, path, "go-build")) lay(GO_BUILDS, builds);
  }
}
