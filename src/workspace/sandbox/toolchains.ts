import { existsSync, realpathSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { isWithin } from "../disk.js";

/** What a command needs of this machine in order to find and run the user's compilers and interpreters. */
export interface Toolchains {
  /** The folders of `PATH` that stay on it. */
  path: string[];
  /** Files and folders to show, read-only. */
  shown: string[];
  /** Tell version managers where they live, since the home folder is not the user's. */
  variables: Record<string, string>;
}

/** Only these neighbours of a `bin` folder are shown: others, such as cargo's `credentials.toml`, hold secrets. */
const BESIDE_BIN = ["lib", "lib64", "libexec", "include", "pyvenv.cfg"];
const BESIDE_SHIMS = ["bin", "libexec", "plugins", "versions", "version", "installs", "pyenv.d", "rbenv.d"];
/** A file that only the root of a Go or Java distribution has. These are needed whole. */
const DISTRIBUTION_MARKS = ["pkg/tool", "lib/jrt-fs.jar"];
/** Often links into an installation that is not on `PATH` itself. */
const LINKED_PROGRAMS = ["node", "python3", "python", "go", "java", "ruby"];
const MANAGER_ROOTS: Record<string, string> = {
  pyenv: "PYENV_ROOT",
  rbenv: "RBENV_ROOT",
  nodenv: "NODENV_ROOT",
  asdf: "ASDF_DATA_DIR",
};
const VERSION_CHOICES = ["PYENV_VERSION", "RBENV_VERSION", "NODENV_VERSION", "RUSTUP_TOOLCHAIN", "JAVA_HOME"];

/** The folders of `PATH` that a command keeps. */
export function programFolders(env: NodeJS.ProcessEnv, home: string): string[] {
  const entries = [...(env.PATH ?? "").split(delimiter), dirname(process.execPath), "/usr/bin", "/bin"];
  return [...new Set(entries.map((entry) => entry.replace(/(?<=.)\/$/, "")))].filter(
    // npm puts the calling project's programs on PATH; they are no part of a task.
    (entry) =>
      isAbsolute(entry) && !isWithin(entry, home) && !entry.includes("node_modules") && existsSync(entry),
  );
}

export function findToolchains(env: NodeJS.ProcessEnv, home: string): Toolchains {
  const path = programFolders(env, home);
  const linked = path.flatMap((folder) =>
    LINKED_PROGRAMS.map((name) => join(folder, name))
      .filter((program) => existsSync(program))
      .map((program) => dirname(realpathSync(program)))
      // A link in a project's virtualenv can be made to point anywhere.
      .filter((target) => basename(target) === "bin"),
  );
  const shown = [...path, ...linked].flatMap((folder) => [folder, ...neighbours(folder, home)]);
  const variables: Record<string, string> = {};
  for (const name of VERSION_CHOICES) if (env[name]) variables[name] = env[name];
  for (const root of path.filter((folder) => basename(folder) === "shims").map((folder) => dirname(folder))) {
    const variable = MANAGER_ROOTS[basename(root).replace(/^\./, "")];
    if (variable !== undefined) variables[variable] = root;
  }
  const rustup = env.RUSTUP_HOME ?? join(home, ".rustup");
  if (existsSync(join(rustup, "toolchains"))) {
    variables.RUSTUP_HOME = rustup;
    shown.push(...["toolchains", "update-hashes", "settings.toml"].map((name) => join(rustup, name)));
  }
  return {
    path,
    shown: [...new Set(shown)].filter((it) => existsSync(it) && !isWithin(it, home)),
    variables,
  };
}

/** All that a command gets of the environment. */
export function environment(toolchains: Toolchains, home: string, temp: string): Record<string, string> {
  return {
    ...toolchains.variables,
    PATH: toolchains.path.join(delimiter),
    HOME: home,
    TMPDIR: temp,
    LANG: "C.UTF-8",
    TERM: "dumb",
    NO_COLOR: "1",
    // Python trusts cached bytecode when an edit keeps a file's size and falls in the same second.
    PYTHONDONTWRITEBYTECODE: "1",
    npm_config_update_notifier: "false",
  };
}

function neighbours(folder: string, home: string): string[] {
  const parent = dirname(folder);
  if (isWithin(parent, home)) return [];
  if (basename(folder) === "shims") return BESIDE_SHIMS.map((name) => join(parent, name));
  if (basename(folder) !== "bin") return [];
  if (DISTRIBUTION_MARKS.some((mark) => existsSync(join(parent, mark)))) return [parent];
  return BESIDE_BIN.map((name) => join(parent, name));
}
