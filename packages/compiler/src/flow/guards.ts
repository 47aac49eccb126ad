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
const CONVERSIONS = new Set(["Number", "parseInt", "parseFloat", "Number.parseInt", "Number.parseFloat"]);
const ARITHMETIC = new Set(["+", "-", "*", "/", "%", "**"]);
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

/** Whether `node` is computed with, and nothing makes up for a result that is not a number. */
export function isOperand(node: Node): boolean {
  const { parent } = outermost(node);
  if (parent?.type === "UpdateExpression") return true;
  if (parent?.type === "AssignmentExpression") return ARITHMETIC.has(parent.operator.slice(0, -1));
  if (parent?.type !== "BinaryExpression" || !ARITHMETIC.has(parent.operator)) return false;
  let whole: Node = parent;
  while (outermost(whole).parent?.type === "BinaryExpression") whole = outermost(whole).parent ?? whole;
  return roleOf(whole) === undefined;
}

/** Whether `node` is a side of `<`, `>`, `<=` or `>=`. */
export function isOrdered(node: Node): boolean {
  const { parent } = outermost(node);
  return parent?.type === "BinaryExpression" && /^[<>]=?$/.test(parent.operator);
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

/** A number made from nothing is `NaN`, for which `||` gives a stand-in, as in `Number(row.fee) || 0`. */
function fallbackOf(number: Node): Role | undefined {
  const node = outermost(number);
  const { parent } = node;
  return parent?.type === "LogicalExpression" && parent.operator === "||" && parent.left === node
    ? "optional"
    : undefined;
}

/** What the code around an expression does to guard it. */
export function roleOf(expression: Node): Role | undefined {
  const node = outermost(expression);
  const { parent } = node;
  if (isCondition(node) || isPredicateResult(node)) return "tested";
  switch (parent?.type) {
    case "UnaryExpression":
      if (parent.operator === "+") return fallbackOf(parent);
      return parent.operator === "typeof" ? "probed" : parent.operator === "!" ? "tested" : undefined;
    case "BinaryExpression":
      if (parent.operator === "in") return parent.right === node ? "probed" : "compared";
      if (parent.operator === "instanceof") return parent.left === node ? "probed" : undefined;
      if (!COMPARISONS.has(parent.operator)) return fallbackOf(parent);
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
      if (CONVERSIONS.has(callee) && fallbackOf(parent) !== undefined) return "optional";
      if (roleOf(parent) !== "tested") return undefined;
      return unwrap(parent.callee).type === "Identifier" ? "probed" : "compared";
    }
    default:
      return undefined;
  }
}

function startOf(node: Node): Node {
  let inner = unwrap(node);
  while (inner.type === "MemberExpression") inner = unwrap(inner.object);
  return inner;
}

/** The variable that a chain such as `a.b[0].c` starts from. */
export function rootOf(node: Node, names: Names): Binding | undefined {
  return names.of(startOf(node));
}

/** What a file tests anywhere. The analysis ignores order and branches, so a test anywhere has to count. */
export class Guards {
  /** The property names whose presence is tested. */
  readonly testedNames: Set<string> = new Set();
  /** The variables of which some part is tested, probed or compared. */
  readonly examined: Set<Binding> = new Set();
  /** It asks whether something is an instance of `Promise`. */
  asksForPromises = false;
  readonly #names: Names;
  readonly #examiningClasses = new Set<Node | undefined>();
  readonly #roles = new Map<Binding | "this", Map<string, Role>>();

  constructor({ source, names }: Unit) {
    this.#names = names;
    for (const node of source.nodes) {
      if (node.type !== "MemberExpression" && (node.type !== "Identifier" || names.of(node) === undefined))
        continue;
      const role = roleOf(node);
      if (role === undefined || role === "optional") continue;
      this.asksForPromises ||= role === "probed" && isPromiseTest(outermost(node).parent);
      const name = node.type === "MemberExpression" ? keyName(node.property, node.computed) : undefined;
      if (name !== undefined && role !== "compared") this.testedNames.add(name);
      const root = this.#rootOf(node);
      if (root === undefined) continue;
      if (root === "this") this.#examiningClasses.add(classAround(node));
      else this.examined.add(root);
      const roles = remember(this.#roles, root, () => new Map<string, Role>());
      if (roles.get(pathOf(node)) !== "probed") roles.set(pathOf(node), role);
    }
  }

  /** How the same variable or chain of members is examined, here or elsewhere. */
  elsewhere(node: Node): Role | undefined {
    const root = this.#rootOf(node);
    return root === undefined ? undefined : this.#roles.get(root)?.get(pathOf(node));
  }

  /** Whether `node` is in code that tells apart what it is given, and so may be on a branch for another kind. */
  isGeneric(node: Node): boolean {
    const root = rootOf(node, this.#names);
    if (root?.kind === "parameter" && this.examined.has(root)) return true;
    const body = this.#examiningClasses.size > 0 ? classAround(node) : undefined;
    return body !== undefined && this.#examiningClasses.has(body);
  }

  #rootOf(node: Node): Binding | "this" | undefined {
    return startOf(node).type === "ThisExpression" ? "this" : rootOf(node, this.#names);
  }
}

function classAround(node: Node): Node | undefined {
  const owner = ownerOf(node);
  return owner === undefined || owner.type === "ClassBody" ? owner : classAround(owner);
}

function isPromiseTest(node: Node | null | undefined): boolean {
  return node?.type === "BinaryExpression" && dottedName(node.right) === "Promise";
}

function pathOf(node: Node): string {
  const inner = unwrap(node);
  return inner.type === "MemberExpression"
    ? `${pathOf(inner.object)}.${keyName(inner.property, inner.computed) ?? "*"}`
    : "";
}
