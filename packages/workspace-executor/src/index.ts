export { recoverWorkspaces } from "./guard/guard.js";
export type { BackendName } from "./isolation/backend.js";
export type { ContainerOptions } from "./isolation/container.js";
export {
  createNodeExecutor,
  type NodeExecutor,
  type NodeExecutorOptions,
  type NodeInstance,
} from "./node/executor.js";
export { openWorkspace } from "./open-workspace.js";
export type {
  LanguageServerOptions,
  OperationOptions,
  SnapshotLimits,
  WorkspaceEvent,
  WorkspaceOptions,
} from "./options.js";
export { createWorkspaceSource } from "./tools/source.js";
export type { Workspace } from "./workspace.js";
