import { readFileSync, statSync } from "node:fs";
import { type Fields, fields } from "../fields.js";
import { parseJson } from "./scan.js";

const MAX_BYTES = 1 << 20;

/** The small JSON file that an agent keeps beside a transcript. Empty if there is none to read. */
export function companionFile(transcript: string | undefined, ending: RegExp, its: string): Fields {
  if (transcript === undefined || !ending.test(transcript)) return {};
  const path = transcript.replace(ending, its);
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size < MAX_BYTES ? fields(parseJson(readFileSync(path, "utf8"))) : {};
  } catch {
    return {};
  }
}
