import type { Json } from "@typecall/core";
import { Store } from "@typecall/core/sql";
import { type Kysely, sql } from "kysely";
import type { RecordWriter, RelayStore } from "../ports/store.js";
import { type SqlOptions, STORE_MIGRATIONS, type Tables } from "./tables.js";

/** An arbitrary number that names the lock under which PostgreSQL runs the relay's transactions. */
const TRANSACTION_LOCK = 0x72_6c_61_79;

function recordsIn(store: Store<Tables>, db: Kysely<Tables>): RecordWriter {
  const records = db.selectFrom("typecall_relay_records").select(["key", "value"]);
  return {
    async get(kind, key) {
      const row = await records.where("kind", "=", kind).where("key", "=", key).executeTakeFirst();
      return row && store.unseal<Json>(row.value, `a relay record of kind ${kind}`);
    },
    async list(kind, { prefix = "", limit } = {}) {
      // Unlike `like`, this has no wildcards and heeds case in both dialects.
      const all = records
        .where("kind", "=", kind)
        .where(sql`substr(key, 1, length(${prefix}))`, "=", prefix)
        .orderBy("seq");
      const rows = await (limit === undefined ? all : all.limit(limit)).execute();
      return rows.map(({ key, value }) => ({
        key,
        value: store.unseal<Json>(value, `a relay record of kind ${kind}`),
      }));
    },
    async put(kind, key, value, keepMs) {
      const row = { value: store.seal(value), expires_at: keepMs === undefined ? null : Date.now() + keepMs };
      await db
        .insertInto("typecall_relay_records")
        .values({ kind, key, ...row })
        .onConflict((conflict) => conflict.columns(["kind", "key"]).doUpdateSet(row))
        .execute();
    },
    async delete(kind, key) {
      await db.deleteFrom("typecall_relay_records").where("kind", "=", kind).where("key", "=", key).execute();
    },
  };
}

/** The relay's store in a database that the caller opens and closes. Creates or migrates its tables. */
export async function createSqlRelayStore(
  database: Kysely<unknown>,
  { dialect, name, owner }: SqlOptions,
): Promise<RelayStore> {
  // The migration below is what gives the database these tables.
  const store = new Store(database as Kysely<Tables>, dialect, name);
  await store.migrate("relay", STORE_MIGRATIONS);

  const alone = <T>(sync: boolean, work: (db: Kysely<Tables>) => Promise<T>): Promise<T> =>
    store.transaction(sync, async (db) => {
      if (dialect === "postgres")
        await sql`select pg_advisory_xact_lock(${sql.lit(TRANSACTION_LOCK)})`.execute(db);
      return work(db);
    });

  return {
    get: (kind, key) => store.query((db) => recordsIn(store, db).get(kind, key)),
    list: (kind, options) => store.query((db) => recordsIn(store, db).list(kind, options)),
    transaction: (work) => alone(true, (db) => work(recordsIn(store, db))),
    lease: (lease, forMs) =>
      alone(false, async (db) => {
        const held = await db
          .selectFrom("typecall_relay_leases")
          .selectAll()
          .where("name", "=", lease)
          .executeTakeFirst();
        const isTheirs = held !== undefined && held.owner !== owner.id;
        if (isTheirs && Number(held.lease_until) > Date.now() && !owner.isDead(held.owner)) return false;
        const row = { owner: owner.id, lease_until: Date.now() + forMs };
        await db
          .insertInto("typecall_relay_leases")
          .values({ name: lease, ...row })
          .onConflict((conflict) => conflict.column("name").doUpdateSet(row))
          .execute();
        return forMs > 0;
      }),
    async prune() {
      await store.query((db) =>
        db.deleteFrom("typecall_relay_records").where("expires_at", "<", Date.now()).execute(),
      );
    },
  };
}
