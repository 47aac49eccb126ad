import type { JobQueue } from "@typecall/relay";
import { createSqlJobQueue, createSqlRelayStore } from "@typecall/relay/sql";
import { describeJobQueue } from "@typecall/relay/testing";
import { expect, onTestFinished, test } from "vitest";
import { openPostgres } from "../../../apps/typecall/dist/store/postgres.js";
import { flakyLink, losingCommits } from "../../../apps/typecall/test/cluster/flaky-link.js";
import { usePostgres } from "../../../apps/typecall/test/cluster/postgres.js";
import { describeSqlStore } from "./sql-store.js";

const postgres = usePostgres();
const options = { dialect: "postgres", name: "under test", pollMs: 20 } as const;

function connect(url: string) {
  const db = openPostgres(url);
  onTestFinished(() => db.destroy());
  return db;
}

describeJobQueue("PostgreSQL", async () => {
  const db = connect(await postgres.database());
  const ids = new Map<JobQueue, string>();
  const dead = new Set<string | undefined>();
  return {
    async open() {
      const id = `worker ${ids.size}`;
      const isDead = (other: string) => !dead.has(id) && dead.has(other);
      const queue = await createSqlJobQueue(db, { ...options, owner: { id, isDead } });
      ids.set(queue, id);
      return queue;
    },
    sever: (queue) => void dead.add(ids.get(queue)),
  };
});

describeSqlStore(async () => ({ db: connect(await postgres.database()), options }));

test("a transaction takes effect once and gives its own result when commits and their answers are lost", async () => {
  const db = connect(await flakyLink(await postgres.database(), losingCommits()));
  const store = await createSqlRelayStore(db, { ...options, owner: { id: "only", isDead: () => false } });

  const counts = await Promise.all(
    [1, 2, 3, 4, 5].map(() =>
      store.transaction(async (records) => {
        const count = Number((await records.get("count", "")) ?? 0) + 1;
        await records.put("count", "", count);
        return count;
      }),
    ),
  );

  expect([counts, await store.get("count", "")]).toEqual([[1, 2, 3, 4, 5], 5]);
});
