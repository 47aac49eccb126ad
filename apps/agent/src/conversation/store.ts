import { randomBytes } from "node:crypto";
import { TypecallError } from "@typecall/core";
import { type Migration, Store, storedKey, storedText } from "@typecall/core/sql";
import { type ColumnType, type Kysely, sql } from "kysely";
import { type Database, gist } from "typecall/app";
import type { Entry } from "./entry.js";

const TITLE_CHARS = 80;

interface Tables {
  typecall_conversations: {
    id: string;
    place: string;
    title: string;
    /** PostgreSQL's driver gives a bigint back as a string. */
    updated_at: ColumnType<number | string, number, number>;
    length: number;
    /** The position of the last summary. */
    view_start: number;
  };
  typecall_conversation_entries: { conversation: string; seq: number; entry: string };
}

/** The format's version, which covers the JSON of entries, is the number of steps. */
const MIGRATIONS: readonly Migration[] = [
  async (db) => {
    await sql`create table typecall_conversations (
      id text primary key, place text not null, title text not null, updated_at bigint not null,
      length integer not null, view_start integer not null)`.execute(db);
    await sql`create table typecall_conversation_entries (
      conversation text not null, seq integer not null, entry text not null,
      primary key (conversation, seq))`.execute(db);
  },
];

/** A line in the list of conversations. */
export interface ConversationSummary {
  readonly id: string;
  /** The folder in which it began, or `relay`. */
  readonly place: string;
  /** The start of its first message. */
  readonly title: string;
  readonly updatedAt: number;
}

/** A conversation as it stood when it was loaded, plus what has been appended through this object. */
export interface Conversation {
  readonly id: string;
  /** From the last summary on: all that the model can see. */
  readonly entries: readonly Entry[];
  /** All or none, and on disk once it resolves. Throws `conversation_busy` if another process got in first. */
  append(...entries: Entry[]): Promise<void>;
}

/** An id for a conversation, which exists once something is appended to it. */
export function createConversationId(): string {
  return `c${randomBytes(5).toString("hex")}`;
}

/** Conversations, in the database that holds the journal. */
export class Conversations {
  readonly #store: Store<Tables>;

  private constructor(store: Store<Tables>) {
    this.#store = store;
  }

  /** Creates or migrates the tables. */
  static async open({ db, ...options }: Database): Promise<Conversations> {
    // The migration below is what gives the database these tables.
    const store = new Store(db as Kysely<Tables>, options);
    await store.migrate("agent", MIGRATIONS);
    return new Conversations(store);
  }

  /** The most recently used first. */
  async list(query: { id?: string; place?: string; limit: number }): Promise<ConversationSummary[]> {
    const { id, place, limit } = query;
    const match = {
      ...(id !== undefined && { id: storedKey(id) }),
      ...(place !== undefined && { place: storedText(place) }),
    };
    const rows = await this.#store.query((db) =>
      db
        .selectFrom("typecall_conversations")
        .selectAll()
        .where((row) => row.and(match))
        .orderBy("updated_at", "desc")
        .limit(limit)
        .execute(),
    );
    return rows.map(({ id, place, title, updated_at }) => ({
      id,
      place,
      title,
      updatedAt: Number(updated_at),
    }));
  }

  /** An unknown id gives an empty conversation, which will belong to `place`. */
  async load(id: string, place: string): Promise<Conversation> {
    const store = this.#store;
    const key = storedKey(id);
    const rows = await store.query((db) =>
      db
        .selectFrom("typecall_conversation_entries")
        .innerJoin("typecall_conversations", "id", "conversation")
        .select(["seq", "entry"])
        .where("conversation", "=", key)
        .whereRef("seq", ">=", "view_start")
        .orderBy("seq")
        .execute(),
    );
    let start = rows[0]?.seq ?? 0;
    let entries = rows.map(({ entry }) => store.unseal<Entry>(entry, `an entry of the conversation ${id}`));

    async function append(...added: Entry[]): Promise<void> {
      if (added.length === 0) return;
      const length = start + entries.length;
      const all = [...entries, ...added];
      const hidden = Math.max(
        0,
        all.findLastIndex(({ type }) => type === "summary"),
      );
      const title = gist(added.find((entry) => entry.type === "message")?.text ?? "", TITLE_CHARS);
      const head = { updated_at: store.now(), length: length + added.length, view_start: start + hidden };
      await store.transaction(true, async (db) => {
        const advanced = await db
          .insertInto("typecall_conversations")
          .values({ id: key, place: storedText(place), title: storedText(title), ...head })
          .onConflict((conflict) =>
            conflict.column("id").doUpdateSet(head).where("typecall_conversations.length", "=", length),
          )
          .returning("id")
          .execute();
        if (advanced.length === 0) {
          throw new TypecallError(
            "conversation_busy",
            `Another process has added to the conversation ${id}, so this turn has stopped. Use it in one place at a time.`,
          );
        }
        await db
          .insertInto("typecall_conversation_entries")
          .values(
            added.map((entry, index) => ({
              conversation: key,
              seq: length + index,
              entry: store.seal(entry),
            })),
          )
          .execute();
      });
      start += hidden;
      entries = all.slice(hidden);
    }

    return {
      id,
      get entries() {
        return entries;
      },
      append,
    };
  }
}
