import type { FileFlow } from "../flow/flow.js";
import type { Value } from "../flow/values.js";
import type { Binding } from "../syntax/names.js";
import {
  childrenOf,
  isFunction,
  keyName,
  type Node,
  outermost,
  parametersOf,
  unwrap,
} from "../syntax/tree.js";

const MAX_VARIANTS = 64;
const BRANCHING = /^(?:If|Conditional|Logical|Switch|Try|While)/;

const firstJumps = new WeakMap<Node, number>();

/** Where the first `return`, `continue`, `break` or `throw` in `node` ends. */
function firstJump(node: Node): number {
  let end = firstJumps.get(node);
  if (end === undefined) {
    end = /^(?:Return|Continue|Break|Throw)Statement$/.test(node.type) ? node.end : Infinity;
    for (const child of childrenOf(node)) if (!isFunction(child)) end = Math.min(end, firstJump(child));
    firstJumps.set(node, end);
  }
  return end;
}

/** Whether a statement that leaves early lies in `node`, wholly before the offset `before`. */
export function jumps(node: Node, before: number = node.end): boolean {
  return firstJump(node) <= before;
}

/** Whether nothing between the start of `outer` and `call` chooses whether the call is made. */
export function isUnconditional(call: Node, outer: Node | null | undefined): boolean {
  let node = call.parent;
  for (; node != null && node !== outer; node = node.parent) if (BRANCHING.test(node.type)) return false;
  return outer == null || !jumps(outer, call.start);
}

function itemsOf({ cells }: FileFlow, list: Node): Node[] | undefined {
  const [array, other] = cells.get(list)?.values ?? [];
  if (
    array?.kind !== "array" ||
    other !== undefined ||
    !array.isLiteral ||
    array.isChanged ||
    array.hasEscaped
  )
    return undefined;
  return [...array.own.values()].filter((node) => node !== undefined);
}

/** What each caller passes for a parameter, or each item that `map` and `forEach` pass. */
function argumentsFor(file: FileFlow, callee: Node, index: number): Node[] | undefined {
  const { parent } = outermost(callee);
  if (parent?.type === "CallExpression" && parent.callee.type === "MemberExpression") {
    const method = keyName(parent.callee.property, parent.callee.computed);
    return index === 0 && (method === "map" || method === "forEach")
      ? itemsOf(file, parent.callee.object)
      : undefined;
  }
  const id =
    callee.type === "FunctionDeclaration"
      ? callee.id
      : parent?.type === "VariableDeclarator"
        ? parent.id
        : null;
  const binding = id === null ? undefined : file.unit.names.of(id);
  if (binding === undefined || binding.writes.length > 0) return undefined;
  return binding.references.flatMap((reference) => {
    const call = reference.parent;
    const isPlain =
      call?.type === "CallExpression" &&
      call.callee === reference &&
      call.arguments.every(({ type }) => type !== "SpreadElement");
    return isPlain ? (call.arguments[index] ?? []) : [];
  });
}

function sourcesOf(file: FileFlow, binding: Binding, call: Node): Node[] | undefined {
  const { declaration } = binding;
  if (declaration === undefined || binding.writes.length > 0 || file.guards.examined.has(binding))
    return undefined;
  const isOwn = (id: Node): boolean => file.unit.names.of(id) === binding;
  if (isFunction(declaration)) {
    const index = parametersOf(declaration).findIndex(isOwn);
    return index >= 0 && isUnconditional(call, declaration)
      ? argumentsFor(file, declaration, index)
      : undefined;
  }
  if (declaration.type !== "VariableDeclarator" || !isOwn(declaration.id)) return undefined;
  const outer = declaration.parent?.parent;
  if (!isUnconditional(call, outer)) return undefined;
  if (outer?.type === "ForOfStatement")
    return outer.await || jumps(outer) ? undefined : itemsOf(file, outer.right);
  return declaration.init === null ? undefined : [declaration.init];
}

/**
 * Splits an argument into the cases that its author wrote out: the branches of `?:`, the items of a list
 * that a loop goes through, what each caller of a helper passes. Each is as good as a call of its own.
 */
export function variantsOf(
  file: FileFlow,
  expression: Node,
  call: Node,
): { node: Node; values: readonly Value[] }[] {
  const variants: Node[] = [];
  const pending = new Set([unwrap(expression)]);
  for (const node of pending) {
    // Only what is written in the call itself is known to be on its path.
    const binding = node.start >= call.start && node.end <= call.end ? file.unit.names.of(node) : undefined;
    const parts =
      node.type === "ConditionalExpression"
        ? [node.consequent, node.alternate]
        : binding && sourcesOf(file, binding, call);
    if (parts === undefined) variants.push(node);
    for (const part of parts ?? []) if (pending.size < MAX_VARIANTS) pending.add(unwrap(part));
  }
  return variants.length < 2
    ? []
    : variants.map((node) => ({ node, values: file.cells.get(node)?.values ?? [] }));
}
