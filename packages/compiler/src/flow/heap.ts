import type { Node } from "../syntax/tree.js";
import { Cell, type Solver } from "./cell.js";
import {
  BOOLEAN,
  type Closure,
  type Container,
  isContainer,
  isToolPath,
  type Native,
  NUMBER,
  type Pending,
  type Primitive,
  type Spread,
  STRING,
  type ToolPath,
  UNDEFINED,
  UNKNOWN,
  type Value,
} from "./values.js";

/** Stands for the items of any array among the keys of {@link Heap.untraced}. */
export const ITEMS = "[]";

/** The values of one analysis, and how reading, writing and losing track of them moves them about. */
export class Heap implements Solver {
  /** Gains a value once code may write any key of an object that the analysis has lost. */
  readonly anyUntraced: Cell = new Cell(this);
  /** The tools and servers that reached code which the analysis cannot see. */
  readonly lostTools: Set<ToolPath> = new Set();
  /** The script writes to a built-in under a key that only the run can tell. */
  patchesBuiltIns = false;
  /** The keys that the script puts on a prototype; `undefined` for any. */
  readonly inheritedKeys: Set<string | undefined> = new Set();
  readonly #sink = new Cell(this);
  readonly #untraced = new Map<string, Cell>();
  readonly #literals = new Map<string | number | boolean, Primitive>();
  readonly #paths = new Map<string, ToolPath>();
  readonly #natives = new Map<string, Native>();
  readonly #lost = new Set<Cell>();
  #listeners: ((value: Value) => void)[] = [];
  #values: Value[] = [];

  schedule(listener: (value: Value) => void, value: Value): void {
    this.#listeners.push(listener);
    this.#values.push(value);
  }

