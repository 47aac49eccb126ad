import { createHash } from "node:crypto";
import { TypecallError } from "@typecall/core";
import { Store, storedText } from "@typecall/core/sql";
import { type Kysely, sql } from "kysely";
import { CopySource, type SourceTable } from "./copy-source.js";
import { postgresName } from "./location.js";
import { openPostgres } from "./postgres.js";
import { LAST_SWEEP } from "./retention.js";

/**
 * The newest format of each part that can be copied. The relay and the agent need not be installed, so their
 * tables are made from the source's own definitions, and a later format might need more than {@link translated} does.
 */
export const COPIED_FORMATS: Readonly<Record<string, number>> = {
  journal: 2,
  relay: 2,
  "relay-queue": 2,
  agent: 1,
};

const BATCH = { rows: 500, bytes: 4_000_000, rowsReadBack: 100 };
const FORMATS = "typecall_formats";
const SERIAL = /\bseq integer primary key\b/i;

type Target = Kysely<unknown>;
type Formats = readonly { readonly part: string; readonly version: number }[];

/** What `copyStore` takes besides the two stores. */
export interface CopyOptions {
  /** Aborting leaves the target as it was. */
  readonly signal?: AbortSignal | undefined;
  /** Called after each batch, with the table's rows so far. */
  readonly onProgress?: ((table: string, rows: number) => void) | undefined;
}

/** The count of some rows and a hash of them, whatever their order and whichever driver read them. */
class Tally {
  rows = 0;
  hash = 0n;

  add(row: readonly unknown[]): void {
    const cells = row.map((cell) => {
      if (cell instanceof Uint8Array) return [createHash("sha256").update(cell).digest("hex")];
      return typeof cell === "number" ? String(cell) : cell;
    });
    this.hash += BigInt(`0x${createHash("sha256").update(JSON.stringify(cells)).digest("hex")}`);
    this.rows++;
  }
}

/** The migrations differ between the dialects in these two types alone. */
function translated(definition: string): string {
  return definition
    .replace(SERIAL, "seq bigserial primary key")
    .replace(/\bblob\b/gi, "bytea")
    .replace(/^create (?:table|(?:unique )?index) /i, "$&if not exists ");
}

function refuseNewer(store: string, formats: Formats): void {
  const newer = formats.find(({ part, version }) => version > (COPIED_FORMATS[part] ?? 0));
  if (newer === undefined) return;
  throw new TypecallError(
    "store_too_new",
    `The store ${store} was written by a newer Typecall (${newer.part} format ${newer.version}). Upgrade Typecall, then copy. Nothing has been changed.`,
  );
}

/** Refuses a target that holds anything. One that was only opened, as by `doctor`, counts as empty. */
async function clear(db: Target, name: string, wanted: Formats): Promise<void> {
  const { rows } = await sql<{ name: string }>`select tablename as name from pg_tables
    where schemaname = current_schema() and tablename ~ '^typecall_' and tablename <> 'typecall_receipts'`.execute(
    db,
  );
  const tables = rows.map((row) => row.name);
  if (!tables.includes(FORMATS)) return;
  const all = sql.join(tables.map((table) => sql.table(table)));
  await sql`lock table ${all} in exclusive mode`.execute(db);
  const { rows: found } = await sql<Formats[number]>`select part, version from typecall_formats`.execute(db);
  refuseNewer(name, found);
  await sql`delete from typecall_records where kind = ${LAST_SWEEP.kind} and key = ${LAST_SWEEP.key}`.execute(
    db,
  );
  for (const table of tables.filter((other) => other !== FORMATS)) {
    if ((await sql`select 1 from ${sql.table(table)} limit 1`.execute(db)).rows.length === 0) continue;
    throw new TypecallError(
      "store_not_empty",
      `The store ${name} already has data, in ${table}, and two stores cannot be merged. Create an empty database and copy into that. Nothing has been changed.`,
    );
  }
  const differs = found.some((has) =>
    wanted.some(({ part, version }) => part === has.part && version !== has.version),
  );
  if (differs) await sql`drop table ${all}`.execute(db);
}

