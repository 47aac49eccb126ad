export { createSqlJobQueue, type SqlQueueOptions } from "./queue.js";
export { createSqlRelayStore } from "./store.js";
export type { SqlOptions } from "./tables.js";
