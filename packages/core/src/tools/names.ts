import type { Tool, ToolName } from "./tool.js";

const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;

/** Whether `name` can follow a dot in a script. */
export function isIdentifier(name: string): boolean {
  return IDENTIFIER.test(name);
}

/** `name` with underscores for whatever an identifier cannot hold. */
export function aliasOf(name: string): string {
  const alias = name.replace(/[^\p{ID_Continue}$]/gu, "_");
  return isIdentifier(alias) ? alias : `_${alias}`;
}

/**
 * Maps each key that a script may write to the name it stands for: every exact name, and an underscore
 * alias for a name that is no identifier. An alias that two names would share, or that is itself a name,
 * is left out, so the order of `names` never matters.
 */
export function nameTable(names: Iterable<string>): ReadonlyMap<string, string> {
  const table = new Map(Array.from(names, (name) => [name, name]));
  const claims = new Map<string, string | undefined>();
  for (const name of table.keys()) {
    if (isIdentifier(name)) continue;
    const alias = aliasOf(name);
    claims.set(alias, claims.has(alias) ? undefined : name);
  }
  for (const [alias, name] of claims) {
    if (name !== undefined && !table.has(alias)) table.set(alias, name);
  }
  return table;
}

const toolTables = new WeakMap<readonly Tool[], ReadonlyMap<string, Tool>>();

/** {@link nameTable} over one server's tools, cached by the identity of the list. */
export function toolTable<T extends Tool>(tools: readonly T[]): ReadonlyMap<string, T> {
  let table = toolTables.get(tools);
  if (table === undefined) {
    const byName = new Map(tools.map((tool) => [tool.name, tool]));
    for (const [key, name] of nameTable(byName.keys())) {
      const tool = byName.get(name);
      if (tool !== undefined) byName.set(key, tool);
    }
    table = byName;
    toolTables.set(tools, table);
  }
  // The table was built from this very list.
  return table as ReadonlyMap<string, T>;
}

/**
 * How a script reaches `name` among its siblings: `.name`, `.alias` or `["name"]`.
 * `keys` is their {@link nameTable} or {@link toolTable}.
 */
export function accessor(name: string, keys: ReadonlyMap<string, string | ToolName>): string {
  if (isIdentifier(name)) return `.${name}`;
  const alias = aliasOf(name);
  const owner = keys.get(alias);
  return (typeof owner === "object" ? owner.name : owner) === name
    ? `.${alias}`
    : `[${JSON.stringify(name)}]`;
}
