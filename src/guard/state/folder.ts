import { closeSync, fstatSync, mkdirSync, openSync, readFileSync, readSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { jsonValue } from "../../text/json.js";

/** Records hold what tools printed, so only their owner may read them. */
const PRIVATE = { file: 0o600, folder: 0o700 };

export function put(file: string, content: string | Uint8Array, flag: "w" | "a" | "wx" = "w"): void {
  try {
    writeFileSync(file, content, { flag, mode: PRIVATE.file });
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
    mkdirSync(dirname(file), { recursive: true, mode: PRIVATE.folder });
    writeFileSync(file, content, { flag, mode: PRIVATE.file });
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
    return JSON.parse(readFileSync(file, "utf8")) ?? undefined;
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
  let descriptor: number;
  try {
    descriptor = openSync(file, "r");
  } catch (error) {
    if (codeOf(error) === "ENOENT") return { content: Buffer.alloc(0), start: 0 };
    throw error;
  }
  try {
    const stop = end ?? fstatSync(descriptor).size;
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
