// Serves the corpus's tool lists on loopback, one MCP server to a path, so that 457 servers need no 457 processes.
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";

/** @returns {Map<string, { name: string }[]>} */
function readCorpus() {
  const corpus = process.env.TYPECALL_CORPUS;
  if (!corpus)
    throw new Error("This benchmark needs real tool lists. Set TYPECALL_CORPUS to the corpus's folder.");
  const folder = join(corpus, "mcp-tools");
  return new Map(
    readdirSync(folder)
      .sort()
      .map((file) => [
        file.replace(/\.json$/, "").replace(/\W+/g, "_"),
        JSON.parse(readFileSync(join(folder, file), "utf8")).tools,
      ]),
  );
}

/** Gives the lists, the `mcpServers` entries that lead to them, and a way to stop. The tools cannot be called. */
export async function hostCorpus() {
  const lists = readCorpus();
  const server = createServer((request, response) => {
    if (request.method !== "POST") return void response.writeHead(405).end();
    void json(request).then((body) => {
      const { id, method } = /** @type {{ id?: number, method: string }} */ (body);
      if (id === undefined) return response.writeHead(202).end();
      const serverInfo = { name: "corpus", version: "1.0.0" };
      const result = {
        initialize: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo },
        "tools/list": { tools: lists.get(request.url?.slice(1) ?? "") },
      }[method];
      const outcome = result ? { result } : { error: { code: -32601, message: "Method not found" } };
      response.writeHead(200, { "content-type": "application/json" });
      return response.end(JSON.stringify({ jsonrpc: "2.0", id, ...outcome }));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    lists,
    mcpServers: Object.fromEntries(
      [...lists.keys()].map((name) => [name, { url: `http://127.0.0.1:${port}/${name}` }]),
    ),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
