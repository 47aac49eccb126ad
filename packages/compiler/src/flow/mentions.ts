import type { ToolName } from "@typecall/core";
import type { Program } from "../syntax/program.js";
import { keyName, type Node, outermost } from "../syntax/tree.js";
import { type Flow, INPUT } from "./flow.js";
import { isToolPath, originOf, type ToolPath } from "./values.js";

/** Whether the analysis sees everything that is done here with `tools` or a server. */
function isFollowed(node: Node): boolean {
  const { parent } = outermost(node);
  if (node.type === "Property") return true;
  return parent?.type === "MemberExpression" || parent?.type === "VariableDeclarator";
}

/** The keys under `tools` that a program uses. A key is left out where only the run can tell it. */
export function mentionsOf(flow: Flow): Partial<ToolName>[] {
  const paths = new Set<ToolPath>([...flow.toolCalls.values()].flatMap((called) => [...called]));
  for (const path of flow.heap.lostTools) paths.add(path);
  const servers = new Set<ToolPath>();
  for (const { cells } of flow.files) {
    for (const [node, { values }] of cells) {
      for (const value of values) {
        if (!isToolPath(value)) continue;
        if (value.kind === "tool" || !isFollowed(node)) paths.add(value);
        else if (value.kind === "server") servers.add(value);
      }
    }
  }
  const named = new Set(Array.from(paths, ({ server }) => server));
  for (const path of servers) if (!named.has(path.server)) paths.add(path);
  if (flow.isOpaque) paths.add({ kind: "tools" });
  const mentions = Array.from(paths, ({ server, name }) => ({
    ...(server !== undefined && { server }),
    ...(name !== undefined && { name }),
  }));
  return [...new Map(mentions.map((mention) => [JSON.stringify(mention), mention])).values()];
}

/** The tools whose results a line of the entry file reads. */
export function resultsReadAt({ files }: Flow, line: number): ToolName[] {
  const known: ToolName[] = [];
  const file = files.at(-1);
  file?.cells.forEach(({ values }, node) => {
    const at = node.type === "MemberExpression" ? node.property : node;
    if (file.unit.source.positionOf(at.start).line !== line || isOnlyStored(node)) return;
    for (const value of values) {
      const tool = originOf(value)?.tool;
      if (tool === undefined || tool === INPUT) continue;
      if (!known.some(({ server, name }) => server === tool.server && name === tool.name)) known.push(tool);
    }
  });
  return known;
}

/** An `await` that puts a result in a variable does not read it. */
function isOnlyStored(node: Node): boolean {
  const { parent } = outermost(node);
  return (
    node.type === "AwaitExpression" &&
    parent?.type === "VariableDeclarator" &&
    parent.id.type === "Identifier"
  );
}

/** Whether a program can catch a failed call. */
export function handlesErrors({ units }: Program): boolean {
  const catches = (node: Node): boolean => {
    if (node.type === "CatchClause") return true;
    if (node.type !== "CallExpression" || node.callee.type !== "MemberExpression") return false;
    const name = keyName(node.callee.property, node.callee.computed);
    return (
      name === "catch" ||
      name === "allSettled" ||
      name === "any" ||
      (name === "then" && node.arguments.length > 1)
    );
  };
  return units.some(({ source }) => source.nodes.some(catches));
}
