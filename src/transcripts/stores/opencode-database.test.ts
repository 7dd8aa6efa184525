import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import sqlite from "node-sqlite3-wasm";
import { expect, test } from "vitest";
import { CARELESS, CLEAN } from "../../../test/support/transcripts/behaviours.js";
import { opencode2 } from "../../../test/support/transcripts/block-writers.js";
import { opencode } from "../../../test/support/transcripts/document-writers.js";
import { freshPath, outline, readBack, transcriptsAt } from "../../../test/support/transcripts/read-back.js";

const FIRST = `CREATE TABLE session (id, directory, time_created);
  CREATE TABLE message (id, session_id, time_created, data); CREATE TABLE part (id, message_id, session_id, data);`;
const SECOND = `CREATE TABLE session_v2 (id, directory, time_created, fork_session_id);
  CREATE TABLE session_message (id, session_id, type, seq, time_created, data);
  CREATE TABLE session_part (message_id, session_id, ordinal, data);`;

/** A database as it lies on disk while opencode runs, with all its rows still in the write-ahead log. */
function inUse(tables, fill) {
  const [source, path] = [freshPath(), freshPath()];
  const database = new sqlite.Database(source);
  database.exec(`PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; ${tables}`);
  fill((table, ...values) => database.run(`INSERT INTO ${table} VALUES (${values.map(() => "?")})`, values));
  for (const ending of ["", "-wal"]) copyFileSync(source + ending, path + ending);
  database.close();
  return path;
}

function addFirst(insert, id, behaviour) {
  const { info, messages } = JSON.parse(opencode(behaviour));
  insert("session", id, info.directory, 0);
  for (const [at, { info, parts }] of messages.entries()) {
    insert("message", info.id, id, at, JSON.stringify(info));
    for (const [index, part] of parts.entries())
      insert("part", `${at}_${index}`, info.id, id, JSON.stringify(part));
  }
}

function addSecond(insert, id, behaviour, { forkedAfter = undefined, partsApart = false } = {}) {
  const { info, messages } = JSON.parse(opencode2(behaviour));
  const forkedAt = messages[forkedAfter]?.time.created + 1;
  insert("session_v2", id, info.location.directory, forkedAt || 0, forkedAt ? "parent" : null);
  for (const [at, { id: message, type, content = [], ...data }] of messages.entries()) {
    const stored = JSON.stringify({ ...data, content: partsApart ? [] : content });
    insert("session_message", message, id, type, at, data.time.created, stored);
    for (const part of partsApart ? content : [])
      insert("session_part", message, id, 0, JSON.stringify(part));
  }
}

const eventsAt = async (path) => (await transcriptsAt(path)).map(({ events }) => events);
const exported = async (text) => (await readBack(text)).events;

test("opencode 1's database reads like its export, and is left as it was", async () => {
  const path = inUse(FIRST, (insert) => addFirst(insert, "a", CARELESS));
  const before = [readFileSync(path), readFileSync(`${path}-wal`)];
  expect(await eventsAt(path)).toEqual([await exported(opencode(CARELESS))]);
  expect([readFileSync(path), readFileSync(`${path}-wal`)]).toEqual(before);
  expect(readdirSync(dirname(path)).filter((name) => name.endsWith(".lock"))).toEqual([]);
});

test.each([false, true])("so does opencode 2's, with parts kept apart: %s", async (partsApart) => {
  const path = inUse(SECOND, (insert) => addSecond(insert, "a", CARELESS, { partsApart }));
  expect(await eventsAt(path)).toEqual([await exported(opencode2(CARELESS))]);
});

test("an upgraded database gives each session once, as it was last written", async () => {
  const path = inUse(FIRST + SECOND, (insert) => {
    addFirst(insert, "left", CLEAN);
    addFirst(insert, "copied", CLEAN);
    addSecond(insert, "copied", CARELESS);
  });
  expect(await eventsAt(path)).toEqual(
    expect.arrayContaining([await exported(opencode(CLEAN)), await exported(opencode2(CARELESS))]),
  );
  expect(await eventsAt(path)).toHaveLength(2);
});

test("a fork leaves out its parent's calls", async () => {
  const [events] = await eventsAt(
    inUse(SECOND, (insert) => addSecond(insert, "a", CLEAN, { forkedAfter: 4 })),
  );
  expect(outline(events)).toBe("gap:missing call:shell result text stop:done");
});

test.each([
  ["CREATE TABLE notes (text)", "not opencode's"],
  [`${SECOND} CREATE TABLE session_v3 (id)`, "a newer opencode"],
  ["CREATE TABLE session (id)", "opencode export SESSION_ID"],
])("%s is refused", async (tables, reason) => {
  await expect(transcriptsAt(inUse(tables, () => {}))).rejects.toThrow(reason);
});

test("opencode 2's calls are read from a message of a type that isn't known", async () => {
  const known = opencode2(CARELESS);
  const renamed = known.replace(/"type": ?"assistant"/, '"type": "step"');
  expect(renamed).not.toBe(known);
  expect(await exported(renamed)).toEqual(await exported(known));
});
