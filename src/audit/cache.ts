import { createHash, randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { emptyCounts } from "../behavior/patterns.js";
import type { JudgeSetup } from "../rules/judge-setup.js";
import { repositoryOnDisk } from "../rules/project.js";
import { memo } from "../text/memo.js";
import { safeLine } from "../text/safe-line.js";
import { subagentFiles, writeAheadLog } from "../transcripts/locations.js";
import { replacePrivateFile } from "../workspace/replace-file.js";
import type { FileAudit } from "./audit-file.js";
import type { Judged } from "./cost.js";
import type { Rulebooks } from "./rulebooks.js";

const VERSION = 1;
const DIGEST_CHARS = 40;
const UNUSED_MS = 30 * 86_400_000;

interface Entry {
  version: number;
  /** Names the build and the settings that judged it. */
  judge: string;
  path: string;
  /** Changes when the file does. */
  stamp: string;
  audit: FileAudit;
}

export interface CacheOptions {
  folder: string;
  setup: JudgeSetup<string>;
  books: Rulebooks;
  /** The file that runs the judge. It names the rest of the build by the hashes of their contents. */
  build: URL;
  /** Whether a file is in a folder of an agent's own, which the agent clears out. */
  isStored(path: string): boolean;
  onFault?(error: unknown): void;
}

/** What each file's audit found, one private file for each. An entry that is damaged is as good as missing. */
export class AuditCache {
  private readonly judge: string;
  private readonly stamps = new Map<string, string | undefined>();
  private writable = true;

  constructor(private readonly options: CacheOptions) {
    const { config, tools, detectors = [] } = options.setup;
    // A user's detector can import or read anything, so nothing shows that it would still say the same.
    const isOpenEnded = detectors.length > 0 || Boolean(config?.user?.detectors?.length);
    this.judge = isOpenEnded
      ? randomUUID()
      : digest(readFileSync(options.build, "utf8") + JSON.stringify([config, tools]));
  }

  /** Call it before the file is read, so that what is added meanwhile counts as a change. */
  get(path: string): FileAudit | undefined {
    const stamp = stampOf(path);
    this.stamps.set(path, stamp);
    const entry = stamp === undefined ? undefined : readEntry(this.fileFor(path));
    if (entry === undefined || entry.stamp !== stamp || !this.isCurrent(entry)) return undefined;
    for (const { transcript } of entry.audit.judged) transcript.file = safeLine(path);
    return entry.audit;
  }

  set(path: string, audit: FileAudit): void {
    const stamp = this.stamps.get(path);
    // What kept a file from being read, such as its permissions, may pass.
    if (stamp === undefined || audit.skipped !== undefined || !this.writable) return;
    const text = JSON.stringify({
      version: VERSION,
      judge: this.judge,
      path: resolve(path),
      stamp,
      audit,
    } satisfies Entry);
    try {
      replacePrivateFile(this.fileFor(path), `${digest(text)}\n${text}`);
    } catch (error) {
      this.writable = false;
      this.options.onFault?.(error);
    }
  }

  /** The transcripts that agents have deleted from under these folders. Findings stay while what made them does. */
  deleted(isWanted: (path: string) => boolean): Judged[] {
    const present = new Set([...this.stamps.keys()].map((path) => this.fileFor(path)));
    return filesIn(join(this.options.folder, "stored")).flatMap((file) => {
      const entry = present.has(file) ? undefined : readEntry(file);
      if (entry === undefined || !isWanted(entry.path) || existsSync(entry.path)) return [];
      const changed = this.changedRules(entry);
      const unjudged = {
        score: null,
        unscored: "deleted" as const,
        findings: [],
        rules: undefined,
        patterns: emptyCounts(),
        unreadReports: 0,
      };
      return entry.audit.judged.map(({ transcript, usage }) => {
        const onDisk = transcript.project && repositoryOnDisk(transcript.project);
        const repository = onDisk ? safeLine(onDisk) : transcript.repository;
        const kept = { ...transcript, repository, file: safeLine(entry.path), deleted: true as const };
        const rules = transcript.rules?.filter(({ id }) => !changed.has(id));
        const isStale = transcript.rules?.some(({ id, chances }) => chances > 0 && changed.has(id));
        if (entry.judge === this.judge && !isStale) return { transcript: { ...kept, rules }, usage };
        return { transcript: { ...kept, ...unjudged }, usage: { ...usage, wasted: [] } };
      });
    });
  }

  /** Drops old entries for files that the user once named, which are no part of any history. */
  prune(): void {
    const present = new Set([...this.stamps.keys()].map((path) => this.fileFor(path)));
    try {
      for (const file of filesIn(join(this.options.folder, "named")))
        if (!present.has(file) && statSync(file).mtimeMs < Date.now() - UNUSED_MS) rmSync(file);
    } catch {
      // Another audit got there first, or the disk is read-only.
    }
  }

  private isCurrent({ judge, path, audit: { heldTo = [] } }: Entry): boolean {
    const { books } = this.options;
    return (
      judge === this.judge &&
      heldTo.every(([folder, stamp]) => books.stampOf(folder ?? undefined, path) === stamp)
    );
  }

  /** Later instructions and new rules say nothing of a session that is over, so only these make its findings stale. */
  private changedRules({ path, audit: { heldTo = [] } }: Entry): Set<string> {
    return new Set(
      heldTo.flatMap(([folder, , rules = {}]) => {
        const now = this.options.books.ruleStamps(folder ?? undefined, path);
        return Object.keys(rules).filter((id) => now[id] !== rules[id]);
      }),
    );
  }

  private readonly fileFor = memo((given): string => {
    const path = resolve(given);
    return join(this.options.folder, this.options.isStored(path) ? "stored" : "named", digest(path));
  }, Number.POSITIVE_INFINITY);
}

/** Nothing for a pipe or a folder, whose own times don't tell what it holds. */
function stampOf(path: string): string | undefined {
  try {
    if (!statSync(path).isFile() || /^\/(?:dev|proc)\//.test(path)) return undefined;
    // A database's latest changes are in its log.
    const parts = [path, writeAheadLog(path), ...subagentFiles(path)].map((part) =>
      statSync(part, { throwIfNoEntry: false }),
    );
    return parts.map((stats) => stats && `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`).join();
  } catch {
    return undefined;
  }
}

function readEntry(file: string): Entry | undefined {
  try {
    const bytes = readFileSync(file);
    const body = bytes.subarray(DIGEST_CHARS + 1);
    if (digest(body) !== bytes.toString("latin1", 0, DIGEST_CHARS)) return undefined;
    const entry: Entry = JSON.parse(body.toString());
    return entry.version === VERSION ? entry : undefined;
  } catch {
    return undefined;
  }
}

function filesIn(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

function digest(content: string | Buffer): string {
  return createHash("sha1").update(content).digest("hex");
}
