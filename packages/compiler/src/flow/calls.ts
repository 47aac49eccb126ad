import type { Node } from "../syntax/tree.js";
import type { Cell } from "./cell.js";
import { callMethod } from "./collections.js";
import { type Heap, ITEMS, remember } from "./heap.js";
import { isBuiltInMember, MEMBERS, resultOfMethod } from "./members.js";
import { callNative } from "./natives.js";
import { hasKey, readMember } from "./read.js";
import { addResultValues } from "./results.js";
import {
  type Closure,
  type Container,
  DATA,
  isContainer,
  isNullish,
  type Opaque,
  type Pending,
  type Primitive,
  STRING,
  type ToolLookup,
  type ToolPath,
  UNDEFINED,
  UNKNOWN,
  type Value,
} from "./values.js";

const STORING_METHODS = new Set(["push", "unshift", "splice", "fill", "set", "add", "call", "apply", "bind"]);

/** What calls share: the heap, the tools, and the record of the calls that may reach a tool. */
export interface World {
  readonly heap: Heap;
  readonly tools: ToolLookup | undefined;
  readonly toolCalls: Map<Call, Set<ToolPath>>;
}

/** One place where something is called. What it makes is made once, so that loops come to an end. */
export class Call {
  readonly world: World;
  readonly heap: Heap;
  readonly node: Node;
  /** The arguments before the first spread. */
  readonly args: readonly Cell[];
  /** Everything from the first spread on. */
  readonly spread: Cell | undefined;
  readonly out: Cell;
  /** The author wrote these arguments; they are not what a built-in passes to its callback. */
  isWritten = true;
  /** Something that is no tool may be called here too. */
  hasOtherCallees = false;
  readonly #made = new Map<string, Container>();
  readonly #inner = new Map<string, Call>();
  #promise: Pending | undefined;
  #nothing: Primitive | undefined;

  constructor(world: World, node: Node, args: readonly Cell[], spread?: Cell) {
    this.world = world;
    this.heap = world.heap;
    this.node = node;
    this.args = args;
    this.spread = spread;
    this.out = world.heap.cell();
  }

  /** The `undefined` that this call gives for want of a result. */
  get nothing(): Primitive {
    this.#nothing ??= { kind: "undefined", voidOf: this.node };
    return this.#nothing;
  }

  /** One argument. */
  arg(index: number): Cell {
    return this.args[index] ?? this.spread ?? this.heap.cell(UNDEFINED);
  }

  /** The arguments from `index` on. */
  from(index: number): Cell[] {
    return [...this.args.slice(index), ...(this.spread === undefined ? [] : [this.spread])];
  }

