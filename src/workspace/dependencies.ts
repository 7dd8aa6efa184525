import { mkdtempSync } from "node:fs";
import { delimiter, join } from "node:path";
import { realPath } from "./disk.js";
import type { Variables } from "./process.js";
import { type Mount, readOnly, writable } from "./sandbox/view.js";

/** Holds what has no usual place in a project: Go's modules, Cargo's crates, and a pinned package manager. */
export const TOOLS_FOLDER = ".forge-deps";
/** The names of the folders that an install makes. */
export const DEPENDENCY_FOLDERS = ["node_modules", ".venv", TOOLS_FOLDER];
/** Where test runners write inside `node_modules`. */
export const SCRATCH_FOLDERS = [".cache", ".vite", ".vite-temp"];

/** Go must be able to write its build cache, and takes many seconds to fill one. So a workspace gets a copy. */
export const GO_BUILDS = "target/go-build";

/** A task's installed dependencies. */
export interface Dependencies {
  /** Holds each of `paths`. */
  cache: string;
  /** From the workspace's root. */
  paths: readonly string[];
  /** Otherwise the workspace has copies. */
  mounted: boolean;
}

interface Place {
  /** The workspace, as the command sees it. */
  root: string;
  /** Where it really is. */
  directory: string;
  /** A folder that lasts as long as the command. */
  scratch(): string;
}

export function dependencyMounts(dependencies: Dependencies | undefined, place: Place): Mount[] {
  if (!dependencies?.mounted) return [];
  const { root, directory } = place;
  // An earlier command may have put a link where a mount is to stand.
  const paths = dependencies.paths.filter(
    (path) => realPath(join(directory, path)) === join(directory, path),
  );
  return paths.flatMap((path) => [
    { ...readOnly(join(root, path)), from: join(dependencies.cache, path) },
    ...(path.endsWith("node_modules") ? SCRATCH_FOLDERS : []).map((name) => ({
      ...writable(join(root, path, name)),
      from: mkdtempSync(join(place.scratch(), name)),
    })),
  ]);
}

/** An environment in which programs find the dependencies, and don't look for more. */
export function withDependencies(
  env: Variables,
  dependencies: Dependencies | undefined,
  root: string,
): Variables {
  const programs: string[] = [];
  const added: Record<string, string> = {};
  for (const folder of (dependencies?.paths ?? []).map((path) => join(root, path))) {
    programs.push(join(folder, folder.endsWith("node_modules") ? ".bin" : "bin"));
    if (folder.endsWith(".venv")) added.VIRTUAL_ENV = folder;
    if (!folder.endsWith(TOOLS_FOLDER)) continue;
    Object.assign(added, { GOMODCACHE: join(folder, "go"), GOPROXY: "off", GOTOOLCHAIN: "local" });
    Object.assign(added, { CARGO_HOME: join(folder, "cargo"), CARGO_NET_OFFLINE: "true" });
    // pnpm would otherwise install again before it runs a script.
    Object.assign(added, { pnpm_config_verify_deps_before_run: "false", YARN_NODE_LINKER: "node-modules" });
    added.GOCACHE = join(root, GO_BUILDS);
  }
  return { ...env, ...added, PATH: [...programs, env.PATH].join(delimiter) };
}
