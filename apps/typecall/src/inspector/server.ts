import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, TypecallError } from "@typecall/core";
import type { Assembly } from "../assembly.js";
import { Api } from "./api.js";
import { Content, loadAssets, missingDocument, pageDocument } from "./assets.js";
import { assertAuthorized, assertLocal, safetyHeaders } from "./guard.js";
import { readBody } from "./input.js";
import type { Refusal } from "./views.js";

const LOOPBACK = "127.0.0.1";
const MAX_CONNECTIONS = 256;
const REQUEST_TIMEOUT_MS = 30_000;
const LEAST_BODY_BYTES = 1024 * 1024;
const VIEWS = /^\/(?:runs(?:\/[^/]+)?|approvals|catalog|playground)?$/;
const STATUSES: Readonly<Record<string, number>> = {
  invalid_options: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  run_not_found: 404,
  nothing_to_decide: 409,
  run_active: 409,
  cannot_continue: 409,
  too_large: 413,
  busy: 429,
};

/** An inspector that is listening. */
export interface Inspector {
  /** With the token in its fragment, which a browser never sends. */
  readonly url: string;
  /** Stops serving, and hands over the runs that it continues. The playground's end with the assembly. */
  close(): Promise<void>;
}

function json(value: unknown): Content {
  return new Content("application/json; charset=utf-8", JSON.stringify(value));
}

function send(response: ServerResponse, status: number, content: Content, headers = safetyHeaders()): void {
  const length = Buffer.byteLength(content.body);
  response.writeHead(status, { ...headers, "content-type": content.type, "content-length": length });
  response.end(content.body);
}

/** The page asks again every second, and gets a body only when the answer has changed. */
function sendIfChanged(request: IncomingMessage, response: ServerResponse, content: Content): void {
  const etag = `"${createHash("sha256").update(content.body).digest("base64url")}"`;
  if (request.headers["if-none-match"] === etag) response.writeHead(304, { ...safetyHeaders(), etag }).end();
  else send(response, 200, content, { ...safetyHeaders(), etag });
}

/** Serves the inspector on loopback. Port 0 picks a free one. Throws `port_unavailable`. */
export async function serveInspector(
  assembly: Assembly,
  port: number,
  onError: (error: unknown) => void,
): Promise<Inspector> {
  const token = randomBytes(32).toString("base64url");
  const assets = await loadAssets();
  const api = new Api(assembly, onError);
  // JSON can take six bytes for one of a script's.
  const maxBodyBytes = Math.max(LEAST_BODY_BYTES, 7 * assembly.typecall.runtime.limits.maxScriptBytes);

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    assertLocal(request);
    const { method = "", url = "" } = request;
    const [, path = "", query] = /^([^?]*)\??(.*)$/s.exec(url) ?? [];
    const isRead = method === "GET" || method === "HEAD";
    const asset = isRead ? assets.get(path) : undefined;
    if (asset !== undefined) return send(response, 200, asset);
    if (isRead && VIEWS.test(path)) {
      const nonce = randomBytes(16).toString("base64");
      return send(response, 200, pageDocument(nonce), safetyHeaders(nonce));
    }
    if (!path.startsWith("/api/")) return send(response, 404, missingDocument());
    assertAuthorized(request, token);
    const fields = isRead
      ? Object.fromEntries(new URLSearchParams(query))
      : await readBody(request, maxBodyBytes);
    const value = await api.answer(isRead ? "GET" : method, path, fields);
    sendIfChanged(request, response, value instanceof Content ? value : json(value));
  }

  const server = createServer({ requestTimeout: REQUEST_TIMEOUT_MS }, (request, response) => {
    answer(request, response).catch((error: unknown) => {
      if (response.destroyed) return;
      if (!TypecallError.is(error)) onError(error);
      const { code, message }: Refusal = TypecallError.is(error)
        ? error
        : { code: "internal", message: "The inspector failed. The terminal that runs it says why." };
      send(response, STATUSES[code] ?? 500, json({ code, message }));
    });
  });
  server.maxConnections = MAX_CONNECTIONS;
  try {
    await once(server.listen(port, LOOPBACK), "listening");
  } catch (cause) {
    throw new TypecallError(
      "port_unavailable",
      `Port ${port} cannot be used (${messageOf(cause)}). Choose another, or leave --port out for any free one.`,
      { cause },
    );
  }
  server.on("error", onError);
  return {
    // A server that listens on a port always has an address of this form.
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/#token=${token}`,
    async close() {
      server.close();
      server.closeAllConnections();
      await api.close();
    },
  };
}
