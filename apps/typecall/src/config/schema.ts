import { CLIENT_NAMES, SERVER_ENTRY_SCHEMA } from "@typecall/catalog";
import { DEFAULT_LIMITS, type JsonObject, type Limits, type Policy } from "@typecall/core";
import type { StoreLimits } from "../store/location.js";
import { AGENT_SCHEMA, type AgentConfig } from "./agent-schema.js";
import {
  GATEWAY_SCHEMA,
  type GatewayConfig,
  POLICY_SCHEMA,
  PRINCIPALS_SCHEMA,
  type PrincipalConfig,
} from "./principals.js";
import { RELAY_SCHEMA, type RelayConfig } from "./relay-schema.js";
import { count, record, type Shape } from "./shape.js";
import { WORKSPACE_SCHEMA, type WorkspaceConfig } from "./workspace-schema.js";

/** The content of `typecall.json`. */
export interface Config {
  readonly $schema?: string;
  /** Entries by server name: `{ command, args, env }` or `{ url, headers }`. */
  readonly mcpServers?: Readonly<Record<string, JsonObject>>;
  /** Client names, such as `"cursor"`, and paths of client configs, whose servers join the pool. */
  readonly imports?: readonly string[];
  readonly policy?: Policy;
  /** Those who share a gateway, by name. */
  readonly principals?: Readonly<Record<string, PrincipalConfig>>;
  readonly gateway?: GatewayConfig;
  readonly limits?: Partial<Limits>;
  readonly catalog?: { readonly tokens?: number };
  /** The path of an SQLite file, or a PostgreSQL URL. */
  readonly store?: string;
  readonly storeLimits?: StoreLimits;
  /** How long finished runs, and unused sessions, are kept. */
  readonly retention?: { readonly days?: number; readonly sessionDays?: number };
  /** What OpenTelemetry spans may hold. */
  readonly telemetry?: { readonly content?: boolean };
  readonly workspace?: WorkspaceConfig;
  readonly agent?: AgentConfig;
  readonly relay?: RelayConfig;
}

/** The defaults that are not limits. */
export const DEFAULTS = { tokens: 2000, days: 30, sessionDays: 90 } as const;

const MAX_DAYS = 36_500;

const LIMITS: Record<keyof Limits, Shape> = {
  timeoutMs: count(
    "Wall time, not counting waits for a person or a starting server.",
    DEFAULT_LIMITS.timeoutMs,
  ),
  cpuMs: count("Time spent in the script's own code.", DEFAULT_LIMITS.cpuMs),
  memoryMb: count("The script's heap.", DEFAULT_LIMITS.memoryMb),
  maxCalls: count("Calls in one run.", DEFAULT_LIMITS.maxCalls, 0),
  maxParallelCalls: count("Calls in flight at once. Further ones queue.", DEFAULT_LIMITS.maxParallelCalls),
  maxScriptBytes: count("The size of a script.", DEFAULT_LIMITS.maxScriptBytes),
  maxLogChars: count("Console output that is kept.", DEFAULT_LIMITS.maxLogChars, 0),
  maxReplyBytes: count("The text of the reply that a model reads.", DEFAULT_LIMITS.maxReplyBytes),
  maxImages: count("Images in a reply.", DEFAULT_LIMITS.maxImages, 0),
};

const KEYS: Record<keyof Config, Shape> = {
  $schema: { type: "string", description: "Where editors find this schema." },
  mcpServers: {
    type: "object",
    description: "MCP servers by name. They beat imported servers of the same name.",
    additionalProperties: SERVER_ENTRY_SCHEMA,
  },
  imports: {
    type: "array",
    description:
      "MCP clients, or paths of their config files, whose servers join the pool. The earlier wins a name.",
    items: { type: "string", minLength: 1, examples: CLIENT_NAMES },
  },
  policy: POLICY_SCHEMA,
  principals: PRINCIPALS_SCHEMA,
  gateway: GATEWAY_SCHEMA,
  limits: record("What one run may use.", LIMITS),
  catalog: record("What a model is told of the tools.", {
    tokens: count("The catalog's budget, in estimated tokens.", DEFAULTS.tokens, 0),
  }),
  store: {
    type: "string",
    minLength: 1,
    description:
      "The path of an SQLite file, or a PostgreSQL URL. Defaults to a file in Typecall's home folder.",
  },
  storeLimits: record("How long processes wait for each other and for the store.", {
    leaseMs: count("How long a silent process keeps its runs and jobs.", 30_000, 1000, 3_600_000),
    outageMs: count("How long work waits for a PostgreSQL server that has gone away.", 60_000, 0, 3_600_000),
    connections: count("The most connections to PostgreSQL from one process.", 10, 2, 1000),
  }),
  retention: record("How long the journal remembers.", {
    days: count("Days for which a finished run is kept.", DEFAULTS.days, 1, MAX_DAYS),
    sessionDays: count("Days for which an unused session is kept.", DEFAULTS.sessionDays, 1, MAX_DAYS),
  }),
  telemetry: record("What OpenTelemetry spans may hold.", {
    content: {
      type: "boolean",
      description: "Adds scripts, arguments, results and error messages.",
    },
  }),
  workspace: WORKSPACE_SCHEMA,
  agent: AGENT_SCHEMA,
  relay: RELAY_SCHEMA,
};

/** The JSON Schema of `typecall.json`. */
export const CONFIG_SCHEMA: Shape = record("Typecall's config.", KEYS);
