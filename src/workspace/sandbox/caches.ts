import { existsSync } from "node:fs";
import { basename, delimiter, dirname, join } from "node:path";
import { realPath } from "../disk.js";

/** What package managers have already downloaded, and how to make them use it without a network. */
export interface Caches {
  /** Of use even when they can't be written. */
  readable: string[];
  /** Of use only where writes can be accepted and thrown away. */
  needWrites: string[];
  /** Needed to find the cache, but may hold a token. */
  settings: string[];
  variables: Record<string, string>;
}

const SYSTEM_FILES = ["/etc/ssl/certs", "/etc/ssl/openssl.cnf", "/etc/maven/m2.conf", "/etc/maven/logging"];
const IN_HOME = [
  ".m2/repository",
  ".local/lib",
  ".cache/node/corepack",
  ".cache/ms-playwright",
  ".config/git/ignore",
];

export function findCaches(env: NodeJS.ProcessEnv, home: string): Caches {
  const cargo = env.CARGO_HOME || join(home, ".cargo");
  const gradle = env.GRADLE_USER_HOME || join(home, ".gradle");
  const goModules = env.GOMODCACHE || join(env.GOPATH?.split(delimiter)[0] || join(home, "go"), "pkg/mod");
  const existing = (paths: string[]) => paths.filter((path) => existsSync(path));
  return {
    readable: existing([
      ...SYSTEM_FILES,
      ...IN_HOME.map((name) => join(home, name)),
      join(cargo, "registry"),
      join(cargo, "git"),
      goModules,
    ]),
    needWrites: existing([
      join(home, ".cache/go-build"),
      join(home, ".m2/wrapper"),
      ...["caches", "wrapper", "jdks"].map((name) => join(gradle, name)),
    ]),
    settings: existing([join(cargo, "config.toml"), join(cargo, "config")]),
    variables: { CARGO_HOME: cargo, GOMODCACHE: goModules, GRADLE_USER_HOME: gradle },
  };
}

/** Node looks for packages in every folder above a project, and a worktree often links to another's. */
export function packageFolders(root: string): string[] {
  const link = join(root, "node_modules");
  const real = realPath(link);
  const own = real !== undefined && basename(real) === "node_modules" ? [real] : [];
  return dirname(root) === root ? own : [...own, ...packageFolders(dirname(root))];
}
