import { isCondition, isOperand, isPredicate, isPredicateResult, rootOf } from "../flow/guards.js";
import { isNullish, isPrimitive, type Value } from "../flow/values.js";
import {
  dottedName,
  isFunction,
  keyName,
  type Node,
  type NodeOf,
  outermost,
  unwrap,
} from "../syntax/tree.js";
import { kindOf, listed, suggestion, textOf } from "./findings.js";
import { checkCallback, checkVoid } from "./functions.js";
import { knownKeys, valuesAt } from "./keys.js";
import { checkObjectAsPrimitive, isJoined } from "./operands.js";
import type { Subject } from "./subject.js";

const VALUE_TAKERS =
  /^(?:JSON\.\w+|Object\.(?:keys|values|entries)|Math\.\w+|Array\.from|String|Number|Date|Error|btoa|encodeURIComponent|parseInt|parseFloat|display|std\.csv\.\w+|console\.log)$/;
const LIST_TAKERS =
  /^(?:Promise\.(?:all|allSettled|race|any)|Set|Map|Object\.(?:fromEntries|groupBy)|std\.map)$/;
const IDENTITY_OPERATORS = new Set(["==", "===", "!=", "!==", "instanceof", "in"]);
const UNCALLABLE = new Set([
  "string",
  "number",
  "boolean",
  "array",
  "object",
  "map",
  "set",
  "promise",
  "server",
  "tools",
]);

/** The built-in that `node` is an argument of. */
function builtInTaking({ file }: Subject, node: Node): string {
  const { parent } = node;
  if ((parent?.type !== "CallExpression" && parent?.type !== "NewExpression") || parent.callee === node)
    return "";
  return rootOf(parent.callee, file.unit.names)?.kind === "free" ? (dottedName(parent.callee) ?? "") : "";
}

function isIterated(subject: Subject, node: Node): boolean {
  const { parent } = node;
  if (parent?.type === "ForOfStatement") return parent.right === node;
  if (parent?.type === "SpreadElement") return parent.parent?.type !== "ObjectExpression";
  if (parent?.type === "VariableDeclarator") return parent.init === node && parent.id.type === "ArrayPattern";
  return (
    LIST_TAKERS.test(builtInTaking(subject, node)) &&
    parent != null &&
    "arguments" in parent &&
    parent.arguments[0] === node
  );
}

function isTakenApart(subject: Subject, node: Node): boolean {
  const { parent } = node;
  if (parent?.type === "MemberExpression") return parent.object === node && !parent.optional;
  const isPattern =
    parent?.type === "VariableDeclarator" && parent.init === node && parent.id.type === "ObjectPattern";
  return isPattern || (isIterated(subject, node) && parent?.type !== "NewExpression");
}

/** Whether the script shows, at this use of a variable, that it knows it to hold a promise. */
function treatsAsPromise(reference: Node): boolean {
  const { parent } = outermost(reference);
  if (parent?.type !== "MemberExpression") return parent?.type === "AwaitExpression";
  return ["then", "catch", "finally"].includes(keyName(parent.property, parent.computed) ?? "");
}

function isTested(node: Node): boolean {
  const { parent } = node;
  if (parent?.type === "UnaryExpression") return parent.operator === "!";
  if (parent?.type === "LogicalExpression") return parent.left === node || isTested(outermost(parent));
  return isCondition(node) || isPredicateResult(node);
}

/** Whether `node` is an argument of a method of a string, or of `slice` or `at` of an array. */
function isTextOrIndex({ file }: Subject, node: Node): boolean {
  const { parent } = node;
  if (parent?.type !== "CallExpression" || parent.callee.type !== "MemberExpression") return false;
  const { object, property, computed } = parent.callee;
  const takesIndex = ["slice", "at"].includes(keyName(property, computed) ?? "");
  const owners = file.cells.get(object)?.values ?? [];
  return (
    owners.length > 0 && owners.every(({ kind }) => kind === "string" || (kind === "array" && takesIndex))
  );
}

