import { lstatSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { join, relative } from "node:path";
import { encodeFile } from "../../input/decode.js";
import { isSecretPath } from "../../policy/decide.js";
import { isWithin } from "../../policy/places.js";
import { isRooted } from "../../trace/paths.js";
import { surveyProject } from "../../workspace/project-survey.js";
import type { Checkpoint, FileState } from "../checkpoint.js";
import { hashOf } from "../consent/draft.js";
import { projectFiles } from "../files/listing.js";
import { MAX_FILE_BYTES, type ProjectFiles, versionOf } from "../files/project-files.js";
import type { Git } from "../git/git.js";
import { indexEntries, positionOf } from "../git/position.js";
import type { Copies } from "./copies.js";

/** How much of a project is held in memory while a command runs. Uncommitted files come first. */
const MAX_HELD_BYTES = 128_000_000;
/** Some file systems count time in steps of two seconds, so a younger stamp can hide a change. */
const SETTLED_MS = 2000;
const SLOW_MS = 1000;
const MAX_UNFOLLOWED = 20;
const GENERATED = /(?:^|\/)(?:\.git|\.forge|node_modules|__pycache__|\.\w+_cache)(?:\/|$)/;

/** A file at one moment. Without `bytes` it was too large to hold, and `hash` stands for its size and time. */
export interface Content extends NonNullable<FileState> {
  bytes?: Buffer;
}

export interface ContentChange {
  path: string;
  before: Content | null;
  after: Content | null;
}

export interface Observation {
  changes: ContentChange[];
  checkpoint: Checkpoint;
}

interface Seen extends Content {
  stamp: string;
  settled: boolean;
  born: number;
  inode: number;
}

/** Finds out what an action changes by looking before and after it, and keeps copies of both sides. */
export class ChangeWatcher {
  private seen = new Map<string, Seen>();

  constructor(
    private readonly root: string,
    private readonly git: Git,
    private readonly files: ProjectFiles,
    readonly copies: Copies,
  ) {}

  /** As the user sees it: an editor's unsaved text comes first. */
  async content(path: string): Promise<Content | null> {
    const saved = this.look(path, MAX_FILE_BYTES);
    const file = await this.files.read(path).catch(() => undefined);
    // An editor may show other line endings than the disk has.
    if (file?.text === undefined || versionOf(file.text) === versionOf(saved?.bytes)) return saved ?? null;
    const bytes = encodeFile(file.text, file.encoding);
    return { hash: hashOf(bytes), mode: saved?.mode, bytes };
  }

  /** For an action that touches only these files. Call the result when it has run. */
  async watchFiles(paths: readonly string[]): Promise<() => Promise<Observation>> {
    const contents = () => Promise.all(paths.map((path) => this.content(path)));
    const [before, position] = await Promise.all([contents(), positionOf(this.git)]);
    return async () => {
      const after = await contents();
      const changes = paths.map((path, at) => ({
        path,
        before: before[at] ?? null,
        after: after[at] ?? null,
      }));
      return this.record(changes, [], position && { before: position, after: position });
    };
  }

  /** For a command, which may touch anything. Of ignored files it follows those in `named`. */
  async watchProject(named: readonly string[] = []): Promise<() => Promise<Observation>> {
    const inside = named.filter((path) => !isRooted(path) && path !== ".");
    const [position, index] = await Promise.all([positionOf(this.git), indexEntries(this.git)]);
    const { seen: before, present } = await this.scan(inside, []);
    const unwatched = [...present].filter(
      (path) => !before.has(path) && !GENERATED.test(path) && !isSecretPath(path),
    );
    const identities = new Map(unwatched.map((path) => [this.identityOf(path), path]));
    const start = Date.now();
    return async () => {
      const [reached, staged] = await Promise.all([positionOf(this.git), indexEntries(this.git)]);
      const { seen: after, present: remaining } = await this.scan(inside, [...before.keys()]);
      const ignoredWent = [...present].some((path) => !before.has(path) && !remaining.has(path));
      const inodes = new Set([...before.values()].map(({ inode }) => inode));
      const changes: ContentChange[] = [];
      for (const path of new Set([...before.keys(), ...after.keys()])) {
        const [old = null, fresh = null] = [before.get(path), after.get(path)];
        // It only ceased to be ignored.
        if (old === null && present.has(path)) continue;
        if (old && fresh && old.stamp === fresh.stamp && !(old.bytes && fresh.bytes)) continue;
        // An ignored file that was moved here is its own copy.
        const source = fresh?.bytes && fresh.stamp !== old?.stamp && identities.get(this.identityOf(path));
        if (source && this.identityOf(source) !== this.identityOf(path)) {
          changes.push({ path, before: old, after: fresh });
          changes.push({ path: source, before: fresh, after: this.look(source, MAX_FILE_BYTES) ?? null });
          continue;
        }
        // Any other ignored file that came here has no copy to go back to, so it must not pass for a new one.
        const born = fresh === null || inodes.has(fresh.inode) ? start : fresh.born;
        // Some file systems give 0 for every birth.
        const movedIn = old === null && (ignoredWent ? born < start : born > 0 && born < start - SETTLED_MS);
        changes.push({ path, before: movedIn ? { hash: hashOf(path) } : old, after: fresh });
      }
      const restaged = [...new Set([...index.keys(), ...staged.keys()])]
        .map((path) => ({ path, before: index.get(path) ?? [], after: staged.get(path) ?? [] }))
        .filter((it) => it.before.join() !== it.after.join());
      const observed = this.record(changes, restaged, reached && { before: position ?? {}, after: reached });
      const written = (path: string): boolean =>
        (orNothing(() => lstatSync(join(this.root, path)))?.ctimeMs ?? start) >= start;
      const followed = new Set(changes.map(({ path }) => path));
      const ignored = [...new Set([...present, ...remaining])].filter(
        (path) => !before.has(path) && !followed.has(path),
      );
      const unfollowed = ignored.filter((path) => !GENERATED.test(path) && written(path));
      if (unfollowed.length > 0) observed.checkpoint.unfollowed = unfollowed.slice(0, MAX_UNFOLLOWED);
      if (Date.now() - start > SLOW_MS) observed.checkpoint.slow = true;
      return observed;
    };
  }

  private record(all: ContentChange[], index: Checkpoint["index"], git: Checkpoint["git"]): Observation {
    const changes = all.filter(
      ({ before, after }) => before?.hash !== after?.hash || before?.mode !== after?.mode,
    );
    const kept = (content: Content | null): FileState => {
      if (content?.bytes) this.copies.keep(content.bytes);
      return content && { hash: content.hash, mode: content.mode };
    };
    const files = changes.map(({ path, before, after }) => ({
      path,
      before: kept(before),
      after: kept(after),
    }));
    return { changes, checkpoint: { files, index, git } };
  }

  private async scan(named: readonly string[], known: readonly string[]) {
    const { root, git } = this;
    const survey = surveyProject(root);
    const present = new Set(survey.files.map((path) => relative(root, path)));
    const [dirty, listed] = await Promise.all([git.dirtyFiles(), git.ask("ls-files", "-z")]);
    const paths = new Set([
      ...named,
      ...(dirty ?? []).map(({ path }) => path),
      ...projectFiles(root, survey),
      // Links are not among a project's files.
      ...(listed?.split("\0").slice(0, -1) ?? []),
      ...[...present].filter((path) => named.some((folder) => isWithin(folder, path))),
      ...known,
    ]);
    const seen = new Map<string, Seen>();
    let room = MAX_HELD_BYTES;
    for (const path of paths) {
      if (GENERATED.test(path) || isSecretPath(path) || survey.secrets.has(join(root, path))) continue;
      const file = this.look(path, Math.min(room, MAX_FILE_BYTES));
      if (file) seen.set(path, file);
      room -= file?.bytes?.length ?? 0;
    }
    this.seen = seen;
    return { seen, present };
  }

  /** It stays the same through a move. Where no birth is recorded, the size tells a reused inode. */
  private identityOf(path: string): string {
    const stats = orNothing(() => lstatSync(join(this.root, path)));
    return stats ? `${stats.ino} ${stats.birthtimeMs || stats.size}` : path;
  }

  private look(path: string, maxBytes: number): Seen | undefined {
    const file = join(this.root, path);
    const stats = orNothing(() => lstatSync(file));
    if (!stats?.isFile() && !stats?.isSymbolicLink()) return undefined;
    const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
    const known = this.seen.get(path);
    if (known?.settled && known.stamp === stamp && known.bytes) return known;
    const bytes = stats.size > maxBytes ? undefined : orNothing(() => bytesOf(file, stats));
    const settled = Date.now() - stats.ctimeMs > SETTLED_MS;
    const { mode, ino: inode, birthtimeMs: born } = stats;
    return { hash: hashOf(bytes ?? stamp), mode, bytes, stamp, settled, born, inode };
  }
}

function bytesOf(file: string, stats: Stats): Buffer {
  return stats.isSymbolicLink() ? readlinkSync(file, "buffer") : readFileSync(file);
}

/** A file may be closed to us, or have a file where its folder was. */
function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
