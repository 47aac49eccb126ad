import type { RequestError } from "../ports/executor.js";

/** What a script catches when a request fails. */
export class ToolError extends Error {
  declare readonly code: string;
  declare readonly tool?: string;
  declare readonly outcome: string;
  declare readonly data?: unknown;

  constructor(message?: string, details: Partial<RequestError> = {}) {
    super(message);
    this.code = details.code ?? "tool_error";
    if (details.tool !== undefined) this.tool = details.tool;
    this.outcome = details.outcome ?? "failed";
    if (details.data !== undefined) this.data = details.data;
  }
}

Object.defineProperty(ToolError.prototype, "name", {
  value: "ToolError",
  writable: true,
  configurable: true,
});
