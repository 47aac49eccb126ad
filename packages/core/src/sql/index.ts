export { createSqlJournal, type SqlJournalOptions } from "./journal.js";
export type { Owner } from "./leases.js";
export { type Migration, type SqlDialect, Store } from "./store.js";
