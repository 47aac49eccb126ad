import { crc32 } from "node:zlib";
import { type Kysely, sql } from "kysely";
import { TypecallError } from "../errors.js";
import { damaged, storeFault } from "./faults.js";

/** The database behind a Kysely instance. */
export type SqlDialect = "sqlite" | "postgres";

/** One step from a format's version to the next. A released step never changes. */
export type Migration = (db: Kysely<unknown>, dialect: SqlDialect) => Promise<void>;

/** An arbitrary number that names Typecall's migration lock in PostgreSQL. */
const MIGRATION_LOCK = 0x74_63_61_6c;

function checksum(text: string): string {
  return crc32(text).toString(16).padStart(8, "0");
}

/** A database, with its faults put into words and its differences hidden. */
export class Store<Tables> {
  readonly #db: Kysely<Tables>;
  readonly #dialect: SqlDialect;
  readonly #name: string;

  /** `name` is how messages speak of it, so it must hold no password. */
  constructor(db: Kysely<Tables>, dialect: SqlDialect, name: string) {
    this.#db = db;
    this.#dialect = dialect;
    this.#name = name;
  }

  /** Runs statements one by one. */
  async query<T>(work: (db: Kysely<Tables>) => Promise<T>): Promise<T> {
    try {
      return await work(this.#db);
    } catch (error) {
      throw storeFault(this.#name, error);
    }
  }

  /** Runs statements as one transaction, whose first must write. With `sync` it returns once they are on disk. */
  transaction<T>(sync: boolean, work: (db: Kysely<Tables>) => Promise<T>): Promise<T> {
    return this.query((db) => {
      if (this.#dialect === "postgres" || !sync) return db.transaction().execute(work);
      // SQLite takes this setting per connection, and only between transactions.
      return db.connection().execute(async (connection) => {
        await sql`pragma synchronous = full`.execute(connection);
        try {
          return await connection.transaction().execute(work);
        } finally {
          await sql`pragma synchronous = normal`.execute(connection);
        }
      });
    });
  }

  /** JSON behind a checksum: a database notices a broken page, but not a changed byte in a value. */
  seal(value: unknown): string {
    const text = JSON.stringify(value);
    return `${checksum(text)}${text}`;
  }

  /** What {@link seal} was given. Throws `store_damaged` if the text has changed. */
  unseal<T>(sealed: string, what: string): T {
    const text = typeof sealed === "string" ? sealed.slice(8) : "";
    if (text === "" || !sealed.startsWith(checksum(text))) throw this.damaged(`${what} fails its checksum`);
    // The checksum shows that it is what this format wrote, and the format's version fixes the type.
    return JSON.parse(text) as T;
  }

  damaged(detail: string): TypecallError {
    return damaged(this.#name, detail);
  }

  /** Brings the tables of `part` up to date, once however many processes start together. Throws `store_too_new`. */
  async migrate(part: string, steps: readonly Migration[]): Promise<void> {
    const versionIn = async (db: Kysely<Tables>): Promise<number> => {
      const { rows } = await sql<{
        version: number;
      }>`select version from typecall_formats where part = ${part}`.execute(db);
      const version = Number(rows[0]?.version ?? 0);
      if (version <= steps.length) return version;
      throw new TypecallError(
        "store_too_new",
        `The store ${this.#name} was written by a newer Typecall (${part} format ${version}; this one reads up to ${steps.length}). Upgrade Typecall. The store has not been changed.`,
      );
    };
    // A first start has no such table. Any other fault comes up again in the transaction.
    if ((await versionIn(this.#db).catch(() => undefined)) === steps.length) return;

    await this.transaction(true, async (db) => {
      if (this.#dialect === "postgres")
        await sql`select pg_advisory_xact_lock(${sql.lit(MIGRATION_LOCK)})`.execute(db);
      await sql`create table if not exists typecall_formats (part text primary key, version integer not null)`.execute(
        db,
      );
      await sql`insert into typecall_formats values (${part}, 0) on conflict do nothing`.execute(db);
      // A step sees the tables as they were in its day, so it gets no types for them.
      for (const step of steps.slice(await versionIn(db))) await step(db as Kysely<unknown>, this.#dialect);
      await sql`update typecall_formats set version = ${steps.length} where part = ${part}`.execute(db);
    });
  }
}
