import { join } from "node:path";
import type { Journal } from "@typecall/core";
import { createSqlJournal } from "@typecall/core/sql";
import { processOwner } from "./owner.js";
import { keepPruned, type RetentionSettings } from "./retention.js";
import { openSqlite } from "./sqlite.js";

/** Where state is kept, and for how long. */
export interface StoreOptions {
  /** Typecall's state folder. */
  readonly home: string;
  /** The absolute path of an SQLite file. Defaults to `typecall.db` in `home`. */
  readonly store?: string | undefined;
  readonly retention?: RetentionSettings | undefined;
}

/** Opens the journal, creating and migrating its store as needed. Closing the journal closes the store. */
export async function openStore({ home, store, retention = {} }: StoreOptions): Promise<Journal> {
  const path = store ?? join(home, "typecall.db");
  const db = openSqlite(path);
  let stopPruning = async (): Promise<void> => {};
  const onClose = async (): Promise<void> => {
    await stopPruning();
    await db.destroy();
  };
  try {
    const journal = await createSqlJournal(db, {
      dialect: "sqlite",
      name: path,
      owner: processOwner(),
      onClose,
    });
    stopPruning = await keepPruned(journal, retention);
    return journal;
  } catch (error) {
    await db.destroy();
    throw error;
  }
}