/** Whether a promise here can only be a forgotten `await`. */
function needsValue(subject: Subject, node: Node, isAlwaysThere: boolean): boolean {
  const { parent } = node;
  const inner = unwrap(node);
  const binding = subject.file.unit.names.of(inner);
  const isKnownPromise = (): boolean => binding?.references.some(treatsAsPromise) === true;
  if (isTested(node)) {
    // A variable that holds a promise or nothing is tested to see whether work has begun.
    const isFixed = binding?.kind === "const" || (binding?.kind === "let" && binding.writes.length === 0);
    return isAlwaysThere && (inner.type === "CallExpression" || (isFixed && !isKnownPromise()));
  }
  switch (parent?.type) {
    case "TemplateLiteral":
      return parent.parent?.type !== "TaggedTemplateExpression";
    case "BinaryExpression": {
      const other = unwrap(parent.left === node ? parent.right : parent.left);
      const others = subject.file.cells.get(other)?.values.filter((value) => !isNullish(value)) ?? [];
      const isData =
        others.length > 0 && others.every((value) => isPrimitive(value) || value.kind === "data");
      return (
        !IDENTITY_OPERATORS.has(parent.operator) ||
        (isData && parent.operator.includes("=") && (isAlwaysThere || !isKnownPromise()))
      );
    }
    case "UnaryExpression":
      return parent.operator === "-" || parent.operator === "+";
    case "AssignmentExpression":
      return parent.right === node && /^[-+*/%]=/.test(parent.operator);
    case "MemberExpression":
      return parent.computed && keyName(parent.property, true) === undefined;
    case "SpreadElement":
    case "ForInStatement":
    case "SwitchStatement":
      return true;
    default:
      return (
        isIterated(subject, node) ||
        isTextOrIndex(subject, node) ||
        VALUE_TAKERS.test(builtInTaking(subject, node))
      );
  }
}

/** Finds values that cannot do what the code around them needs: promises above all. */
export function checkUses(subject: Subject): void {
  const { file, findings } = subject;
  for (const [inner, cell] of file.cells) {
    if (inner !== unwrap(inner) || inner.type === "Property" || findings.isFull) continue;
    const node = outermost(inner);
    const values = cell.values.filter((value) => !isNullish(value));
    const [first] = values;
    if (first === undefined) {
      if (isTakenApart(subject, node)) checkVoid(subject, node, cell.values);
    } else if (values.every(({ kind }) => kind === "promise")) {
      if (needsValue(subject, node, values.length === cell.values.length)) {
        findings.add(
          file,
          node,
          `${textOf(file, node)} is a promise, and is used as if it were its value. Put \`await\` before it.`,
        );
      }
    } else if (first.kind === "function" && isFunction(inner) && inner.async && isPredicate(inner)) {
      const fix = "Await the answers first, with `Promise.all(items.map(…))`, and then test them.";
      findings.add(file, node, `An async callback returns a promise, which always counts as true. ${fix}`);
    } else if (values.every(({ kind }) => kind === "array") && isJoinedOrPrinted(subject, node)) {
      checkListOfPromises(subject, node, values);
    } else if (isIterated(subject, node)) checkIterable(subject, node, values);
    else if (isOperand(node) && values.every(({ kind }) => kind === "function") && !isJoined(node))
      findings.add(file, node, `${textOf(file, node)} is a function, not a number. Call it.`);
    else if (first.kind === "object") checkObjectAsPrimitive(subject, node, values);
    else if (node.parent?.type === "BinaryExpression") checkComparison(subject, node.parent, node, values);
  }
  for (const node of file.unit.source.nodes) {
    if (node.type !== "CallExpression") continue;
    checkCallee(subject, node);
    checkCallback(subject, node);
  }
}

function isJoinedOrPrinted(subject: Subject, node: Node): boolean {
  const { parent } = node;
  if (parent?.type === "MemberExpression")
    return parent.object === node && keyName(parent.property, parent.computed) === "join";
  return (
    parent?.type === "TemplateLiteral" ||
    /^(?:JSON\.stringify|std\.csv\.stringify)$/.test(builtInTaking(subject, node))
  );
}

function checkListOfPromises({ flow, file, findings }: Subject, node: Node, lists: readonly Value[]): void {
  const items = lists.flatMap((list) => (list.kind === "array" ? valuesAt(flow.heap, list, undefined) : []));
  if (items.length === 0 || !items.every(({ kind }) => kind === "promise")) return;
  findings.add(
    file,
    node,
    `${textOf(file, node)} is a list of promises. Use \`await Promise.all(…)\` to get their values.`,
  );
}

