import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../../input/decode.js";
import { InputError, messageOf } from "../../input/input-error.js";
import { type Entry, isEntry, JOURNAL_VERSION, journalPaths } from "./entries.js";

const MAX_MEGABYTES = 256;
const ENTRY_START = '{"v":';

export interface JournalContents {
  entries: Entry[];
  /** The numbers of lines that are cut short or otherwise no entry. */
  damaged: number[];
}

/** A project with no journal has an empty one. */
export function readJournal(root: string): JournalContents {
  const { file } = journalPaths(root);
  const contents: JournalContents = { entries: [], damaged: [] };
  for (const [index, line] of textOf(file)
    .split(/\r\n?|\n/)
    .entries()) {
    if (line.trim() === "") continue;
    const whole = parse(line);
    // One writer may have been killed in mid-line just as another appended.
    const value = whole ?? parse(line.slice(line.lastIndexOf(ENTRY_START)));
    if (typeof value?.v === "number" && value.v > JOURNAL_VERSION) {
      throw new InputError(
        `${file}:${index + 1}: this entry has version ${value.v}, and this Forge reads up to ${JOURNAL_VERSION}. Update Forge.`,
      );
    }
    const sound = value !== undefined && isEntry(value);
    if (sound) contents.entries.push(value);
    if (!sound || whole === undefined) contents.damaged.push(index + 1);
  }
  return contents;
}

/** One side of an edit: `null` for no file, `undefined` where the text is not stored. */
export function storedText(root: string, name: string | null | undefined): string | null | undefined {
  if (typeof name !== "string") return name;
  try {
    return readFileSync(join(journalPaths(root).texts, name), "utf8");
  } catch {
    return undefined;
  }
}

function textOf(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (stats === undefined) return "";
    if (!stats.isFile()) throw new Error("it is not a file");
    if (stats.size > MAX_MEGABYTES * 2 ** 20) throw new Error(`it is larger than ${MAX_MEGABYTES} MB`);
    return decodeText(readFileSync(file));
  } catch (error) {
    throw new InputError(`${file} can't be read (${messageOf(error)}). Move it away to start a new journal.`);
  }
}

function parse(line: string): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(line.trim());
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}
