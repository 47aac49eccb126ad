import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import {
  expandVariables,
  importServers,
  mergeServers,
  parseJsonc,
  parseServers,
  readClientConfig,
  readConfigText,
  type ServerSet,
} from "@typecall/catalog";
import {
  isJsonObject,
  type Json,
  type JsonObject,
  type Limits,
  messageOf,
  type Policy,
  parseJson,
  TypecallError,
} from "@typecall/core";
import { expandStore, isPostgresUrl, type StoreLimits } from "../store/location.js";
import { CONFIG_NAME, configHost, type Host, resolvePath } from "./host.js";
import { afterRecovery } from "./recovery.js";
import { CONFIG_SCHEMA, type Config, DEFAULTS } from "./schema.js";
import { type Fault, findFault, findRepeat, meantKey, type Path, positionOf } from "./validate.js";

/** A config with its imports read, its variables expanded, its paths absolute and its defaults filled in. */
export interface Settings {
  /** Missing when the config was an object, or there is none. */
  readonly file: string | undefined;
  /** Where its relative paths start. */
  readonly folder: string;
  /** As it was written, for the keys that other parts read. */
  readonly config: Config;
  readonly servers: ServerSet;
  readonly policy: Policy;
  readonly limits: Partial<Limits>;
  readonly catalog: { readonly tokens: number };
  /** A path, or a URL that may hold a password: show only what `describeStore` makes of it. */
  readonly store: string | undefined;
  readonly storeLimits: StoreLimits;
  readonly retention: { readonly days: number; readonly sessionDays: number };
  readonly warnings: readonly string[];
}

interface Document {
  readonly root: Json;
  readonly file?: string;
  readonly text?: string;
  /** Set when the file's servers have been read by a client's rules. */
  readonly servers?: ServerSet;
  readonly warnings?: readonly string[];
}

const OWN_NAME = /^typecall\.jsonc?$/i;
/** `$schema`, `mcpServers`, `gateway` and `agent` are not among them, since clients have keys of those names. */
const OWN_KEYS = [
  "imports",
  "policy",
  "principals",
  "limits",
  "catalog",
  "store",
  "storeLimits",
  "retention",
  "workspace",
  "relay",
];

function invalid({ file, text }: Document, { path, message }: Fault): TypecallError {
  const where = file === undefined ? "The config" : `${file}:${positionOf(text ?? "", path)}`;
  return new TypecallError("config_invalid", `${where}: ${message}`);
}

/** The config that applies when none is named: the current folder's, else the user's own. Parents are not searched. */
function findConfig(host: Host): string | undefined {
  return [join(host.cwd, CONFIG_NAME), host.userConfig].find((file) => existsSync(file));
}

function tryJsonc(text: string, file: string): JsonObject {
  try {
    const root = parseJsonc(text, file);
    return isJsonObject(root) ? root : {};
  } catch {
    // It may be TOML. The reader of client files decides, and reports a syntax error.
    return {};
  }
}

/** A file of another name is a client's, but Typecall's keys count in it: a policy must never be ignored. */
async function readDocument(file: string, host: Host): Promise<Document> {
  const text = await readConfigText(file);
  if (OWN_NAME.test(basename(file))) return { root: parseJsonc(text, file), file, text };

  const all = tryJsonc(text, file);
  const hasModel = isJsonObject(all.agent) && typeof all.agent.model === "string";
  const isOurGateway =
    isJsonObject(all.gateway) && ("allowedHosts" in all.gateway || "drainMs" in all.gateway);
  const keys = [...OWN_KEYS, ...(hasModel ? ["agent"] : []), ...(isOurGateway ? ["gateway"] : [])].filter(
    (key) => Object.hasOwn(all, key),
  );
  const client = await readClientConfig(file, configHost(host)).catch((error: unknown) => {
    const isOnlySettings = keys.length > 0 && all.mcpServers === undefined;
    if (isOnlySettings) return undefined;
    throw error;
  });
  const unknown = client?.client === undefined ? Object.keys(all) : [];
  const warnings = unknown
    .filter((key) => !Object.hasOwn(CONFIG_SCHEMA.properties ?? {}, key))
    .flatMap((key) => {
      const meant = meantKey(key);
      if (meant === undefined) return [];
      return `${file}:${positionOf(text, [key])}: the key ${JSON.stringify(key)} is ignored. Did you mean "${meant}"?`;
    });
  const root = Object.fromEntries(keys.map((key) => [key, all[key] ?? null]));
  return { root, file, ...(keys.length > 0 && { text }), ...(client && { servers: client }), warnings };
}

