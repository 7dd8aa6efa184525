import { lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, parse, resolve } from "node:path";
import { decodeIfText } from "../input/decode.js";
import type { PolicyContext, PolicyFacts, Repository } from "../policy/context.js";
import { normalisePath, resolvePath } from "../trace/paths.js";
import { liveRepository } from "./live-repository.js";

const MAX_CONTENT_BYTES = 1024 * 1024;
const MAX_LINKS = 40;
/** An error takes far longer to make than the disk to answer. */
const QUIET = { throwIfNoEntry: false } as const;

export type LiveOptions = Pick<PolicyContext, "settings" | "sandboxed" | "isOwnFile"> & {
  /** The project's folder. By default, the top of the repository, or else the directory itself. */
  root?: string;
  home?: string;
};

/** The disk and git answer only what is asked. Git's answers are kept, so make a new context for each call. */
export function livePolicyContext(directory: string, options: LiveOptions): PolicyContext {
  const { home = homedir(), root: given, ...rest } = options;
  const start = followLinks(resolve(directory)) ?? resolve(directory);
  const named = given === directory ? start : given && followLinks(resolve(given));
  const root = normalisePath(named ?? repositoryTop(start) ?? start);
  return { ...rest, root, cwd: resolvePath(start, { root, cwd: "." }), facts: liveFacts(root, home) };
}

function liveFacts(root: string, home: string): PolicyFacts {
  const onDisk = (path: string): string => {
    if (/^~(?:\/|$)/.test(path)) return home + path.slice(1);
    return isAbsolute(path) ? path : `${root}/${path}`;
  };
  const effectPath = (path: string): string => resolvePath(path, { root, cwd: "." });
  const repositories = new Map<string, Repository>();
  return {
    exists: (path) => attempt(() => lstatSync(onDisk(path), QUIET) !== undefined, false),
    content: (path) =>
      attempt(() => {
        const stats = statSync(onDisk(path));
        // Reading a pipe or a device could hang.
        if (!stats.isFile() || stats.size > MAX_CONTENT_BYTES) return undefined;
        return decodeIfText(readFileSync(onDisk(path)));
      }, undefined),
    realPath(path) {
      const real = followLinks(onDisk(path));
      return real && effectPath(real);
    },
    entries: (folder) => attempt(() => readdirSync(onDisk(folder)), []),
    repository(folder) {
      const real = followLinks(onDisk(folder));
      const top =
        real && attempt(() => statSync(real).isDirectory(), false) ? repositoryTop(real) : undefined;
      if (top === undefined) return undefined;
      const repository = repositories.get(top) ?? liveRepository(top, (path) => effectPath(join(top, path)));
      repositories.set(top, repository);
      return { ...repository, ignores: (path) => repository.ignores(onDisk(path)) };
    },
  };
}

/** `missing` is the answer for a path that isn't there. Any other failure leaves the fact unknown. */
function attempt<Answer>(look: () => Answer, missing: Answer): Answer | undefined {
  try {
    return look();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code === "ENOENT" || code === "ENOTDIR" || code === "ENAMETOOLONG" ? missing : undefined;
  }
}

/** Unlike `realpath`, it also follows a link to a file that a write would create. */
function followLinks(path: string): string | undefined {
  let real = parse(path).root;
  const pending = path.slice(real.length).split(/[\\/]/).reverse();
  let links = 0;
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    const next = join(real, name);
    // These lead somewhere else for each process.
    if (/^\/(?:proc\/(?:thread-)?self|dev\/(?:fd|std\w+))$/.test(next))
      return join(next, ...pending.reverse());
    const stats = attempt(() => lstatSync(next, QUIET) ?? null, null);
    if (stats === null && !pending.includes("..")) return join(next, pending.reverse().join("/"));
    if (!stats?.isSymbolicLink()) real = next;
    else {
      const target = attempt(() => readlinkSync(next), undefined);
      if (target === undefined || ++links > MAX_LINKS) return undefined;
      const { root } = parse(target);
      real = root || real;
      pending.push(...target.slice(root.length).split(/[\\/]/).reverse());
    }
  }
  return real;
}

export function repositoryTop(folder: string): string | undefined {
  if (attempt(() => lstatSync(join(folder, ".git"), QUIET), undefined)) return folder;
  return dirname(folder) === folder ? undefined : repositoryTop(dirname(folder));
}
