import { existsSync, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../input/input-error.js";
import { isEventFolder, type Location, subagentFiles, writeAheadLog } from "../transcripts/locations.js";
import type { Skipped } from "./result.js";

export interface FoundFile {
  path: string;
  bytes: number;
  /** Milliseconds since the epoch. */
  modified: number;
}

export interface Found {
  files: FoundFile[];
  skipped: Skipped[];
}

const PASSED_OVER = new Set(["node_modules", ".git"]);
/** What a shell gives for a pipeline or `<(command)`. Any other pipe may have no writer, and would hang. */
const SHELL_PIPE = /^\/(?:dev\/stdin|(?:dev|proc\/self)\/fd\/\d+)$/;
const SYSTEM_FAULTS: Readonly<Record<string, string>> = {
  ENOENT: "it is a link to nothing",
  ELOOP: "it is a loop of links",
  EACCES: "permission to read it is denied",
  EPERM: "permission to read it is denied",
};

/** Every file at or under the paths, each once. A path that isn't there is a mistake, not a file to skip. */
export async function findFiles(paths: readonly string[]): Promise<Found> {
  const missing = paths.find(isMissing);
  if (missing !== undefined) {
    throw new InputError(
      `${missing}: no such file or folder. Name transcripts or their folders, or give no path to look where agents store them.`,
    );
  }
  return search(paths.map((path) => ({ path })));
}

/** The transcripts that agents have left in their own folders. */
export function findStored(locations: readonly Location[]): Promise<Found> {
  return search(locations.filter(({ path }) => !isMissing(path)));
}

function isMissing(path: string): boolean {
  try {
    statSync(path);
    return false;
  } catch (error) {
    return ["ENOENT", "ENOTDIR", "ENAMETOOLONG"].includes((error as NodeJS.ErrnoException).code ?? "");
  }
}

interface Place {
  path: string;
  /** From the folder that the search began in, with `/`. */
  relative: string;
  include?: RegExp;
}

async function search(starts: readonly Pick<Location, "path" | "include">[]): Promise<Found> {
  const found: Found = { files: [], skipped: [] };
  const visited = new Set<string>();
  // Links wait until the end, so that a file is listed under its own name where it has one.
  const links: Place[] = [];

  async function visit(place: Place): Promise<void> {
    const { path, relative, include } = place;
    const wanted = relative === "" || include === undefined || include.test(relative);
    try {
      const stats = statSync(path);
      const identity = stats.isFile() || stats.isDirectory() ? realpathSync.native(path) : path;
      if (visited.has(identity) || (!wanted && !stats.isDirectory())) return;
      visited.add(identity);
      if (stats.isDirectory() && !(wanted && (await isEventFolder(path)))) await enter(place);
      else if (isReadable(path, stats))
        found.files.push({ path, bytes: stats.size, modified: stats.mtimeMs });
      else found.skipped.push({ file: path, reason: "it is a pipe, a socket or a device" });
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === undefined) throw error;
      if (visited.has(`failed ${path}`)) return;
      visited.add(`failed ${path}`);
      found.skipped.push({ file: path, reason: SYSTEM_FAULTS[code] ?? `it can't be read (${code})` });
    }
  }

  async function enter({ path, relative, include }: Place): Promise<void> {
    const entries = readdirSync(path, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    for (const entry of entries) {
      const { name } = entry;
      if (PASSED_OVER.has(name)) continue;
      const place = { path: join(path, name), relative: relative ? `${relative}/${name}` : name, include };
      if (entry.isSymbolicLink()) links.push(place);
      else await visit(place);
    }
  }

  for (const { path, include } of starts) await visit({ path, relative: "", include });
  for (const link of links) await visit(link);
  return { files: withPartsJoined(found.files), skipped: found.skipped };
}

/** A sub-agent's file is read with its session, and a write-ahead log with its database. */
function withPartsJoined(files: FoundFile[]): FoundFile[] {
  const byPath = new Map(files.map((file) => [resolve(file.path), file]));
  for (const whole of files) {
    const path = resolve(whole.path);
    for (const part of path.endsWith(".db") ? [writeAheadLog(path)] : subagentFiles(path)) {
      // A link to nothing, or no log at all, adds nothing.
      const stats = existsSync(part) ? statSync(part) : undefined;
      whole.bytes += stats?.size ?? 0;
      whole.modified = Math.max(whole.modified, stats?.mtimeMs ?? 0);
      byPath.delete(part);
    }
  }
  return [...byPath.values()];
}

function isReadable(path: string, stats: Stats): boolean {
  return stats.isFile() || stats.isDirectory() || (stats.isFIFO() && SHELL_PIPE.test(path));
}
