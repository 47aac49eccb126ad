import { type Kysely, sql } from "kysely";
import { recordConflict } from "../journal/rules.js";
import type { RecordChange } from "../ports/journal.js";
import { storedKey } from "./keys.js";
import type { Store } from "./store.js";
import type { Tables } from "./tables.js";

/** Applies one change, in a transaction. Throws `conflict` if the record is not at the expected version. */
export async function changeRecord(
  store: Store<Tables>,
  db: Kysely<Tables>,
  change: RecordChange,
): Promise<void> {
  const { kind, expect } = change;
  const key = storedKey(change.key);
  const content = { value: store.seal(change.value), bytes: change.bytes ?? null, changed_at: Date.now() };
  const version = sql<number>`typecall_records.version + 1`;

  const statement =
    expect === undefined || expect === 0
      ? db
          .insertInto("typecall_records")
          .values({
            kind,
            key,
            exact_key: key === change.key ? null : store.seal(change.key),
            version: 1,
            ...content,
          })
          .onConflict((conflict) =>
            expect === 0
              ? conflict.doNothing()
              : conflict.columns(["kind", "key"]).doUpdateSet((row) => ({
                  version,
                  value: row.ref("excluded.value"),
                  bytes: row.ref("excluded.bytes"),
                  changed_at: content.changed_at,
                })),
          )
      : db
          .updateTable("typecall_records")
          .set({ version, ...content })
          .where("kind", "=", kind)
          .where("key", "=", key)
          .where("version", "=", expect);

  const { numAffectedRows } = await db.executeQuery(statement.compile());
  if (!numAffectedRows) throw recordConflict(change);
}
