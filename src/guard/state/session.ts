import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ContextEvent, UserEvent } from "../../trace/events.js";
import type { Action } from "../../trace/steps.js";
import type { FileClaim } from "../own-files.js";
import {
  appendRecord,
  isFirst,
  lastRecords,
  nameFor,
  parseRecord,
  put,
  readBack,
  readRecord,
} from "./folder.js";
import { StoredMarks } from "./marks.js";

const SESSION_VERSION = 1;
const KEPT_MILLISECONDS = 7 * 24 * 3600_000;
const PROMPT_BYTES = 64 * 1024;
const REPORT_CHARS = 1500;
const DOUBT_BYTES = 1024;
const CLAIM_BYTES = 4 * 1024 * 1024;
const PATH_BYTES = 512 * 1024;
const SCAN = { chunk: 128 * 1024, overlap: 1024, most: 16 * 1024 * 1024 };
const NEWLINE = 10;

/** Made before a call. `key` pairs it with the record made after. */
export interface Intent {
  type: "intent";
  key: string;
  claims: FileClaim[];
  /** The files that it writes over. */
  replaces: string[];
  /** It runs a test, or a program that may be one. */
  mayCheck: boolean;
}

export type Entry = Intent | UserEvent | ContextEvent | (Action & { key: string });

export interface Recent {
  entries: Entry[];
  /** Where in the file they begin: 0 if nothing came before. */
  start: number;
  damaged: boolean;
}

export interface Prompt {
  /** Its place among the steps. */
  at: number;
  text: string;
  /** The end of what the agent had said, which a bare "yes" answers. */
  question?: string;
  via?: UserEvent["via"];
}

export interface Origin {
  /** The project's folder. */
  root: string;
  /** Where the session began. Absent from the records of earlier releases. */
  folder?: string;
  /** The guard has seen the session from its start. */
  whole: boolean;
}

/** One session's records. Files are only added to and read from their end, so a call's cost stays flat. */
export class Session {
  private readonly folder: string;
  private readonly steps: string;
  private claimed: FileClaim[] | undefined;

  constructor(state: string, name: string) {
    this.folder = join(state, `sessions-v${SESSION_VERSION}`, nameFor(name));
    this.steps = join(this.folder, "steps.jsonl");
  }

  /** The first hook of a session settles it. */
  origin(find: () => Origin): Origin {
    const file = join(this.folder, "origin.json");
    const known = readRecord<Origin>(file);
    if (typeof known?.root === "string") return known;
    const origin = find();
    if (isFirst(file, JSON.stringify(origin))) this.dropOldSessions();
    return origin;
  }

  add(entry: Entry): void {
    if (entry.type === "user" || entry.type === "context") {
      const steps = statSync(this.steps, { throwIfNoEntry: false });
      if (steps) appendRecord(join(this.folder, "pauses.jsonl"), { from: steps.mtimeMs, to: Date.now() });
      if (entry.type === "user") {
        const at = steps?.size ?? 0;
        const report = readRecord<Prompt>(join(this.folder, "report.json"));
        const question = entry.question ?? (report?.at === at ? report.text : undefined);
        appendRecord(join(this.folder, "prompts.jsonl"), { at, text: entry.text, question, via: entry.via });
      }
    }
    const paths = entry.type === "action" ? entry.effects.flatMap((it) => ("path" in it ? it.path : [])) : [];
    if (paths.length > 0) {
      const at = statSync(this.steps, { throwIfNoEntry: false })?.size ?? 0;
      appendRecord(join(this.folder, "paths.jsonl"), [at, ...paths]);
    }
    appendRecord(this.steps, entry);
  }

  /** The times from the agent's last step to the user's next word. What changed in them wasn't changed by it. */
  pauses(): Array<{ from: number; to: number }> {
    return lastRecords(join(this.folder, "pauses.jsonl"), CLAIM_BYTES);
  }

  prompts(): Prompt[] {
    return lastRecords(join(this.folder, "prompts.jsonl"), PROMPT_BYTES);
  }

