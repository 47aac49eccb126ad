export { createMcpPool, type McpPool, type McpPoolOptions } from "./mcp/pool.js";
export type { ServerStatus } from "./mcp/server.js";
export type {
  Environment,
  OAuthConfig,
  RemoteServerConfig,
  ServerConfig,
  StdioServerConfig,
  ToolFilter,
  UnusableServerConfig,
} from "./mcp/server-config.js";
export type { Root } from "./mcp/session.js";
