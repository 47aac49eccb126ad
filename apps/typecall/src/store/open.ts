import type { Journal } from "@typecall/core";
import { createSqlJournal, type Owner, type SqlDialect } from "@typecall/core/sql";
import type { Kysely } from "kysely";
import { describeStore, type StoreLimits } from "./location.js";
import { processOwner } from "./owner.js";
import { openPostgres } from "./postgres.js";
import { keepPruned, type RetentionSettings } from "./retention.js";
import { openSqlite } from "./sqlite.js";

/** Where state is kept, and for how long. */
export interface StoreOptions {
  /** Typecall's state folder. */
  readonly home: string;
  /** A PostgreSQL URL, or the absolute path of an SQLite file. Defaults to `typecall.db` in `home`. */
  readonly store?: string | undefined;
  readonly storeLimits?: StoreLimits | undefined;
  readonly retention?: RetentionSettings | undefined;
}

/** A connection to the store, with what the SQL parts need to know about it. */
export interface Database {
  readonly db: Kysely<unknown>;
  readonly dialect: SqlDialect;
  /** How messages speak of it. It holds no password. */
  readonly name: string;
  /** This process. */
  readonly owner: Owner;
  readonly leaseMs?: number | undefined;
  readonly outageMs?: number | undefined;
}

/** The store's database, which connects on first use. */
export function openDatabase({ home, store, storeLimits = {} }: StoreOptions): Database {
  const { connections, ...times } = storeLimits;
  const { dialect, name } = describeStore(store, home);
  const isRemote = store !== undefined && dialect === "postgres";
  const db = isRemote ? openPostgres(store, { connections }) : openSqlite(name);
  return { db, dialect, name, owner: processOwner({ acrossMachines: isRemote }), ...times };
}

/** Opens the journal, creating and migrating its store as needed. Closing the journal closes the database. */
export async function openStore(
  options: StoreOptions,
  { db, ...sql }: Database = openDatabase(options),
): Promise<Journal> {
  let stopPruning = async (): Promise<void> => {};
  const onClose = async (): Promise<void> => {
    await stopPruning();
    await db.destroy();
  };
  try {
    const journal = await createSqlJournal(db, { ...sql, onClose });
    stopPruning = await keepPruned(journal, options.retention ?? {});
    return journal;
  } catch (error) {
    await db.destroy();
    throw error;
  }
}
