import { isJsonArray, isJsonObject, type Json, type Tool } from "@typecall/core";
import { termsOf } from "./terms.js";

const MAX_FIELD_CHARS = 4000;
const MAX_SCHEMA_PARTS = 500;
const SUBSCHEMAS = ["items", "anyOf", "oneOf", "allOf", "additionalProperties"];

/** The parts of a tool that are searched. */
export const FIELDS = ["name", "server", "description", "parameters"] as const;

/** One of {@link FIELDS}. */
export type FieldName = (typeof FIELDS)[number];

/** How often each term is in a field, and how many terms it has in all. */
export interface FieldTerms {
  readonly counts: ReadonlyMap<string, number>;
  readonly length: number;
}

/** A tool, as search sees it. */
export type Document = Readonly<Record<FieldName, FieldTerms>>;

const documents = new WeakMap<Tool, Document>();

/** Parameter names, descriptions and allowed values, the outermost first. */
function parameterText(schema: Json): string {
  const words: string[] = [];
  const parts: (Json | undefined)[] = [schema];
  const add = (more: readonly (Json | undefined)[]): void => {
    parts.push(...more.slice(0, Math.max(0, MAX_SCHEMA_PARTS - parts.length)));
  };
  for (const part of parts) {
    if (isJsonArray(part)) add(part);
    if (!isJsonObject(part)) continue;
    const values = isJsonArray(part.enum) ? part.enum.slice(0, 50) : [part.const];
    words.push(...[part.description, ...values].filter((text) => typeof text === "string"));
    if (isJsonObject(part.properties)) words.push(Object.keys(part.properties).join(" "));
    for (const named of [part.properties, part.$defs, part.definitions]) {
      if (isJsonObject(named)) add(Object.values(named));
    }
    add(SUBSCHEMAS.map((keyword) => part[keyword]).filter((each) => typeof each === "object"));
  }
  return words.join(" ");
}

function count(text: string): FieldTerms {
  const terms = termsOf(text.slice(0, MAX_FIELD_CHARS));
  const counts = new Map<string, number>();
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  return { counts, length: terms.length };
}

/** A tool's terms, cached by its identity, so that a change to the pool costs only the tools that changed. */
export function documentOf(tool: Tool): Document {
  const document = documents.get(tool) ?? {
    name: count(tool.name),
    server: count(tool.server),
    description: count(`${tool.title ?? ""} ${tool.description ?? ""}`),
    parameters: count(parameterText(tool.inputSchema)),
  };
  documents.set(tool, document);
  return document;
}
