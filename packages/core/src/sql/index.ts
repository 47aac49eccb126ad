export { createSqlJournal, type SqlJournalOptions } from "./journal.js";
export type { Owner } from "./leases.js";
export type { SqlDialect } from "./store.js";
