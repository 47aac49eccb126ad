import {
  accessor,
  nameTable,
  type Tool,
  type ToolName,
  type ToolScope,
  toolSignature,
  toolTable,
} from "@typecall/core";
import type { ToolLookup } from "../flow/values.js";

/** The servers and tools of one check, by the keys that a script writes. */
export class Pool implements ToolLookup {
  readonly scope: ToolScope;
  #keys: ReadonlyMap<string, string> | undefined;

  constructor(scope: ToolScope) {
    this.scope = scope;
  }

  /** The exact name of the server that `key` stands for. */
  server(key: string): string | undefined {
    return this.scope.tools.has(key) ? key : this.#serverKeys().get(key);
  }

  /** A server's tools, unless the list was not fetched. */
  toolsOf(key: string): readonly Tool[] | undefined {
    const server = this.server(key);
    return server === undefined ? undefined : this.scope.tools.get(server);
  }

  find(server: string, name: string): Tool | undefined {
    const tools = this.toolsOf(server);
    return tools === undefined ? undefined : toolTable(tools).get(name);
  }

  /** How a script reaches a server or a tool, given its exact name. */
  path({ server, name }: Pick<ToolName, "server"> & Partial<ToolName>): string {
    const tail = name === undefined ? "" : accessor(name, toolTable(this.toolsOf(server) ?? []));
    return `tools${accessor(server, this.#serverKeys())}${tail}`;
  }

  signature(tool: Tool): string {
    return toolSignature(tool, { path: this.path(tool) });
  }

  #serverKeys(): ReadonlyMap<string, string> {
    this.#keys ??= nameTable(this.scope.servers);
    return this.#keys;
  }
}
