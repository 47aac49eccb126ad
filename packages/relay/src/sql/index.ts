export { createSqlRelayStore } from "./store.js";
export type { SqlOptions } from "./tables.js";
