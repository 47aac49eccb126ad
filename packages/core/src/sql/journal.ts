import { randomUUID } from "node:crypto";
import { type Kysely, type RawBuilder, type Selectable, sql } from "kysely";
import type { JournalEntry } from "../journal/entry.js";
import { elapsedMs, type Moment, moment } from "../journal/moment.js";
import { DEFAULT_LIST_LIMIT, idTaken, isUnfinished, principalKey, takenOver } from "../journal/rules.js";
import type { Principal } from "../ports/executor.js";
import type {
  CallDecision,
  Commit,
  Journal,
  RecordChange,
  RecordKey,
  Retention,
  RunHeader,
  RunWriter,
  StoredRecord,
  StoredRun,
} from "../ports/journal.js";
import type { RunResult } from "../run/result.js";
import { storedKey, storedText } from "./keys.js";
import { Leases, type Owner } from "./leases.js";
import { prune } from "./prune.js";
import { changeRecord } from "./records.js";
import { type SqlDialect, Store } from "./store.js";
import { MIGRATIONS, type Tables } from "./tables.js";

/** How a journal uses its database. */
export interface SqlJournalOptions {
  /** SQLite should be in WAL mode with a busy timeout. The journal sets its `synchronous` pragma. */
  readonly dialect: SqlDialect;
  /** How messages speak of the store, such as its path. It must hold no password. */
  readonly name?: string;
  /** Without it, a dead process's runs can be taken over only when their leases have run out. */
  readonly owner?: Owner;
  /** How long a silent process keeps its runs. Defaults to 30,000. */
  readonly leaseMs?: number | undefined;
  /**
   * How long work waits for a PostgreSQL server that has gone away. Defaults to 60,000. The driver must give a lost
   * connection a `code`, either the system's or a state of class 08.
   */
  readonly outageMs?: number | undefined;
  /** Called last by `close`, for a caller that hands the database over. */
  readonly onClose?: () => Promise<void>;
}

const VIEWED = ["id", "status", "owner", "lease_until", "header", "result"] as const;

class SqlJournal implements Journal {
  readonly #store: Store<Tables>;
  readonly #leases: Leases;
  readonly #onClose: SqlJournalOptions["onClose"];
  /** Releases that the store refused, as a full disk does. Their runs would look owned until the lease ends. */
  readonly #unreleased: (() => Promise<void>)[] = [];
  #closing: Promise<void> | undefined;

  constructor(store: Store<Tables>, { owner, onClose }: SqlJournalOptions) {
    this.#store = store;
    this.#leases = new Leases(store, owner ?? { id: randomUUID(), isDead: () => false });
    this.#onClose = onClose;
  }

