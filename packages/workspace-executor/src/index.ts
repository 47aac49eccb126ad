export { recoverWorkspaces } from "./guard/guard.js";
export type { WorkspaceEvent, WorkspaceOptions } from "./options.js";
