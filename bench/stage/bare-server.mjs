// The least that the official SDK needs to serve a tool on stdio, in the package and revisions that the gateway uses.
import { Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const number = { type: "number" };
const tool = {
  name: "add",
  inputSchema: {
    type: /** @type {const} */ ("object"),
    properties: { a: number, b: number },
    required: ["a", "b"],
  },
  outputSchema: { type: /** @type {const} */ ("object"), properties: { sum: number }, required: ["sum"] },
  annotations: { readOnlyHint: true },
};

serveStdio(() => {
  const server = new Server({ name: "bare", version: "1.0.0" }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools: [tool] }));
  server.setRequestHandler("tools/call", ({ params }) => {
    const sum = Number(params.arguments?.a) + Number(params.arguments?.b);
    return { content: [{ type: "text", text: JSON.stringify({ sum }) }], structuredContent: { sum } };
  });
  return server;
});
