import { sql } from "kysely";
import { SESSION_KINDS } from "../journal/rules.js";
import type { Retention } from "../ports/journal.js";
import type { Store } from "./store.js";
import type { Tables } from "./tables.js";

/** Small enough that other processes never wait long for the lock. */
const FAMILIES_AT_ONCE = 200;

/** Removes old sessions, and then the families of runs that nothing needs. */
export async function prune(store: Store<Tables>, { runsBefore, sessionsBefore }: Retention): Promise<void> {
  const isBusy = sql<boolean>`(status = 'paused' or (owner is not null and lease_until > ${Date.now()}))`;
  await store.transaction(false, (db) =>
    sql`delete from typecall_records where kind in (${sql.join(SESSION_KINDS)})
      and key in (select key from typecall_records where kind = 'session' and changed_at < ${sessionsBefore})
      and key not in (select session from typecall_runs where session is not null and ${isBusy})`.execute(db),
  );

  const isNeeded = sql<boolean>`(changed_at >= ${runsBefore} or ${isBusy}
    or session in (select key from typecall_records where kind = 'session'))`;
  const { rows } = await store.query((db) =>
    sql<{ family: string }>`select family from typecall_runs group by family
      having max(case when ${isNeeded} then 1 else 0 end) = 0`.execute(db),
  );
  for (let start = 0; start < rows.length; start += FAMILIES_AT_ONCE) {
    const families = sql.join(rows.slice(start, start + FAMILIES_AT_ONCE).map(({ family }) => family));
    // Asked again, since a run may have joined one of these families meanwhile.
    const doomed = sql`(select id from typecall_runs where family in (${families}) and family not in
      (select family from typecall_runs where family in (${families}) and ${isNeeded}))`;
    await store.transaction(false, async (db) => {
      await sql`delete from typecall_entries where run in ${doomed}`.execute(db);
      await sql`delete from typecall_decisions where run in ${doomed}`.execute(db);
      await sql`delete from typecall_runs where id in ${doomed}`.execute(db);
    });
  }
}
