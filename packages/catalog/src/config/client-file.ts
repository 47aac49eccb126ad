import { basename, dirname, resolve } from "node:path";
import { isJsonArray, isJsonObject, type Json, type JsonObject } from "@typecall/core";
import { CLIENT_NAMES, CLIENTS, type ClientName } from "./clients.js";
import { invalidConfig, parseJsonc, parseToml, readConfigText } from "./decode.js";
import { projectFolders } from "./project.js";
import { mergeServers, readServers, type ServerSet } from "./servers.js";
import type { ConfigHost } from "./variables.js";

/** A client's config, parsed. */
export interface ClientDocument {
  readonly file: string;
  readonly client: ClientName | undefined;
  readonly root: JsonObject;
  /** The project that the file belongs to, or the current one for a user's file. */
  readonly workspace: string;
}

const TABLE_KEYS = ["mcpServers", "servers", "context_servers", "mcp_servers", "mcp"] as const;

function objectAt(object: JsonObject, key: string): JsonObject {
  const value = object[key];
  return isJsonObject(value) ? value : {};
}

function namesAt(object: JsonObject, key: string): string[] | undefined {
  const value = object[key];
  return isJsonArray(value) ? value.filter((name) => typeof name === "string") : undefined;
}

function tableOf(root: JsonObject): { key: string; table: Json } | undefined {
  // VS Code's settings.json once held its servers under "mcp", where opencode keeps entries.
  const { servers } = objectAt(root, "mcp");
  if (isJsonObject(servers) && Object.values(servers).every(isJsonObject))
    return { key: "servers", table: servers };
  // Gemini CLI keeps lists of names there.
  const hasEntries = !Object.values(objectAt(root, "mcp")).some(isJsonArray);
  const key = TABLE_KEYS.find((each) => (root[each] ?? null) !== null && (each !== "mcp" || hasEntries));
  return key === undefined ? undefined : { key, table: root[key] ?? {} };
}

/** The client that keeps a file at this path, and the project if it is a project's file. */
function locate(file: string, host: ConfigHost): { client: ClientName; workspace: string } | undefined {
  const slashed = file.replaceAll("\\", "/");
  const owner = CLIENT_NAMES.find((name) => CLIENTS[name].userFiles(host).includes(file));
  if (owner !== undefined) return { client: owner, workspace: host.cwd };
  for (const client of CLIENT_NAMES) {
    const suffix = CLIENTS[client].projectFiles.find((path) => slashed.endsWith(`/${path}`));
    if (suffix !== undefined) return { client, workspace: resolve(file.slice(0, -suffix.length)) };
  }
  if (basename(file) === "claude_desktop_config.json")
    return { client: "claude-desktop", workspace: host.cwd };
  return basename(file) === ".claude.json" ? { client: "claude-code", workspace: host.cwd } : undefined;
}

function clientByShape(root: JsonObject): ClientName | undefined {
  const { key, table } = tableOf(root) ?? {};
  if (key !== "mcpServers") return CLIENT_NAMES.find((name) => CLIENTS[name].key === key);
  const entries = Object.values(isJsonObject(table) ? table : {}).filter(isJsonObject);
  if (entries.some((entry) => "httpUrl" in entry || "trust" in entry)) return "gemini";
  return isJsonObject(root.projects) ? "claude-code" : undefined;
}

/** Parses a config's text, telling its format from its path and its shape. */
export async function parseDocument(text: string, file: string, host: ConfigHost): Promise<ClientDocument> {
  const isToml =
    /\.toml$/i.test(file) ||
    (!/\.jsonc?$/i.test(file) && /^\s*\[?\s*["']?mcp_servers\b(?!"\s*:)/m.test(text));
  const root = isToml ? await parseToml(text, file) : parseJsonc(text, file);
  if (!isJsonObject(root))
    throw invalidConfig(file, 'a config must be an object, such as { "mcpServers": {} }.');
  const place = locate(file, host);
  const client = place?.client ?? clientByShape(root);
  return { file, root, client, workspace: place?.workspace ?? dirname(file) };
}

function switchedOff(names: readonly string[], file: string): ServerSet {
  const skipped = names.map((name) => ({ name, file, reason: "off" as const }));
  return { servers: {}, files: {}, skipped, variables: [], warnings: [] };
}

/** A document's servers. `local` ones beat those of every other file: Claude Code keeps them for one project. */
export function serversOf(
  document: ClientDocument,
  host: ConfigHost,
): { local: ServerSet[]; shared: ServerSet[] } {
  const { file, root, client, workspace } = document;
  const read = (table: Json, cwd: string): ServerSet =>
    readServers(table, file, client && CLIENTS[client], { ...host, cwd });
  const local: ServerSet[] = [];
  if (client === "claude-code") {
    const projects = objectAt(root, "projects");
    for (const folder of projectFolders(host.cwd)) {
      const project = projects[folder] ?? projects[folder.replaceAll("\\", "/")];
      if (isJsonObject(project)) {
        const off = ["disabledMcpServers", "disabledMcpjsonServers"].flatMap(
          (key) => namesAt(project, key) ?? [],
        );
        local.push(switchedOff(off, file), read(objectAt(project, "mcpServers"), folder));
      }
    }
  }

  const shared = read(tableOf(root)?.table ?? {}, workspace);
  const settings = client === "gemini" ? objectAt(root, "mcp") : {};
  const allowed = namesAt(settings, "allowed");
  const unlisted = Object.keys(shared.servers).filter((name) => allowed?.includes(name) === false);
  return {
    local,
    shared: [switchedOff([...(namesAt(settings, "excluded") ?? []), ...unlisted], file), shared],
  };
}

/**
 * Reads any MCP client's config file, telling the client from its path and its shape. Throws `config_not_found`,
 * or `config_invalid` for a file that does not parse or is no client's. A bad entry disables only its server.
 */
export async function readClientConfig(
  path: string,
  host: ConfigHost,
): Promise<ServerSet & { readonly client: ClientName | undefined }> {
  const file = resolve(host.cwd, path);
  const document = await parseDocument(await readConfigText(file), file, host);
  if (document.client === undefined && tableOf(document.root) === undefined) {
    throw invalidConfig(file, `it lists no MCP servers. They belong under one of: ${TABLE_KEYS.join(", ")}.`);
  }
  const { local, shared } = serversOf(document, host);
  return { ...mergeServers([...local, ...shared]), client: document.client };
}
