import type { ToolName } from "@typecall/core";
import type { Program } from "../syntax/program.js";
import { keyName, type Node, outermost } from "../syntax/tree.js";
import { MEMBERS } from "./members.js";

/** The member that is read from `node`, if the text names it and it is none that every object has. */
function memberOf(node: Node): { readonly node: Node; readonly name: string } | undefined {
  const owner = outermost(node);
  const { parent } = owner;
  if (parent?.type !== "MemberExpression" || parent.object !== owner) return undefined;
  const name = keyName(parent.property, parent.computed);
  return name === undefined || MEMBERS.get("object")?.has(name) ? undefined : { node: parent, name };
}

function isCalled(node: Node): boolean {
  const callee = outermost(node);
  return callee.parent?.type === "CallExpression" && callee.parent.callee === callee;
}

/**
 * The mentions of a script that reaches `tools` only as `tools.server.name(…)`, or nothing for any other.
 * Most scripts do, and following their values to learn the same takes as long as parsing them.
 */
export function directMentions({ units, ending }: Program): ToolName[] | undefined {
  const [unit] = units;
  if (unit === undefined || ending === undefined || ending.entry !== undefined) return undefined;
  const { free } = unit.names;
  if (free.has("eval") || free.has("globalThis")) return undefined;
  // The parser objects to `with`.
  if (unit.source.isDoubtful) return undefined;
  const mentions = new Map<string, ToolName>();
  for (const reference of free.get("tools")?.references ?? []) {
    const server = memberOf(reference);
    const tool = server && memberOf(server.node);
    if (server === undefined || tool === undefined) return undefined;
    const form = memberOf(tool.node);
    if (!isCalled(form?.name === "raw" ? form.node : tool.node)) return undefined;
    mentions.set(`${server.name.length} ${server.name}${tool.name}`, {
      server: server.name,
      name: tool.name,
    });
  }
  return [...mentions.values()];
}
