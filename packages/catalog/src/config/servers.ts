import { dirname, resolve } from "node:path";
import { isJsonObject, type Json, TypecallError } from "@typecall/core";
import type { ServerConfig } from "../mcp/server-config.js";
import type { Client } from "./clients.js";
import { invalidConfig } from "./decode.js";
import { readEntry } from "./entry.js";
import { rejectUnknownKeys } from "./entry-schema.js";
import { isTypecall } from "./self.js";
import { type ConfigHost, Expander, OWN_SYNTAX } from "./variables.js";

/** An entry that is not in the pool: it is switched `off`, is Typecall `itself`, or is `shadowed` by another of its name. */
export interface SkippedServer {
  readonly name: string;
  readonly file: string;
  readonly reason: "off" | "itself" | "shadowed";
}

/** The servers of one or more config files. */
export interface ServerSet {
  /** Ready for `createMcpPool`. A bad entry is here too, with its `problem`. */
  readonly servers: Readonly<Record<string, ServerConfig>>;
  /** The file that each server comes from. */
  readonly files: Readonly<Record<string, string>>;
  readonly skipped: readonly SkippedServer[];
  /** The environment variables that the entries refer to, which the gateway must be given. */
  readonly variables: readonly string[];
  /** Imports that could not be read, and why. */
  readonly warnings: readonly string[];
}

/** Reads a table of entries. `host.cwd` is their workspace. */
export function readServers(
  table: Json,
  file: string,
  client: Client | undefined,
  host: ConfigHost,
): ServerSet {
  if (!isJsonObject(table))
    throw invalidConfig(file, "the servers must be an object that maps names to entries.");
  const servers = new Map<string, ServerConfig>();
  const skipped: SkippedServer[] = [];
  const variables = new Set<string>();
  for (const [name, entry] of Object.entries(table)) {
    if (isTypecall(name, entry, host.cwd)) {
      skipped.push({ name, file, reason: "itself" });
      continue;
    }
    const expander = new Expander(client?.syntax ?? OWN_SYNTAX, host, dirname(file));
    try {
      const server = readEntry(entry, { expander, workspace: host.cwd, timeout: client?.timeout });
      if (server === undefined) skipped.push({ name, file, reason: "off" });
      else if (
        "command" in server &&
        isTypecall(name, { command: server.command, args: server.args ?? [] }, server.cwd ?? host.cwd)
      ) {
        skipped.push({ name, file, reason: "itself" });
      } else servers.set(name, server);
    } catch (error) {
      if (!TypecallError.is(error)) throw error;
      servers.set(name, { problem: `${error.message} Its entry is in ${file}.` });
    }
    for (const variable of expander.names) variables.add(variable);
  }
  return {
    servers: Object.fromEntries(servers),
    files: Object.fromEntries(Array.from(servers.keys(), (name) => [name, file])),
    skipped,
    variables: [...variables],
    warnings: [],
  };
}

/**
 * Reads the `mcpServers` of the `typecall.json` at `file`, whose folder is their workspace. An unknown key throws
 * `config_invalid` and suggests the nearest; any other fault disables only its server.
 */
export function parseServers(mcpServers: Json, file: string, host: ConfigHost): ServerSet {
  const path = resolve(host.cwd, file);
  for (const [name, entry] of Object.entries(isJsonObject(mcpServers) ? mcpServers : {})) {
    rejectUnknownKeys(name, entry, path);
  }
  return readServers(mcpServers, path, undefined, { ...host, cwd: dirname(path) });
}

/** Joins sets. The first to define a name, or to switch it off, decides. */
export function mergeServers(sets: readonly ServerSet[]): ServerSet {
  const servers = new Map<string, ServerConfig>();
  const files = new Map<string, string>();
  const skipped: SkippedServer[] = [];
  for (const set of sets) {
    for (const [name, server] of Object.entries(set.servers)) {
      const file = set.files[name] ?? "";
      if (servers.has(name) || skipped.some((other) => other.name === name && other.reason === "off")) {
        if (files.get(name) !== file) skipped.push({ name, file, reason: "shadowed" });
      } else {
        servers.set(name, server);
        files.set(name, file);
      }
    }
    skipped.push(...set.skipped);
  }
  return {
    servers: Object.fromEntries(servers),
    files: Object.fromEntries(files),
    skipped,
    variables: [...new Set(sets.flatMap((set) => set.variables))],
    warnings: sets.flatMap((set) => set.warnings),
  };
}
