import { isOperand, isOrdered } from "../flow/guards.js";
import type { Value } from "../flow/values.js";
import { dottedName, type Node } from "../syntax/tree.js";
import { listed, textOf } from "./findings.js";
import { knownKeys, resultBehind, valuesAt } from "./keys.js";
import type { Subject } from "./subject.js";

/** Whether `node` is a side of `+` or `+=`, which may join texts. */
export function isJoined({ parent }: Node): boolean {
  return parent != null && "operator" in parent && parent.operator.startsWith("+");
}

/** Finds a tool's result, or an object in one, that is used where one of its fields was meant. */
export function checkObjectAsPrimitive(
  { flow, file, findings }: Subject,
  node: Node,
  values: readonly Value[],
): void {
  const { parent } = node;

  const isPrinted = parent?.type === "TemplateLiteral" && parent.parent?.type !== "TaggedTemplateExpression";
  const isParsed =
    parent?.type === "CallExpression" &&
    parent.arguments[0] === node &&
    dottedName(parent.callee) === "std.csv.parse";
  if (!isPrinted && !isParsed && !isOperand(node) && !isOrdered(node)) return;
  const isPlainResult = (value: Value): boolean =>
    value.kind === "object" &&
    resultBehind(value)?.isObserved === false &&
    !value.assigned.has("toString") &&
    !value.own.has("toString") &&
    !value.assigned.has("valueOf") &&
    !value.own.has("valueOf");
  const [first] = values;

  if (first?.kind !== "object" || !values.every(isPlainResult)) return;
  if (file.guards.isGeneric(node)) return;
  const fields = knownKeys(first).filter((key) =>
    valuesAt(flow.heap, first, key).some(({ kind }) => kind === "number" || kind === "string"),
  );
  const choice = fields.length > 0 ? `one of its fields (${listed(fields)})` : "one of its fields";
  const start = `${textOf(file, node)} is an object`;
  // Such a text is legible enough for a log, so the script may still do its work.
  if (isPrinted || isJoined(node)) {
    const message = `${start}, and becomes "[object Object]" here. Use ${choice}, or \`JSON.stringify\`.`;
    findings.add(file, node, message, "warning");
  } else findings.add(file, node, `${start}, not a ${isParsed ? "text" : "number"}. Use ${choice}.`);
}
