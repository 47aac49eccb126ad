import { accessor, nameTable, type Tool, toolSignature, toolTable } from "@typecall/core";
import { remember } from "../flow/heap.js";
import { declareTools } from "../typescript/declarations.js";

const MARK = /^typecall-tool-(\d+)$/;

/** A pool of tools, declared for TypeScript in such a way that a symbol can be traced back to its tool. */
export class DeclaredTools {
  readonly #tools: readonly Tool[];
  readonly #byServer = new Map<string, Tool[]>();
  readonly #serverKeys: ReadonlyMap<string, string>;

  constructor(tools: readonly Tool[]) {
    this.#tools = tools;
    tools.forEach((tool, index) => {
      const outputSchema = tool.outputSchema ?? tool.observedSchema;
      // The description becomes the symbol's doc comment, which is all that TypeScript gives back of it.
      const marked = {
        ...tool,
        description: `typecall-tool-${index}`,
        ...(outputSchema && { outputSchema }),
      };
      remember(this.#byServer, tool.server, () => []).push(marked);
    });
    this.#serverKeys = nameTable(this.#byServer.keys());
  }

  /** Declares every server, but the tools of only those that `source` mentions, so a large pool costs little. */
  declarationsFor(source: string): string {
    const keys = [...this.#serverKeys];
    const named = new Set(keys.filter(([key]) => source.includes(key)).map(([, server]) => server));
    const others = keys
      .filter(([, server]) => !named.has(server))
      .map(([key]) => `${JSON.stringify(key)}: {};`);
    const tools = [...named].flatMap((server) => this.#byServer.get(server) ?? []);
    const scope = { servers: [...this.#byServer.keys()], tools: this.#byServer };
    return `${declareTools(tools, scope, true)}interface TypecallTools {\n${others.join("\n")}\n}\n`;
  }

  /** The signature of the tool whose symbol has this doc comment, if it is a tool's. */
  signatureOf(doc: string, docs: "none" | "full"): string | undefined {
    const tool = this.#tools[Number(MARK.exec(doc)?.[1])];
    if (tool === undefined) return undefined;
    const siblings = toolTable(this.#byServer.get(tool.server) ?? []);
    const path = `tools${accessor(tool.server, this.#serverKeys)}${accessor(tool.name, siblings)}`;
    return toolSignature(tool, { path, docs });
  }
}