  /** A container that this call creates. */
  make(kind: Container["kind"], role = ""): Container {
    return remember(this.#made, kind + role, () => this.heap.container(kind));
  }

  /** Makes the result a container that holds `items`. */
  give(kind: Container["kind"], items: Cell): Container {
    const container = this.make(kind);
    items.into(container.rest);
    this.out.add(container);
    return container;
  }

  /** A `[key, value]` pair. */
  pair(key: Cell, value: Cell): Cell {
    const pair = this.make("array", "pair");
    return this.heap.cell(this.heap.define(this.heap.define(pair, "0", key), "1", value));
  }

  /** Makes the result a promise, and gives the cell of what it resolves to. */
  promise(): Cell {
    this.#promise ??= this.heap.promise();
    this.out.add(this.#promise);
    return this.#promise.value;
  }

  /** Calls an argument, and gives what that returns. */
  callBack(index: number, args: readonly Cell[]): Cell {
    const inner = remember(this.#inner, `${index}/${args.length}`, () => {
      const call = new Call(
        this.world,
        this.node,
        args.map(() => this.heap.cell()),
      );
      call.isWritten = false;
      this.arg(index).each((callee) => callValue(callee, call));
      return call;
    });
    for (const [position, cell] of inner.args.entries()) args[position]?.into(cell);
    return inner.out;
  }

  /** Gives up: the callee may do anything with the arguments, and return anything. */
  lose(): void {
    for (const cell of this.from(0)) this.heap.lose(cell);
    this.out.add(UNKNOWN);
  }

  /** What iterating over `source` gives. */
  items(source: Cell): Cell {
    const out = this.heap.cell();
    const { heap } = this;
    source.each((value) => {
      if (value.kind === "map") this.pair(value.keys, heap.contents(value)).into(out);
      else if (isContainer(value) && value.kind !== "object") heap.contents(value).into(out);
      else if (value.kind === "string") out.add(STRING);
      else if (value.kind === "data") readMember(heap, value, undefined, out);
      else if (!isNullish(value)) {
        heap.escape(value);
        out.add(UNKNOWN);
      }
    });
    return out;
  }
}

/** Calls `callee`. */
export function callValue(callee: Value, call: Call): void {
  call.hasOtherCallees ||= callee.kind !== "tool" && !isNullish(callee);
  if (callee.kind === "function") callClosure(callee, call);
  else if (callee.kind === "tool") callTool(callee, call);
  else if (callee.kind === "native") callNative(callee.path, call);
  else if (isNullish(callee)) call.out.add(UNDEFINED);
  else call.lose();
}

function callClosure(closure: Closure, call: Call): void {
  closure.isCalled = true;
  for (const [index, parameter] of closure.parameters.entries()) {
    call.arg(index).into(parameter);
    if (index >= call.args.length) parameter.add(UNDEFINED);
  }
  if (closure.rest !== undefined)
    for (const cell of call.from(closure.parameters.length)) cell.into(closure.rest);
  if (closure.losesArguments) for (const cell of call.from(0)) call.heap.lose(cell);
  if (call.node.type === "NewExpression" && closure.statics === undefined) call.lose();
  closure.result.into(call.out);
}

function callTool(path: ToolPath, call: Call): void {
  const { heap, tools, toolCalls } = call.world;
  const { server, name } = path;
  remember(toolCalls, call, () => new Set()).add(path);
  const result = call.promise();
  if (server === undefined || name === undefined || path.isRaw) result.add(DATA);
  else addResultValues(heap, tools?.find(server, name), { server, name }, result);
}

/** Calls the member `name` of `owner`; any member, without a name. */
export function callMember(owner: Value, name: string | undefined, call: Call): void {
  const { heap } = call;
  const isOwn = name === undefined || (isContainer(owner) && hasKey(owner, name));
  if (owner.kind === "unknown" || owner.kind === "data") callUntyped(owner, name, call);
  else if (!isOwn && MEMBERS.get(owner.kind)?.has(name)) {
    callMethod(owner, name, call);
    if (owner.kind === "object") heap.field(owner, name).each(() => call.lose());
  } else {
    const isClass = owner.kind === "function" && owner.statics !== undefined;
    // `call`, `apply` and `bind`, or a method that the script added to a prototype.
    if (!isClass && owner.kind !== "object" && owner.kind !== "tools" && owner.kind !== "server")
      heap.escape(owner);
    const callees = heap.cell();
    readMember(heap, owner, name, callees);
    callees.each((callee) => {
      if (callee.kind === "unknown" || (callee.kind === "function" && callee.usesThis)) heap.escape(owner);
      else if (callee.kind === "function") callee.self?.add(owner);
      callValue(callee, call);
    });
  }
}

function callUntyped(owner: Opaque, name: string | undefined, call: Call): void {
  const { heap } = call;
  const stores = name === undefined || STORING_METHODS.has(name);
  if (stores) heap.untraced(ITEMS).add(UNKNOWN);
  if (owner.kind === "unknown" || stores || !isBuiltInMember(name)) return call.lose();
  const result = resultOfMethod(name);
  // JSON has only the methods of strings, numbers and arrays, and only these four are in two of them.
  const isArray = MEMBERS.get("array")?.has(name) && !["slice", "concat", "at"].includes(name);
  if (result === undefined && isArray) {
    const array = call.make("array", "data");
    heap.untraced(ITEMS).into(array.rest.add(owner));
    callMethod(array, name, call);
  } else if (name === "slice" || name === "at") call.out.add(owner);
  else if (name !== "concat" && (result !== undefined || MEMBERS.get("string")?.has(name)))
    callMethod(STRING, name, call);
  else call.lose();
}
