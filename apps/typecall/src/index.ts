export { defineTool, formatReply, ToolError, TypecallError } from "@typecall/core";
export {
  createToolkit,
  type Toolkit,
  type ToolkitCallOptions,
  type ToolkitOptions,
} from "./adapters/toolkit.js";
export type { GatewayConfig, PrincipalConfig } from "./config/principals.js";
export type { Config } from "./config/schema.js";
export type { WorkspaceConfig } from "./config/workspace-schema.js";
export type { ToolkitReply } from "./gateway/calls.js";
export type { ToolkitDefinition } from "./gateway/definitions.js";
export { openTypecall } from "./open.js";
export type { ExecutorChoice, NodeProcesses, Typecall, TypecallOptions, WithExecutor } from "./typecall.js";
