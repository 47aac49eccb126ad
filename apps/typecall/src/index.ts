export { defineTool, formatReply, ToolError, TypecallError } from "@typecall/core";
export type { Config } from "./config/schema.js";
export { openTypecall } from "./open.js";
export type { Typecall, TypecallOptions } from "./typecall.js";