  /** Moves values along until nothing changes. */
  settle(): void {
    while (this.#listeners.length > 0) {
      const [listeners, values] = [this.#listeners, this.#values];
      [this.#listeners, this.#values] = [[], []];
      for (let index = 0; index < listeners.length; index++) listeners[index]?.(values[index] ?? UNKNOWN);
    }
  }

  cell(...values: Value[]): Cell {
    const cell = new Cell(this);
    for (const value of values) cell.add(value);
    return cell;
  }

  literal(literal: string | number | boolean): Primitive {
    const { kind } = typeof literal === "string" ? STRING : typeof literal === "number" ? NUMBER : BOOLEAN;
    return remember(this.#literals, literal, () => ({ kind, literal }));
  }

  native(path: string): Native {
    return remember(this.#natives, path, () => ({ kind: "native", path }));
  }

  toolPath(path: ToolPath): ToolPath {
    const { kind, server, name, isRaw } = path;
    const key = `${kind}${isRaw}${server?.length}:${server}${name?.length}:${name}`;
    return remember(this.#paths, key, () => path);
  }

  promise(): Pending {
    return { kind: "promise", value: this.cell() };
  }

  container(kind: Container["kind"]): Container {
    return {
      kind,
      fields: new Map(),
      rest: this.cell(),
      keys: this.cell(),
      own: new Map(),
      assigned: new Map(),
      spreads: [],
      isChanged: false,
      hasEscaped: false,
    };
  }

  /** Gives a new container a key. */
  define(container: Container, name: string, value: Cell, node?: Node): Container {
    container.own.set(name, node);
    value.into(this.field(container, name));
    return container;
  }

  /** Gains a value once the script assigns `name` on something that the analysis has lost. */
  untraced(name: string): Cell {
    return remember(this.#untraced, name, () => this.cell());
  }

  /** The names for which {@link untraced} has a value. */
  untracedNames(): string[] {
    return [...this.#untraced].filter(([, cell]) => cell.values.length > 0).map(([name]) => name);
  }

  /** What was put under exactly this key. */
  field(container: Container, name: string): Cell {
    const known = container.fields.get(name);
    if (known !== undefined) return known;
    const cell = this.cell();
    container.fields.set(name, cell);
    const type = container.declared?.get(name)?.type;
    if (type !== undefined) container.expand?.(type, cell);
    for (const spread of container.spreads) this.#copyField(spread, name, cell);
    if (container.contents !== undefined) cell.into(container.contents);
    if (container.hasEscaped) this.untraced(name).into(cell);
    return cell;
  }

  /** What reading a key may give. */
  read(container: Container, name: string, out: Cell): void {
    this.field(container, name).into(out);
    container.rest.into(out);
    if (!container.own.has(name) && !container.declared?.get(name)?.required) out.add(UNDEFINED);
  }

  /** Everything that a container may hold. */
  contents(container: Container): Cell {
    if (container.contents !== undefined) return container.contents;
    const contents = this.cell();
    container.contents = contents;
    for (const cell of [container.rest, ...container.fields.values()]) cell.into(contents);
    for (const name of container.declared?.keys() ?? []) this.field(container, name);
    for (const spread of container.spreads) this.#copyContents(spread, contents);
    return contents;
  }

  /** Copies the properties of whatever `spread` holds. */
  spread(container: Container, spread: Spread): void {
    container.spreads.push(spread);
    for (const [name, cell] of container.fields) this.#copyField(spread, name, cell);
    if (container.contents !== undefined) this.#copyContents(spread, container.contents);
    spread.source.each((source) => {
      if (isContainer(source)) source.rest.into(container.rest);
      else if (source.kind === "data") container.rest.add(source);
      else if (source.kind === "unknown" || source.kind === "native" || isToolPath(source)) {
        container.rest.add(UNKNOWN);
        this.escape(source);
      }
    });
  }

  /** Assigns a key of `target`, or any key without a `name`. */
  write(target: Value, name: string | undefined, value: Cell, node?: Node): void {
    if (!isContainer(target)) {
      this.lose(value);
      const isBuiltIn = target.kind === "native" ? !target.path.includes("()") : isToolPath(target);
      if (target.kind === "native" && target.path === "prototype") this.inheritedKeys.add(name);
      if (name !== undefined) this.untraced(name).add(UNKNOWN);
      else if (isBuiltIn) this.patchesBuiltIns = true;
      else if (target.kind === "unknown" || target.kind === "data") this.anyUntraced.add(UNKNOWN);
      else if (target.kind === "function" && target.statics !== undefined)
        for (const cell of target.statics.fields.values()) cell.add(UNKNOWN);
    } else if (name === undefined || name === "__proto__" || (target.kind === "array" && /^\d/.test(name))) {
      target.isChanged = true;
      value.into(target.rest.add(name === "__proto__" ? UNKNOWN : UNDEFINED));
    } else {
      if (target.kind !== "object") target.isChanged = true;
      remember(target.assigned, name, () => []).push(...(node === undefined ? [] : [node]));
      value.into(this.field(target, name));
    }
  }

  /** What `await` gives. */
  resolve(source: Cell, out: Cell): Cell {
    source.each((value) => {
      if (value.kind === "promise") value.value.into(out);
      else if (value.kind === "object" && value.own.has("then")) {
        this.escape(value);
        out.add(UNKNOWN);
      } else out.add(value);
    });
    return out;
  }

  /** Hands every value of a cell to code that the analysis cannot see. */
  lose(cell: Cell): void {
    if (this.#lost.has(cell)) return;
    this.#lost.add(cell);
    cell.each((value) => this.escape(value));
  }

  escape(value: Value): void {
    if (isToolPath(value)) this.lostTools.add(value);
    else if (value.kind === "promise") this.lose(value.value);
    else if (value.kind === "function" && !value.hasEscaped) {
      value.hasEscaped = true;
      value.self?.add(UNKNOWN);
      if (value.statics !== undefined) this.escape(value.statics);
      this.callBlindly(value);
      this.lose(value.result);
    } else if (isContainer(value) && !value.hasEscaped) {
      value.hasEscaped = true;
      for (const [name, cell] of value.fields) this.untraced(name).into(cell);
      this.anyUntraced.into(value.rest);
      if (value.kind !== "object") this.untraced(ITEMS).into(value.rest).into(value.keys);
      this.lose(this.contents(value));
      this.lose(value.keys);
    }
  }

  /** Lets a function be called with anything. */
  callBlindly(closure: Closure): void {
    closure.isCalled = true;
    for (const parameter of [...closure.parameters, closure.rest ?? this.#sink]) parameter.add(UNKNOWN);
  }

  #copyField({ source, without }: Spread, name: string, into: Cell): void {
    if (without.has(name)) return;
    source.each((value) => {
      if (isContainer(value)) this.field(value, name).into(into);
    });
  }

  #copyContents({ source }: Spread, into: Cell): void {
    source.each((value) => {
      if (isContainer(value)) this.contents(value).into(into);
    });
  }
}

/** The entry of `map` for `key`, made on first use. */
export function remember<Key, Item>(map: Map<Key, Item>, key: Key, make: () => Item): Item {
  let item = map.get(key);
  if (item === undefined) {
    item = make();
    map.set(key, item);
  }
  return item;
}
