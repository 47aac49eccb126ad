import { createHash } from "node:crypto";

/** At four bytes each, this many characters and a hash fit in an entry of a PostgreSQL index. */
const HEAD = /^[^\0\uffff\p{Surrogate}]{0,500}/u;

/** Text that both databases can hold: PostgreSQL has no NUL, and neither has half a surrogate pair. */
export function storedText(text: string): string {
  return text.replace(/[\0\p{Surrogate}]/gu, " ");
}

/** The start of `key` that {@link storedKey} leaves as it is. That of a prefix is a prefix of the whole key's. */
export function keyHead(key: string): string {
  return HEAD.exec(key)?.[0] ?? "";
}

/** What stands for `key` in an indexed column: itself or, if it is too long or odd, its start and a hash. */
export function storedKey(key: string): string {
  const head = keyHead(key);
  return head === key
    ? key
    : `${head}\uffff${createHash("sha256").update(key, "utf16le").digest("base64url")}`;
}
