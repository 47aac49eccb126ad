import { type RawBuilder, sql } from "kysely";
import { SESSION_KINDS } from "../journal/rules.js";
import type { Retention } from "../ports/journal.js";
import { sweepReceipts } from "./postgres.js";
import type { Store } from "./store.js";
import type { Tables } from "./tables.js";

/** Small enough that other processes never wait long for a lock. */
const AT_ONCE = 200;

function* batches<T>(items: readonly T[]): Generator<RawBuilder<unknown>> {
  for (let start = 0; start < items.length; start += AT_ONCE)
    yield sql.join(items.slice(start, start + AT_ONCE));
}

/**
 * Removes old sessions, and then the families of runs that nothing needs. Each delete asks again, of the row
 * itself, and what hangs on that row goes only if it went: another process may have changed it meanwhile.
 */
export async function prune(store: Store<Tables>, { runsBefore, sessionsBefore }: Retention): Promise<void> {
  const isBusy = sql<boolean>`(status = 'paused' or (owner is not null and lease_until > ${store.now()}))`;
  const isIdle = sql<boolean>`kind = 'session' and changed_at < ${Math.floor(sessionsBefore)}
    and key not in (select session from typecall_runs where session is not null and ${isBusy})`;
  const sessions = await store.query((db) =>
    db.selectFrom("typecall_records").select("key").where(isIdle).execute(),
  );
  for (const keys of batches(sessions.map(({ key }) => key))) {
    await store.transaction(false, async (db) => {
      const { rows } = await sql<{ key: string }>`
        delete from typecall_records where key in (${keys}) and ${isIdle} returning key`.execute(db);
      for (const gone of batches(rows.map(({ key }) => key)))
        await sql`delete from typecall_records where kind in (${sql.join(SESSION_KINDS)}) and key in (${gone})`.execute(
          db,
        );
    });
  }

  const isNeeded = sql<boolean>`(changed_at >= ${Math.floor(runsBefore)} or ${isBusy}
    or (session is not null and session in (select key from typecall_records where kind = 'session')))`;
  const unneeded = await store.query((db) =>
    sql<{ family: string }>`select family from typecall_runs group by family
      having max(case when ${isNeeded} then 1 else 0 end) = 0`.execute(db),
  );
  for (const families of batches(unneeded.rows.map(({ family }) => family))) {
    await store.transaction(false, async (db) => {
      const { rows } = await sql<{ id: string }>`
        delete from typecall_runs where family in (${families}) and not ${isNeeded}
        and family not in (select family from typecall_runs where family in (${families}) and ${isNeeded})
        returning id`.execute(db);
      for (const gone of batches(rows.map(({ id }) => id))) {
        await sql`delete from typecall_entries where run in (${gone})`.execute(db);
        await sql`delete from typecall_decisions where run in (${gone})`.execute(db);
      }
    });
  }
  if (store.dialect === "postgres") await store.query(sweepReceipts);
}
