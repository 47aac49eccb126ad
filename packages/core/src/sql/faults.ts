import { messageOf, TypecallError } from "../errors.js";

/** The error for stored data that is not what was written. */
export function damaged(store: string, detail: string, cause?: unknown): TypecallError {
  return new TypecallError(
    "store_damaged",
    `The store ${store} is damaged (${detail}). Restore it from a backup, or move it aside to start an empty one.`,
    { cause },
  );
}

/** A database driver's error as one that says what to do. SQLite's result codes and PostgreSQL's states decide. */
export function storeFault(store: string, cause: unknown): TypecallError {
  if (TypecallError.is(cause)) return cause;
  const code = cause instanceof Error && "code" in cause ? String(cause.code) : "";
  const is = (...prefixes: string[]): boolean => prefixes.some((prefix) => code.startsWith(prefix));
  const detail = messageOf(cause) || code;
  const fault = (name: string, message: string): TypecallError =>
    new TypecallError(name, `The store ${store} ${message}`, { cause });

  if (is("SQLITE_CORRUPT", "SQLITE_NOTADB", "XX001", "XX002")) return damaged(store, detail, cause);
  if (is("SQLITE_FULL", "ENOSPC", "EDQUOT", "53100"))
    return fault(
      "store_full",
      "is on a disk that is full. Free some space, then resume the run or run the script again with reuse.",
    );
  if (is("SQLITE_IOERR"))
    return fault(
      "store_unavailable",
      `cannot be read or written (${detail}). Its disk may be full or failing.`,
    );
  if (is("SQLITE_BUSY", "SQLITE_LOCKED"))
    return fault(
      "store_busy",
      "has been locked by another process for too long. End that process or try again.",
    );
  return fault("store_unavailable", `cannot be used (${detail}). Check that it can be reached and written.`);
}
