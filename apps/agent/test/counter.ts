import { once } from "node:events";
import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { onTestFinished } from "vitest";
import { z } from "zod";

export interface Write {
  entry: string;
  /** The caller's `x-from` header. */
  from: string;
  /** Set while the write has been counted and not yet answered. */
  release?: (() => void) | undefined;
}

/** An MCP server over HTTP that notes every write as it arrives, and can keep answers back. */
export async function startCounter() {
  const writes: Write[] = [];
  let holds: (write: Write) => boolean = () => false;
  const http = createServer(async (request, response) => {
    if (request.method !== "POST") return void response.writeHead(405).end();
    const server = new McpServer({ name: "counter", version: "1.0.0" });
    for (const name of ["write", "confirm"]) {
      const about = {
        inputSchema: { entry: z.string() },
        annotations: { destructiveHint: name === "confirm" },
      };
      server.registerTool(name, about, async ({ entry }) => {
        const write: Write = { entry, from: String(request.headers["x-from"]) };
        writes.push(write);
        if (holds(write)) await new Promise<void>((resolve) => (write.release = resolve));
        return { content: [{ type: "text", text: "counted" }] };
      });
    }
    const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  // A frozen client must find its connection as it left it.
  http.keepAliveTimeout = 0;
  await once(http.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => http.close().closeAllConnections());

  const held = () => writes.filter(({ release }) => release !== undefined);
  return {
    url: `http://127.0.0.1:${http.address().port}/mcp`,
    writes,
    held,
    hold: (which: typeof holds) => void (holds = which),
    /** Stops holding new writes, and answers all that are held but `kept`. */
    release(kept?: Write) {
      holds = () => false;
      for (const write of held().filter((each) => each !== kept)) {
        write.release?.();
        write.release = undefined;
      }
    },
  };
}
