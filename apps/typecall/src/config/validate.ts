import { isJsonArray, isJsonObject, type Json, nearestName } from "@typecall/core";
import { type Node, parseTree } from "jsonc-parser";
import { CONFIG_SCHEMA } from "./schema.js";
import type { Shape } from "./shape.js";

/** Keys and indexes, from the top of the config. */
export type Path = readonly (string | number)[];

/** Something wrong in a config. Its message quotes no value, since a value may be a secret. */
export interface Fault {
  readonly path: Path;
  readonly message: string;
}

// Other clients' words for the same thing, which spelling alone would not find.
const SERVER_TABLES = new Set(["servers", "mcp", "context_servers"]);

function nameOf(path: Path): string {
  return path
    .map((step, index) => (typeof step === "number" ? `[${step}]` : index ? `.${step}` : step))
    .join("");
}

function expected(shape: Shape): string {
  switch (shape.type) {
    case "integer":
      return `a whole number from ${shape.minimum} to ${shape.maximum}, without quotes`;
    case "boolean":
      return "true or false, without quotes";
    case "array":
      if (shape.items?.type === "object") return "a list of objects";
      return `a list of strings, such as ${JSON.stringify(shape.items?.examples?.slice(0, 1))}`;
    case "string":
      if (shape.enum) return `one of ${shape.enum.map((each) => `"${each}"`).join(", ")}`;
      return shape.minLength ? "a string that is not empty" : "a string";
    case "object":
      return "an object";
  }
}

function fits(value: Json, shape: Shape): boolean {
  switch (shape.type) {
    case "integer": {
      const { minimum = -Infinity, maximum = Infinity } = shape;
      return typeof value === "number" && Number.isInteger(value) && value >= minimum && value <= maximum;
    }
    case "boolean":
      return typeof value === "boolean";
    case "array":
      return isJsonArray(value);
    case "string":
      return (
        typeof value === "string" &&
        value.length >= (shape.minLength ?? 0) &&
        (shape.enum?.includes(value) ?? true)
      );
    case "object":
      return isJsonObject(value);
  }
}

/** The key that an unknown one at the top of a config most likely meant, as a dotted path. */
export function meantKey(key: string): string | undefined {
  const sections = Object.entries(CONFIG_SCHEMA.properties ?? {});
  const owner = sections.find(([, { properties = {} }]) => Object.hasOwn(properties, key));
  if (owner !== undefined) return `${owner[0]}.${key}`;
  return SERVER_TABLES.has(key)
    ? "mcpServers"
    : nearestName(
        key,
        sections.map(([name]) => name),
      );
}

/** The first fault of a config. The entries of `mcpServers` are left to the catalog, which reads them. */
export function findFault(value: Json, shape: Shape = CONFIG_SCHEMA, path: Path = []): Fault | undefined {
  if (!fits(value, shape))
    return { path, message: `${nameOf(path) || "a config"} must be ${expected(shape)}.` };
  const { items, properties, propertyNames } = shape;
  if (isJsonObject(value) && propertyNames) {
    return Object.entries(value)
      .map(([key, member]) =>
        new RegExp(propertyNames.pattern).test(key)
          ? // As `Shape` says of a table with `propertyNames`.
            findFault(member, shape.additionalProperties as Shape, [...path, key])
          : {
              path: [...path, key],
              message: `a name in ${nameOf(path)} takes ${propertyNames.description}.`,
            },
      )
      .find(Boolean);
  }
  if (isJsonArray(value) && items) {
    return value.map((item, index) => findFault(item, items, [...path, index])).find(Boolean);
  }
  if (isJsonObject(value) && shape.additionalProperties && shape.additionalProperties.type === "string") {
    return Object.entries(value)
      .map(([key, member]) => findFault(member, { type: "string" }, [...path, key]))
      .find(Boolean);
  }
  if (!isJsonObject(value) || properties === undefined) return undefined;
  for (const [key, member] of Object.entries(value)) {
    const known = Object.hasOwn(properties, key) ? properties[key] : undefined;
    if (known === undefined) {
      const keys = Object.keys(properties);
      const meant = path.length === 0 ? meantKey(key) : nearestName(key, keys);
      const advice = meant === undefined ? `The keys are: ${keys.join(", ")}.` : `Did you mean "${meant}"?`;
      const within = path.length === 0 ? "" : ` in ${nameOf(path)}`;
      return { path: [...path, key], message: `unknown key ${JSON.stringify(key)}${within}. ${advice}` };
    }
    const fault = findFault(member, known, [...path, key]);
    if (fault !== undefined) return fault;
  }
  const lacking = shape.required?.find((key) => !Object.hasOwn(value, key));
  return lacking === undefined ? undefined : { path, message: `${nameOf(path)} needs "${lacking}".` };
}

function keyOf(property: Node): string {
  return String(property.children?.[0]?.value);
}

/** A key that an object has twice. JSON keeps only the last, which would silently drop a policy. */
export function findRepeat(text: string): Fault | undefined {
  function search(node: Node | undefined, path: Path): Fault | undefined {
    const seen = new Set<string>();
    for (const property of node?.type === "object" ? (node.children ?? []) : []) {
      const here = [...path, keyOf(property)];
      if (seen.has(keyOf(property)))
        return { path: here, message: `${nameOf(here)} is set twice. Merge the two.` };
      seen.add(keyOf(property));
      const fault = search(property.children?.[1], here);
      if (fault !== undefined) return fault;
    }
    return undefined;
  }
  return search(parseTree(text), []);
}

/** `line:column` of the last key or item at `path`, or of the nearest thing around it. */
export function positionOf(text: string, path: Path): string {
  let node = parseTree(text);
  let offset = node?.offset ?? 0;
  for (const step of path) {
    const found =
      typeof step === "number"
        ? node?.children?.[step]
        : node?.children?.findLast((each) => keyOf(each) === step);
    offset = found?.offset ?? offset;
    node = found?.type === "property" ? found.children?.[1] : found;
  }
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return `${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
}
