import type { TraceEvent } from "../trace/events.js";
import { Dispatcher } from "./dispatcher.js";
import type { TranscriptInfo, TranscriptListener } from "./info.js";
import { utf8Chunks } from "./json/bytes.js";
import { ReadAhead } from "./json/read-ahead.js";
import { RecordParser } from "./json/record-parser.js";
import { isEventFolder, readEventFolder } from "./stores/event-folder.js";
import { readOpencodeDatabase } from "./stores/opencode-database.js";
import { isDatabase } from "./stores/sqlite.js";
import { readWithSubagents, subagentFiles } from "./stores/subagent-files.js";
import { UnreadableTranscript } from "./unreadable.js";

export type { FormatId, TranscriptInfo, TranscriptListener } from "./info.js";
export type { ResponseUsage } from "./usage.js";
export { UnreadableTranscript };

const SYSTEM_FAULTS: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file",
  EACCES: "permission to read it is denied",
  EPERM: "permission to read it is denied",
  EISDIR: "it is a folder",
};

/**
 * Reads each transcript at a path. Most files hold one; a Forge run holds one for each episode, and opencode's
 * database one for each session. Throws `UnreadableTranscript`, which may come after some events.
 */
export async function readTranscripts(path: string, listener: TranscriptListener): Promise<void> {
  const dispatcher = new Dispatcher(listener, path);
  try {
    await feed(path, dispatcher);
    dispatcher.end();
  } catch (error) {
    if (error instanceof UnreadableTranscript) throw new UnreadableTranscript(error.reason, path);
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === undefined || syscall === undefined) throw error;
    throw new UnreadableTranscript(SYSTEM_FAULTS[code] ?? `it can't be read (${code})`, path);
  }
}

/** Reads a file as one transcript. If it holds several, their events follow each other and the first is described. */
export async function readTranscript(
  file: string,
  emit: (event: TraceEvent) => void,
): Promise<TranscriptInfo> {
  let first: TranscriptInfo | undefined;
  await readTranscripts(file, {
    event: emit,
    end(info) {
      first ??= info;
    },
  });
  return first as TranscriptInfo;
}

async function feed(path: string, dispatcher: Dispatcher): Promise<void> {
  const subagents = subagentFiles(path);
  if (subagents.length > 0) return readWithSubagents(path, subagents, dispatcher);
  const ahead = new ReadAhead(dispatcher);
  const parser = new RecordParser(ahead);
  try {
    for await (const chunk of utf8Chunks(path)) {
      parser.push(chunk);
      ahead.flush();
    }
  } catch (error) {
    // Stores are rare, so a path is taken for a text file until that fails.
    if (await isEventFolder(path)) return readEventFolder(path, dispatcher);
    if (await isDatabase(path)) return readOpencodeDatabase(path, dispatcher);
    throw error;
  }
  parser.end();
  ahead.flush();
}
