/** The options of `std.csv`, which come from a script and may be anything. */
export interface CsvOptions {
  readonly separator: string | undefined;
  readonly header: boolean;
  readonly columns: readonly string[] | undefined;
}

const KNOWN = ["separator", "delimiter", "header", "columns"];

/** Throws a `TypeError` for an unknown or mistyped option, which must never be ignored silently. */
export function readCsvOptions(options: object): CsvOptions {
  const given = new Map<string, unknown>(Object.entries(options));
  const unknown = [...given.keys()].find((name) => !KNOWN.includes(name));
  if (unknown !== undefined) {
    throw new TypeError(`std.csv has no option "${unknown}". Its options are separator, header and columns.`);
  }
  const separator = given.get("separator") ?? given.get("delimiter");
  if (separator !== undefined && (typeof separator !== "string" || !/^[^"\r\n]$/.test(separator))) {
    throw new TypeError("The separator of std.csv must be one character, and no quote or line break.");
  }
  const header = given.get("header") ?? true;
  if (typeof header !== "boolean") throw new TypeError("The header option of std.csv must be true or false.");
  const columns = given.get("columns");
  if (columns !== undefined && !Array.isArray(columns)) {
    throw new TypeError("The columns option of std.csv must be a list of names.");
  }
  return { separator, header, columns: columns?.map(String) };
}
