import { randomBytes } from "node:crypto";
import { createSqlJobQueue, createSqlRelayStore } from "@typecall/relay/sql";
import { describe, expect, onTestFinished, test, vi } from "vitest";

const LONG = randomBytes(6000).toString("base64");
const KEYS = [
  "a",
  "A",
  "a%",
  "a\0",
  "a\0b",
  "a\ud83d",
  "a😀",
  "a\ufffd",
  "a\uffff",
  LONG,
  `${LONG}x`,
  `${LONG}\0`,
];

/** What the relay's store and queue must do in either dialect. `create` gives an empty database. */
export function describeSqlStore(create) {
  const as = (options, id, dead = "") => ({ ...options, owner: { id, isDead: (other) => other === dead } });

  describe("the relay's tables", () => {
    test("keep keys apart, in order and findable by any prefix, however long or odd", async () => {
      const { db, options } = await create();
      const store = await createSqlRelayStore(db, as(options, "only"));
      await store.transaction(async (records) => {
        for (const key of [...KEYS, "gone\0", ...KEYS.toReversed()]) await records.put("k", key, key, 60_000);
        await records.delete("k", "gone\0");
        await records.put("k", "expired", 1, -1);
      });
      await store.prune();

      for (const prefix of ["", ...KEYS]) {
        const matching = KEYS.filter((key) => key.startsWith(prefix)).map((key) => ({ key, value: key }));
        expect(await store.list("k", { prefix })).toEqual(matching);
        expect(await store.list("k", { prefix, limit: 1 })).toEqual(matching.slice(0, 1));
        expect(await store.get("k", prefix)).toBe(prefix || undefined);
      }
    });

    test("give a job back with the names that it had", async () => {
      const { db, options } = await create();
      const queue = await createSqlJobQueue(db, as(options, "only"));
      onTestFinished(() => queue.close());
      const jobs = KEYS.map((id) => ({ id, conversation: `${LONG}\0`, timeoutMs: 2 ** 40 }));
      for (const job of jobs) await queue.enqueue(job);
      await queue.cancel(LONG, `${LONG}\0`);
      const seen = [];

      queue.work(async ({ job }) => void seen.push(job), { concurrency: 4 });

      await vi.waitFor(() => expect(seen).toEqual(jobs.filter(({ id }) => id !== LONG)), { timeout: 60_000 });
    });

    test("run the transactions of several processes one at a time, and give a lease to one", async () => {
      const { db, options } = await create();
      const stores = await Promise.all(["a", "b", "c"].map((id) => createSqlRelayStore(db, as(options, id))));
      const count = (store) =>
        store.transaction(async (records) => records.put("n", "", ((await records.get("n", "")) ?? 0) + 1));

      await Promise.all([...stores, ...stores, ...stores].map(count));
      const held = await Promise.all(stores.map((store) => store.lease("chat", 60_000)));

      expect([await stores[0].get("n", ""), held.filter(Boolean)]).toEqual([9, [true]]);
      const heir = await createSqlRelayStore(db, as(options, "heir", "abc"[held.indexOf(true)]));
      expect([await heir.lease("chat", 60_000), await stores[0].lease("chat", 0)]).toEqual([true, false]);
      expect([await stores[0].lease("chat", 60_000), await heir.lease("chat", 0)]).toEqual([false, false]);
      expect(await stores[0].lease("chat", 60_000)).toBe(true);
    });
  });
}
