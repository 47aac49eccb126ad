import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";

/** @import { BenchTool } from "../harness/types.mjs" */

const corpus = process.env.TYPECALL_CORPUS;
const TOOLS_PER_SERVER = 15;

/** Where the tools of `pool` come from. */
export const POOL_NOTE = corpus
  ? "The tools are those of real MCP servers, from TYPECALL_CORPUS."
  : "The tools are generated, since TYPECALL_CORPUS is not set.";

/** @type {(folder: string) => Omit<BenchTool, "handler">[]} */
function readTools(folder) {
  return readdirSync(folder)
    .sort()
    .flatMap((file) => {
      /** @type {{ tools: Omit<BenchTool, "server" | "handler">[] }} */
      const { tools } = JSON.parse(readFileSync(join(folder, file), "utf8"));
      // A few servers list a name twice.
      return tools.map((tool, place) => ({
        ...tool,
        server: basename(file, ".json"),
        name:
          tools.findIndex(({ name }) => name === tool.name) === place ? tool.name : `${tool.name}_${place}`,
      }));
    });
}

/** @type {(count: number) => Omit<BenchTool, "handler">[]} */
function generateTools(count) {
  return Array.from({ length: count }, (_, n) => ({
    server: `service-${Math.floor(n / TOOLS_PER_SERVER)}`,
    name: `find_record_${n}`,
    description: `Finds the records of kind ${n} that match a query, newest first.`,
    inputSchema: {
      type: "object",
      properties: {
        query: { type: "string", description: "Words that a record must contain." },
        limit: { type: "integer", minimum: 1, maximum: 100 },
        [`field_${n}`]: { type: "array", items: { enum: ["open", "closed"] } },
      },
      required: ["query"],
    },
  }));
}

/**
 * Tools that stand beside a workload's own. None may be called.
 *
 * @param {number} count
 * @returns {BenchTool[]}
 */
export function pool(count) {
  const tools = corpus ? readTools(join(corpus, "mcp-tools")) : generateTools(count);
  if (tools.length < count) throw new Error(`TYPECALL_CORPUS has ${tools.length} tools, not ${count}.`);
  return tools.slice(0, count).map((tool) => ({
    ...tool,
    handler() {
      throw new Error(`${tool.server}.${tool.name} was called.`);
    },
  }));
}
