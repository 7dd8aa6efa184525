import { messageOf } from "../../input/input-error.js";
import { type Fields, fields, number, string, unpacked } from "../fields.js";
import type { RecordListener } from "../json/record-parser.js";
import { UnreadableTranscript } from "../unreadable.js";
import { isDatabaseError, type Query, withDatabase } from "./sqlite.js";

const WAY_OUT =
  "save a session with `opencode export SESSION_ID > session.json` (opencode 2: `opencode session export`) and audit that file";

/** Where one major version keeps its sessions. */
interface Layout {
  sessions: string;
  messages: string;
  read(query: Query, session: string, tables: ReadonlySet<unknown>): Fields[];
}

const LAYOUTS: readonly Layout[] = [
  { sessions: "session", messages: "message", read: firstMessages },
  { sessions: "session_v2", messages: "session_message", read: secondMessages },
];

/** Gives each session the shape that an export gives it. */
export async function readOpencodeDatabase(path: string, listener: RecordListener): Promise<void> {
  try {
    await withDatabase(path, (query) => readSessions(query, listener));
  } catch (error) {
    if (!isDatabaseError(error)) throw error;
    throw new UnreadableTranscript(
      `it can't be read as opencode's database (${messageOf(error)}); ${WAY_OUT}`,
    );
  }
}

function readSessions(query: Query, listener: RecordListener): void {
  const tables = new Set(
    query("SELECT name FROM sqlite_master WHERE type = 'table'").map(({ name }) => name),
  );
  const layouts = LAYOUTS.filter(({ sessions }) => tables.has(sessions));
  if (layouts.length === 0) throw new UnreadableTranscript("it is a SQLite database, but not opencode's");
  // An upgrade copies each session to the new tables and leaves the old. Either version may then go on with it.
  const newest = new Map<string, { row: Fields; layout: Layout; latest: number }>();
  for (const layout of layouts) {
    for (const row of query(
      `SELECT *, (SELECT max(time_created) FROM ${layout.messages} WHERE session_id = s.id) AS latest
       FROM ${layout.sessions} AS s ORDER BY time_created, id`,
    )) {
      const id = string(row.id) ?? "";
      const latest = number(row.latest) ?? -1;
      if (latest >= (newest.get(id)?.latest ?? -1)) newest.set(id, { row, layout, latest });
    }
  }
  for (const [id, { row, layout }] of newest) {
    const { directory, title, fork_session_id: fork, time_created: created } = row;
    listener.value({
      info: { id, directory, title, fork, time: { created } },
      messages: layout.read(query, id, tables),
    });
  }
  // The next upgrade may leave these tables behind too.
  const unknown = [...tables].find((name) => /^session_v(?!2$)\d+$/.test(String(name)));
  if (unknown)
    throw new UnreadableTranscript(`a newer opencode keeps sessions in its table ${unknown}; update Forge`);
}

function firstMessages(query: Query, session: string): Fields[] {
  const parts = partsByMessage(
    query("SELECT message_id, data FROM part WHERE session_id = ? ORDER BY id", session),
  );
  return query("SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id", session).map(
    ({ id, data }) => ({ info: { ...fields(unpacked(data)), id }, parts: parts.get(id) ?? [] }),
  );
}

function secondMessages(query: Query, session: string, tables: ReadonlySet<unknown>): Fields[] {
  // The parts of a response that is still being written, or was cut off, are kept apart.
  const parts = partsByMessage(
    tables.has("session_part")
      ? query("SELECT message_id, data FROM session_part WHERE session_id = ? ORDER BY ordinal", session)
      : [],
  );
  return query("SELECT id, type, data FROM session_message WHERE session_id = ? ORDER BY seq", session).map(
    ({ id, type, data }) => {
      const message = fields(unpacked(data));
      return { ...message, id, type, content: parts.get(id) ?? message.content };
    },
  );
}

function partsByMessage(rows: Fields[]): Map<unknown, unknown[]> {
  const parts = new Map<unknown, unknown[]>();
  for (const { message_id: message, data } of rows) {
    if (!parts.has(message)) parts.set(message, []);
    parts.get(message)?.push(unpacked(data));
  }
  return parts;
}
