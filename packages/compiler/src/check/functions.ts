import { isPrimitive, type Value } from "../flow/values.js";
import { isFunction, keyName, type Node, type NodeOf, outermost, unwrap } from "../syntax/tree.js";
import { textOf } from "./findings.js";
import type { Subject } from "./subject.js";

type CallNode = NodeOf<"CallExpression">;

function methodOf({ callee }: CallNode): string | undefined {
  return callee.type === "MemberExpression" ? keyName(callee.property, callee.computed) : undefined;
}

/** Finds callbacks of `map`, `sort` and `reduce` that cannot do what they are written to do. */
export function checkCallback({ file, findings }: Subject, call: CallNode): void {
  const callback = call.arguments[0] && unwrap(call.arguments[0]);
  if (callback === undefined || !isFunction(callback)) return;
  const method = methodOf(call);
  if (callback.async && (method === "sort" || method === "toSorted"))
    findings.add(
      file,
      callback,
      "An async callback returns a promise, which sorts nothing. Await the values first, and then sort by them.",
    );
  const [only, other] = callback.body?.type === "BlockStatement" ? callback.body.body : [];
  const isLabel = only?.type === "LabeledStatement" && only.body.type === "ExpressionStatement";
  if (method === "map" && isLabel && other === undefined && !callback.async)
    findings.add(
      file,
      only,
      "These braces are a block, so the callback returns nothing. For an object, write `=> ({ … })`.",
    );
  const sum =
    method === "reduce" && callback.async
      ? callback.params[0] && file.unit.names.of(callback.params[0])
      : undefined;
  if (sum === undefined || sum.writes.length > 0 || file.guards.examined.has(sum)) return;
  const use = sum.references.find((reference) => {
    const { parent } = outermost(reference);
    if (parent?.type !== "MemberExpression")
      return (
        parent?.type === "SpreadElement" ||
        (parent?.type === "BinaryExpression" && !parent.operator.includes("="))
      );
    return !["then", "catch", "finally"].includes(keyName(parent.property, parent.computed) ?? "");
  });
  if (use === undefined) return;
  const message = `From the second item on, \`${sum.name}\` is the promise that this async callback returned. Await it, or use a \`for…of\` loop.`;
  findings.add(file, use, message);
}

/** Reports a value that is relied on, though it comes from `forEach` or a function that has no `return`. */
export function checkVoid({ file, findings }: Subject, node: Node, values: readonly Value[]): void {
  const source = values.filter(isPrimitive).find(({ voidOf }) => voidOf !== undefined)?.voidOf;
  if (source === undefined || file.guards.elsewhere(node) !== undefined) return;
  const place = file.cells.has(source) ? ` on line ${file.unit.source.positionOf(source.start).line}` : "";
  const cause = isFunction(source)
    ? `the function${place} that gives it has no \`return\`.`
    : "`forEach` returns nothing. Use `map`.";
  findings.add(file, node, `${textOf(file, node)} is undefined: ${cause}`);
}
