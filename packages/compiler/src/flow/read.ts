import type { Cell } from "./cell.js";
import { type Heap, ITEMS } from "./heap.js";
import { MEMBERS } from "./members.js";
import {
  type Container,
  DATA,
  isContainer,
  isNullish,
  isToolPath,
  NUMBER,
  STRING,
  type ToolPath,
  UNDEFINED,
  UNKNOWN,
  type Value,
} from "./values.js";

const MAX_NATIVE_PATH_CHARS = 120;

/** Adds to `out` what reading a member of `owner` may give; any member, without a `name`. */
export function readMember(heap: Heap, owner: Value, name: string | undefined, out: Cell): void {
  if (isNullish(owner)) out.add(UNDEFINED);
  else if (isToolPath(owner)) readToolPath(heap, owner, name, out);
  else if (owner.kind === "function" && owner.statics !== undefined) {
    if (name !== undefined && owner.statics.own.has(name)) {
      for (const cell of [heap.field(owner.statics, name), heap.untraced(name)]) cell.into(out);
    } else {
      // Its prototype may be changed from here.
      heap.escape(owner);
      out.add(UNKNOWN);
    }
  } else if (owner.kind === "native") {
    const isFollowed =
      name !== undefined && name !== "prototype" && owner.path.length < MAX_NATIVE_PATH_CHARS;
    if (name === "prototype") out.add(heap.native("prototype"));
    else if (!isFollowed || owner.path === "prototype") out.add(UNKNOWN);
    else if (owner.path !== "globalThis") out.add(heap.native(`${owner.path}.${name}`));
    else out.add(name === "tools" ? heap.toolPath({ kind: "tools" }) : UNKNOWN);
    if (name !== undefined) heap.untraced(name).into(out);
  } else if (owner.kind === "data") {
    out.add(owner);
    heap.anyUntraced.into(out);
    heap.untraced(name ?? ITEMS).into(out);
  } else if (name === undefined) {
    if (isContainer(owner)) heap.contents(owner).into(out.add(UNDEFINED));
    else out.add(owner.kind === "string" ? STRING : UNKNOWN);
  } else if (MEMBERS.get(owner.kind)?.has(name) && !(isContainer(owner) && hasKey(owner, name))) {
    if (name === "length" || name === "size") out.add(NUMBER);
    else {
      heap.escape(owner);
      out.add(UNKNOWN);
    }
  } else if (isContainer(owner)) {
    heap.read(owner, name, out);
    // A server may send more than it declares, and a script may guard for that.
    if (owner.declared?.has(name) === false && !owner.own.has(name)) out.add(DATA);
    if (owner.kind !== "object") heap.untraced(name).into(out);
  } else out.add(owner.kind === "string" && /^\d/.test(name) ? STRING : UNKNOWN);
}

/** Whether a container is created with this key, or declares it. */
export function hasKey({ own, declared }: Container, name: string): boolean {
  return own.has(name) || declared?.has(name) === true;
}

function readToolPath(heap: Heap, owner: ToolPath, name: string | undefined, out: Cell): void {
  heap.untraced(name ?? ITEMS).into(out);
  if (name !== undefined && MEMBERS.get("object")?.has(name)) {
    heap.escape(owner);
    out.add(UNKNOWN);
  } else if (owner.kind === "tools")
    out.add(heap.toolPath({ kind: "server", ...(name !== undefined && { server: name }) }));
  else if (owner.kind === "server")
    out.add(heap.toolPath({ ...owner, kind: "tool", ...(name !== undefined && { name }) }));
  else out.add(name === "raw" ? heap.toolPath({ ...owner, isRaw: true }) : UNKNOWN);
}
