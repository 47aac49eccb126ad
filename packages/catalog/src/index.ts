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
export { type AnnounceOptions, announceCatalog } from "./rendering/announce.js";
export type { Budget } from "./rendering/budget.js";
export { type Catalog, renderCatalog } from "./rendering/catalog.js";
export { describePoolChange } from "./rendering/change-note.js";
export { estimateTokens } from "./rendering/tokens.js";
export type { Embed } from "./search/embeddings.js";
export { type SearchHit, type SearchOptions, type SearchPage, searchTools } from "./search/search.js";
export { type LearnShapesOptions, learnShapes } from "./shapes/learn-shapes.js";
export type { ShapeStore } from "./shapes/shape-store.js";
