import { contractHash, type Tool } from "@typecall/core";

/** The hash of one tool's id and declared schemas. */
export function contractOf(tool: Tool): string {
  return contractHash([tool]);
}

/** Nine digits, which take three tokens, that change when the contract of any of `tools` does. */
export function revisionOf(tools: readonly Tool[]): string {
  return String(Number.parseInt(contractHash(tools).slice(0, 12), 16) % 1e9).padStart(9, "0");
}
