import { NODE_GLOBALS, WIDER_ON_NODE } from "../globals.js";
import type { Unit } from "./program.js";
import { keyName, type Node, outermost, unwrap } from "./tree.js";

const MAX_FOLLOWED_VARIABLES = 8;

/** An `import` statement, an `import()` or a `require()`. */
export interface Load {
  readonly node: Node;
  /** Missing when only the run can tell. */
  readonly specifier: string | undefined;
}

/** The export that an import specifier takes; `*` is the whole module. */
export function importedName(specifier: Node): string {
  if (specifier.type === "ImportSpecifier") return keyName(specifier.imported, false) ?? "";
  return specifier.type === "ImportDefaultSpecifier" ? "default" : "*";
}

/** The load that `node` is, if it is one. */
export function loadAt(node: Node, { names }: Unit): Load | undefined {
  if (node.type === "ImportDeclaration" || node.type === "ImportExpression")
    return { node, specifier: keyName(node.source, true) };
  const callee = node.type === "CallExpression" ? names.of(node.callee) : undefined;
  if (node.type !== "CallExpression" || callee?.name !== "require" || callee.kind !== "free")
    return undefined;
  return { node, specifier: node.arguments[0] && keyName(node.arguments[0], true) };
}

/** Every load in a script. */
export function loadsOf(unit: Unit): Load[] {
  return unit.source.nodes.flatMap((node) => loadAt(node, unit) ?? []);
}

/** Whether the script takes nothing from the module. */
export function isLoadedForEffect({ node }: Load): boolean {
  if (node.type === "ImportDeclaration") return node.specifiers.length === 0;
  const { parent } = outermost(node);
  return (
    (parent?.type === "AwaitExpression" ? outermost(parent).parent : parent)?.type === "ExpressionStatement"
  );
}

/** Whether a value comes from a module or from one of Node's globals, by way of members, calls and constants. */
export function isForeign(expression: Node, unit: Unit, followed = 0): boolean {
  const node = unwrap(expression);
  if (loadAt(node, unit) !== undefined) return true;
  switch (node.type) {
    case "MemberExpression":
      return isForeign(node.object, unit, followed);
    case "CallExpression":
    case "NewExpression":
      return isForeign(node.callee, unit, followed);
    case "AwaitExpression":
      return isForeign(node.argument, unit, followed);
    case "Property":
    case "ObjectPattern":
      return node.parent != null && isForeign(node.parent, unit, followed);
    case "VariableDeclarator":
      return (
        node.init !== null && followed < MAX_FOLLOWED_VARIABLES && isForeign(node.init, unit, followed + 1)
      );
    default: {
      const { name = "", kind, declaration } = unit.names.of(node) ?? {};
      if (kind === "free") return NODE_GLOBALS.has(name) || WIDER_ON_NODE.has(name);
      return (
        kind === "import" ||
        (kind === "const" && declaration !== undefined && isForeign(declaration, unit, followed))
      );
    }
  }
}
