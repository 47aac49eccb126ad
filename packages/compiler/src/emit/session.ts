import { declarationIn } from "../syntax/ending.js";
import type { Unit } from "../syntax/program.js";
import { isTypeOnly, type Node, type NodeOf, targetsOf } from "../syntax/tree.js";
import { type Edits, quote } from "./edits.js";

/** Creates a session's variable, unless an earlier script has. The Node executor looks for this form. */
export function declareGlobal(name: string): string {
  return `if(!(${quote(name)} in globalThis))globalThis.${name}=void 0;`;
}

/**
 * Turns top-level declarations into assignments to the global object, and gives the code that must run
 * first: it creates the variables and hoists the functions.
 */
export function hoistToGlobal({ source, names }: Unit, edits: Edits): string {
  const isTopLevel = (id: Node): boolean => names.of(id)?.isTopLevel === true;
  const variables = [...names.topLevel.values()].filter(
    ({ isTopLevel, kind }) => isTopLevel && kind !== "import",
  );
  let prologue = variables.map(({ name }) => declareGlobal(name)).join("");
  for (const node of source.nodes) {
    if (node.type !== "VariableDeclaration" || isTypeOnly(node) || node.kind.endsWith("using")) continue;
    if (node.declarations.some(({ id }) => targetsOf(id).some(isTopLevel))) assignInstead(node, edits);
  }
  for (const node of source.body.map(declarationIn)) {
    if (isTypeOnly(node)) continue;
    if (node.type === "FunctionDeclaration" && node.id) {
      // Under another name it is still hoisted, and uses of its own name see a later redeclaration.
      const { name } = node.id;
      edits.replace(node.id, `__fn_${name}`);
      prologue += `${name}=__fn_${name};({}).constructor.defineProperty(${name},"name",{value:${quote(name)}});`;
    } else if (node.type === "ClassDeclaration" && node.id) {
      edits.open(node.start, `;${node.id.name}=`);
      edits.close(node.end, ";");
    }
  }
  return prologue;
}

function assignInstead(node: NodeOf<"VariableDeclaration">, edits: Edits): void {
  const { parent, declarations } = node;
  const keyword = { start: node.start, end: node.start + node.kind.length };
  if ((parent?.type === "ForInStatement" || parent?.type === "ForOfStatement") && parent.left === node) {
    edits.replace(keyword, "");
    return;
  }
  // Starting with a keyword keeps the statement apart from one before it that has no semicolon.
  edits.replace(keyword, "void(");
  for (const { init, end } of declarations)
    if (init === null && node.kind !== "var") edits.close(end, "=void 0");
  const end = declarations.at(-1)?.end ?? node.end;
  const isLoopHead = parent?.type === "ForStatement" && parent.init === node;
  edits.close(end, end === node.end && !isLoopHead ? ");" : ")");
}
