import { isIdentifier, type TypeMember, type TypeNode } from "@typecall/core";
import type { FileFlow } from "../flow/flow.js";
import { type Heap, remember } from "../flow/heap.js";
import { type Container, isPrimitive, type Primitive, type Value } from "../flow/values.js";
import type { Node } from "../syntax/tree.js";
import { certainKeys } from "./certain-keys.js";
import { clip, kindOf, listed, suggestion } from "./findings.js";
import { mayHave, valuesAt } from "./keys.js";
import { variantsOf } from "./variants.js";

const MAX_DEPTH = 12;
const UNTYPED: TypeNode = { id: "" };

/** The keys and indexes that lead to a value in the arguments. */
export type Path = readonly (string | number)[];

/** One reason why a value cannot fit its type in any run. */
export interface Misfit {
  readonly path: Path;
  /** The rest of a sentence that starts with the argument's name. */
  readonly text: string;
  /** Where the value or its key is written. */
  readonly node: Node | undefined;
}

type ObjectType = TypeMember & { readonly kind: "object" };

/** `a.b[0]`, for a message. */
export function pathText(path: Path): string {
  const steps = path.map((step) =>
    typeof step === "string" && isIdentifier(step) ? `.${step}` : `[${JSON.stringify(step)}]`,
  );
  return clip(steps.join("").replace(/^\./, ""), 120);
}

function expected({ members = [] }: TypeNode): string {
  const names = members.map((member) =>
    member.kind === "literal" ? JSON.stringify(member.value) : kindOf(member),
  );
  const distinct = [...new Set(names)];
  if (distinct.length === 0) return "left out";
  return distinct.length <= 2 ? distinct.join(" or ") : `one of ${listed(distinct)}`;
}

function fitsPrimitive({ kind, literal, among }: Primitive, member: TypeMember): boolean {
  if (member.kind !== "literal") return member.kind === kind;
  if (member.value === null || typeof member.value !== kind) return member.value === null && kind === "null";
  return (literal === undefined ? among : [literal])?.includes(member.value) ?? true;
}

/** Judges the arguments of one call. A value misfits only if everything that it may be does. */
export class Fit {
  readonly #heap: Heap;
  readonly #file: FileFlow;
  readonly #call: Node;
  readonly #known = new Map<Value, Map<TypeNode, Misfit[]>>();

  readonly #hasOneTool: boolean;

  /** Where several tools may be called, a case that misfits one of them may be meant for another. */
  constructor(heap: Heap, file: FileFlow, call: Node, hasOneTool: boolean) {
    this.#hasOneTool = hasOneTool;
    this.#heap = heap;
    this.#file = file;
    this.#call = call;
  }

