import type { Binding, Names } from "../syntax/names.js";
import type { Unit } from "../syntax/program.js";
import { dottedName, isFunction, keyName, type Node, outermost, ownerOf, unwrap } from "../syntax/tree.js";
import { remember } from "./heap.js";

/**
 * How the script looks at a value before relying on it: it asks for its type (`probed`), for whether it is
 * there (`tested`), offers a stand-in or skips it when it is not (`optional`), or compares it.
 */
export type Role = "probed" | "tested" | "optional" | "compared";

const TYPE_TESTS = /^(?:Array\.isArray|Number\.is\w+|isNaN|isFinite|Object\.hasOwn|Reflect\.has|.*\.call)$/;
const PREDICATES = new Set(["filter", "find", "findLast", "findIndex", "findLastIndex", "some", "every"]);
const COMPARISONS = new Set(["==", "===", "!=", "!==", "<", "<=", ">", ">="]);

/** Whether `node` is the condition of an `if`, a loop or a `?:`. */
export function isCondition(node: Node): boolean {
  const { parent } = node;
  return parent != null && parent.type !== "SwitchCase" && "test" in parent && parent.test === node;
}

/** The condition that `node` is a part of. */
export function conditionAround(node: Node): Node | undefined {
  for (let part: Node | null | undefined = node; part != null && !isFunction(part); part = part.parent) {
    if (isCondition(part) || (part.parent?.type === "SwitchStatement" && part.parent.discriminant === part))
      return part;
    if (part.type.endsWith("Statement")) break;
  }
  return undefined;
}

/** Whether `node` is what a callback of `filter`, `find` and the like returns. */
export function isPredicateResult(node: Node): boolean {
  const { parent } = node;
  const isBody = parent?.type === "ArrowFunctionExpression" && parent.body === node;
  const callback = isBody || parent?.type === "ReturnStatement" ? ownerOf(node) : undefined;
  return callback !== undefined && isPredicate(callback);
}

/** Whether `node` is given to `filter`, `find` or the like. */
export function isPredicate(node: Node): boolean {
  const call = outermost(node).parent;
  if (call?.type !== "CallExpression" || call.callee.type !== "MemberExpression") return false;
  return (
    call.arguments[0] === outermost(node) &&
    PREDICATES.has(keyName(call.callee.property, call.callee.computed) ?? "")
  );
}

function isAbsence(node: Node): boolean {
  const inner = unwrap(node);
  if (inner.type === "Literal") return inner.raw === "null";
  return dottedName(inner) === "undefined" || (inner.type === "UnaryExpression" && inner.operator === "void");
}

/** What the code around an expression does to guard it. */
export function roleOf(expression: Node): Role | undefined {
  const node = outermost(expression);
  const { parent } = node;
  if (isCondition(node) || isPredicateResult(node)) return "tested";
  switch (parent?.type) {
    case "UnaryExpression":
      return parent.operator === "typeof" ? "probed" : parent.operator === "!" ? "tested" : undefined;
    case "BinaryExpression":
      if (parent.operator === "in") return parent.right === node ? "probed" : "compared";
      if (parent.operator === "instanceof") return parent.left === node ? "probed" : undefined;
      if (!COMPARISONS.has(parent.operator)) return undefined;
      return isAbsence(parent.left) || isAbsence(parent.right) ? "tested" : "compared";
    case "LogicalExpression":
      if (parent.operator === "&&") return parent.left === node ? "tested" : roleOf(parent);
      return roleOf(parent) === "tested" ? "tested" : "optional";
    case "AssignmentExpression":
      return parent.right === node && parent.operator === "=" ? roleOf(parent) : undefined;
    case "MemberExpression":
      if (parent.object !== node) return undefined;
      if (["constructor", "hasOwnProperty"].includes(keyName(parent.property, parent.computed) ?? ""))
        return "probed";
      return parent.optional ? (conditionAround(parent) ? "tested" : "optional") : undefined;
    case "SwitchStatement":
      return "compared";
    case "CallExpression": {
      if (parent.callee === node) return parent.optional ? "optional" : undefined;
      const callee = dottedName(parent.callee) ?? "";
      if (TYPE_TESTS.test(callee)) return "probed";
      if (callee === "Boolean") return "tested";
      if (roleOf(parent) !== "tested") return undefined;
      return unwrap(parent.callee).type === "Identifier" ? "probed" : "compared";
    }
    default:
      return undefined;
  }
}

/** The variable that a chain such as `a.b[0].c` starts from. */
export function rootOf(node: Node, names: Names): Binding | undefined {
  let inner = unwrap(node);
  while (inner.type === "MemberExpression") inner = unwrap(inner.object);
  return names.of(inner);
}

/** What a file tests anywhere. The analysis ignores order and branches, so a test anywhere has to count. */
export class Guards {
  /** The property names whose presence is tested. */
  readonly testedNames: Set<string> = new Set();
  /** The variables of which some part is tested, probed or compared. */
  readonly examined: Set<Binding> = new Set();
  readonly #names: Names;
  readonly #roles = new Map<Binding, Map<string, Role>>();

  constructor({ source, names }: Unit) {
    this.#names = names;
    for (const node of source.nodes) {
      if (node.type !== "MemberExpression" && (node.type !== "Identifier" || names.of(node) === undefined))
        continue;
      const role = roleOf(node);
      if (role === undefined || role === "optional") continue;
      const name = node.type === "MemberExpression" ? keyName(node.property, node.computed) : undefined;
      if (name !== undefined && role !== "compared") this.testedNames.add(name);
      const root = rootOf(node, names);
      if (root === undefined) continue;
      this.examined.add(root);
      const roles = remember(this.#roles, root, () => new Map<string, Role>());
      if (roles.get(pathOf(node)) !== "probed") roles.set(pathOf(node), role);
    }
  }

  /** How the same variable or chain of members is examined, here or elsewhere. */
  elsewhere(node: Node): Role | undefined {
    const root = rootOf(node, this.#names);
    return root === undefined ? undefined : this.#roles.get(root)?.get(pathOf(node));
  }
}

function pathOf(node: Node): string {
  const inner = unwrap(node);
  return inner.type === "MemberExpression"
    ? `${pathOf(inner.object)}.${keyName(inner.property, inner.computed) ?? "*"}`
    : "";
}
