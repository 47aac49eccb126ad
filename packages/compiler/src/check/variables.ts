import { isBuiltin } from "node:module";
import { nearestName } from "@typecall/core";
import { roleOf } from "../flow/guards.js";
import { adviceOnModule, GLOBALS, NODE_GLOBALS, substituteFor } from "../globals.js";
import type { Binding, Identifier } from "../syntax/names.js";
import { keyName, type Node, outermost, ownerOf } from "../syntax/tree.js";
import { suggestion } from "./findings.js";
import type { Subject } from "./subject.js";

/** Finds names that do not exist, assignments to constants, and uses before a declaration. */
export function checkVariables(subject: Subject, entry: Node | undefined): void {
  const { flow, file, findings } = subject;
  for (const binding of file.unit.names.all) {
    if (findings.isFull) return;
    const { name, kind, writes } = binding;
    const isInheritedConstant = kind === "free" && flow.inherited?.variables.get(name)?.isConstant === true;
    const [write] = writes;
    if (write !== undefined && (kind === "const" || kind === "import" || isInheritedConstant)) {
      const again = isInheritedConstant ? " again" : "";
      findings.add(
        file,
        write,
        `\`${name}\` is a constant and cannot be assigned. Declare it${again} with \`let\`.`,
      );
    }
    if (kind === "free") checkFree(subject, binding, entry);
    else if (kind === "const" || kind === "let" || kind === "class") checkOrder(subject, binding);
  }
  for (const node of file.unit.source.nodes) {
    if (node.type !== "ImportExpression" || flow.isOnNode) continue;
    findings.add(
      file,
      node,
      adviceOnModule(keyName(node.source, true) ?? "A module").replace(/^"A module"/, "A module"),
    );
  }
}

/** Whether sloppy mode creates a global here. `n += 1` and `n++` read it first. */
function creates(node: Identifier): boolean {
  const { parent } = outermost(node);
  return (
    parent?.type !== "UpdateExpression" &&
    (parent?.type !== "AssignmentExpression" || parent.operator === "=")
  );
}

function checkFree(subject: Subject, { name, references, writes }: Binding, entry: Node | undefined): void {
  const { flow, file, findings } = subject;
  const isKnown = GLOBALS.has(name) || flow.addedGlobals.has(name) || flow.inherited?.variables.has(name);
  if (isKnown || flow.hasOpenNames || name === "arguments" || writes.some(creates)) return;
  if (flow.isOnNode && NODE_GLOBALS.has(name)) return;
  const isTypeofOperand = (node: Node): boolean =>
    outermost(node).parent?.type === "UnaryExpression" && roleOf(node) === "probed";
  if (
    references.some(isTypeofOperand) ||
    (file.guards.testedNames.has(name) && file.unit.names.free.has("globalThis"))
  )
    return;
  const uses = references.filter(({ start }) => name !== "module" || start !== entry?.start);
  // In a session, a later script may declare what a function needs before it is called.
  const isDeferred = (node: Node | undefined): boolean =>
    node !== undefined && (flow.uncalled.has(node) || node.type === "ClassBody" || isDeferred(ownerOf(node)));
  const urgent = uses.find(
    (node) => flow.inherited === undefined || substituteFor(name) || !isDeferred(ownerOf(node)),
  );
  const node = urgent ?? uses[0];
  if (node !== undefined) findings.add(file, node, describeFree(subject, node), urgent ? "error" : "warning");
}

function describeFree({ flow, file, pool }: Subject, node: Identifier): string {
  const { name, parent } = node;
  const required = name === "require" && parent?.type === "CallExpression" ? parent.arguments[0] : undefined;
  const specifier = required === undefined ? undefined : keyName(required, true);
  if (specifier !== undefined) return `There is no \`require\`: ${adviceOnModule(specifier)}`;
  const start = `\`${name}\` is not defined.`;
  const declared = file.unit.names.all.filter(({ kind }) => kind !== "free").map((binding) => binding.name);
  const server = pool.server(name);
  if (declared.includes(name))
    return `${start} It is declared in another block or function; declare it outside both.`;
  if (server !== undefined) return `${start} Did you mean \`${pool.path({ server })}\`?`;
  if (flow.isOnNode && isBuiltin(name)) return `${start} Import it: \`import ${name} from "node:${name}"\`.`;
  if (flow.isOnNode && /^(?:axios|(?:read|write)File(?:Sync)?|exec(?:Sync)?|spawn)$/.test(name))
    return `${start} Import it from its module, or declare it first.`;
  const substitute = substituteFor(name);
  if (substitute !== undefined) return `${start} ${substitute}`;
  const unreached = flow.inherited?.unreached.flatMap(({ names }) => names) ?? [];
  const variables = [...declared, ...(flow.inherited?.variables.keys() ?? []), ...unreached];
  const globals = [...GLOBALS, ...(flow.isOnNode ? NODE_GLOBALS : [])].filter(
    (each) => Math.abs(each.length - name.length) <= 2,
  );
  const nearest = suggestion(name, nearestName(name, variables) === undefined ? globals : variables);
  const isCalled = parent?.type === "CallExpression" && parent.callee === node;
  return (
    start +
    (nearest ||
      (isCalled ? " Declare it, or call a tool as `tools.server.tool(args)`." : " Declare it first."))
  );
}

function checkOrder(
  { flow, file, findings }: Subject,
  { name, declaration, references, isTopLevel }: Binding,
): void {
  if (declaration === undefined || (isTopLevel && flow.inherited !== undefined)) return;
  // A later part of one pattern may use an earlier part.
  const isEarly = (node: Node): boolean =>
    node.start < declaration.start ||
    (declaration.type === "VariableDeclarator" &&
      node.start >= declaration.id.end &&
      node.end <= declaration.end);
  const early = references.find(
    (node) =>
      isEarly(node) && node.parent?.type !== "ExportSpecifier" && ownerOf(node) === ownerOf(declaration),
  );
  if (early === undefined) return;
  const { line } = file.unit.source.positionOf(declaration.start);
  const fix =
    early.start < declaration.start ? "Move the declaration up." : "Give the new variable another name.";
  findings.add(file, early, `\`${name}\` is used before its declaration on line ${line} has run. ${fix}`);
}
