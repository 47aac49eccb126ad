import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import {
  localhostHostValidation,
  localhostOriginValidation,
  toNodeHandler,
} from "@modelcontextprotocol/node";
import { messageOf, TypecallError } from "@typecall/core";
import type { Gateway, Serving } from "./gateway.js";
import { HttpRoutes } from "./http-routes.js";
import { carriesToken } from "./token.js";

const LOOPBACK = "127.0.0.1";
const PATH = "/mcp";
const MAX_BODY_BYTES = 4 * 1024 * 1024;
const MAX_CONNECTIONS = 1024;

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, {
    "content-type": "application/json",
    ...(status === 401 && { "www-authenticate": 'Bearer realm="typecall"' }),
  });
  response.end(JSON.stringify({ jsonrpc: "2.0", error: { code: -32000, message }, id: null }));
}

/** Serves on loopback, to those who have `token`. Port 0 picks a free one. Throws `port_unavailable`. */
export async function serveOverHttp(
  gateway: Gateway,
  port: number,
  token: string,
): Promise<Serving & { url: string }> {
  const { onError } = gateway.options;
  const routes = new HttpRoutes(gateway);
  const handle = toNodeHandler(routes, { maxRequestBodySize: MAX_BODY_BYTES, onerror: onError });
  const guards = [localhostHostValidation(), localhostOriginValidation()];
  const server = createServer((request, response) => {
    if (!guards.every((admits) => admits(request, response))) return;
    if (request.url?.split("?")[0] !== PATH) return refuse(response, 404, `The gateway is at ${PATH}.`);
    if (!carriesToken(request.headers.authorization, token))
      return refuse(
        response,
        401,
        "Send the header Authorization: Bearer TOKEN. The gateway said at its start where the token is.",
      );
    // The SDK's type for a request differs from Node's only in how it marks optional fields.
    handle(request as Parameters<typeof handle>[0], response).catch(onError);
  });
  server.maxConnections = MAX_CONNECTIONS;
  try {
    await once(server.listen(port, LOOPBACK), "listening");
  } catch (cause) {
    throw new TypecallError(
      "port_unavailable",
      `Port ${port} cannot be used (${messageOf(cause)}). Choose another, or pass --http 0 for any free one.`,
      { cause },
    );
  }
  server.on("error", onError);
  return {
    // A server that listens on a port always has an address of this form.
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}${PATH}`,
    ended: new Promise((resolve) => server.once("close", resolve)),
    async close() {
      server.close();
      try {
        await gateway.close();
      } finally {
        await routes.close();
        server.closeAllConnections();
      }
    },
  };
}
