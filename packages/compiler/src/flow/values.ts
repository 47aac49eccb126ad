import type { Tool, ToolName, TypeNode } from "@typecall/core";
import type { Node } from "../syntax/tree.js";
import type { Cell } from "./cell.js";

/** A string, number and so on: one `literal`, one `among` a result's declared few, or any. */
export interface Primitive {
  readonly kind: "string" | "number" | "boolean" | "bigint" | "null" | "undefined";
  readonly literal?: string | number | boolean;
  readonly among?: readonly (string | number | boolean)[];
  readonly origin?: Origin;
  /** For the `undefined` of `forEach`, or of a function that has no `return`: the call or the function. */
  readonly voidOf?: Node;
}

/** The tool whose result a value is part of. */
export interface Origin {
  readonly tool: ToolName;
  /** The shape was learned from earlier results, so it may warn and never reject. */
  readonly isObserved: boolean;
}

/** `data` is JSON of no declared shape. `unknown` is anything at all: the analysis lost track of it. */
export interface Opaque {
  readonly kind: "unknown" | "data";
  readonly origin?: Origin;
}

/** The properties of another value, copied by `...`, `Object.assign` or a rest pattern. */
export interface Spread {
  readonly source: Cell;
  /** Keys that are left out, or overridden later. */
  readonly without: ReadonlySet<string>;
  /** The expression, when the copy is made as the object is created. */
  readonly node?: Node;
}

/** Every object or collection made at one place in the script, or found at one place in a result. */
export interface Container {
  readonly kind: "object" | "array" | "map" | "set" | "iterator";
  /** What each named key or index may hold. */
  readonly fields: Map<string, Cell>;
  /** What may be under any key. */
  readonly rest: Cell;
  /** The keys of a Map. */
  readonly keys: Cell;
  /** The keys that it is created with, and where they are written. */
  readonly own: Map<string, Node | undefined>;
  /** The assignments to each key. */
  readonly assigned: Map<string, Node[]>;
  readonly spreads: Spread[];
  /** The fields that a result's schema declares. */
  declared?: ReadonlyMap<string, { readonly required: boolean; readonly type?: TypeNode }>;
  /** Fills the cell of a declared field when it is first needed. */
  expand?: (type: TypeNode, into: Cell) => void;
  origin?: Origin;
  /** Everything in it, once something has asked. */
  contents?: Cell;
  /** It is an array whose every item is written out. */
  isLiteral?: boolean;
  /** It comes from an async generator. */
  isAsync?: boolean;
  /** Keys may have been removed, or items added or moved. */
  isChanged: boolean;
  /** Code that the analysis cannot see may hold it. */
  hasEscaped: boolean;
}

/** A function of the script's own. */
export interface Closure {
  readonly kind: "function";
  /** Missing for one that an earlier script of the session defined. */
  readonly node: Node | undefined;
  readonly parameters: readonly Cell[];
  /** The items of its rest parameter. */
  readonly rest: Cell | undefined;
  readonly result: Cell;
  /** What `this` may be, in a member of a class that is followed. */
  readonly self?: Cell | undefined;
  /** Set on a class that is followed, whose instances are in `result`: its static members. */
  statics?: Container;
  /** It uses `this`, through which it may change the object that it is called on. */
  usesThis: boolean;
  /** It reaches its arguments in a way that is not followed. */
  losesArguments: boolean;
  isCalled: boolean;
  hasEscaped: boolean;
}

/** A promise. `value` never holds another promise. */
export interface Pending {
  readonly kind: "promise";
  readonly value: Cell;
}

/** A built-in, or what built-ins made, by its path: `Math.max`, `Date().getTime`. TypeScript knows its type. */
export interface Native {
  readonly kind: "native";
  readonly path: string;
}

/** `tools`, one of its servers or one of their tools, by the keys as written. A key is missing if computed. */
export interface ToolPath {
  readonly kind: "tools" | "server" | "tool";
  readonly server?: string;
  readonly name?: string;
  readonly isRaw?: boolean;
}

/** One thing that an expression may be. */
export type Value = Primitive | Opaque | Container | Closure | Pending | Native | ToolPath;

/** The tools of one check, by the keys that a script writes. */
export interface ToolLookup {
  find(server: string, name: string): Tool | undefined;
}

export const UNKNOWN: Opaque = { kind: "unknown" };
export const DATA: Opaque = { kind: "data" };
export const UNDEFINED: Primitive = { kind: "undefined" };
export const NULL: Primitive = { kind: "null" };
export const STRING: Primitive = { kind: "string" };
export const NUMBER: Primitive = { kind: "number" };
export const BOOLEAN: Primitive = { kind: "boolean" };
export const BIGINT: Primitive = { kind: "bigint" };

const WIDE = new Map<Value["kind"], Primitive>(
  [STRING, NUMBER, BOOLEAN, BIGINT, NULL, UNDEFINED].map((v) => [v.kind, v]),
);
const CONTAINERS = new Set<Value["kind"]>(["object", "array", "map", "set", "iterator"]);

/** Any value of the same primitive type; other values as they are. */
export function widen(value: Value): Value {
  return WIDE.get(value.kind) ?? value;
}

export function isPrimitive(value: Value): value is Primitive {
  return WIDE.has(value.kind);
}

export function isContainer(value: Value): value is Container {
  return CONTAINERS.has(value.kind);
}

export function isToolPath(value: Value): value is ToolPath {
  return value.kind === "tools" || value.kind === "server" || value.kind === "tool";
}

export function isNullish({ kind }: Value): boolean {
  return kind === "null" || kind === "undefined";
}

/** The tool whose result `value` is part of. */
export function originOf(value: Value): Origin | undefined {
  return "origin" in value ? value.origin : undefined;
}
