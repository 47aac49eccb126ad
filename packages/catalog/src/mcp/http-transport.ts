import { Authorizer } from "../oauth/authorizer.js";
import type { Transport } from "./clients.js";
import { type HttpFlavour, HttpObserver } from "./http-observer.js";
import { endpointOf, type Fetch, openNetwork } from "./network.js";
import type { RemoteServerConfig } from "./server-config.js";
import { type ConnectSettings, untilAborted } from "./session.js";
import type { Wire } from "./wire.js";

const GOODBYE_TIMEOUT_MS = 1000;

async function sdkTransport(
  flavour: HttpFlavour,
  url: URL,
  fetch: Fetch,
): Promise<Transport & { terminateSession?(): Promise<void> }> {
  if (flavour === "sse") {
    const { SSEClientTransport } = await import("@modelcontextprotocol/sdk/client/sse.js");
    return new SSEClientTransport(url, { fetch });
  }
  const { StreamableHTTPClientTransport } =
    flavour === "http"
      ? await import("@modelcontextprotocol/sdk/client/streamableHttp.js")
      : await import("@modelcontextprotocol/client");
  return new StreamableHTTPClientTransport(url, { fetch });
}

/** An SDK's transport for a remote server, with its credentials added and its traffic shown to `wire`. */
export async function createHttpTransport(
  flavour: HttpFlavour,
  config: RemoteServerConfig,
  settings: ConnectSettings,
  wire: Wire,
): Promise<Transport> {
  const { url, headers } = endpointOf(config);
  const authorization = headers.get("authorization");
  settings.secrets.add(authorization?.split(" ").at(-1));
  const network = openNetwork(settings.env);
  // An entry that brings its own credentials does not use OAuth.
  const authorizer = authorization === null ? new Authorizer(config.url, settings, network.fetch) : undefined;
  const withHeaders: Fetch = (target, init) => {
    const all = new Headers(headers);
    for (const [name, value] of new Headers(init?.headers)) all.set(name, value);
    return (authorizer ?? network).fetch(target, { ...init, headers: all, redirect: "manual" });
  };
  const observer = new HttpObserver(wire, flavour, withHeaders, (text) => settings.secrets.redact(text));
  const transport = await sdkTransport(flavour, url, observer.fetch);

  const send = transport.send.bind(transport);
  const close = transport.close.bind(transport);
  let closing: Promise<void> | undefined;
  transport.send = (message, options) => {
    wire.sending(message);
    return send(message, options);
  };
  transport.close = () => {
    closing ??= (async () => {
      // A server that misses the goodbye drops the session by itself.
      await untilAborted(
        Promise.resolve(transport.terminateSession?.()),
        AbortSignal.timeout(GOODBYE_TIMEOUT_MS),
      ).catch(() => {});
      await close();
      await authorizer?.settled();
      await network.close();
    })();
    return closing;
  };
  return transport;
}
