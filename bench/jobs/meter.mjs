// Loaded into a worker with --import. It counts SQL statements, and answers each message with its totals.
import { crc32 } from "node:zlib";
import { PostgresDriver, SqliteDriver } from "kysely";

/** The key of the lock that all of the relay's transactions take in turn. */
const RELAY_LOCK = crc32("typecall_relay_records") | 0;
const totals = { statements: 0, commits: 0, lockedMs: 0, locks: 0 };
const metered = new WeakSet();

for (const { prototype } of [SqliteDriver, PostgresDriver]) {
  const acquire = Reflect.get(prototype, "acquireConnection");
  prototype.acquireConnection = async function acquireConnection() {
    const connection = await acquire.call(this);
    if (metered.has(connection)) return connection;
    metered.add(connection);
    const execute = connection.executeQuery.bind(connection);
    let lockedAt;
    connection.executeQuery = async (query) => {
      const result = await execute(query);
      totals.statements++;
      if (query.sql === "commit") totals.commits++;
      if (query.sql.includes("advisory") && query.parameters.includes(RELAY_LOCK))
        lockedAt = performance.now();
      else if (lockedAt !== undefined && /^(commit|rollback)$/.test(query.sql)) {
        totals.locks++;
        totals.lockedMs += performance.now() - lockedAt;
        lockedAt = undefined;
      }
      return result;
    };
    return connection;
  };
}

process.on("message", () => {
  const { user, system } = process.cpuUsage();
  process.send({ ...totals, cpuMs: (user + system) / 1000, residentMb: process.memoryUsage.rss() / 1e6 });
});
// A worker thread loads this too, and has no channel.
process.channel?.unref();
