import type { JobQueue } from "@typecall/relay";
import { createSqlJobQueue } from "@typecall/relay/sql";
import { describeJobQueue } from "@typecall/relay/testing";
import { onTestFinished } from "vitest";
import { openPostgres } from "../../../apps/typecall/dist/store/postgres.js";
import { usePostgres } from "../../../apps/typecall/test/cluster/postgres.js";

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
