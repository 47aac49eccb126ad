import type { Migration, Owner, SqlDialect, StoreOptions } from "@typecall/core/sql";
import { type ColumnType, type Generated, type RawBuilder, sql } from "kysely";

/** What the relay's store and its queue need to know about their database. */
export interface SqlOptions extends StoreOptions {
  /** This process. */
  readonly owner: Owner;
}

/** PostgreSQL's driver gives a bigint back as a string. */
type Big = ColumnType<number | string, number, number>;

export interface Tables {
  typecall_relay_records: {
    seq: Generated<number>;
    kind: string;
    key: string;
    /** Sealed, where `key` only stands for it. */
    exact_key: string | null;
    /** Sealed JSON. */
    value: string;
    expires_at: Big | null;
  };
  typecall_relay_leases: { name: string; owner: string; lease_until: Big };
  typecall_relay_queue: {
    seq: Generated<number>;
    id: string;
    conversation: string;
    /** The id and the conversation, sealed, where one of their columns only stands for it. */
    exact: string | null;
    timeout_ms: Big;
    /** Every change by a worker names the current number, which fences off earlier workers. */
    attempts: number;
    owner: string | null;
    /** With an owner, when its lease ends. Without, when the job may next be tried. */
    held_until: Big;
    cancelled: number;
    /** Null until the job is over. */
    ended_at: Big | null;
  };
}

const serial = (dialect: SqlDialect): RawBuilder<unknown> =>
  sql.raw(dialect === "postgres" ? "bigserial" : "integer");

/** The store's format, which covers the JSON in its records. Its version is the number of steps. */
export const STORE_MIGRATIONS: readonly Migration[] = [
  async (db, dialect) => {
    const statements = [
      sql`create table typecall_relay_records (
        seq ${serial(dialect)} primary key, kind text not null, key text not null, expires_at bigint,
        value text not null, unique (kind, key))`,
      sql`create index typecall_relay_records_expiry on typecall_relay_records (expires_at)`,
      sql`create table typecall_relay_leases (
        name text primary key, owner text not null, lease_until bigint not null)`,
    ];
    for (const statement of statements) await statement.execute(db);
  },
  async (db) => {
    await sql`alter table typecall_relay_records add column exact_key text`.execute(db);
    await sql`create index typecall_relay_records_order on typecall_relay_records (kind, seq)`.execute(db);
  },
];

/** The queue's format. */
export const QUEUE_MIGRATIONS: readonly Migration[] = [
  async (db, dialect) => {
    const statements = [
      sql`create table typecall_relay_queue (
        seq ${serial(dialect)} primary key, id text not null unique, conversation text not null,
        timeout_ms bigint not null, attempts integer not null, owner text, held_until bigint not null,
        cancelled integer not null, ended_at bigint)`,
      sql`create index typecall_relay_queue_open on typecall_relay_queue (ended_at, conversation, seq)`,
    ];
    for (const statement of statements) await statement.execute(db);
  },
  async (db) => {
    await sql`alter table typecall_relay_queue add column exact text`.execute(db);
  },
];
