import { GLOBALS } from "../globals.js";
import { keyName, type Node, ownerOf, targetsOf } from "../syntax/tree.js";
import type { Cell } from "./cell.js";
import type { Flow, Group, Variable } from "./flow.js";
import { type Heap, ITEMS, remember } from "./heap.js";
import type { Scope, Shape, StoredValue } from "./scope-format.js";
import {
  type Container,
  isContainer,
  isPrimitive,
  isToolPath,
  type Primitive,
  UNKNOWN,
  type Value,
  widen,
} from "./values.js";

/** Past this many, the values inside one variable are stored as unknown. */
const MAX_VALUES_PER_VARIABLE = 400;

function liveVariables(flow: Flow): Map<string, Variable> {
  const variables = new Map(flow.inherited?.variables);
  for (const name of flow.addedGlobals)
    variables.set(name, { cell: flow.heap.cell(UNKNOWN), isConstant: false });
  for (const binding of flow.files[0]?.unit.names.all ?? []) {
    const isImplicit = binding.kind === "free" && binding.writes.length > 0;
    if (!isImplicit && (!binding.isTopLevel || (binding.kind === "import" && !flow.isOnNode))) continue;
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
  const groups = groupsOf(heap, variables, chosen).map((group) => ({
    names: [...group.keys()],
    shape: shapeOf(heap, [...group.values()], chosen),
  }));
  const hasFunctions =
    captured.size > 0 ||
    flow.closures.some((each) => each.hasEscaped) ||
    groups.some(({ shape }) => shape.values.some(({ kind }) => kind === "function" || kind === "unknown"));
  return serialize(
    flow,
    groups.map(({ names, shape }) => ({ names, shape: JSON.stringify(shape) })),
    {
      captured: [...captured],
      untraced: hasFunctions ? untracedKeys(flow) : bounded(heap, heap.untracedNames()),
    },
  );
}

/** Splits variables into the smallest groups of which no two hold the same object. */
function groupsOf(
  heap: Heap,
  variables: ReadonlyMap<string, Variable>,
  chosen: ReadonlySet<Value>,
): Map<string, Variable>[] {
  const holders = new Map<Value, string>();
  const groups = new Map<string, Map<string, Variable>>();
  for (const [name, variable] of variables) {
    let group = new Map([[name, variable]]);
    groups.set(name, group);
    const cells = [variable.cell];
    for (const cell of cells) {
      for (const value of cell.values) {
        if (
          !chosen.has(value) ||
          !(isContainer(value) || value.kind === "promise" || value.kind === "function")
        )
          continue;
        if (!holders.has(value)) cells.push(...partsOf(heap, value));
        const earlier = groups.get(remember(holders, value, () => name)) ?? group;
        if (earlier === group) continue;
        for (const [member, held] of group) groups.set(member, earlier.set(member, held));
        group = earlier;
      }
    }
  }
  return [...new Set(groups.values())];
}

function shapeOf(heap: Heap, variables: readonly Variable[], chosen: ReadonlySet<Value>): Shape {
  const ids = new Map<Value, number>();
  const store = (cell: Cell): number[] => {
    const known = cell.values.map((value) =>
      chosen.has(value) ? (cell.values.length > 4 ? widen(value) : value) : UNKNOWN,
    );
    return [...new Set(known.map((value) => remember(ids, value, () => ids.size)))];
  };
  return {
    variables: variables.map(({ isConstant, cell }) => [isConstant, store(cell)]),
    // Describing a value adds its parts to `ids`, which this goes on to visit.
    values: Array.from(ids.keys(), (value) => describe(heap, value, store)),
  };
}

function serialize(
  flow: Flow,
  changed: readonly Group[],
  rest: Pick<Scope, "captured" | "untraced">,
): string {
  const shapes = new Map<string, number>();
  const groups = [...(flow.inherited?.unreached ?? []), ...changed].map(
    ({ names, shape }): Scope["groups"][number] => [names, remember(shapes, shape, () => shapes.size)],
  );
  const scope: Scope = { version: 1, shapes: [...shapes.keys()], groups, ...rest, isOpen: flow.hasOpenNames };
  return JSON.stringify(scope);
}

function bounded(heap: Heap, keys: string[]): string[] | null {
  return heap.anyUntraced.values.length > 0 || keys.length > MAX_VALUES_PER_VARIABLE ? null : keys;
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
  return bounded(heap, [...names]);
}

function describe(heap: Heap, value: Value, store: (cell: Cell) => number[]): StoredValue {
  if (isPrimitive(value)) {
    const {
      among,
      voidOf: _,
      ...plain
    }: Primitive = typeof value.literal === "string" && value.literal.length > 200
      ? { kind: value.kind }
      : value;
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

/** The next scope when no check runs: the script may have done anything to any variable that it reaches. */
export function writeUntypedScope(flow: Flow): string {
  const groups = Array.from(liveVariables(flow), ([name, { isConstant }]) => {
    const shape: Shape = { variables: [[isConstant, [0]]], values: [UNKNOWN] };
    return { names: [name], shape: JSON.stringify(shape) };
  });
  return serialize(flow, groups, {
    captured: [...capturedNames(flow, new Set(flow.closures))],
    untraced: null,
  });
}
