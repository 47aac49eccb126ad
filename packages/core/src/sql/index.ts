export { createSqlJournal, type SqlJournalOptions } from "./journal.js";
export { keyHead, storedKey, storedText } from "./keys.js";
export type { Owner } from "./leases.js";
export { type Migration, type SqlDialect, Store, type StoreOptions } from "./store.js";
