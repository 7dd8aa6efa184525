import { posix } from "node:path";
import { matchesName, matchesPath } from "../../text/glob.js";
import { jsonValue } from "../../text/json.js";
import { resolvePath } from "../../trace/paths.js";
import type { PolicyContext } from "../context.js";
import { expandGlob, inFolder } from "../glob.js";

export interface Manifest {
  folder: string;
  name?: unknown;
  scripts?: Record<string, unknown>;
  workspaces?: unknown;
}

/** `undefined` if it isn't there, and `null` if it can't be read. */
function manifestIn(folder: string, { facts }: PolicyContext): Manifest | undefined | null {
  const path = inFolder(folder, "package.json");
  const text = facts.content(path);
  if (text === undefined) return facts.exists(path) === false ? undefined : null;
  const manifest = jsonValue(text);
  return manifest === undefined ? null : { ...manifest, folder };
}

function above(folder: string, { root }: PolicyContext): string | undefined {
  const parent = folder === "." ? root && posix.dirname(root) : posix.dirname(folder);
  return parent && parent !== folder && !/^[~$]/.test(folder) ? parent : undefined;
}

export function nearestManifest(folder: string, context: PolicyContext): Manifest | undefined | null {
  const found = manifestIn(folder, context);
  if (found !== undefined) return found;
  const parent = above(folder, context);
  return parent === undefined ? undefined : nearestManifest(parent, context);
}

function memberGlobs({ folder, workspaces }: Manifest, { facts }: PolicyContext): string[] {
  const listed = (workspaces as { packages?: unknown } | undefined)?.packages ?? workspaces;
  const pnpm = facts.content(inFolder(folder, "pnpm-workspace.yaml")) ?? "";
  const packages =
    /^packages:.*(?:\r?\n(?:[ \t#-].*)?)*/m.exec(pnpm)?.[0].replace(/#.*|^packages:/g, "") ?? "";
  const globs = [
    ...(Array.isArray(listed) ? listed : []),
    ...(packages.match(/[^\s"',[\]-][^\s"',\]]*/g) ?? []),
  ];
  return globs.map(String).filter((glob) => !glob.startsWith("!"));
}

/** The package that lists the workspaces, from any of them. Outside a monorepo, that is the package itself. */
export function workspaceRoot(start: Manifest, context: PolicyContext): Manifest {
  let manifest: Manifest | undefined | null = start;
  while (manifest && memberGlobs(manifest, context).length === 0) {
    const parent = above(manifest.folder, context);
    manifest = parent === undefined ? undefined : nearestManifest(parent, context);
  }
  return manifest ?? start;
}

/** The packages that `filters` choose, or all but the root. `null` stands for any that can't be read. */
export function workspaces(
  root: Manifest,
  filters: string[],
  context: PolicyContext,
): Array<Manifest | null> {
  const members = memberGlobs(root, context).flatMap((glob) => {
    const pattern = resolvePath(`${glob}/package.json`, { cwd: root.folder });
    const { paths, complete } = expandGlob(pattern, context.facts);
    const found = paths.map((path) => manifestIn(posix.dirname(path), context) ?? null);
    return complete ? found : [...found, null];
  });
  if (filters.length === 0) return members;
  const chosen = filters.map((filter) => {
    const folder = resolvePath(filter, { cwd: root.folder });
    return [root, ...members].filter(
      (it) => it && (matchesName(filter, String(it.name)) || matchesPath(folder, it.folder)),
    );
  });
  // A filter such as `app...` or `!docs` may choose any of them.
  return chosen.every((it) => it.length > 0) ? chosen.flat() : [root, ...members];
}
