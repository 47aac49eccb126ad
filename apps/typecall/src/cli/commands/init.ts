import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import {
  CLIENT_NAMES,
  type ClientName,
  findClientConfigs,
  gatewayEntry,
  type Launch,
} from "@typecall/catalog";
import { CONFIG_NAME, configHost, type Host, resolveHost, resolvePath } from "../../config/host.js";
import { loadSettings, type Settings } from "../../config/load.js";
import { type Installation, installEntry } from "../client-entry.js";
import type { Flags, Invocation } from "../command.js";
import { EXIT, UsageError } from "../exit.js";
import { commandLine } from "../setup.js";
import { didYouMean } from "../suggest.js";
import { counted, indent, table, visible } from "../text.js";

const BIN = fileURLToPath(new URL("../../bin.js", import.meta.url));
const LOCAL_SCHEMA = "./node_modules/typecall/dist/schema.json";
/** Without these, a gateway would read other files than this command does, or not reach remote servers. */
const SETTING_VARIABLES = [
  "TYPECALL_HOME",
  "XDG_DATA_HOME",
  "XDG_CONFIG_HOME",
  "CLAUDE_CONFIG_DIR",
  "CODEX_HOME",
  ...["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"].flatMap((name) => [name, name.toLowerCase()]),
  "NODE_EXTRA_CA_CERTS",
];

interface Entry extends Partial<Installation> {
  readonly client: ClientName;
  readonly path: string;
  readonly text: string;
}

async function chosenClient(flags: Flags): Promise<ClientName | undefined> {
  const name = flags.text("client");
  const client = CLIENT_NAMES.find((each) => each === name);
  const choices = `The clients are: ${CLIENT_NAMES.join(", ")}.`;
  if (name !== undefined && client === undefined) {
    throw new UsageError(`There is no client "${name}".${await didYouMean(name, CLIENT_NAMES)}\n${choices}`);
  }
  if (client === undefined && flags.has("write"))
    throw new UsageError(`--write needs --client NAME. ${choices}`);
  return client;
}

function targetOf(flags: Flags, host: Host): string {
  const given = flags.text("config");
  if (given !== undefined && flags.has("user"))
    throw new UsageError("--user and --config each name the file. Give one.");
  return flags.has("user") ? host.userConfig : resolvePath(given ?? CONFIG_NAME, host.cwd, host.userHome);
}

/** Plain JSON, so that any tool can edit it. The schema explains the keys. */
async function writeConfig(file: string, imports: readonly ClientName[]): Promise<void> {
  const isLocal = existsSync(join(dirname(file), LOCAL_SCHEMA));
  const $schema = isLocal ? LOCAL_SCHEMA : new URL("../../schema.json", import.meta.url).href;
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, `${JSON.stringify({ $schema, imports, mcpServers: {} }, null, 2)}\n`, { flag: "wx" });
}

/** Absolute paths, since a client that is started from a dock or a menu has little on its PATH. */
function launchFor(file: string, { servers }: Settings, { env }: Host): Launch {
  const variables = [...new Set([...servers.variables, ...SETTING_VARIABLES.filter((name) => env[name])])];
  return { command: process.execPath, args: [BIN, "serve", "--config", file], variables };
}

function describeServers({ servers: { files } }: Settings): string {
  const rows = [...new Set(Object.values(files))].map((file) => [
    file,
    Object.keys(files)
      .filter((name) => files[name] === file)
      .map(visible)
      .join(", "),
  ]);
  if (rows.length === 0)
    return 'It has no servers yet. Add them under "mcpServers", as { "command": "…", "args": [] } or { "url": "…" }.';
  return `It has ${counted(Object.keys(files).length, "server")}:\n${indent(table(rows))}`;
}

function describeEntry({ client, path, text, changed, backup }: Entry): string {
  if (changed === undefined)
    return `To use Typecall from ${client}, add this to ${path}:\n\n${indent(text.trimEnd())}`;
  if (!changed) return `${path} already has Typecall's entry.`;
  return `Added Typecall to ${path}.${backup ? ` The old file is ${backup}.` : ""} Restart ${client} to load it.`;
}

function nextSteps(
  invocation: Invocation,
  entries: readonly Entry[],
  { variables = [] }: Launch,
  hasImports: boolean,
): string {
  const scope = invocation.flags.has("user") ? ["--user"] : [];
  const client = entries.length === 1 ? (entries[0]?.client ?? "NAME") : "NAME";
  const steps = [[commandLine(invocation, "doctor"), "starts each server and says what to fix"]];
  if (!invocation.flags.has("write")) {
    steps.push([
      commandLine(invocation, "init", ...scope, "--client", client, "--write"),
      "adds a client's entry for you, with a backup",
    ]);
  }
  return [
    `\nNext:\n${indent(table(steps))}`,
    variables.length > 0 &&
      client !== "codex" &&
      `\nThe gateway needs these variables: ${variables.join(", ")}. A client that is not started from\n` +
        "your shell may lack them. If so, add them to the environment in Typecall's entry.",
    hasImports &&
      "\nA client goes on loading its own servers too. To free its context, move their entries to a file of\n" +
        'their own, and add that path to "imports".',
    /[\\/](?:_npx|dlx)[\\/]/.test(BIN) &&
      "\nThe entry points into a temporary cache. Install Typecall, and run init again.",
  ]
    .filter(Boolean)
    .join("\n");
}

/** `typecall init`. */
export async function init(invocation: Invocation): Promise<number> {
  const { flags, output } = invocation;
  const host = resolveHost();
  const chosen = await chosenClient(flags);
  const file = targetOf(flags, host);
  const files = findClientConfigs(configHost(host, dirname(file)));
  const found = [
    ...new Set(
      files.filter(({ scope }) => scope === "user" || file !== host.userConfig).map(({ client }) => client),
    ),
  ];

  const created = !existsSync(file);
  if (created) await writeConfig(file, found);
  const settings = await loadSettings(file, host);
  const launch = launchFor(file, settings, host);
  const entries: Entry[] = [];
  for (const client of chosen ? [chosen] : found) {
    const entry = gatewayEntry(client, launch, configHost(host));
    entries.push({
      client,
      ...entry,
      ...(flags.has("write") && (await installEntry(client, launch, entry.path))),
    });
  }

  const { imports = [] } = settings.config;
  for (const warning of settings.warnings) output.say(`Warning: ${warning}`, "yellow");
  if (flags.has("json")) {
    output.json({
      config: file,
      created,
      imports,
      servers: Object.keys(settings.servers.servers),
      launch,
      entries,
    });
    return EXIT.ok;
  }
  const lacking = found.filter((client) => !imports.includes(client));
  const origin =
    found.length > 0 ? `, which imports ${found.join(", ")}` : ". No MCP client's config was found to import";
  output.print(created ? `Wrote ${file}${origin}.` : `Kept ${file} as it is.`, "bold");
  if (lacking.length > 0)
    output.print(`It does not import ${lacking.join(", ")}. To change that, add to its "imports".`);
  output.print(describeServers(settings));
  for (const entry of entries) output.print(`\n${describeEntry(entry)}`);
  if (entries.length === 0) {
    const { text } = gatewayEntry("claude-desktop", launch, configHost(host));
    output.print(`\nMost clients start Typecall with this entry:\n\n${indent(text.trimEnd())}`);
  }
  output.say(nextSteps(invocation, entries, launch, imports.length > 0));
  return EXIT.ok;
}