  /** Paths in the answer start from `values`. */
  judge(values: readonly Value[], type: TypeNode, depth = 0): Misfit[] {
    let first: Misfit[] | undefined;
    for (const value of depth > MAX_DEPTH ? [] : values) {
      // An undefined value is left out of the call, which is judged by whoever holds it.
      if (value.kind === "undefined") continue;
      const known = remember(this.#known, value, () => new Map<TypeNode, Misfit[]>());
      const misfits = known.get(type) ?? (known.set(type, []), this.#judgeOne(value, type, depth));
      known.set(type, misfits);
      if (misfits.length === 0) return [];
      first ??= misfits;
    }
    return first ?? [];
  }

  /** Judges each case of an expression that is written in the call. */
  judgeVariants(expression: Node, type: TypeNode, depth = 0): Misfit[] {
    const isInCall = expression.start >= this.#call.start && expression.end <= this.#call.end;
    if (!isInCall || !this.#hasOneTool) return [];
    for (const { node, values } of variantsOf(this.#file, expression, this.#call)) {
      const misfits = this.judge(
        values.filter(({ kind }) => kind !== "null"),
        type,
        depth,
      );
      if (misfits.length > 0) return misfits.map((misfit) => ({ ...misfit, node: misfit.node ?? node }));
    }
    return [];
  }

  #judgeOne(value: Value, type: TypeNode, depth: number): Misfit[] {
    const here = (text: string): Misfit[] => [{ path: [], text, node: undefined }];
    const { members } = type;
    if (value.kind === "promise")
      return here("is a promise. Await it first; for a list, use `await Promise.all(…)`.");
    if (isPrimitive(value)) {
      if (value.kind === "bigint" || (members?.some((member) => fitsPrimitive(value, member)) ?? true))
        return [];
      const actual =
        value.literal === undefined
          ? (value.among?.map((each) => JSON.stringify(each)).join(" or ") ?? kindOf(value))
          : JSON.stringify(value.literal);
      const words =
        members?.flatMap((member) =>
          member.kind === "literal" && typeof member.value === "string" ? [member.value] : [],
        ) ?? [];
      const nearest = typeof value.literal === "string" ? suggestion(value.literal, words) : "";
      return here(`must be ${expected(type)}, but is ${clip(actual, 80)}.${nearest}`);
    }
    if (value.kind !== "object" && value.kind !== "array") return [];
    if (value.kind === "object" && (value.own.has("toJSON") || value.assigned.has("toJSON"))) return [];
    if (members === undefined) return value.origin === undefined ? this.#findPromises(value, depth) : [];
    const objects = members.filter((member) => member.kind === "object");
    const options = members.flatMap((member) => {
      if (member.kind === "array" && value.kind === "array") return [this.#judgeItems(value, member, depth)];
      return member.kind === "object" && value.kind === "object"
        ? [this.#judgeFields(value, member, depth)]
        : [];
    });
    const [closest] = options.sort((a, b) => a.length - b.length);
    if (closest === undefined) return here(`must be ${expected(type)}, but is ${kindOf(value)}.`);
    return value.kind === "object" ? [...this.#findUndeclared(value, objects), ...closest] : closest;
  }

  #under(container: Container, key: string | number, type: TypeNode, depth: number): Misfit[] {
    const name = String(key);
    const written = container.own.get(name) ?? container.assigned.get(name)?.[0];
    let misfits = this.judge(
      container.kind === "array"
        ? this.#heap.field(container, name).values
        : valuesAt(this.#heap, container, name),
      type,
      depth + 1,
    );
    if (misfits.length === 0 && written !== undefined && container.spreads.length === 0) {
      misfits = this.judgeVariants(written.type === "Property" ? written.value : written, type, depth + 1);
    }
    return misfits.map(({ path, text, node }) => ({ path: [key, ...path], text, node: node ?? written }));
  }

  #findPromises(container: Container, depth: number): Misfit[] {
    if (container.kind === "array")
      return this.#judgeItems(container, { kind: "array", prefix: [], least: 0, rest: UNTYPED }, depth);
    return container.isChanged
      ? []
      : [...container.own.keys()].flatMap((name) => this.#under(container, name, UNTYPED, depth));
  }

  #judgeItems(
    array: Container,
    { prefix, rest }: TypeMember & { readonly kind: "array" },
    depth: number,
  ): Misfit[] {
    const isInPlace = !array.isChanged && !array.hasEscaped && (prefix.length === 0 || array.isLiteral);
    const written = Array.from(isInPlace ? array.own.keys() : [], Number).flatMap((index) =>
      this.#under(array, index, prefix[index] ?? rest, depth),
    );
    if (written.length > 0 || (isInPlace && array.isLiteral)) return written.slice(0, 3);
    const misfits =
      prefix.length > 0
        ? []
        : this.judge(isInPlace ? array.rest.values : valuesAt(this.#heap, array, undefined), rest, depth + 1);
    return misfits.map((misfit) => ({ ...misfit, path: [0, ...misfit.path] }));
  }

  #judgeFields(object: Container, { fields, extra }: ObjectType, depth: number): Misfit[] {
    const misfits: Misfit[] = [];
    const certain = certainKeys(this.#file, object, this.#call);
    for (const [name, { type, required }] of fields) {
      if (required && (!mayHave(this.#heap, object, name) || this.#isUndefined(object, name))) {
        const state = object.own.has(name) ? "is undefined here" : "is missing";
        misfits.push({ path: [name], text: `is required, but ${state}.`, node: object.own.get(name) });
      } else if (required || certain.has(name)) misfits.push(...this.#under(object, name, type, depth));
    }
    for (const name of extra === undefined ? [] : certain.keys()) {
      if (!fields.has(name)) misfits.push(...this.#under(object, name, extra ?? UNTYPED, depth));
    }
    return misfits;
  }

  /** Whether a key is written with a value that is never there, on a branch that nothing guards. */
  #isUndefined(object: Container, name: string): boolean {
    const written = object.own.get(name);
    const { values } = this.#heap.field(object, name);
    if (written?.type !== "Property" || values.length === 0 || object.rest.values.length > 0) return false;
    for (let node: Node | null | undefined = written.parent; node != null; node = node.parent) {
      if (/^(?:If|Conditional|Logical|Switch|While)/.test(node.type)) return false;
    }
    return (
      values.every(({ kind }) => kind === "undefined") &&
      this.#file.guards.elsewhere(written.value) === undefined
    );
  }

  #findUndeclared(object: Container, types: readonly ObjectType[]): Misfit[] {
    if (types.some(({ extra }) => extra !== undefined)) return [];
    const declared = [...new Set(types.flatMap(({ fields }) => [...fields.keys()]))];
    const advice = declared.length === 0 ? "Leave it out." : `Declared: ${listed(declared)}.`;
    return [...certainKeys(this.#file, object, this.#call)]
      .filter(
        ([name]) =>
          !declared.includes(name) &&
          valuesAt(this.#heap, object, name).some(({ kind }) => kind !== "undefined" && kind !== "function"),
      )
      .map(([name, node]) => ({
        path: [name],
        text: `is not declared.${suggestion(name, declared)} ${advice}`,
        node,
      }));
  }
}
