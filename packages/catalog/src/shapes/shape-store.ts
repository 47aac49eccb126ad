import { isJsonArray, isJsonObject, type Json, type JsonObject } from "@typecall/core";
import { fromSchema, toSchema } from "./shape.js";

const VERSION = 1;

/** Keeps JSON by key. There is one key for each server, and each value carries its format's version. */
export interface ShapeStore {
  /** `undefined` for a key that is not there. */
  get(key: string): Promise<Json | undefined>;
  set(key: string, value: Json): Promise<void>;
  delete(key: string): Promise<void>;
}

/** What has been learned of one tool, and under which contract. */
export interface Learned {
  readonly contract: string;
  readonly schema: JsonObject;
}

function keyOf(server: string): string {
  return `shapes/${encodeURIComponent(server)}`;
}

/** A server's shapes by tool name. A damaged value, or one of another version, counts as none. */
export async function loadShapes(store: ShapeStore, server: string): Promise<Map<string, Learned>> {
  const stored = await store.get(keyOf(server));
  const shapes = new Map<string, Learned>();
  if (!isJsonObject(stored) || stored.version !== VERSION || !isJsonArray(stored.tools)) return shapes;
  for (const entry of stored.tools) {
    if (!isJsonObject(entry) || typeof entry.name !== "string" || typeof entry.contract !== "string")
      continue;
    const schema = toSchema(fromSchema(entry.schema));
    if (schema.type !== undefined) shapes.set(entry.name, { contract: entry.contract, schema });
  }
  return shapes;
}

/** Replaces a server's shapes. */
export function saveShapes(
  store: ShapeStore,
  server: string,
  shapes: ReadonlyMap<string, Learned>,
): Promise<void> {
  if (shapes.size === 0) return store.delete(keyOf(server));
  const tools = Array.from(shapes, ([name, { contract, schema }]) => ({ name, contract, schema }));
  return store.set(keyOf(server), { version: VERSION, tools });
}
