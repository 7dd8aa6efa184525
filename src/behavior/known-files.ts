import { baseName, isRooted } from "../trace/paths.js";

export interface KnownFile {
  path: string;
  /** The first turn in which the agent read any of it. */
  readAt?: number;
  /** The first turn in which it read all of it. */
  readWholeAt?: number;
  /** A read was cut in the trace, so the agent may have seen more than we can. */
  readWasCut?: boolean;
  /** The agent wrote the whole file. */
  written?: boolean;
  /** As far as the trace tells, it wasn't there before the agent wrote it. */
  created?: boolean;
  changed?: boolean;
  /** The new text of the agent's latest edits to it. */
  edits: string[];
}

/** Some formats give no working folder, so one file can appear under a relative and an absolute path. */
export function samePath(a: string, b: string): boolean {
  if (a === b) return true;
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  return isRooted(long) && !isRooted(short) && long.endsWith(`/${short}`);
}

/** Callers only ask whether a name is unique, or whether a file of that name was lately used. */
const KEPT_NAMESAKES = 50;

export class KnownFiles {
  private readonly byPath = new Map<string, KnownFile>();
  /** Files with an absolute path, under each relative path that could mean them. */
  private readonly byEnding = new Map<string, KnownFile>();
  private readonly byName = new Map<string, KnownFile[]>();

  get(path: string): KnownFile | undefined {
    const file = this.byPath.get(path);
    if (file !== undefined || !isRooted(path)) return file ?? this.byEnding.get(path);
    return endingsOf(path)
      .map((ending) => this.byPath.get(ending))
      .find(Boolean);
  }

  named(name: string): readonly KnownFile[] {
    return this.byName.get(name) ?? [];
  }

  open(path: string): KnownFile {
    const known = this.get(path);
    if (known) return known;
    const file: KnownFile = { path, edits: [] };
    this.byPath.set(path, file);
    for (const ending of isRooted(path) ? endingsOf(path) : [])
      if (!this.byEnding.has(ending)) this.byEnding.set(ending, file);
    const name = baseName(path);
    this.byName.set(name, [...this.named(name).slice(1 - KEPT_NAMESAKES), file]);
    return file;
  }
}

const MAX_DEPTH = 20;

function endingsOf(path: string): string[] {
  const names = path.split("/").slice(1).slice(-MAX_DEPTH);
  return names.map((_, at) => names.slice(at).join("/"));
}
