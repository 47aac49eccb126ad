import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { nearestName, TypecallError } from "@typecall/core";
import { parseDocument, readClientConfig, serversOf } from "./client-file.js";
import { CLIENT_NAMES, CLIENTS, type ClientName } from "./clients.js";
import { readConfigText } from "./decode.js";
import { projectFolders } from "./project.js";
import { mergeServers, type ServerSet } from "./servers.js";
import type { ConfigHost } from "./variables.js";

/** A client's config file that exists. */
export interface ClientFile {
  readonly client: ClientName;
  readonly path: string;
  readonly scope: "project" | "user";
}

/** The settings of {@link importServers}. */
export interface ImportOptions {
  /** Where a relative path starts. Defaults to `host.cwd`. */
  readonly folder?: string;
  /** Leaves out the files inside the current project, whose author may not be the user. */
  readonly userOnly?: boolean;
}

function filesOf(client: ClientName, host: ConfigHost): ClientFile[] {
  const userFiles = CLIENTS[client].userFiles(host);
  const projectFiles = projectFolders(host.cwd)
    .flatMap((folder) => CLIENTS[client].projectFiles.map((path) => join(folder, path)))
    .filter((path) => !userFiles.includes(path));
  return [
    ...projectFiles.map((path) => ({ client, path, scope: "project" as const })),
    ...userFiles.map((path) => ({ client, path, scope: "user" as const })),
  ].filter(({ path }) => existsSync(path));
}

/** Every client config that exists for this user and project. A file that several clients read is listed once. */
export function findClientConfigs(host: ConfigHost): ClientFile[] {
  const files = CLIENT_NAMES.flatMap((client) => filesOf(client, host));
  return files.filter((file, index) => files.findIndex(({ path }) => path === file.path) === index);
}

function asWarning(error: unknown): ServerSet {
  if (!TypecallError.is(error)) throw error;
  return {
    servers: {},
    files: {},
    skipped: [],
    variables: [],
    warnings: [`${error.message} Its servers were not imported.`],
  };
}

async function importClient(client: ClientName, host: ConfigHost, userOnly: boolean): Promise<ServerSet> {
  const inline = client === "opencode" ? host.env.OPENCODE_CONFIG_CONTENT : undefined;
  const paths = filesOf(client, host).flatMap(({ path, scope }) =>
    userOnly && scope === "project" ? [] : [path],
  );
  const sources = [
    ...(inline ? [{ path: "OPENCODE_CONFIG_CONTENT", text: inline }] : []),
    ...paths.map((path) => ({ path, text: undefined })),
  ];
  const parts = await Promise.all(
    sources.map(async ({ path, text }) => {
      try {
        const document = await parseDocument(text ?? (await readConfigText(path)), path, host);
        return serversOf(text === undefined ? document : { ...document, workspace: host.cwd }, host);
      } catch (error) {
        return { local: [], shared: [asWarning(error)] };
      }
    }),
  );
  return mergeServers([...parts.flatMap((part) => part.local), ...parts.flatMap((part) => part.shared)]);
}

/**
 * Reads the `imports` of `typecall.json`: client names, and paths of config files. An earlier import wins a name.
 * A file that cannot be read costs a warning. An unknown client throws `config_invalid`.
 */
export async function importServers(
  imports: readonly string[],
  host: ConfigHost,
  options: ImportOptions = {},
): Promise<ServerSet> {
  const sets = imports.map(async (name) => {
    const client = CLIENT_NAMES.find((each) => each === name);
    if (client !== undefined) return importClient(client, host, options.userOnly ?? false);
    if (/[./\\]/.test(name)) {
      const path = /^~[\\/]/.test(name)
        ? join(host.home, name.slice(1))
        : resolve(options.folder ?? host.cwd, name);
      return readClientConfig(path, host).catch(asWarning);
    }
    const nearest = nearestName(name, CLIENT_NAMES);
    const advice =
      nearest === undefined
        ? `Give a path, or one of: ${CLIENT_NAMES.join(", ")}.`
        : `Did you mean "${nearest}"?`;
    throw new TypecallError("config_invalid", `"imports" names the unknown client "${name}". ${advice}`);
  });
  const read = await Promise.all(sets);
  // Switching a server off in one client says nothing about another client's server of that name.
  const merged = mergeServers(read.map((set) => ({ ...set, skipped: [] })));
  return { ...merged, skipped: [...read.flatMap((set) => set.skipped), ...merged.skipped] };
}
