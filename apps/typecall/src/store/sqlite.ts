import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Kysely, type SqliteDatabase, SqliteDialect, type SqliteStatement } from "kysely";
import Database from "libsql";

/** How long a statement waits for another process's write. SQLite blocks the thread meanwhile. */
const BUSY_TIMEOUT_MS = 10_000;
const MAX_CACHED_STATEMENTS = 100;

/** libsql aborts the process on a value that it cannot bind, so nothing unknown may reach it. */
function bindable(value: unknown): string | number | bigint | Buffer | null {
  if (value === null || value === undefined) return null;
  if (typeof value === "string") return value;
  if (typeof value === "number" || typeof value === "bigint") return value;
  if (typeof value === "boolean") return Number(value);
  if (value instanceof Uint8Array) return Buffer.from(value.buffer, value.byteOffset, value.byteLength);
  throw new TypeError(`SQLite cannot store a value of type ${typeof value}.`);
}

function command(run: () => void): SqliteStatement {
  return {
    reader: false,
    all: () => [],
    iterate: () => [].values(),
    run() {
      run();
      return { changes: 0, lastInsertRowid: 0 };
    },
  };
}

/**
 * libsql cannot reset a statement that has found the store busy, and until it is collected its connection commits
 * nothing. So a write takes the lock before it starts.
 */
function whileLocked<T>(database: Database.Database, write: () => T): T {
  if (database.inTransaction) return write();
  database.exec("begin immediate");
  try {
    const result = write();
    database.exec("commit");
    return result;
  } catch (error) {
    if (database.inTransaction) database.exec("rollback");
    throw error;
  }
}

function forKysely(database: Database.Database): SqliteDatabase {
  const statements = new Map<string, SqliteStatement>([
    // A deferred transaction that later wants to write fails at once when busy, instead of waiting.
    ["begin", command(() => database.exec("begin immediate"))],
    ["commit", command(() => database.exec("commit"))],
    // A full disk ends the transaction by itself, and a second rollback would hide that error.
    ["rollback", command(() => database.inTransaction && database.exec("rollback"))],
  ]);
  return {
    close() {
      try {
        // libsql closes only when its statements are collected, and until then the file alone is no backup.
        database.exec("pragma wal_checkpoint(passive)");
      } catch {
        // The log stays beside the file, and the next process to open the store reads it.
      }
      database.close();
    },
    prepare(sql) {
      // A pragma acts when it is prepared, so it cannot be prepared once and run again.
      if (sql.startsWith("pragma ") && sql.includes("=")) return command(() => database.exec(sql));
      const cached = statements.get(sql);
      if (cached !== undefined) return cached;
      const prepared = database.prepare(sql);
      const isWrite = /^\s*(insert|update|delete)\b/i.test(sql);
      const safely = <T>(run: () => T): T => (isWrite ? whileLocked(database, run) : run());
      const statement: SqliteStatement = {
        reader: prepared.columns().length > 0,
        all: (parameters) => safely(() => prepared.all(parameters.map(bindable))),
        run: (parameters) => safely(() => prepared.run(parameters.map(bindable))),
        iterate: (parameters) => prepared.all(parameters.map(bindable)).values(),
      };
      if (statements.size < MAX_CACHED_STATEMENTS) statements.set(sql, statement);
      return statement;
    },
  };
}

/** Switching a new file to WAL does not wait for the lock, so processes that start together must retry. */
async function configure(database: Database.Database): Promise<void> {
  for (const until = Date.now() + BUSY_TIMEOUT_MS; ; await sleep(10 + Math.random() * 20)) {
    try {
      database.exec("pragma journal_mode = wal");
      database.exec(
        "pragma synchronous = normal; pragma fullfsync = on; pragma journal_size_limit = 16777216",
      );
      return;
    } catch (error) {
      const isBusy =
        error instanceof Error && "code" in error && String(error.code).startsWith("SQLITE_BUSY");
      if (!isBusy || Date.now() > until) throw error;
    }
  }
}

/** Opens or creates an SQLite file that only its user can read. It connects on first use. */
export function openSqlite(path: string): Kysely<unknown> {
  const database = async (): Promise<SqliteDatabase> => {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    try {
      // SQLite gives its side files the mode of this one. An existing file is not opened here,
      // because closing it would drop the locks that this process's other connections hold.
      closeSync(openSync(path, "wx", 0o600));
    } catch (error) {
      if (!(error instanceof Error && "code" in error && error.code === "EEXIST")) throw error;
    }
    const opened = new Database(path, { timeout: BUSY_TIMEOUT_MS });
    try {
      await configure(opened);
    } catch (error) {
      opened.close();
      throw error;
    }
    return forKysely(opened);
  };
  return new Kysely({ dialect: new SqliteDialect({ database }) });
}
