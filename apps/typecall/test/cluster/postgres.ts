import { afterAll, beforeAll } from "vitest";
import { startPostgres } from "./postgres-server.mjs";

/** One server for all of a file's tests. Call it at the top of the file, and use it inside tests and hooks. */
export function usePostgres() {
  const postgres = {} as Awaited<ReturnType<typeof startPostgres>>;
  beforeAll(async () => void Object.assign(postgres, await startPostgres()));
  afterAll(() => postgres.close?.());
  return postgres;
}
