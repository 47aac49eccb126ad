import { randomUUID } from "node:crypto";
import {
  CLIENT_INFO_META_KEY,
  createMcpHandler,
  isInitializeRequest,
  isLegacyRequest,
  type McpHttpHandler,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { isJsonObject } from "@typecall/core";
import { Briefing } from "./briefing.js";
import type { Gateway } from "./gateway.js";
import { createServer } from "./server.js";

/** How many sessions, and how many stateless clients, are remembered. */
const MAX_CLIENTS = 256;
const MAX_KEY_CHARS = 200;

/** Makes `key` the newest entry, and drops and gives the oldest if there are now too many. */
function keep<T>(entries: Map<string, T>, key: string, value: T): T | undefined {
  entries.delete(key);
  entries.set(key, value);
  const [oldest] = entries;
  if (entries.size <= MAX_CLIENTS || oldest === undefined) return undefined;
  entries.delete(oldest[0]);
  return oldest[1];
}

/** A stateless request has no identity but the name and version that its client gives. */
function clientKey(body: unknown): string {
  const meta = isJsonObject(body) && isJsonObject(body.params) ? body.params._meta : undefined;
  const info = isJsonObject(meta) ? meta[CLIENT_INFO_META_KEY] : undefined;
  return isJsonObject(info) ? JSON.stringify([info.name, info.version]).slice(0, MAX_KEY_CHARS) : "";
}

/**
 * Serves both revisions at one address. An older client gets a session, which its questions and cancellations
 * need. If its session is unknown, as after a restart, it is served without one rather than turned away.
 */
export class HttpRoutes {
  readonly #gateway: Gateway;
  readonly #stateless: McpHttpHandler;
  readonly #sessions = new Map<string, WebStandardStreamableHTTPServerTransport>();
  readonly #briefings = new Map<string, Briefing>();
  readonly #clientKeys = new WeakMap<Request, string>();

  constructor(gateway: Gateway) {
    this.#gateway = gateway;
    this.#stateless = createMcpHandler(
      ({ era, requestInfo }) => {
        const key = (requestInfo && this.#clientKeys.get(requestInfo)) ?? "";
        const briefing = this.#briefings.get(key) ?? new Briefing(gateway.assembly);
        keep(this.#briefings, key, briefing);
        const opens = requestInfo?.headers.get("mcp-method") === "server/discover";
        return createServer(gateway, { era, briefing, opens });
      },
      { onerror: gateway.options.onError },
    );
  }

  /** Answers a request that has been let in, and whose body is within the limit. */
  async fetch(request: Request): Promise<Response> {
    // A body that is not JSON is left for the SDK to refuse.
    const parsedBody: unknown =
      request.method === "POST"
        ? await request
            .clone()
            .json()
            .catch(() => undefined)
        : undefined;
    const options = parsedBody === undefined ? {} : { parsedBody };
    if (await isLegacyRequest(request, parsedBody)) {
      const id = request.headers.get("mcp-session-id") ?? "";
      const session = isInitializeRequest(parsedBody) ? await this.#open() : this.#sessions.get(id);
      if (session?.sessionId !== undefined) keep(this.#sessions, id, session);
      if (session !== undefined) return session.handleRequest(request, options);
    }
    this.#clientKeys.set(request, clientKey(parsedBody));
    return this.#stateless.fetch(request, options);
  }

  async close(): Promise<void> {
    await Promise.all([this.#stateless, ...this.#sessions.values()].map((part) => part.close()));
  }

  /** A session that its client has ended stays listed until it is the oldest, and answers 404 as it must. */
  async #open(): Promise<WebStandardStreamableHTTPServerTransport> {
    const briefing = new Briefing(this.#gateway.assembly);
    const server = await createServer(this.#gateway, { era: "legacy", briefing, opens: true });
    const transport: WebStandardStreamableHTTPServerTransport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => keep(this.#sessions, id, transport)?.close(),
    });
    await server.connect(transport);
    return transport;
  }
}
