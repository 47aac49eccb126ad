import { join } from "node:path";
import { TypecallError } from "@typecall/core";

/** How long processes wait for each other and for the store. */
export interface StoreLimits {
  /** How long a silent process keeps its runs and jobs. Defaults to 30,000. */
  readonly leaseMs?: number;
  /** How long work waits for a PostgreSQL server that has gone away. Defaults to 60,000. */
  readonly outageMs?: number;
  /** The most connections to PostgreSQL from one process. Defaults to 10. */
  readonly connections?: number;
}

const SCHEME = /^postgres(?:ql)?:\/\//i;
/** An `@` after the host is refused: it is the sign of a password with a bare `/`, whose rest would be shown. */
const URL_PARTS =
  /^postgres(?:ql)?:\/\/(?:(?<user>[^:/?#]*)(?::[^/?#]*)?@)?(?<host>(?:\[[\da-f:.]+\]|[\w.%-]*)(?::\d{1,5})?)(?<path>\/[^?#@\s]*)?(?:\?[^#@]*)?$/i;
const VARIABLE_PASSWORD = /^(postgres(?:ql)?:\/\/[^/@]*?:)(\$\{[^}]*\})(@.*)$/is;
/** Taken for a path, one of these would put its password in the name of a file. */
const OTHER_ADDRESS =
  /[a-z\d+]{2}:\/\/|^\W*postgres(?:ql)?:|\b(?:password|dbname|host)\s*=|:[^/\\]*@[\w.-]+[:/]/i;

/** Whether `store` names a PostgreSQL database, and not a file. */
export function isPostgresUrl(store: string): boolean {
  return SCHEME.test(store);
}

/** The URL without its password and parameters. Throws `invalid_options`, and never repeats the URL. */
export function postgresName(url: string): string {
  const { user, host, path = "" } = URL_PARTS.exec(url)?.groups ?? {};
  if (host !== undefined) return `postgres://${user ? `${user}@` : ""}${host}${path}`;
  throw new TypecallError(
    "invalid_options",
    "The URL is not of the form postgres://USER:PASSWORD@HOST:PORT/DATABASE. In a password or a parameter, write / ? # and @ as %2F, %3F, %23 and %40.",
  );
}

function escaped(password: string): string {
  return /^(?:[\w.~-]|%[\da-f]{2})*$/i.test(password) ? password : encodeURIComponent(password);
}

/**
 * The URL or path that a `store` setting stands for. A password that is one variable may hold any character.
 * Throws `invalid_options`, and never repeats the setting.
 */
export function expandStore(store: string, expand: (text: string) => string): string {
  const [, before = "", password, after = ""] = VARIABLE_PASSWORD.exec(store) ?? [];
  const expanded = password ? expand(before) + escaped(expand(password)) + expand(after) : expand(store);
  const url = expanded.trim();
  if (isPostgresUrl(url)) {
    postgresName(url);
    return url;
  }
  if (expanded !== "" && !OTHER_ADDRESS.test(expanded)) return expanded;
  throw new TypecallError(
    "invalid_options",
    "It must be the path of an SQLite file, or a URL that starts with postgres://.",
  );
}

/** What kind of store this is, and a name for it that holds no password. */
export function describeStore(
  store: string | undefined,
  home: string,
): { readonly dialect: "sqlite" | "postgres"; readonly name: string } {
  if (store !== undefined && isPostgresUrl(store)) return { dialect: "postgres", name: postgresName(store) };
  return { dialect: "sqlite", name: store ?? join(home, "typecall.db") };
}