function ownServers(
  document: Document,
  table: Config["mcpServers"] = {},
  folder: string,
  host: Host,
): ServerSet {
  const file = document.file ?? join(folder, CONFIG_NAME);
  const read = (name: string, entry: Json): ServerSet =>
    parseServers({ [name]: entry }, file, configHost(host));
  const sets = Object.entries(table).map(([name, entry]) => {
    try {
      return read(name, entry);
    } catch (error) {
      const culprit = Object.entries(entry).find(([key, value]) =>
        throws(() => read(name, { [key]: value })),
      );
      const path: Path = ["mcpServers", name, ...(culprit ? [culprit[0]] : [])];
      throw invalid(document, { path, message: messageOf(error).replace(`${file}: `, "") });
    }
  });
  return mergeServers(sets);
}

function throws(work: () => unknown): boolean {
  try {
    work();
    return false;
  } catch {
    return true;
  }
}

function locateStore(document: Document, store: string, folder: string, host: Host): string {
  try {
    const location = expandStore(store, (text) => expandVariables(text, configHost(host, folder)));
    return isPostgresUrl(location) ? location : resolvePath(location, folder, host.userHome);
  } catch (error) {
    throw invalid(document, { path: ["store"], message: `store: ${messageOf(error)}` });
  }
}

async function settle(document: Document, host: Host): Promise<Settings> {
  const { root, file, text } = document;
  const fault = findFault(root) ?? (text === undefined ? undefined : findRepeat(text));
  if (fault !== undefined) throw invalid(document, fault);
  // `findFault` has compared it with the schema that describes this type.
  const config = root as Config;

  const folder = file === undefined ? host.cwd : dirname(file);
  const own = document.servers ?? ownServers(document, config.mcpServers, folder, host);
  // The user's config applies in every folder, so it must not start what a cloned project's own files name.
  const userOnly = file === host.userConfig;
  const project = configHost(host, userOnly ? host.cwd : folder);
  const imported = await importServers(config.imports ?? [], project, { folder, userOnly }).catch(
    (error: unknown) => {
      throw invalid(document, { path: ["imports"], message: messageOf(error) });
    },
  );
  const servers = mergeServers([own, imported]);
  return {
    file,
    folder,
    config,
    servers,
    policy: config.policy ?? {},
    limits: config.limits ?? {},
    catalog: { tokens: config.catalog?.tokens ?? DEFAULTS.tokens },
    store: config.store === undefined ? undefined : locateStore(document, config.store, folder, host),
    storeLimits: config.storeLimits ?? {},
    retention: { days: DEFAULTS.days, sessionDays: DEFAULTS.sessionDays, ...config.retention },
    warnings: [...(document.warnings ?? []), ...servers.warnings],
  };
}

/**
 * Reads a config object, the file at a path, or else the file that {@link findConfig} finds.
 * Rejects with `config_not_found` or `config_invalid`.
 */
export function loadSettings(source: Config | string | undefined, host: Host): Promise<Settings> {
  return afterRecovery(host, async () => {
    const chosen = source ?? findConfig(host) ?? {};
    const document =
      typeof chosen === "string"
        ? await readDocument(resolvePath(chosen, host.cwd, host.userHome), host)
        : { root: parseJson(JSON.stringify(chosen)) };
    return settle(document, host);
  });
}
