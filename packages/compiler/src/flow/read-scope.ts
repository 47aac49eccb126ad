import { createRequire } from "node:module";
import type { Cell } from "./cell.js";
import type { Inherited, Variable } from "./flow.js";
import { type Heap, remember } from "./heap.js";
import type { Scope, Shape, StoredValue } from "./scope-format.js";
import { DATA, UNKNOWN, type Value } from "./values.js";

const require = createRequire(import.meta.url);

const EMPTY: Scope = { version: 1, shapes: [], groups: [], captured: [], untraced: [], isOpen: false };

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // Callers treat damaged text like that of another version.
    return undefined;
  }
}

function parseScope(text: string | undefined): Scope {
  if (text === undefined) return EMPTY;
  // Loading TypeBox takes longer than all the rest of starting up, so it waits for a session.
  const { isScope } = require("./scope-format.js") as typeof import("./scope-format.js");
  const scope = parse(text);
  // Of a scope that cannot be read nothing is known, so no name may be refused.
  return isScope(scope) ? scope : { ...EMPTY, untraced: null, isOpen: true };
}

function reviveShape(text: string, heap: Heap): Variable[] {
  const { isShape } = require("./scope-format.js") as typeof import("./scope-format.js");
  const shape = parse(text);
  const { variables, values }: Shape = isShape(shape) ? shape : { variables: [], values: [] };
  const made = new Map<number, Value>();
  const fill = (ids: readonly number[] | undefined, cell: Cell): Cell => {
    // Later, since a value may contain itself.
    heap.schedule(() => {
      for (const id of ids ?? []) cell.add(remember(made, id, () => revive(values[id] ?? UNKNOWN)));
    }, DATA);
    return cell;
  };
  const revive = (stored: StoredValue): Value => {
    const { kind, fields = [], rest, keys, isChanged = false, hasEscaped, ...plain } = stored;
    switch (kind) {
      case "promise":
        return { kind, value: fill(rest, heap.cell()) };
      case "function": {
        const flags = { usesThis: true, losesArguments: true, isCalled: true, hasEscaped: false };
        return {
          kind,
          node: undefined,
          parameters: [],
          rest: undefined,
          result: fill(rest, heap.cell()),
          ...flags,
        };
      }
      case "tools":
      case "server":
      case "tool":
        return heap.toolPath({ kind, ...plain });
      case "object":
      case "array":
      case "map":
      case "set":
      case "iterator": {
        const container = Object.assign(heap.container(kind), plain, { isChanged });
        if (kind === "object")
          container.declared = new Map(fields.map(([name, required]) => [name, { required }]));
        for (const [name, , ids] of fields) fill(ids, heap.field(container, name));
        fill(rest, container.rest);
        fill(keys, container.keys);
        if (hasEscaped) heap.escape(container);
        return container;
      }
      default:
        // The same object either way; the test only tells TypeScript which type it is.
        return kind === "unknown" || kind === "data" ? { kind, ...plain } : { kind, ...plain };
    }
  };
  return variables.map(([isConstant, ids]) => ({ isConstant, cell: fill(ids, heap.cell()) }));
}

/**
 * Rebuilds in `heap` the variables that a script reaches, with those that share an object with them. It can
 * change any other only through a reference that escaped, and `untraced` keeps a record of that.
 */
export function readScope(
  text: string | undefined,
  heap: Heap,
  isReached: (name: string) => boolean,
): Inherited {
  const scope = parseScope(text);
  if (scope.untraced === null) heap.anyUntraced.add(UNKNOWN);
  for (const name of scope.untraced ?? []) heap.untraced(name).add(UNKNOWN);
  const variables = new Map<string, Variable>();
  const unreached = scope.groups
    .map((group) => ({ names: group[0], shape: scope.shapes[group[1]] ?? "" }))
    .filter(({ names, shape }) => {
      if (!names.some(isReached)) return true;
      const revived = reviveShape(shape, heap);
      for (const [index, name] of names.entries())
        variables.set(name, revived[index] ?? { isConstant: false, cell: heap.cell(UNKNOWN) });
      return false;
    });
  return { variables, unreached, captured: new Map(scope.captured), isOpen: scope.isOpen };
}
