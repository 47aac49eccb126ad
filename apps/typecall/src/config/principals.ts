import { type Authority, matchesGlob, type Policy } from "@typecall/core";
import { count, record, type Shape, text, texts } from "./shape.js";

/** The principal of the CLI, the library and a gateway without `principals`. */
export const LOCAL = "local";
/** With the time that calls in flight get afterwards, it fits the 30 s that Kubernetes allows by default. */
export const DEFAULT_DRAIN_MS = 15_000;

/** One of those who share a gateway. */
export interface PrincipalConfig {
  /** Its bearer token, usually a variable. Only `typecall serve --http` reads it. */
  readonly token: string;
  /** Added to the top-level rules, whose `deny` and `ask` it therefore cannot lift. */
  readonly policy?: Policy;
  /** Globs over `server.tool` for all that it may use. Defaults to `["*"]`. */
  readonly grants?: readonly string[];
  /** Whether it gets the config's workspace, which it then shares. Defaults to `false`. */
  readonly workspace?: boolean;
}

/** The config's `gateway`, for `typecall serve --http`. */
export interface GatewayConfig {
  /** The address to listen on. Defaults to `127.0.0.1`. */
  readonly host?: string;
  /** The names by which clients reach it, besides the local ones. */
  readonly allowedHosts?: readonly string[];
  /** How long runs may go on after a signal to stop. */
  readonly drainMs?: number;
}

/** The schema of a policy. */
export const POLICY_SCHEMA: Shape = record("Globs over server.tool. deny beats ask, which beats allow.", {
  allow: texts("Tools that run without asking, even if their server marks them destructive.", "shop.add_*"),
  ask: texts("Tools whose calls wait for a person.", "shop.add_*"),
  deny: texts("Tools that scripts can neither see nor call.", "shop.add_*"),
});

/** The schema of `principals`. */
export const PRINCIPALS_SCHEMA: Shape = {
  type: "object",
  description: "Those who share a gateway, by name. Each has a token, a policy, and runs of its own.",
  propertyNames: {
    pattern: `^(?!${LOCAL}$)[A-Za-z0-9][\\w.@-]{0,63}$`,
    description: `up to 64 letters, digits and _ . @ -, starting with a letter or digit, and not "${LOCAL}"`,
  },
  additionalProperties: {
    ...record("A principal.", {
      token: text("Its bearer token.", "${ALICE_TOKEN}"),
      policy: {
        ...POLICY_SCHEMA,
        description: "Added to the top-level policy, whose deny and ask still hold.",
      },
      grants: texts("Globs over server.tool for all that it may use. Defaults to everything.", "shop.*"),
      workspace: { type: "boolean", description: "Whether it gets the workspace, which it then shares." },
    }),
    required: ["token"],
  },
};

/** The schema of `gateway`. */
export const GATEWAY_SCHEMA: Shape = record("How `typecall serve --http` listens and stops.", {
  host: text("The address to listen on. Defaults to 127.0.0.1.", "0.0.0.0"),
  allowedHosts: texts("The names by which clients reach it, besides the local ones.", "mcp.example.com"),
  drainMs: count("How long runs may go on after a signal to stop.", DEFAULT_DRAIN_MS, 0, 3_600_000),
});

/** What a principal may do. Joining the lists is enough, because `deny` beats `ask`, which beats `allow`. */
export function authorityOf(name: string, shared: Policy, own: Partial<PrincipalConfig> = {}): Authority {
  const joined = (rule: keyof Policy): string[] => [...(shared[rule] ?? []), ...(own.policy?.[rule] ?? [])];
  return {
    principal: { id: name, kind: "agent" },
    grants: own.grants ?? ["*"],
    policy: { allow: joined("allow"), ask: joined("ask"), deny: joined("deny") },
  };
}

/** Whether a server could have a tool that is not denied. */
export function mayUseServer({ grants, policy }: Authority, server: string): boolean {
  const lead = `${server}.`;
  const reaches = (glob: string): boolean =>
    glob.split("").some((_, index) => matchesGlob(glob.slice(0, index + 1), lead));
  const covers = (glob: string): boolean => glob.endsWith("*") && matchesGlob(glob, lead);
  return grants.some(reaches) && !policy.deny?.some(covers);
}
