import { join } from "node:path";
import type { ConfigHost, Syntax } from "./variables.js";

/** The clients whose configs can be read, by the names that `imports` takes. */
export const CLIENT_NAMES = [
  "claude-code",
  "claude-desktop",
  "cursor",
  "vscode",
  "codex",
  "opencode",
  "gemini",
  "windsurf",
  "devin",
  "zed",
  "grok",
  "agy",
] as const;

/** One of {@link CLIENT_NAMES}. */
export type ClientName = (typeof CLIENT_NAMES)[number];

/** Where and how a client keeps its servers. Of two files, the earlier wins, and a project's beats the user's. */
export interface Client {
  readonly key: "mcpServers" | "servers" | "mcp" | "context_servers" | "mcp_servers";
  readonly syntax: Syntax;
  /** What an entry's `timeout` limits. */
  readonly timeout?: "call" | "start";
  readonly projectFiles: readonly string[];
  userFiles(host: ConfigHost): readonly [string, ...string[]];
}

const NONE: Syntax = { forms: [] };
const DOLLAR: Syntax = { forms: ["dollar"], keepsUnset: true };
const EDITOR: Syntax = { ...DOLLAR, emptiesUnset: true };

function xdgConfig({ env, home }: ConfigHost): string {
  return env.XDG_CONFIG_HOME || join(home, ".config");
}

function appData(host: ConfigHost): string {
  if (host.platform === "darwin") return join(host.home, "Library", "Application Support");
  return host.platform === "win32"
    ? host.env.APPDATA || join(host.home, "AppData", "Roaming")
    : xdgConfig(host);
}

export const CLIENTS: Readonly<Record<ClientName, Client>> = {
  "claude-code": {
    key: "mcpServers",
    syntax: DOLLAR,
    timeout: "call",
    projectFiles: [".mcp.json"],
    userFiles: ({ env, home }) => [join(env.CLAUDE_CONFIG_DIR || home, ".claude.json")],
  },
  "claude-desktop": {
    key: "mcpServers",
    syntax: NONE,
    projectFiles: [],
    userFiles: (host) => [join(appData(host), "Claude", "claude_desktop_config.json")],
  },
  cursor: {
    key: "mcpServers",
    syntax: EDITOR,
    projectFiles: [".cursor/mcp.json"],
    userFiles: ({ home }) => [join(home, ".cursor", "mcp.json")],
  },
  vscode: {
    key: "servers",
    syntax: EDITOR,
    projectFiles: [".vscode/mcp.json", ".mcp.json"],
    userFiles: (host) => [
      join(appData(host), "Code", "User", "mcp.json"),
      join(host.home, ".copilot", "mcp-config.json"),
    ],
  },
  codex: {
    key: "mcp_servers",
    syntax: NONE,
    projectFiles: [".codex/config.toml"],
    userFiles: ({ env, home }) => [join(env.CODEX_HOME || join(home, ".codex"), "config.toml")],
  },
  opencode: {
    key: "mcp",
    syntax: { forms: ["brace"], emptiesUnset: true },
    timeout: "start",
    projectFiles: ["opencode.jsonc", "opencode.json"],
    userFiles: (host) => [
      join(xdgConfig(host), "opencode", "opencode.json"),
      join(xdgConfig(host), "opencode", "opencode.jsonc"),
    ],
  },
  gemini: {
    key: "mcpServers",
    syntax: { forms: ["dollar", "shell"], keepsUnset: true },
    timeout: "call",
    projectFiles: [".gemini/settings.json"],
    userFiles: ({ home }) => [join(home, ".gemini", "settings.json")],
  },
  windsurf: {
    key: "mcpServers",
    syntax: EDITOR,
    projectFiles: [],
    userFiles: ({ home }) => [join(home, ".codeium", "windsurf", "mcp_config.json")],
  },
  devin: {
    key: "mcpServers",
    syntax: EDITOR,
    projectFiles: [".devin/mcp_config.json"],
    userFiles: (host) => [join(xdgConfig(host), "devin", "mcp_config.json")],
  },
  zed: {
    key: "context_servers",
    syntax: NONE,
    projectFiles: [".zed/settings.json"],
    userFiles: (host) => [
      host.platform === "win32"
        ? join(appData(host), "Zed", "settings.json")
        : join(xdgConfig(host), "zed", "settings.json"),
    ],
  },
  grok: {
    key: "mcp_servers",
    syntax: DOLLAR,
    projectFiles: [".grok/config.toml", ".mcp.json"],
    userFiles: ({ home }) => [join(home, ".grok", "config.toml")],
  },
  agy: {
    key: "mcpServers",
    syntax: DOLLAR,
    projectFiles: [],
    userFiles: ({ home }) => [join(home, ".gemini", "config", "mcp_config.json")],
  },
};
