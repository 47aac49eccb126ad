import type { CompiledQuery, Kysely, QueryResult, RawBuilder } from "kysely";

/** A parameter whose value is given when the statement runs. */
class Slot<Values> {
  readonly read: (values: Values) => unknown;

  constructor(read: (values: Values) => unknown) {
    this.read = read;
  }
}

/** Runs on the connection or in the transaction that it is given. */
export type Statement<Values, Row = unknown> = <Tables>(
  db: Kysely<Tables>,
  values: Values,
) => Promise<QueryResult<Row>>;

/**
 * A statement that is compiled once, for one dialect. It is for those of every run, since building and compiling
 * one costs more than SQLite takes to carry it out.
 */
export function statement<Values, Row = unknown>(
  build: (slot: (read: (values: Values) => unknown) => unknown) => RawBuilder<Row>,
): Statement<Values, Row> {
  let compiled: CompiledQuery<Row> | undefined;
  return (db, values) => {
    compiled ??= build((read) => new Slot(read)).compile(db);
    const parameters = compiled.parameters.map((value) =>
      value instanceof Slot ? value.read(values) : value,
    );
    return db.getExecutor().executeQuery({ ...compiled, parameters });
  };
}
