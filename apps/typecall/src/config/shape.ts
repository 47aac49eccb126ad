import type { JsonObject } from "@typecall/core";

/** The part of JSON Schema that the config's schema is written in. */
export interface Shape {
  readonly type: "object" | "array" | "string" | "integer" | "boolean";
  readonly description?: string;
  readonly properties?: Readonly<Record<string, Shape>>;
  /** With `propertyNames` it is a shape, which every member is checked against. */
  readonly additionalProperties?: false | JsonObject | Shape;
  readonly propertyNames?: { readonly pattern: string; readonly description: string };
  readonly required?: readonly string[];
  readonly enum?: readonly string[];
  readonly items?: Shape;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly minLength?: 1;
  readonly default?: number;
  readonly examples?: readonly string[];
}

const MAX_INTEGER = 2 ** 31 - 1;

export function record(description: string, properties: Record<string, Shape>): Shape {
  return { type: "object", description, properties, additionalProperties: false };
}

export function count(description: string, fallback: number, minimum = 1, maximum = MAX_INTEGER): Shape {
  return { type: "integer", description, minimum, maximum, default: fallback };
}

export function text(description: string, ...examples: string[]): Shape {
  return { type: "string", minLength: 1, description, ...(examples.length > 0 && { examples }) };
}

export function texts(description: string, example: string): Shape {
  return { type: "array", description, items: { type: "string", minLength: 1, examples: [example] } };
}

export function whole(description: string, maximum: number = MAX_INTEGER): Shape {
  return { type: "integer", description, minimum: 1, maximum };
}
