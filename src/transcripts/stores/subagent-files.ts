import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { inOrder } from "../../text/in-order.js";
import { fields, isoTime } from "../fields.js";
import { utf8Chunks } from "../json/bytes.js";
import { type RecordListener, RecordParser } from "../json/record-parser.js";
import { UnreadableTranscript } from "../unreadable.js";

const SESSION_FILE = /\.jsonl(?:\.gz|\.zst)?$/;
const SUBAGENT_FILE = /(?:^|[\\/])agent-[^\\/]+\.jsonl(?:\.gz|\.zst)?$/;

/** Claude Code keeps the sub-agents of `ID.jsonl` under `ID/subagents/`. They are part of that transcript. */
export function subagentFiles(session: string): string[] {
  if (!SESSION_FILE.test(session)) return [];
  const folder = join(session.replace(SESSION_FILE, ""), "subagents");
  try {
    return readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((name) => SUBAGENT_FILE.test(name))
      .sort()
      .map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** Something that a file's parser found, at the time of the file's latest dated record. */
interface Entry {
  time: string;
  isEcho?: boolean;
  deliver(): void;
}

interface Cursor {
  next: Entry;
  rest: AsyncGenerator<Entry>;
}

/** Gives the records of a session and its sub-agents in the order of their times. */
export async function readWithSubagents(
  session: string,
  subagents: readonly string[],
  listener: RecordListener,
): Promise<void> {
  // A session can have hundreds, so each is open only while it runs.
  const unopened = await byLatestStart(subagents, listener);
  const open: Cursor[] = [];
  const follow = async (rest: AsyncGenerator<Entry>): Promise<void> => {
    const { done, value: next } = await rest.next();
    if (!done) open.push({ next, rest });
  };
  const catchUp = async (isDue: (time: string) => boolean): Promise<void> => {
    for (;;) {
      const [earliest] = open.sort((a, b) => inOrder(a.next.time, b.next.time));
      const starting = unopened.at(-1);
      if (starting && isDue(starting.time) && !(earliest && earliest.next.time <= starting.time)) {
        unopened.pop();
        await follow(subagentEntries(starting.file, listener));
      } else if (earliest && isDue(earliest.next.time)) {
        earliest.next.deliver();
        open.shift();
        await follow(earliest.rest);
      } else return;
    }
  };
  try {
    for await (const entry of entries(session, listener)) {
      // At equal times, a call comes before the sub-agent that it starts, and an original before its echo.
      await catchUp((time) => time < entry.time || (entry.isEcho === true && time === entry.time));
      entry.deliver();
    }
    await catchUp(() => true);
  } finally {
    for (const { rest } of open) await rest.return(undefined);
  }
}

async function byLatestStart(files: readonly string[], listener: RecordListener) {
  const starts: Array<{ file: string; time: string }> = [];
  for (const file of files) {
    for await (const { time } of subagentEntries(file, listener)) {
      starts.push({ file, time });
      break;
    }
  }
  return starts.sort((a, b) => inOrder(a.time, b.time)).reverse();
}

/** A sub-agent's file that can't be read is damage to the session, which is still read. */
async function* subagentEntries(file: string, listener: RecordListener): AsyncGenerator<Entry> {
  try {
    if (statSync(file).size > 0) yield* entries(file, listener);
  } catch (error) {
    if (!(error instanceof UnreadableTranscript) && !fields(error).syscall) throw error;
    yield { time: "", deliver: () => listener.damaged(1, false) };
  }
}

async function* entries(file: string, listener: RecordListener): AsyncGenerator<Entry> {
  const found: Entry[] = [];
  let time = "";
  const parser = new RecordParser({
    value(value) {
      time = isoTime(fields(value).timestamp) ?? time;
      found.push({ time, isEcho: fields(value).type === "progress", deliver: () => listener.value(value) });
    },
    damaged: (line, lost) => found.push({ time, deliver: () => listener.damaged(line, lost) }),
    cut: (rest) => found.push({ time, deliver: () => listener.cut(rest) }),
    skim: (line) => listener.skim(line),
  });
  for await (const chunk of utf8Chunks(file)) {
    parser.push(chunk);
    yield* found.splice(0);
  }
  parser.end();
  yield* found;
}
