import { nearestName } from "@typecall/core";
import type { Read } from "../flow/flow.js";
import { MEMBERS } from "../flow/members.js";
import type { ToolPath } from "../flow/values.js";
import { listed } from "./findings.js";
import type { Pool } from "./pool.js";
import type { Subject } from "./subject.js";

const FUNCTION_MEMBERS = new Set(["raw", "call", "apply", "bind", "name", "length"]);

function wordsOf(name: string): string[] {
  return name.split(/[\W_]+|(?=[A-Z][a-z])/).map((word) => word.toLowerCase().replace(/s$/, ""));
}

function describeServer(pool: Pool, key: string): string {
  const start = `There is no server \`${key}\`.`;
  const { servers, tools } = pool.scope;
  const tool = [...tools.values()].flat().find(({ name }) => name === key);
  const server = nearestName(key, servers);
  if (tool !== undefined) return `${start} Did you mean this tool? ${pool.signature(tool)}`;
  if (servers.length === 0) return `${start} No servers are connected.`;
  const nearest = server === undefined ? "" : ` Did you mean \`${pool.path({ server })}\`?`;
  return `${start}${nearest} A call is \`tools.server.tool(args)\`, and the servers are: ${listed(servers)}.`;
}

/** The message for a tool that its server lacks, or nothing if it has it or its list is unknown. */
export function describeMissingTool(pool: Pool, server: string, key: string): string | undefined {
  const tools = pool.toolsOf(server);
  if (tools === undefined || pool.find(server, key) !== undefined) return undefined;
  const names = tools.map(({ name }) => name);
  const nearest = pool.find(server, nearestName(key, names) ?? "");
  const elsewhere = [...pool.scope.tools.values()].flat().find(({ name }) => name === key);
  const start = `\`${pool.path({ server: pool.server(server) ?? server })}\` has no tool \`${key}\`.`;
  const meant = elsewhere ?? nearest;
  if (meant !== undefined) return `${start} Did you mean \`${meant.name}\`? ${pool.signature(meant)}`;
  // A long list is cut, so the names that share a word with the wrong one come first.
  const wanted = wordsOf(key);
  const shared = (name: string): number => wordsOf(name).filter((word) => wanted.includes(word)).length;
  return `${start} Its tools are: ${listed(names.toSorted((a, b) => shared(b) - shared(a))) || "none"}. Use \`search\` for their signatures.`;
}

/** The message for a read of `tools`, a server or a tool that gives nothing. */
export function describeToolRead(
  { pool, flow }: Subject,
  owner: ToolPath,
  { name }: Read,
): string | undefined {
  if (MEMBERS.get("object")?.has(name) || flow.heap.untraced(name).values.length > 0) return undefined;
  if (owner.kind === "tools") return pool.server(name) === undefined ? describeServer(pool, name) : undefined;
  if (owner.server === undefined) return undefined;
  if (owner.kind === "server") return describeMissingTool(pool, owner.server, name);
  const tool = pool.find(owner.server, owner.name ?? "");
  if (tool === undefined || FUNCTION_MEMBERS.has(name)) return undefined;
  return `\`${pool.path(tool)}\` is a function and has no \`${name}\`. Call it and await the result: ${pool.signature(tool)}`;
}
