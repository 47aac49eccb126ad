import { createRequire } from "node:module";
import { GLOBALS } from "../globals.js";
import { keyName, type Node, ownerOf, targetsOf } from "../syntax/tree.js";
import type { Cell } from "./cell.js";
import type { Flow, Inherited } from "./flow.js";
import { type Heap, ITEMS, remember } from "./heap.js";
import type { Scope, StoredValue } from "./scope-format.js";
import {
  type Container,
  DATA,
  isContainer,
  isPrimitive,
  isToolPath,
  UNKNOWN,
  type Value,
  widen,
} from "./values.js";

/** Past this many, the values inside one variable are stored as unknown. */
const MAX_VALUES_PER_VARIABLE = 400;

const require = createRequire(import.meta.url);

const EMPTY: Scope = { version: 1, variables: [], values: [], captured: [], untraced: [], isOpen: false };

function parseScope(text: string | undefined): Scope {
  if (text === undefined) return EMPTY;
  // Loading TypeBox takes longer than all the rest of starting up, so it waits for a session.
  const { isScope } = require("./scope-format.js") as typeof import("./scope-format.js");
  try {
    const scope: unknown = JSON.parse(text);
    if (isScope(scope)) return scope;
  } catch {
    // Handled below, like a scope of another version.
  }
  // Nothing is known of the session's variables then, so no name may be refused.
  return { ...EMPTY, untraced: null, isOpen: true };
}

