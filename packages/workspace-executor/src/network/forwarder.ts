import type { AllowedHosts } from "./allowed-hosts.js";

const PORT = 3128;
export const PROXY_SOCKET_INSIDE = "/run/typecall/proxy.sock";

/** Programs speak to a proxy only over TCP, and a Unix socket is the only way out of the network namespace. */
const FORWARDER = `const net = require("node:net");
net.createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
  const proxy = net.connect({ path: "${PROXY_SOCKET_INSIDE}", allowHalfOpen: true });
  client.on("error", () => proxy.destroy());
  proxy.on("error", () => client.destroy());
  client.pipe(proxy).pipe(client);
}).listen(${PORT}, "127.0.0.1", () => console.log());`;

const START = '{ NODE_OPTIONS= "$1" -e "$2" </dev/null 2>/dev/null & } | read _; shift 2; exec "$@"';

/** A command line that starts the forwarder, waits until it listens, and then becomes `argv`. */
export function behindForwarder(node: string, argv: readonly string[]): string[] {
  return ["/bin/sh", "-c", START, "sh", node, FORWARDER, ...argv];
}

/** The variables that point programs at the forwarder. */
export function proxyEnvironment(allowed: AllowedHosts): Record<string, string> {
  const url = `http://127.0.0.1:${PORT}`;
  const direct = allowed.ownLoopback.join(",");
  return {
    HTTP_PROXY: url,
    HTTPS_PROXY: url,
    NO_PROXY: direct,
    http_proxy: url,
    https_proxy: url,
    no_proxy: direct,
    YARN_HTTP_PROXY: url,
    YARN_HTTPS_PROXY: url,
    NODE_USE_ENV_PROXY: "1",
  };
}