  noteReport(text: string): void {
    const at = statSync(this.steps, { throwIfNoEntry: false })?.size ?? 0;
    put(join(this.folder, "report.json"), JSON.stringify({ at, text: text.slice(-REPORT_CHARS) }));
  }

  marks(prompts: readonly Prompt[]): StoredMarks {
    const requests = prompts.filter(({ via }) => via === undefined);
    return new StoredMarks(join(this.folder, "marks"), this.steps, [
      requests.at(-1)?.at ?? 0,
      requests.at(-2)?.at ?? 0,
    ]);
  }

  recent(bytes: number, actions: number): Recent {
    const { content, start } = readBack(this.steps, bytes);
    const recent: Recent = { entries: [], start, damaged: false };
    let [end, left] = [content.length, actions];
    while (end > 0 && left > 0) {
      const from = content.lastIndexOf(NEWLINE, end - 1);
      if (from === -1 && start > 0) break;
      const line = content.toString("utf8", from + 1, end);
      const entry = parseRecord<Entry>(line);
      if (entry) recent.entries.unshift(entry);
      else recent.damaged ||= line !== "";
      if (entry?.type === "action") left--;
      end = Math.max(from, 0);
    }
    recent.start += end;
    return recent;
  }

  /** Whether any of these may stand in the steps before `end`. Past a limit, it can't say that they don't. */
  mayMention(words: readonly string[], end: number): boolean {
    if (end === 0) return false;
    if (end > SCAN.most || existsSync(join(this.folder, "unlisted"))) return true;
    const sought = [...new Set(words)].map((word) => JSON.stringify(word).slice(1, -1));

    const room = Buffer.allocUnsafe(SCAN.chunk);
    for (let upTo = end; upTo > 0; ) {
      const { content, start } = readBack(this.steps, room, upTo);
      if (sought.some((word) => content.includes(word))) return true;
      upTo = start === 0 ? 0 : start + SCAN.overlap;
    }
    return false;
  }

  /** Whether a call before `end` named one of these. That list is far shorter than the steps. */
  namedBefore(words: readonly string[], end: number): boolean {
    if (end === 0 || words.length === 0) return false;
    const { content } = readBack(join(this.folder, "paths.jsonl"), PATH_BYTES);
    return words.some((word) => {
      const found = content.indexOf(word);
      const line = content.lastIndexOf(NEWLINE, found) + 1;
      return found !== -1 && Number.parseInt(content.toString("latin1", line + 1, line + 20), 10) < end;
    });
  }

  /** The agent was shown files whose names the steps don't hold. */
  noteUnlisted(): void {
    put(join(this.folder, "unlisted"), "");
  }

  /** The step that is added next holds a test or check that did not pass. */
  noteDoubtfulRun(): void {
    appendRecord(join(this.folder, "doubtful.jsonl"), {
      at: statSync(this.steps, { throwIfNoEntry: false })?.size ?? 0,
    });
  }

  /** Whether such a step lies between these places. */
  hasDoubtfulRun(from: number, to: number): boolean {
    return lastRecords<{ at: number }>(join(this.folder, "doubtful.jsonl"), DOUBT_BYTES).some(
      ({ at }) => from <= at && at < to,
    );
  }

  claim(claims: readonly FileClaim[]): void {
    for (const claim of claims) appendRecord(join(this.folder, "files.jsonl"), claim);
  }

  readonly claims = (): readonly FileClaim[] => {
    this.claimed ??= lastRecords<FileClaim>(join(this.folder, "files.jsonl"), CLAIM_BYTES);
    return this.claimed;
  };

  /** True only the first time that it is asked. */
  isUnsaid(what: string): boolean {
    return isFirst(join(this.folder, "said", nameFor(what)));
  }

  private dropOldSessions(): void {
    const all = dirname(this.folder);
    for (const name of readdirSync(all)) {
      const changed = [join(all, name, "steps.jsonl"), join(all, name)]
        .map((path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs)
        .find((time) => time !== undefined);
      if (Date.now() - (changed ?? Date.now()) > KEPT_MILLISECONDS)
        rmSync(join(all, name), { recursive: true, force: true });
    }
  }
}
