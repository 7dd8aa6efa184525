import { chmodSync, constants, copyFileSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { open } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Fields } from "../fields.js";

const MAGIC = "SQLite format 3\0";

export type Query = (sql: string, ...parameters: string[]) => Fields[];

/** The little of node:sqlite that is used here; the types of Node 20 don't have it. */
interface NodeSqlite {
  DatabaseSync: new (
    path: string,
    options: { readOnly: true },
  ) => { prepare(sql: string): { all(...parameters: string[]): Fields[] }; close(): void };
}

export async function isDatabase(path: string): Promise<boolean> {
  const handle = await open(path);
  try {
    const { buffer } = await handle.read(Buffer.alloc(MAGIC.length), 0, MAGIC.length, 0);
    return buffer.toString("latin1") === MAGIC;
  } catch {
    return false;
  } finally {
    await handle.close();
  }
}

/** Where a database keeps its newest rows while it is in use. */
export function writeAheadLog(database: string): string {
  return `${database}-wal`;
}

export function isDatabaseError(error: unknown): boolean {
  const { code, name } = error as NodeJS.ErrnoException;
  return code === "ERR_SQLITE_ERROR" || name === "SQLite3Error";
}

/** Reads a database that its own program may have open, and changes nothing in it. */
export async function withDatabase(path: string, use: (query: Query) => void): Promise<void> {
  const builtIn = process.getBuiltinModule("node:sqlite") as NodeSqlite | undefined;
  if (builtIn === undefined) return withCopy(path, use);
  const database = new builtIn.DatabaseSync(path, { readOnly: true });
  try {
    use((sql, ...parameters) => database.prepare(sql).all(...parameters));
  } finally {
    database.close();
  }
}

/** Node 20 has no SQLite. The WebAssembly build can read a write-ahead log only if it has the database to itself. */
async function withCopy(path: string, use: (query: Query) => void): Promise<void> {
  const { Database } = (await import("node-sqlite3-wasm")).default;
  const folder = mkdtempSync(join(tmpdir(), "forge-database-"));
  const copy = join(folder, "copy.db");
  try {
    copyFileSync(path, copy, constants.COPYFILE_FICLONE);
    chmodSync(copy, 0o600);
    if (existsSync(writeAheadLog(path))) {
      copyFileSync(writeAheadLog(path), writeAheadLog(copy));
      chmodSync(writeAheadLog(copy), 0o600);
    }
    const database = new Database(copy);
    try {
      database.exec("PRAGMA locking_mode = EXCLUSIVE");
      use((sql, ...parameters) => database.all(sql, parameters));
    } finally {
      database.close();
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
