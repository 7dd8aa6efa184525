import type { TraceEvent } from "../trace/events.js";
import { fields, string } from "./fields.js";

const PATH_ARGUMENTS = [
  "file_path",
  "filePath",
  "absolute_path",
  "path",
  "dir_path",
  "command",
  "cmd",
  "keystrokes",
];
const WORD_BREAK = /[\s"'`,;:=()<>|&]+/;
const SCANNED_CHARS = 2000;
/** How many events wait for a format to name the project's folder before it is inferred from them. */
const MAX_HELD_EVENTS = 400;

/** Holds a trace's events back until the project's folder is known, since every path is read relative to it. */
export class FolderFirst {
  private held: TraceEvent[] | undefined = [];

  constructor(
    private readonly listener: { event(event: TraceEvent): void },
    private readonly inferred: (folder: string | undefined) => void,
  ) {}

  push(event: TraceEvent): void {
    if (this.held === undefined) this.listener.event(event);
    else if (event.type === "session" && event.cwd !== undefined) {
      this.held.unshift(event);
      this.release();
    } else if (this.held.push(event) >= MAX_HELD_EVENTS) this.end();
  }

  /** Stops waiting, and infers the folder from what is held. */
  end(): void {
    if (this.held !== undefined) this.inferred(inferProjectFolder(this.held));
    this.release();
  }

  release(): void {
    const held = this.held ?? [];
    this.held = undefined;
    for (const event of held) this.listener.event(event);
  }
}

/**
 * Works out the project's folder for a format that doesn't record it. Without it, `src/a.ts` and `/repo/src/a.ts`
 * would be two files, and an edit of one after a read of the other would look blind.
 */
function inferProjectFolder(events: readonly TraceEvent[]): string | undefined {
  const relative = new Set<string>();
  const absolute = new Set<string>();
  let entered: string | undefined;
  for (const event of events) {
    if (event.type === "result")
      for (const word of words(event.output)) if (word[0] === "/") absolute.add(word);
    if (event.type !== "call") continue;
    for (const name of PATH_ARGUMENTS) {
      const text = string(fields(event.input)[name]) ?? "";
      const folder = /^\s*cd (\/[\w./@+-]+)/.exec(text)?.[1];
      entered ??= folder;
      for (const word of words(text)) {
        if (word[0] === "/") absolute.add(word);
        // After a `cd`, a relative path says nothing about where the call began.
        else if (!/\bcd /.test(text) && /\w[./]\w/.test(word)) relative.add(word.replace(/^\.\//, ""));
      }
    }
  }
  return commonestPrefix(absolute, relative) ?? entered;
}

function words(text: string): string[] {
  return text.slice(0, SCANNED_CHARS).split(WORD_BREAK);
}

function commonestPrefix(absolute: Set<string>, relative: Set<string>): string | undefined {
  const votes = new Map<string, number>();
  for (const written of absolute) {
    const path = written.replace(/\.$/, "");
    for (let slash = path.indexOf("/", 1); slash > 0; slash = path.indexOf("/", slash + 1)) {
      if (!relative.has(path.slice(slash + 1))) continue;
      votes.set(path.slice(0, slash), (votes.get(path.slice(0, slash)) ?? 0) + 1);
      break;
    }
  }
  return [...votes].sort(([a, forA], [b, forB]) => forB - forA || a.length - b.length)[0]?.[0];
}
