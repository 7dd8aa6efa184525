import {
  closeSync,
  constants,
  existsSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { jsonValue } from "../../text/json.js";

/** Records hold what tools printed, so only their owner may read them. */
const PRIVATE = { file: 0o600, folder: 0o700 };

function opened(file: string, flags: string | number): number {
  try {
    return openSync(file, flags, PRIVATE.file);
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
    mkdirSync(dirname(file), { recursive: true, mode: PRIVATE.folder });
    return openSync(file, flags, PRIVATE.file);
  }
}

/** It writes over the old content and then cuts it to size. To empty a file first takes ext4 two milliseconds. */
export function put(file: string, content: string, flag?: "a" | "wx"): void {
  const descriptor = opened(file, flag ?? constants.O_WRONLY | constants.O_CREAT);
  try {
    writeFileSync(descriptor, content);
    if (flag === undefined) ftruncateSync(descriptor, Buffer.byteLength(content));
  } finally {
    closeSync(descriptor);
  }
}

/** One write, so parallel hooks never mix their records. The first newline ends any that a crash cut short. */
export function appendRecord(file: string, record: object): void {
  put(file, `\n${JSON.stringify(record)}\n`, "a");
}

/** True for just one of all the callers that name this file. */
export function isFirst(file: string, content = ""): boolean {
  try {
    put(file, content, "wx");
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

/** A damaged file is like a missing one. */
export function readRecord<Record>(file: string): Record | undefined {
  try {
    // Many records are absent, and an error takes longer to make than a file to read.
    return (existsSync(file) && JSON.parse(readFileSync(file, "utf8"))) || undefined;
  } catch {
    return undefined;
  }
}

/** What comes before `end`, or the end of the file: so many bytes, or as many as fill `room`. They begin at `start`. */
export function readBack(
  file: string,
  room: number | Buffer,
  end?: number,
): { content: Buffer; start: number } {
  const size = statSync(file, { throwIfNoEntry: false })?.size;
  if (size === undefined) return { content: Buffer.alloc(0), start: 0 };
  const descriptor = openSync(file, "r");
  try {
    const stop = end ?? size;
    const content = typeof room === "number" ? Buffer.allocUnsafe(Math.min(room, stop)) : room;
    const start = Math.max(0, stop - content.length);
    return { content: content.subarray(0, readSync(descriptor, content, 0, stop - start, start)), start };
  } finally {
    closeSync(descriptor);
  }
}

/** The whole records among the last `bytes` of a file. */
export function lastRecords<Record>(file: string, bytes: number): Record[] {
  const lines = readBack(file, bytes).content.toString().split("\n");
  return lines.flatMap((line) => parseRecord<Record>(line) ?? []);
}

export function parseRecord<Record>(line: string): Record | undefined {
  return line.startsWith("{") ? (jsonValue(line) as Record | undefined) : undefined;
}

/** A file's name for any text. Quick, and no defence against a chosen collision. */
export function nameFor(text: string): string {
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ text.charCodeAt(at), 0x5bd1e995) ^ (high >>> 15);
  }
  return [low, high].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}

function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}
