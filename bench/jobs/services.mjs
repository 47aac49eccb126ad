// A model and an MCP server that answer at once, so that what is left is the cost of the job around them.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const WRITE = { name: "write", inputSchema: { type: "object", properties: { entry: { type: "string" } } } };

/** Chat Completions: it has each message's job written by a script, and then answers with the result. */
function complete({ messages }) {
  const { role, content } = messages.at(-1);
  const job = /job \d+(?!.*job \d)/s.exec(JSON.stringify(content))?.[0];
  const code = `return await tools.counter.write({ entry: "${job}" });`;
  const call = { name: "execute", arguments: JSON.stringify({ code }) };
  const delta =
    role === "tool"
      ? { content: `Done: ${content}` }
      : { tool_calls: [{ index: 0, id: `call${messages.length}`, type: "function", function: call }] };
  const choice = { index: 0, delta, finish_reason: role === "tool" ? "stop" : "tool_calls" };
  return `data: ${JSON.stringify({ id: "c", choices: [choice] })}\n\ndata: [DONE]\n\n`;
}

/** Serves both on one port of loopback. `writes` lists the entries that were written. */
export async function startServices() {
  const writes = [];
  const methods = {
    initialize: ({ protocolVersion }) => ({
      protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: "counter", version: "1.0.0" },
    }),
    "tools/list": () => ({ tools: [WRITE] }),
    "tools/call": ({ arguments: { entry } }) => {
      writes.push(entry);
      return { content: [{ type: "text", text: `wrote ${entry}.` }] };
    },
  };
  async function serve(request, response) {
    if (request.method !== "POST") return response.writeHead(405).end();
    const body = await json(request);
    if (request.url !== "/mcp")
      return response.writeHead(200, { "content-type": "text/event-stream" }).end(complete(body));
    if (body.id === undefined) return response.writeHead(202).end();
    const result = methods[body.method]?.(body.params);
    const answer = result ? { result } : { error: { code: -32601, message: "Method not found" } };
    response.writeHead(200, { "content-type": "application/json" });
    return response.end(JSON.stringify({ jsonrpc: "2.0", id: body.id, ...answer }));
  }
  const server = createServer((request, response) => void serve(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, writes, close: () => server.close().closeAllConnections() };
}
