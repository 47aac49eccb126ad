import { isIPv6 } from "node:net";
import { TypecallError } from "@typecall/core";

/** Whether only this machine can connect to an address. */
export function isLoopback(address: string): boolean {
  return /^(localhost|::1|127(\.\d{1,3}){3})$/i.test(address);
}

/** The config's `allowedHosts`, as a URL would spell them. Throws `config_invalid` for one that could never match. */
export function hostNames(written: readonly string[]): string[] {
  return written.map((name, index) => {
    const host = isIPv6(name) ? `[${name}]` : name;
    if (/^(\[[\da-f:.]+\]|[^\s/:@*?#\\]+)$/i.test(host) && URL.canParse(`http://${host}`))
      return new URL(`http://${host}`).hostname;
    throw new TypecallError(
      "config_invalid",
      `gateway.allowedHosts[${index}] must be one name or address, such as "mcp.example.com", with no scheme, port, path or wildcard.`,
    );
  });
}
