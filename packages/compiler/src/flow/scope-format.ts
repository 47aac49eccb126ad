import { Type } from "typebox";
import { Compile } from "typebox/schema";

const Ids = Type.Array(Type.Integer());
const Literal = Type.Union([Type.String(), Type.Number(), Type.Boolean()]);
const Origin = Type.Object({
  tool: Type.Object({ server: Type.String(), name: Type.String() }),
  isObserved: Type.Boolean(),
});
const StoredValue = Type.Object({
  kind: Type.Enum([
    ...(["string", "number", "boolean", "bigint", "null", "undefined", "unknown", "data"] as const),
    ...([
      "object",
      "array",
      "map",
      "set",
      "iterator",
      "function",
      "promise",
      "tools",
      "server",
      "tool",
    ] as const),
  ]),
  literal: Type.Optional(Literal),
  among: Type.Optional(Type.Array(Literal)),
  origin: Type.Optional(Origin),
  server: Type.Optional(Type.String()),
  name: Type.Optional(Type.String()),
  isRaw: Type.Optional(Type.Boolean()),
  /** Each key, whether it is always there, and its values. */
  fields: Type.Optional(Type.Array(Type.Tuple([Type.String(), Type.Boolean(), Ids]))),
  /** A container's other contents, what a promise resolves to, or what a function returns. */
  rest: Type.Optional(Ids),
  keys: Type.Optional(Ids),
  isChanged: Type.Optional(Type.Boolean()),
  hasEscaped: Type.Optional(Type.Boolean()),
});
/** One value in a scope. */
export type StoredValue = Type.Static<typeof StoredValue>;

/** Values refer to each other by index, so two variables that share an object still do in the next script. */
const Scope = Type.Object({
  version: Type.Literal(1),
  variables: Type.Array(Type.Tuple([Type.String(), Type.Boolean(), Ids])),
  values: Type.Array(StoredValue),
  captured: Type.Array(Type.Tuple([Type.String(), Type.Boolean()])),
  /** The keys that surviving functions assign on values unknown to them; `null` for any key. */
  untraced: Type.Union([Type.Array(Type.String()), Type.Null()]),
  isOpen: Type.Boolean(),
});
/** What a session stores between scripts. */
export type Scope = Type.Static<typeof Scope>;

const validator = Compile(Scope);

/** Whether `value` is a scope of this version. */
export function isScope(value: unknown): value is Scope {
  return validator.Check(value);
}
