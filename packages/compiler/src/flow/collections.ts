import type { Call } from "./calls.js";
import type { Cell } from "./cell.js";
import { resultOfMethod } from "./members.js";
import {
  BOOLEAN,
  type Container,
  DATA,
  isContainer,
  NUMBER,
  type Pending,
  STRING,
  UNDEFINED,
  UNKNOWN,
  type Value,
} from "./values.js";

/** Follows a call of a built-in method. Whatever is not listed here loses its receiver and arguments. */
export function callMethod(owner: Value, name: string, call: Call): void {
  const result = resultOfMethod(name);
  if (result !== undefined) {
    if (name.startsWith("replace")) call.heap.lose(call.arg(1));
    call.out.add(result);
    return;
  }
  let isFollowed = false;
  if (owner.kind === "string") isFollowed = callStringMethod(name, call);
  else if (owner.kind === "promise") isFollowed = callPromiseMethod(owner, name, call);
  else if (owner.kind === "map" || owner.kind === "set") isFollowed = callKeyedMethod(owner, name, call);
  else if (isContainer(owner) && owner.kind !== "object") {
    isFollowed = changeArray(owner, name, call) || readArray(owner, name, call);
  }
  if (isFollowed) return;
  call.heap.escape(owner);
  call.lose();
}

function callStringMethod(name: string, call: Call): boolean {
  if (name === "split") call.give("array", call.heap.cell(STRING));
  else if (name === "slice" || name === "concat" || name === "at") call.out.add(STRING);
  else if (name === "match") call.out.add(DATA);
  else if (name === "matchAll") call.give("iterator", call.heap.cell(DATA));
  else return false;
  return true;
}

function callPromiseMethod({ value }: Pending, name: string, call: Call): boolean {
  const { heap } = call;
  const out = call.promise();
  if (name === "then") {
    heap.resolve(call.callBack(0, [value]), out);
    call.arg(0).each(({ kind }) => (kind === "null" || kind === "undefined") && value.into(out));
  } else value.into(out);
  if (name === "finally") call.callBack(0, []);
  else if (name === "catch") heap.resolve(call.callBack(0, [heap.cell(UNKNOWN)]), out);
  else if (call.args.length > 1) heap.resolve(call.callBack(1, [heap.cell(UNKNOWN)]), out);
  return true;
}

function callKeyedMethod(owner: Container, name: string, call: Call): boolean {
  const { heap, out } = call;
  const values = heap.contents(owner);
  const keys = owner.kind === "map" ? owner.keys : values;
  switch (name) {
    case "get":
      values.into(out.add(UNDEFINED));
      break;
    case "set":
      call.arg(0).into(owner.keys);
      call.arg(1).into(owner.rest);
      out.add(owner);
      break;
    case "add":
      call.arg(0).into(owner.rest);
      out.add(owner);
      break;
    case "delete":
    case "clear":
      out.add(name === "delete" ? BOOLEAN : UNDEFINED);
      break;
    case "keys":
    case "values":
    case "entries":
      call.give("iterator", name === "entries" ? call.pair(keys, values) : name === "keys" ? keys : values);
      break;
    case "forEach":
      call.callBack(0, [values, keys, heap.cell(owner)]);
      break;
    default:
      return false;
  }
  return true;
}

function changeArray(owner: Container, name: string, call: Call): boolean {
  const { heap, out } = call;
  const items = heap.contents(owner);
  switch (name) {
    case "push":
    case "unshift":
      for (const cell of call.from(0)) cell.into(owner.rest);
      out.add(NUMBER);
      break;
    case "pop":
    case "shift":
      items.into(out.add(UNDEFINED));
      break;
    case "splice":
      for (const cell of call.from(2)) cell.into(owner.rest);
      call.give("array", items);
      break;
    case "fill":
      call.arg(0).into(owner.rest);
      out.add(owner);
      break;
    case "sort":
      call.callBack(0, [items, items]);
      out.add(owner);
      break;
    case "reverse":
      out.add(owner);
      break;
    default:
      return false;
  }
  owner.isChanged = true;
  // Any item may now be at any index.
  if (name !== "push") items.into(owner.rest);
  return true;
}

/** The items of the arrays in `cell`, and its other values as they are. */
function flatten(call: Call, cell: Cell): Cell {
  const out = call.heap.cell();
  cell.each((value) => {
    if (value.kind === "array" || (value.kind === "iterator" && call.out.values[0]?.kind === "iterator")) {
      call.heap.contents(value).into(out);
    } else out.add(value);
  });
  return out;
}

function readArray(owner: Container, name: string, call: Call): boolean {
  const { heap, out } = call;
  const items = heap.contents(owner);
  const visit = (): Cell => call.callBack(0, [items, heap.cell(NUMBER), heap.cell(owner)]);
  switch (name) {
    case "map":
      call.give(owner.kind, visit());
      break;
    case "flatMap":
      call.give(owner.kind, flatten(call, visit()));
      break;
    case "filter":
      visit();
      call.give(owner.kind, items);
      break;
    case "forEach":
    case "some":
    case "every":
    case "findIndex":
    case "findLastIndex":
      visit();
      if (name === "forEach") out.add(call.nothing);
      else out.add(name.startsWith("find") ? NUMBER : BOOLEAN);
      break;
    case "find":
    case "findLast":
    case "at":
      if (name !== "at") visit();
      items.into(out.add(UNDEFINED));
      break;
    case "reduce":
    case "reduceRight":
      (call.args.length > 1 ? call.arg(1) : items).into(out);
      call.callBack(0, [out, items, heap.cell(NUMBER), heap.cell(owner)]).into(out);
      break;
    case "toSorted":
    case "toReversed":
    case "toArray":
    case "slice":
      if (name === "toSorted") call.callBack(0, [items, items]);
      call.give("array", items);
      break;
    case "concat":
      for (const cell of [items, ...call.from(0).map((arg) => flatten(call, arg))]) call.give("array", cell);
      break;
    case "flat":
      if (call.args.length > 0) return false;
      call.give("array", flatten(call, items));
      break;
    case "keys":
    case "values":
    case "entries": {
      const indexes = heap.cell(NUMBER);
      call.give(
        "iterator",
        name === "entries" ? call.pair(indexes, items) : name === "keys" ? indexes : items,
      );
      break;
    }
    default:
      return false;
  }
  return true;
}