async function fill(
  db: Target,
  source: CopySource,
  table: SourceTable,
  options: CopyOptions,
): Promise<Tally> {
  const tally = new Tally();
  const columns = sql.join(table.columns.map((column) => sql.id(column)));
  const batch: unknown[][] = [];
  let bytes = 0;
  const send = async (): Promise<void> => {
    options.signal?.throwIfAborted();
    const values = sql.join(batch.splice(0).map((row) => sql`(${sql.join(row)})`));
    bytes = 0;
    await sql`insert into ${sql.table(table.name)} (${columns}) values ${values}`.execute(db);
    options.onProgress?.(table.name, tally.rows);
  };
  for (const read of source.rows(table)) {
    const row = read.map((cell) => (typeof cell === "string" ? storedText(cell) : cell));
    tally.add(row);
    batch.push(row);
    for (const cell of row) bytes += typeof cell === "string" || cell instanceof Uint8Array ? cell.length : 8;
    if (batch.length >= BATCH.rows || bytes >= BATCH.bytes) await send();
  }
  if (batch.length > 0) await send();
  if (table.definitions.some((definition) => SERIAL.test(definition)))
    await sql`select setval(pg_get_serial_sequence(${table.name}, 'seq'), max(seq)) from ${sql.table(table.name)}`.execute(
      db,
    );
  await sql`analyze ${sql.table(table.name)}`.execute(db);
  return tally;
}

async function readBack(db: Target, { name, columns }: SourceTable, { signal }: CopyOptions): Promise<Tally> {
  const tally = new Tally();
  await sql`declare copied no scroll cursor for select * from ${sql.table(name)}`.execute(db);
  for (let isMore = true; isMore; ) {
    signal?.throwIfAborted();
    const { rows } = await sql<
      Record<string, unknown>
    >`fetch ${sql.lit(BATCH.rowsReadBack)} from copied`.execute(db);
    for (const row of rows) tally.add(columns.map((column) => row[column]));
    isMore = rows.length > 0;
  }
  await sql`close copied`.execute(db);
  return tally;
}

async function copyTables(
  db: Target,
  source: CopySource,
  name: string,
  options: CopyOptions,
): Promise<Record<string, number>> {
  const [tables, formats] = [source.tables(), source.formats()];
  await clear(db, name, formats);
  for (const definition of tables.flatMap(({ definitions }) => definitions))
    await sql.raw(translated(definition)).execute(db);
  for (const { part, version } of formats)
    await sql`insert into typecall_formats values (${part}, ${version}) on conflict do nothing`.execute(db);

  const counts: Record<string, number> = {};
  for (const table of tables.filter((other) => other.name !== FORMATS)) {
    const sent = await fill(db, source, table, options);
    const stored = await readBack(db, table, options);
    if (stored.rows !== sent.rows || stored.hash !== sent.hash) {
      throw new TypecallError(
        "store_damaged",
        `The table ${table.name} in ${name} does not hold what was sent to it, so the copy was undone. Copy into a new, empty database.`,
      );
    }
    counts[table.name] = sent.rows;
  }
  return counts;
}

/**
 * Copies the SQLite store at `path` into the empty PostgreSQL store at `url`, in one transaction, and gives the rows
 * of each table. Throws `store_not_empty`, `store_busy`, `store_too_new`, `store_damaged` or `store_unavailable`.
 */
export async function copyStore(
  path: string,
  url: string,
  options: CopyOptions = {},
): Promise<Record<string, number>> {
  const name = postgresName(url);
  const source = new CopySource(path);
  const target = openPostgres(url, { connections: 1 });
  try {
    source.tables();
    refuseNewer(path, source.formats());
    const store = new Store(target, { dialect: "postgres", name });
    return await store.restructure((db) => copyTables(db, source, name, options));
  } finally {
    source.close();
    await target.destroy();
  }
}
