// An MCP server whose tools take their time. Its argument is a folder: `hold` adds a byte to the file `held`
// there, and answers once there is a file `release`.
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "slow", version: "1.0.0" });
server.registerTool(
  "wait",
  { inputSchema: { ms: z.number() }, annotations: { readOnlyHint: true } },
  ({ ms }) => setTimeout(ms, { content: [] }),
);
const folder = process.argv[2] ?? ".";
/** @type {Promise<void> | undefined} */
let released;
server.registerTool("hold", { annotations: { readOnlyHint: true } }, async () => {
  appendFileSync(join(folder, "held"), ".");
  released ??= (async () => {
    while (!existsSync(join(folder, "release"))) await setTimeout(50);
  })();
  await released;
  return { content: [] };
});
await server.connect(new StdioServerTransport());
