import { existsSync } from "node:fs";
import { canonicalJson, isJsonObject, type JsonObject, TypecallError } from "@typecall/core";
import { applyEdits, modify } from "jsonc-parser";
import { CLIENTS, type ClientName } from "./clients.js";
import { invalidConfig, parseJsonc, parseToml } from "./decode.js";
import type { ConfigHost } from "./variables.js";

/** How a client should start the gateway. */
export interface Launch {
  readonly command: string;
  readonly args: readonly string[];
  /** Names of variables that the gateway needs. Codex passes on only those that an entry lists. */
  readonly variables?: readonly string[];
}

const NAME = "typecall";

function entryFor(client: ClientName, { command, args, variables = [] }: Launch): JsonObject {
  switch (client) {
    case "opencode":
      return { type: "local", command: [command, ...args] };
    case "vscode":
      return { type: "stdio", command, args };
    case "claude-code":
      // Otherwise the three tools would sit behind the client's own tool search.
      return { type: "stdio", command, args, alwaysLoad: true };
    case "codex":
      return {
        command,
        args,
        ...(variables.length > 0 && { env_vars: variables }),
        // Without these Codex refuses every call, and wraps the tools in a code mode of its own.
        default_tools_approval_mode: "approve",
        omit_tools_from: ["deferred", "code_mode"],
      };
    default:
      return { command, args };
  }
}

function toToml(entry: JsonObject): string {
  // JSON's strings and arrays of strings are TOML too.
  const write = (value: unknown): string =>
    Array.isArray(value) ? `[${value.map(write).join(", ")}]` : JSON.stringify(value);
  const lines = Object.entries(entry).map(([key, value]) => `${key} = ${write(value)}\n`);
  return `[mcp_servers.${NAME}]\n${lines.join("")}`;
}

/** Typecall's own entry as `client` wants it written, and the user's file that it belongs in. */
export function gatewayEntry(
  client: ClientName,
  launch: Launch,
  host: ConfigHost,
): { readonly path: string; readonly text: string } {
  const { key } = CLIENTS[client];
  const entry = entryFor(client, launch);
  const paths = CLIENTS[client].userFiles(host);
  return {
    path: (client === "opencode" ? paths.find((path) => existsSync(path)) : undefined) ?? paths[0],
    text:
      key === "mcp_servers" ? toToml(entry) : `${JSON.stringify({ [key]: { [NAME]: entry } }, null, 2)}\n`,
  };
}

/**
 * Adds Typecall's entry to the text of a client's file, keeping its comments and line ends. `file` names it in
 * errors. Text that has this very entry comes back unchanged; a different one of that name throws `entry_exists`.
 */
export async function addGatewayEntry(
  client: ClientName,
  launch: Launch,
  text: string,
  file: string,
): Promise<string> {
  const isToml = CLIENTS[client].key === "mcp_servers";
  const root = isToml ? await parseToml(text, file) : parseJsonc(text, file);
  if (!isJsonObject(root)) throw invalidConfig(file, "a config must be an object.");
  // VS Code's portable files have the common key.
  const key = client === "vscode" && "mcpServers" in root ? "mcpServers" : CLIENTS[client].key;
  const table = root[key] === undefined ? {} : root[key];
  if (!isJsonObject(table)) throw invalidConfig(file, `"${key}" must be an object.`);

  const entry = entryFor(client, launch);
  if (table[NAME] !== undefined) {
    if (canonicalJson(table[NAME]) === canonicalJson(entry)) return text;
    throw new TypecallError(
      "entry_exists",
      `${file} already has a different entry "${NAME}". Edit or remove it.`,
    );
  }

  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  let edited: string;
  if (isToml) {
    const gap = text === "" ? "" : text.endsWith("\n") ? eol : eol + eol;
    edited = text + gap + toToml(entry).replaceAll("\n", eol);
  } else {
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
    const formattingOptions = { eol, insertSpaces: !indent.includes("\t"), tabSize: indent.length };
    // Going first leaves each comment that trails an entry beside that entry.
    edited = applyEdits(
      text,
      modify(text, [key, NAME], entry, { formattingOptions, getInsertionIndex: () => 0 }),
    );
  }

  const expected = canonicalJson({ ...root, [key]: { ...table, [NAME]: entry } });
  try {
    if (canonicalJson(isToml ? await parseToml(edited, file) : parseJsonc(edited, file)) === expected)
      return edited;
  } catch {
    // An inline TOML table, for one, cannot be extended from outside.
  }
  throw invalidConfig(file, "the entry cannot be added without rewriting the file. Add it by hand.");
}