function checkIterable({ flow, file, findings }: Subject, node: Node, values: readonly Value[]): void {
  const [first] = values;
  const isAwaited = node.parent?.type === "ForOfStatement" && node.parent.await;
  if (!isAwaited && values.every((value) => value.kind === "iterator" && value.isAsync)) {
    const fix = "Use `for await (… of …)`, or `await Array.fromAsync(…)`.";
    findings.add(file, node, `${textOf(file, node)} comes from an async generator. ${fix}`);
  }
  const isPlain = (value: Value): boolean =>
    value.kind === "number" ||
    value.kind === "boolean" ||
    (value.kind === "object" &&
      value.rest.values.every(({ kind }) => kind !== "function" && kind !== "unknown"));
  if (first === undefined || !values.every(isPlain) || file.guards.isGeneric(node)) return;
  const keys = first.kind === "object" ? knownKeys(first) : [];
  const list = keys.find(
    (key) => first.kind === "object" && valuesAt(flow.heap, first, key).some(({ kind }) => kind === "array"),
  );
  const fix =
    list === undefined
      ? first.kind === "object"
        ? " Use `Object.entries` or `Object.values`."
        : ""
      : ` Did you mean its field \`${list}\`?`;
  findings.add(file, node, `${textOf(file, node)} is ${kindOf(first)}, not a list.${fix}`);
}

function checkComparison(
  { file, findings }: Subject,
  comparison: NodeOf<"BinaryExpression">,
  node: Node,
  values: readonly Value[],
): void {
  const other = unwrap(comparison.left === node ? comparison.right : comparison.left);
  if (!/^[!=]==?$/.test(comparison.operator) || other.type !== "Literal" || typeof other.value !== "string")
    return;
  if (!values.every((value) => isPrimitive(value) && value.kind === "string" && value.among !== undefined))
    return;
  const allowed = [
    ...new Set(values.flatMap((value) => (isPrimitive(value) ? (value.among ?? []) : [])).map(String)),
  ];
  if (allowed.includes(other.value)) return;
  const options = listed(allowed.map((each) => JSON.stringify(each)));
  const message = `${textOf(file, node)} is never ${textOf(file, other)}.${suggestion(other.value, allowed)} It is one of: ${options}.`;
  findings.add(file, other, message, "warning");
}

function checkCallee(
  { flow, file, findings, pool }: Subject,
  { callee, optional }: NodeOf<"CallExpression">,
): void {
  const inner = unwrap(callee);
  if (optional || file.guards.elsewhere(inner) !== undefined || file.guards.isGeneric(inner)) return;
  let values = file.cells.get(inner)?.values ?? [];
  if (inner.type === "MemberExpression") {
    const name = keyName(inner.property, inner.computed);
    const owners = file.cells.get(inner.object)?.values.filter((value) => !isNullish(value)) ?? [];
    values = owners.flatMap((owner): readonly Value[] => {
      if (name === "length" && (owner.kind === "array" || owner.kind === "string"))
        return [{ kind: "number" }];
      if (name === "size" && (owner.kind === "map" || owner.kind === "set")) return [{ kind: "number" }];
      if (owner.kind === "tools" && name !== undefined && pool.server(name) !== undefined)
        return [{ kind: "server" }];
      return owner.kind === "object" && name !== undefined
        ? valuesAt(flow.heap, owner, name)
        : [{ kind: "unknown" }];
    });
  }
  const present = values.filter((value) => !isNullish(value));
  const [first] = present;
  if (first === undefined || !present.every(({ kind }) => UNCALLABLE.has(kind))) return;
  const isPool = first.kind === "server" || first.kind === "tools";
  const runsOn = /^[ \t\r]*\n/.test(file.unit.source.text.slice(callee.end, callee.end + 80));
  const cause = runsOn
    ? "The next line starts with `(`, so this one needs a semicolon."
    : `It is ${kindOf(first)}.`;
  const fix = isPool ? "A call is `tools.server.tool(args)`." : cause;
  findings.add(file, callee, `${textOf(file, callee)} is not a function. ${fix}`);
}
