import { BlockList, isIP } from "node:net";
import { networkInterfaces } from "node:os";
import { TypecallError } from "@typecall/core";

interface Rule {
  /** Without the `*` of a wildcard, which leaves a leading dot. */
  readonly host: string;
  readonly port: number | undefined;
}

function ranges(...subnets: string[]): BlockList {
  const list = new BlockList();
  for (const subnet of subnets) {
    const [address = "", bits] = subnet.split("/");
    list.addSubnet(address, Number(bits), familyOf(address));
  }
  return list;
}

function familyOf(address: string): "ipv4" | "ipv6" {
  return isIP(address) === 6 ? "ipv6" : "ipv4";
}

const LOOPBACK = ranges("127.0.0.0/8", "::1/128");
const LOCAL = ranges("0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "::/127", "fe80::/10");
const PRIVATE = ranges("10.0.0.0/8", "100.64.0.0/10", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7");

/** One spelling for each host: lower case, punycode, canonical addresses, no brackets and no final dot. */
export function canonicalHost(host: string): string | undefined {
  const url = `http://${isIP(host) === 6 ? `[${host}]` : host}/`;
  if (/[\s/\\@?#*]/.test(host) || !URL.canParse(url)) return undefined;
  return new URL(url).hostname.replace(/^\[|\]$|\.$/g, "") || undefined;
}

function parseRule(entry: string): Rule {
  const [, star, name = "", port] = /^(\*\.)?(\[.*\]|[^:]*)(?::(\d{1,5}))?$/.exec(entry) ?? [];
  const host = canonicalHost(name);
  if (host === undefined || host.startsWith(".") || (star && isIP(host)) || Number(port) > 65_535) {
    throw new TypecallError(
      "invalid_workspace",
      `${JSON.stringify(entry)} in allowHosts is not a host. Write "example.org", "*.example.org", "example.org:443" or "[::1]:8080", without a scheme or path.`,
    );
  }
  return { host: star ? `.${host}` : host, port: port === undefined ? undefined : Number(port) };
}

/** The hosts that commands may reach. The constructor throws `invalid_workspace` for a bad entry. */
export class AllowedHosts {
  readonly #rules: readonly Rule[];

  constructor(entries: readonly string[]) {
    this.#rules = entries.map(parseRule);
  }

  get isEmpty(): boolean {
    return this.#rules.length === 0;
  }

  /** Loopback names that are not listed, and so mean the inside's own. */
  get ownLoopback(): string[] {
    return ["localhost", "127.0.0.1", "::1"].filter((name) => !this.#rules.some(({ host }) => host === name));
  }

  allowsName(host: string, port: number): boolean {
    return this.#matching(host, port).length > 0;
  }

  /**
   * Whether an allowed name may lead to this address. Whoever controls a name chooses its address, so this
   * machine and its link need an entry of their own, and a private network is closed to wildcards.
   */
  allowsAddress(host: string, address: string, port: number): boolean {
    const family = familyOf(address);
    if (this.allowsName(canonicalHost(address) ?? "", port)) return true;
    if (host === "localhost") return LOOPBACK.check(address, family);

    const own = new BlockList();
    for (const known of Object.values(networkInterfaces()).flat()) {
      if (known !== undefined) own.addAddress(known.address, familyOf(known.address));
    }
    if (LOCAL.check(address, family) || own.check(address, family)) return false;
    return !PRIVATE.check(address, family) || this.#matching(host, port).some((rule) => rule.host === host);
  }

  #matching(host: string, port: number): Rule[] {
    return this.#rules.filter(
      (rule) =>
        (rule.port ?? port) === port &&
        (rule.host.startsWith(".") ? host.endsWith(rule.host) : host === rule.host),
    );
  }
}