  async create(header: RunHeader): Promise<RunWriter> {
    const { id, family, source } = header;
    const row = {
      id,
      family,
      principal: storedKey(principalKey(header.principal)),
      session: header.session ? storedKey(header.session.key) : null,
      status: "running",
      owner: this.#leases.owner.id,
      lease_until: this.#leases.expiry(),
      claims: 1,
      batches: 0,
      changed_at: Date.now(),
      tools: "",
      words: storedText(`${id}\n${source}`.toLowerCase()),
      header: this.#store.seal(header),
    } as const;
    const startedAt = moment();
    const inserted = await this.#store.change((db) =>
      db
        .insertInto("typecall_runs")
        .values(row)
        .onConflict((conflict) => conflict.column("id").doNothing())
        .executeTakeFirst(),
    );
    if (!inserted.numInsertedOrUpdatedRows) throw idTaken(id);
    return this.#writer(id, row, startedAt);
  }

  async claim(run: string): Promise<RunWriter | undefined> {
    await this.#retryReleases();
    const startedAt = moment();
    const claimed = await this.#store.change(async (db) => {
      const row = await db
        .selectFrom("typecall_runs")
        .select(["status", "owner", "lease_until", "claims", "batches", this.#store.now().as("now")])
        .where("id", "=", storedKey(run))
        .executeTakeFirst();
      if (row === undefined || !isUnfinished(row.status) || this.#leases.isOwned(row)) return undefined;
      const claims = row.claims + 1;
      const { numUpdatedRows } = await db
        .updateTable("typecall_runs")
        .set({ status: "running", owner: this.#leases.owner.id, lease_until: this.#leases.expiry(), claims })
        .where("id", "=", run)
        .where("claims", "=", row.claims)
        .where("batches", "=", row.batches)
        .where("status", "=", row.status)
        .where("lease_until", "=", row.lease_until)
        .executeTakeFirst();
      return numUpdatedRows ? { ...row, claims } : undefined;
    });
    return claimed && this.#writer(run, claimed, startedAt);
  }

  async read(run: string): Promise<StoredRun | undefined> {
    await this.#retryReleases();
    const row = await this.#store.query((db) =>
      db
        .selectFrom("typecall_runs")
        .select([...VIEWED, this.#store.now().as("now")])
        .where("id", "=", storedKey(run))
        .executeTakeFirst(),
    );
    return row && this.#view(row);
  }

  async entries(run: string): Promise<JournalEntry[]> {
    return this.#store.query(async (db) => {
      // The count comes first: a live run may add batches between the two reads, but never loses one.
      const count = db.selectFrom("typecall_runs").select("batches").where("id", "=", storedKey(run));
      const counted = await count.executeTakeFirst();
      const rows = await db
        .selectFrom("typecall_entries")
        .select(["batch", "entries"])
        .where("run", "=", storedKey(run))
        .orderBy("batch")
        .execute();
      if (rows.length < (counted?.batches ?? 0) || rows.some(({ batch }, index) => batch !== index)) {
        const wasPruned = (await count.executeTakeFirst()) === undefined;
        if (wasPruned) return [];
        throw this.#store.damaged(`entries of run ${run} are missing`);
      }
      return rows.flatMap(({ entries }) =>
        this.#store.unseal<JournalEntry[]>(entries, `an entry of run ${run}`),
      );
    });
  }

  async list(principal: Principal, query: Parameters<Journal["list"]>[1]): Promise<StoredRun[]> {
    const { status, family, session, tool, text, before, limit = DEFAULT_LIST_LIMIT } = query;
    await this.#retryReleases();
    const rows = await this.#store.query((db) => {
      let select = db
        .selectFrom("typecall_runs")
        .select([...VIEWED, this.#store.now().as("now")])
        .where("principal", "=", storedKey(principalKey(principal)));
      if (status !== undefined) select = select.where("status", "=", status);
      if (family !== undefined) select = select.where("family", "=", storedKey(family));
      if (session !== undefined) select = select.where("session", "=", storedKey(session));
      if (tool !== undefined) select = select.where(this.#containing("tools", tool));
      if (text !== undefined) select = select.where(this.#containing("words", text.toLowerCase()));
      if (before !== undefined)
        select = select.where(
          "seq",
          "<",
          db.selectFrom("typecall_runs").select("seq").where("id", "=", storedKey(before)),
        );
      return select.orderBy("seq", "desc").limit(limit).execute();
    });
    return rows.map((row) => this.#view(row));
  }

  async decide(run: string, decisions: readonly CallDecision[]): Promise<void> {
    await this.#store.transaction(true, async (db) => {
      for (const { call, decision } of decisions) {
        const row = { run, call, decision: this.#store.seal(decision), decided_at: Date.now() };
        await db
          .insertInto("typecall_decisions")
          .values(row)
          .onConflict((conflict) => conflict.doNothing())
          .execute();
      }
    });
  }

  async decisions(run: string): Promise<CallDecision[]> {
    const rows = await this.#store.query((db) =>
      db
        .selectFrom("typecall_decisions")
        .select(["call", "decision"])
        .where("run", "=", storedKey(run))
        .orderBy("call")
        .execute(),
    );
    return rows.map(({ call, decision }) => ({
      call,
      decision: this.#store.unseal(decision, `a decision in run ${run}`),
    }));
  }

  async getRecord({ kind, key }: RecordKey): Promise<StoredRecord | undefined> {
    const row = await this.#store.query((db) =>
      db
        .selectFrom("typecall_records")
        .select(["version", "value", "bytes"])
        .where("kind", "=", kind)
        .where("key", "=", storedKey(key))
        .executeTakeFirst(),
    );
    return (
      row && {
        version: row.version,
        value: this.#store.unseal(row.value, `the ${kind} ${key}`),
        ...(row.bytes && { bytes: new Uint8Array(row.bytes) }),
      }
    );
  }

  async listRecords(kind: RecordKey["kind"]): Promise<Map<string, StoredRecord>> {
    const rows = await this.#store.query((db) =>
      db
        .selectFrom("typecall_records")
        .select(["key", "exact_key", "version", "value"])
        .where("kind", "=", kind)
        .execute(),
    );
    return new Map(
      rows.map(({ key, exact_key, version, value }) => [
        exact_key === null ? key : this.#store.unseal<string>(exact_key, `the name of a ${kind}`),
        { version, value: this.#store.unseal(value, `the ${kind} ${key}`) },
      ]),
    );
  }

  async putRecord(change: RecordChange): Promise<void> {
    await this.#store.transaction(change.kind !== "app", (db) => changeRecord(this.#store, db, change));
  }

  async deleteRecord({ kind, key }: RecordKey): Promise<void> {
    await this.#store.change((db) =>
      db.deleteFrom("typecall_records").where("kind", "=", kind).where("key", "=", storedKey(key)).execute(),
    );
  }

  prune(retention: Retention): Promise<void> {
    return prune(this.#store, retention);
  }

  close(): Promise<void> {
    this.#closing ??= this.#leases.close().then(this.#onClose);
    return this.#closing;
  }

  async #retryReleases(): Promise<void> {
    for (const release of this.#unreleased.splice(0)) await release();
  }

  /** Unlike `like`, this has no wildcards and heeds case in both dialects. */
  #containing(column: "tools" | "words", part: string): RawBuilder<boolean> {
    const find = sql.raw(this.#store.dialect === "postgres" ? "strpos" : "instr");
    return sql<boolean>`${find}(${sql.ref(column)}, ${storedText(part)}) > 0`;
  }

  #view(
    row: Pick<Selectable<Tables["typecall_runs"]>, (typeof VIEWED)[number]> & { now: number },
  ): StoredRun {
    const { id, status, result } = row;
    return {
      header: this.#store.unseal(row.header, `run ${id}`),
      status,
      owned: this.#leases.isOwned(row),
      ...(status !== "running" && {
        result: this.#store.unseal<RunResult>(result ?? "", `the result of run ${id}`),
      }),
    };
  }

  /** `status` is what the run had before it was claimed. */
  #writer(
    run: string,
    { claims, batches, status }: { claims: number; batches: number; status: RunResult["status"] },
    claimedAt: Moment,
  ): RunWriter {
    const [store, leases] = [this.#store, this.#leases];
    let batch = batches;
    let renewedAt = claimedAt;
    leases.hold(run, claims);

    const write = async (db: Kysely<Tables>, { entries, records = [], result }: Commit): Promise<void> => {
      const ending = result && {
        status: result.status,
        result: store.seal(result),
        tools: storedText([...new Set(result.calls.map(({ tool }) => tool))].join("\n")),
        owner: null,
      };
      const { numUpdatedRows } = await db
        .updateTable("typecall_runs")
        .set({ batches: batch + 1, changed_at: Date.now(), lease_until: leases.expiry(), ...ending })
        .where("id", "=", run)
        .where("claims", "=", claims)
        .executeTakeFirst();
      if (!numUpdatedRows) throw takenOver(run);
      await db
        .insertInto("typecall_entries")
        .values({ run, batch, entries: store.seal(entries) })
        .execute();
      for (const change of records) await changeRecord(store, db, change);
    };

    let leaseEnd = 0;
    const release = async (): Promise<void> => {
      await store
        .query((db) =>
          db
            .updateTable("typecall_runs")
            .set({ status, owner: null })
            .where("id", "=", run)
            .where("claims", "=", claims)
            .where("status", "=", "running")
            .execute(),
        )
        // The lease is no longer renewed, so once it has ended the run is free anyway.
        .catch(() => Date.now() < leaseEnd && this.#unreleased.push(release));
    };

    return {
      // Half the lease is left for the call to get on its way, and for clocks that run at different speeds.
      isHeld: () => elapsedMs(renewedAt) < store.leaseMs / 2,
      async commit(commit) {
        const startedAt = moment();
        await store.transaction(commit.sync, (db) => write(db, commit));
        batch++;
        renewedAt = startedAt;
        if (commit.result) leases.drop(run, claims);
      },
      async release() {
        if (!leases.drop(run, claims)) return;
        leaseEnd = Date.now() + store.leaseMs;
        await release();
      },
    };
  }
}

/**
 * A journal in a database that the caller has opened, in tables whose names start with `typecall_`. It creates
 * or migrates them, and any number of processes may share them. Throws `store_too_new`, `store_damaged`,
 * `store_full`, `store_busy` or `store_unavailable`.
 */
export async function createSqlJournal<Database>(
  db: Kysely<Database>,
  options: SqlJournalOptions,
): Promise<Journal> {
  // The journal's tables are its own, whatever else the caller's type describes.
  const store = new Store(db as unknown as Kysely<Tables>, {
    ...options,
    name: options.name ?? `in ${options.dialect}`,
  });
  await store.migrate("journal", MIGRATIONS);
  return new SqlJournal(store, options);
}