/** Rebuilds in `heap` what a session's last script left. */
export function readScope(text: string | undefined, heap: Heap): Inherited {
  const scope = parseScope(text);
  const made = new Map<number, Value>();
  const fill = (ids: readonly number[] | undefined, cell: Cell): Cell => {
    // Later, since a value may contain itself.
    heap.schedule(() => {
      for (const id of ids ?? []) cell.add(remember(made, id, () => revive(scope.values[id] ?? UNKNOWN)));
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
  if (scope.untraced === null) heap.anyUntraced.add(UNKNOWN);
  for (const name of scope.untraced ?? []) heap.untraced(name).add(UNKNOWN);
  const variables = scope.variables.map(
    ([name, isConstant, ids]) => [name, { isConstant, cell: fill(ids, heap.cell()) }] as const,
  );
  return { variables: new Map(variables), captured: new Map(scope.captured), isOpen: scope.isOpen };
}

function liveVariables(flow: Flow): Map<string, { cell: Cell; isConstant: boolean }> {
  const variables = new Map(flow.inherited?.variables);
  for (const name of flow.addedGlobals)
    variables.set(name, { cell: flow.heap.cell(UNKNOWN), isConstant: false });
  for (const binding of flow.files[0]?.unit.names.all ?? []) {
    const isImplicit = binding.kind === "free" && binding.writes.length > 0;
    if (!isImplicit && (!binding.isTopLevel || binding.kind === "import")) continue;
    variables.set(binding.name, { cell: flow.variable(binding), isConstant: binding.kind === "const" });
  }
  return variables;
}

/** Every key that a container may have, and whether it always has it. */
function keysOf(container: Container, seen = new Set<Container>()): Map<string, boolean> {
  const keys = new Map<string, boolean>();
  if (seen.has(container)) return keys;
  seen.add(container);
  for (const source of container.spreads.flatMap(({ source }) => source.values).filter(isContainer)) {
    for (const name of keysOf(source, seen).keys()) keys.set(name, false);
  }
  for (const name of container.assigned.keys()) keys.set(name, false);
  for (const [name, { required }] of container.declared ?? []) keys.set(name, required);
  for (const name of container.own.keys()) keys.set(name, true);
  return keys;
}

function partsOf(heap: Heap, value: Value): Cell[] {
  if (value.kind === "promise") return [value.value];
  if (value.kind === "function") return [value.result];
  if (!isContainer(value)) return [];
  if (value.kind !== "object") return [heap.contents(value), value.keys];
  return [value.rest, ...Array.from(keysOf(value).keys(), (name) => heap.field(value, name))];
}

/** The values that are worth storing, nearest to a variable first. Functions among them may be called later. */
function chooseValues(heap: Heap, roots: readonly Cell[]): Set<Value> {
  const chosen = new Set<Value>();
  for (const root of roots) {
    const limit = chosen.size + MAX_VALUES_PER_VARIABLE;
    const cells = [root];
    for (const cell of cells) {
      heap.settle();
      for (const value of cell.values) {
        if (chosen.has(value) || value.kind === "native") continue;
        if (chosen.size >= limit) heap.escape(value);
        else {
          chosen.add(value);
          if (value.kind === "function") heap.callBlindly(value);
          cells.push(...partsOf(heap, value));
        }
      }
    }
  }
  return chosen;
}

/** The session's variables that functions which outlive the script use, and whether they assign to them. */
function capturedNames(flow: Flow, kept: ReadonlySet<Value>): Map<string, boolean> {
  const captured = new Map(flow.inherited?.captured);
  const surviving = new Set(
    flow.closures.filter((each) => each.hasEscaped || kept.has(each)).map(({ node }) => node),
  );
  const isCaptured = (node: Node | null | undefined): boolean =>
    node != null && (surviving.has(node) || isCaptured(node.parent));
  for (const binding of surviving.size > 0 ? (flow.files[0]?.unit.names.all ?? []) : []) {
    if (
      !binding.isTopLevel &&
      (binding.kind !== "free" || GLOBALS.has(binding.name) || binding.name === "arguments")
    )
      continue;
    if (!binding.references.some(isCaptured)) continue;
    captured.set(binding.name, captured.get(binding.name) === true || binding.writes.some(isCaptured));
    flow.heap.lose(flow.variable(binding));
  }
  return captured;
}

/** What a script leaves to the next one. Its size depends only on the variables that are still there. */
export function writeScope(flow: Flow): string {
  const { heap } = flow;
  const variables = liveVariables(flow);
  const roots = Array.from(variables.values(), ({ cell }) => cell);
  const kept = chooseValues(heap, roots);
  const captured = capturedNames(flow, kept);
  // What a function returns may also be held by its own variables, which are not stored.
  for (const closure of flow.closures.filter((each) => kept.has(each))) heap.lose(closure.result);
  heap.settle();
  const chosen = flow.isOpaque ? new Set<Value>() : chooseValues(heap, roots);
  heap.settle();
  const values: StoredValue[] = [];
  const ids = new Map<Value, number>();
  const store = (cell: Cell): number[] => {
    const idOf = (value: Value): number =>
      remember(ids, value, () => {
        const id = values.push(UNKNOWN) - 1;
        pending.push([id, value]);
        return id;
      });
    const known = cell.values.map((value) =>
      chosen.has(value) ? (cell.values.length > 4 ? widen(value) : value) : UNKNOWN,
    );
    return [...new Set(known.map(idOf))];
  };
  const pending: [number, Value][] = [];
  const stored = Array.from(variables, ([name, { isConstant, cell }]): Scope["variables"][number] => [
    name,
    isConstant,
    store(cell),
  ]);
  for (const [id, value] of pending) values[id] = describe(heap, value, store);
  const hasFunctions =
    captured.size > 0 ||
    flow.closures.some((each) => each.hasEscaped) ||
    values.some(({ kind }) => kind === "function" || kind === "unknown");
  const scope: Scope = {
    version: 1,
    variables: stored,
    values,
    captured: [...captured],
    untraced: hasFunctions ? untracedKeys(flow) : [],
    isOpen: flow.hasOpenNames,
  };
  return JSON.stringify(scope);
}

/** A surviving function may later assign the same keys on any object that reaches it. */
function untracedKeys({ heap, files, closures }: Flow): string[] | null {
  const names = new Set(heap.untracedNames());
  if (closures.length > 0) names.add(ITEMS);
  for (const node of files[0]?.unit.source.nodes ?? []) {
    if (node.type !== "AssignmentExpression" || ownerOf(node) === undefined) continue;
    for (const target of targetsOf(node.left)) {
      if (target.type !== "MemberExpression") continue;
      const name = keyName(target.property, target.computed);
      if (name === undefined) return null;
      names.add(name);
    }
  }
  return heap.anyUntraced.values.length > 0 || names.size > MAX_VALUES_PER_VARIABLE ? null : [...names];
}

function describe(heap: Heap, value: Value, store: (cell: Cell) => number[]): StoredValue {
  if (isPrimitive(value)) {
    const { among, ...plain } =
      typeof value.literal === "string" && value.literal.length > 200 ? { kind: value.kind } : value;
    return { ...plain, ...(among && { among: [...among] }) };
  }
  if (isToolPath(value) || value.kind === "data") return value;
  if (value.kind === "promise" || value.kind === "function") {
    return { kind: value.kind, rest: store(value.kind === "promise" ? value.value : value.result) };
  }
  if (!isContainer(value)) return UNKNOWN;
  const { kind, origin, hasEscaped } = value;
  const shared = { kind, hasEscaped, ...(origin && { origin }) };
  if (kind !== "object")
    return { ...shared, isChanged: true, rest: store(heap.contents(value)), keys: store(value.keys) };
  const fields = Array.from(keysOf(value), ([name, isAlways]): [string, boolean, number[]] => [
    name,
    isAlways,
    store(heap.field(value, name)),
  ]);
  return { ...shared, isChanged: value.isChanged, fields, rest: store(value.rest) };
}

/** The next scope when no check runs: the script may have done anything to any variable. */
export function writeUntypedScope(flow: Flow): string {
  const variables = Array.from(liveVariables(flow), ([name, { isConstant }]): Scope["variables"][number] => [
    name,
    isConstant,
    [0],
  ]);
  const captured = [...capturedNames(flow, new Set(flow.closures))];
  return JSON.stringify({
    ...EMPTY,
    variables,
    values: [UNKNOWN],
    captured,
    untraced: null,
    isOpen: flow.hasOpenNames,
  });
}
